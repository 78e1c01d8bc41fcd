"""Rulings on sight."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import ClassVar, Self

from geom.referee.answers import Caution, Reason, fact
from geom.referee.game import Verdict
from geom.referee.nudges import Nudge, against_cover
from geom.referee.unit_pairs import best_pair
from geom.rulings import Game, Pair, PairRuling, Referee, Scene, lazy
from geom.scene.terrain import Terrain
from geom.sight.lines import SightLine, line_of, once


class Sight(PairRuling):
    _warns_of_smoke: ClassVar[bool] = False
    """For a game in which smoke is not ruled on."""
    _rewards_touching: ClassVar[bool] = False
    """For a game in which a target gains by touching its cover."""

    @fact
    def visible(self) -> bool:
        return self.level != self._rules.levels[-1]

    @fact
    def level(self) -> str:
        return self._verdict.level

    @fact
    def modifier(self) -> int:
        """To hit, from cover alone. It is 0 if the target is not visible."""
        return self._rules._modifier(self._verdict)

    @fact
    def blockers(self) -> list[str]:
        """The ids of the pieces and models that are in the way."""
        return once(chain.from_iterable([line.blockers for line in self.lines]))

    @fact
    def lines(self) -> list[SightLine]:
        return []

    @fact
    def pair(self) -> list[str | None]:
        return self._ids

    @fact
    def reasons(self) -> list[Reason]:
        return [self._why]

    @fact
    def warnings(self) -> list[Caution]:
        no_trees = map(self._no_trees, self._bare_woods)
        return [*self._cut_off(), *no_trees, *self._unruled_smoke, *self._near_misses]

    @lazy
    def close_call(self) -> bool:
        """Whether moving either end 1 mm north, south, east or west changes the level."""
        levels = self._rules._judged(self._pair.nudged())[0][:, 0]
        return bool((levels != self._rules.levels.index(self.level)).any())

    def __str__(self) -> str:
        return f"{self._heading()}: {self._outcome}"

    def _nudges(self) -> Iterable[Nudge]:
        if not (self._rewards_touching and self.visible and self.blockers):
            return ()
        target = self._pair.target.model
        return against_cover(self._referee, target, self.blockers) if target else ()

    def _changes(self, again: Self) -> Iterator[str]:
        if again._outcome != self._outcome:
            yield f"make it {again._outcome}"
        if again._bonus not in ("", self._bonus):
            yield f"give {again._bonus}"

    @property
    def _outcome(self) -> str:
        return self.level + (f", {self.modifier:+} to hit" if self.modifier else "")

    @property
    def _bonus(self) -> str:
        """What else the target has from its cover, such as "+2 armour"."""
        return ""

    @property
    def _why(self) -> Reason:
        _, code, text, section, _ = self._verdict
        return self._say(Reason(code, text, section), sight=self)

    @property
    def _bare_woods(self) -> list[Terrain]:
        """The woods on the line that only trees could make count in this game, and have none."""
        blockers = self._pair.optics.blockers
        if "woods" in blockers.ignored_kinds or "woods" not in self._referee.packed.terrain.labels:
            return []
        crossed = self._pair.depths if self.visible else {}
        bare = [piece for piece in crossed if piece.kind == "woods" and not piece.solid]
        return [wood for wood in bare if blockers.opaque_trait not in wood.traits]

    @property
    def _unruled_smoke(self) -> list[Caution]:
        has_smoke = self._warns_of_smoke and "smoke" in self._referee.packed.terrain.labels
        if not (has_smoke and self.visible):
            return []
        opaque = self._pair.optics.blockers.opaque_trait
        return [
            Caution("unruled-smoke", f"The line runs through {piece.id}. Smoke is not ruled on.")
            for piece in self._pair.depths
            if piece.kind == "smoke" and opaque not in piece.traits
        ]

    def _no_trees(self, wood: Terrain) -> Caution:
        return Caution(
            "no-trees",
            f"The line runs {self._pair.depths[wood]:.3g} in through {wood.id}, which has no trees "
            f"and so hides nothing in {self._rules.title}. Give it trees, or another solid.",
        )

    @lazy
    def _verdict(self) -> Verdict:
        return self._rules._verdict(self._pair)


class TrueSight(Sight):
    """True line of sight: what is seen of the target from the source's eye."""

    @fact
    def hidden(self) -> float:
        """The share of the target's outline that is hidden from the source's eye."""
        return float(self._pair.hidden)

    @fact
    def hidden_by(self) -> dict[str, float]:
        """The share that each blocker would hide by itself, greatest first. They may overlap."""
        if (shares := self._pair.from_the_eye.hidden_by) or self.hidden < 1:
            return shares
        return {name: 1.0 for line in self._lines_from_the_eye for name in line.blockers}

    @fact
    def blockers(self) -> list[str]:
        stops = [line.blockers[0] for line in self._lines_between_parts if line.blocked]
        return once([*self.hidden_by, *stops])

    @fact
    def lines(self) -> list[SightLine]:
        return self._lines_between_parts + self._lines_from_the_eye

    @lazy
    def _lines_between_parts(self) -> list[SightLine]:
        _ = self._verdict  # The pair has these only once the game has asked `any_part_seen`.
        return self._pair.lines_between_parts

    @property
    def _line_back(self) -> SightLine:
        """From the target's eye to a point of the source that it sees."""
        eye, seen, _ = self._pair.reversed().from_the_eye
        return line_of(eye, seen[1], [])

    @property
    def _lines_from_the_eye(self) -> list[SightLine]:
        """A line to a seen point, if there is one; and one to the middle, if that is hidden."""
        pair = self._pair
        eye, seen, blockers = pair.from_the_eye
        hits = pair.hits(eye, pair.target.middle)
        met = [hit for hit in hits if hit.id in blockers or not (blockers or seen)]
        to_middle = [line_of(eye, pair.target.middle, met)] if met else []
        return [line_of(eye, point, []) for point in seen[1:2]] + to_middle


def sight_between(referee: Referee, pair: Pair) -> Sight:
    return referee.rules.class_for(Sight, TrueSight)(referee, pair)


def best_sight(referee: Referee, source: object, target: object) -> Sight:
    rules, chosen = referee.rules, referee.rules.stand_for_unit(referee, source, target)

    def rank(sight: Sight) -> tuple[object, ...]:
        is_passed_over = bool(chosen) and sight._pair.target.model not in chosen
        level, apart = rules.levels.index(sight.level), rules.distance(sight._pair)
        return not sight.visible, is_passed_over, level, -sight.modifier, apart

    return best_pair(
        referee, source, target, lambda *ends: sight_between(referee, referee.pair(*ends)), rank
    )


def ask_sight(rules: Game, scene: Scene, source: object, target: object) -> Sight:
    referee = Referee(rules, scene)
    if type(source) is type(target) is str and {source, target} <= referee.packed.seats.keys():
        return sight_between(referee, referee.pair(source, target))
    return best_sight(referee, source, target)
