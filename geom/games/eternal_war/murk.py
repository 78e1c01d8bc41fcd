"""What smoke, darkness and mist do to a roll in Eternal War, be it a shot or a Spot check."""

from typing import NamedTuple

from geom.games import Caution, Fact, Pair, View, least, within
from geom.games.eternal_war.rules import EternalWar

THICKEST_MURK = 8
OFF_CENTRE = 0.5
"""How far from its owner the centre of a veil may be placed."""
SIGHTS = {"night-sight": 2, "holosight": 3, "tracer-rounds": 3}
"""How much each takes off the penalty for smoke and darkness."""


class Murk(NamedTuple):
    """Two modifiers, each 0 or less."""

    smoke: Fact
    darkness: Fact


def murk_on(rules: EternalWar, view: View, darkness: Fact, relief: int = 0) -> Murk:
    """Smoke and darkness add up, under one cap (Darkness).

    `darkness` is what this roll loses if the target is in the dark. `relief` is a sight's, and
    comes off the capped total."""
    clouds = sum((cloud.level or 0) * view.crosses(cloud) for cloud in view.areas("smoke"))
    smoke = least(clouds, THICKEST_MURK)
    total = least(smoke + darkness * rules.is_dark(view), THICKEST_MURK)
    left = total - least(relief, total)
    return Murk(-least(smoke, left), least(smoke - left, 0))


def is_shrouded(view: View, relief: int = 0) -> Fact:
    """Whether the target has Camouflage from where it is (Mist of Semai; Aura of Darkness).

    A sight that gives any `relief` sees through the aura."""
    return view.target.partly_within("mist") | (relief == 0 and is_veiled(view))


def is_veiled(view: View) -> Fact:
    """Whether the target is wholly in an Aura of Darkness that hinders the source."""
    source, found = view.source, False
    for veil in view.areas("veil"):
        is_own = source.has_tag("aura-of-darkness") & within(
            source.from_middle_of(veil), OFF_CENTRE
        )
        found = found | (view.target.wholly_in(veil) & ~is_own & ~source.has_tag("blind-fighting"))
    return found


def unknown_smoke(pair: Pair) -> list[Caution]:
    unknown = [c.id for c in pair.areas("smoke") if c.level is None and pair.crosses(c)]
    return [Caution("no-level", f"{n} has no level, and counts for nothing.") for n in unknown]
