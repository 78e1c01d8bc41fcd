"""Ruined City, an invented game in which any part of a model sees, and ruins block outright."""

from collections.abc import Iterator
from dataclasses import dataclass

from geom.games import Blockers, Fact, Rules, Verdict, View, within

COVER_REACH = 1

UNSEEN = Verdict("blocked", "not-seen", "No part of {source} sees any part of {target}.", "Sight")
IN_COVER = Verdict("cover", "cover", "{target} is close behind terrain.", "Cover", -1)
CLEAR = Verdict("clear", "clear", "{source} sees {target}, which has no cover.", "Sight")


def either_is_inside(view: View) -> Fact:
    """For each ruin: a model in it sees out, and is seen."""
    ruins = view.pieces("ruins")
    return ruins.source.partly_within | ruins.target.partly_within


@dataclass(frozen=True, kw_only=True)
class RuinedCity(Rules):
    title = "Ruined City"
    levels = ("clear", "cover", "blocked")

    def blockers(self) -> Blockers:
        return Blockers(footprints="ruins", sees_past=either_is_inside)

    def judge(self, view: View) -> Iterator[tuple[Fact, Verdict]]:
        yield ~view.any_part_seen, UNSEEN
        terrain = view.pieces("cover")
        is_near = within(terrain.target.distance, COVER_REACH)
        yield terrain.any(terrain.hides & is_near), IN_COVER
        yield True, CLEAR
