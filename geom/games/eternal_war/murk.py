"""What smoke, darkness and mist do to a roll in Eternal War, be it a shot or a Spot check."""

from typing import NamedTuple

from geom.games import Caution, Pair, Terrain
from geom.games.eternal_war.rules import EternalWar

THICKEST_MURK = 8
SIGHTS = {"night-sight": 2, "holosight": 3, "tracer-rounds": 3}
"""How much each takes off the penalty for smoke and darkness."""


class Murk(NamedTuple):
    """Two modifiers, each 0 or less."""

    smoke: int
    darkness: int


def murk_on(rules: EternalWar, pair: Pair, darkness: int, relief: int = 0) -> Murk:
    """Smoke and darkness add up, under one cap (Darkness).

    `darkness` is what this roll loses if the target is in the dark. `relief` is a sight's, and
    comes off the capped total."""
    smoke = min(sum(cloud.level or 0 for cloud in _clouds(pair)), THICKEST_MURK)
    dark = min(darkness, THICKEST_MURK - smoke) if rules.is_dark(pair) else 0
    left = max(smoke + dark - relief, 0)
    return Murk(-min(smoke, left), -max(left - smoke, 0))


def is_shrouded(pair: Pair, relief: int = 0) -> bool:
    """Whether the target has Camouflage from where it is (Mist of Semai; Aura of Darkness).

    Blind Fighting, or a sight that gives any `relief`, sees through the aura."""
    is_pierced = relief > 0 or pair.source.has_tag("blind-fighting")
    is_veiled = pair.target.wholly_within("veil") and not is_pierced
    return bool(is_veiled or pair.target.partly_within("mist"))


def unknown_smoke(pair: Pair) -> list[Caution]:
    unknown = [cloud.id for cloud in _clouds(pair) if cloud.level is None]
    return [Caution("no-level", f"{n} has no level, and counts for nothing.") for n in unknown]


def _clouds(pair: Pair) -> list[Terrain]:
    return [piece for piece in pair.depths if piece.kind == "smoke"]
