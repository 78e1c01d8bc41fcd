"""Back Alley, an invented game. Install this folder with pip, and geom knows it by name."""

from collections.abc import Iterator
from dataclasses import dataclass

from geom.games import Blockers, Fact, Rules, Verdict, View, reaches, within

TOO_FAR = Verdict("blocked", "fog", "{target} is lost in the fog.", "Fog")
UNSEEN = Verdict("blocked", "not-seen", "{source} cannot see {target}.", "Sight")
LURKING = Verdict("lurking", "lurking", "A third or more of {target} is hidden.", "Cover", -3)
EXPOSED = Verdict("exposed", "exposed", "{target} is in plain view.", "Sight")


@dataclass(frozen=True, kw_only=True)
class BackAlley(Rules):
    title = "Back Alley"
    levels = ("exposed", "lurking", "blocked")

    fog: float = 18  # An option: geom.rules("back-alley", fog=12)

    def blockers(self) -> Blockers:
        return Blockers(ignored_kinds=frozenset({"soft"}))

    def judge(self, view: View) -> Iterator[tuple[Fact, Verdict]]:
        yield ~within(self.distance(view), self.fog), TOO_FAR
        yield ~view.seen, UNSEEN
        yield reaches(view.hidden, 1 / 3), LURKING
        yield True, EXPOSED

    def distance(self, view: View) -> Fact:
        return view.horizontal + view.vertical
