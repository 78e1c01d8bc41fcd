"""What smoke, darkness and mist do to a roll in Eternal War, be it a shot or a Spot check."""

import math
from typing import NamedTuple

from geom.games import XYZ, Caution, Pair, Terrain
from geom.games.eternal_war.rules import EternalWar

THICKEST_MURK = 8
OFF_CENTRE = 0.5
"""How far from its owner the centre of a veil may be placed."""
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

    A sight that gives any `relief` sees through the aura."""
    return bool(pair.target.partly_within("mist")) or (relief == 0 and is_veiled(pair))


def is_veiled(pair: Pair) -> bool:
    """Whether the target is wholly in an Aura of Darkness that hinders the source."""
    source = pair.source
    if not pair.target.wholly_within("veil") or source.has_tag("blind-fighting"):
        return False
    veils = [piece for piece in pair.target.areas_wholly_within if piece.is_a("veil")]
    has_its_own = source.has_tag("aura-of-darkness")
    return not (has_its_own and all(_is_centred_on(veil, source.position) for veil in veils))


def _is_centred_on(veil: Terrain, at: XYZ) -> bool:
    return math.dist(veil.footprint.centroid.coords[0], at[:2]) <= OFF_CENTRE


def unknown_smoke(pair: Pair) -> list[Caution]:
    unknown = [cloud.id for cloud in _clouds(pair) if cloud.level is None]
    return [Caution("no-level", f"{n} has no level, and counts for nothing.") for n in unknown]


def _clouds(pair: Pair) -> list[Terrain]:
    return [piece for piece in pair.depths if piece.kind == "smoke"]
