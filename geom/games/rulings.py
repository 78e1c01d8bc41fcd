"""Rulings on one source and one target: sight, range and shot. Adapters add their game's fields."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

from geom import forms
from geom.errors import BadValue, inside, quote
from geom.games.answers import Answer, Caution, Reason, fact
from geom.lazy import lazy
from geom.measure.limits import within
from geom.scene.model import Model
from geom.scene.scene import Scene
from geom.sight.lines import Line, once
from geom.sight.pair import Pair, Who
from geom.tolerances import CONTACT

if TYPE_CHECKING:
    from geom.games.rules import Rules

Ranges = Mapping[str, float | str]
"""A weapon's bands, by name, with their upper limits."""


class Verdict(NamedTuple):
    """A level of sight, and the reason for it. `{source}` and `{target}` in the text are filled."""

    level: str
    code: str
    text: str
    section: str


class Term(NamedTuple):
    """One rule's bearing on a shot: a named modifier, or with none, a bar to shooting at all."""

    reason: Reason
    name: str | None = None
    modifier: int = 0


class Ruling(Answer):
    def __init__(self, rules: "Rules", scene: Scene, pair: Pair) -> None:
        self._rules = rules
        self._scene = scene
        self._pair = pair

    @fact
    def warnings(self) -> list[Caution]:
        return [caution for end in self._ends for caution in self._cautions(end)]

    @property
    def _ends(self) -> list[Who]:
        source, target = self._pair.source, self._pair.target
        return [source] if source.model and source.model is target.model else [source, target]

    def _cautions(self, end: Who) -> Iterator[Caution]:
        for piece in end.cut_into:
            if piece.kind not in self._pair.blockers.ignored_kinds:
                yield Caution(
                    "cut-off", f"{end.name} overlaps {piece.id}. The part cut off does not count."
                )

    def _say(self, reason: Reason, **values: object) -> Reason:
        return reason.saying(source=self._pair.source.name, target=self._pair.target.name, **values)

    def _touching(self, model: Model) -> list[Model]:
        """The other models that are in contact with one."""
        others, view = self._pair.neighbours(model, CONTACT)
        touch = self._rules.in_contact(view)[:, 0]
        return [other for other, touches in zip(others, touch, strict=True) if touches]

    def _heading(self) -> str:
        return f"{self._pair.source.name} to {self._pair.target.name}"


class Sight(Ruling):
    @fact
    def visible(self) -> bool:
        return self.level != self._rules.levels[-1]

    @fact
    def level(self) -> str:
        return self._verdict.level

    @fact
    def modifier(self) -> int:
        """To hit, from cover alone. It is 0 if the target is not visible."""
        return self._rules.modifiers.get(self.level, 0)

    @fact
    def blockers(self) -> list[str]:
        """The ids of the pieces and models that are in the way."""
        return once(name for line in self.lines for name in line.blockers)

    @fact
    def lines(self) -> list[Line]:
        return []

    @fact
    def reasons(self) -> list[Reason]:
        return [self._why]

    @lazy
    def close_call(self) -> bool:
        """Whether moving either end 1 mm north, south, east or west changes the level."""
        levels = self._rules._levels(self._pair.nudged())[:, 0]
        return bool((levels != self._rules.levels.index(self.level)).any())

    def __str__(self) -> str:
        to_hit = f", {self.modifier:+} to hit" if self.modifier else ""
        return f"{self._heading()}: {self.level}{to_hit}"

    @property
    def _why(self) -> Reason:
        return self._say(Reason(*self._verdict[1:]), sight=self)

    @lazy
    def _verdict(self) -> Verdict:
        for holds, verdict in self._rules.judge(self._pair):
            if holds:
                return verdict
        raise TypeError(
            f"{type(self._rules).__name__}.judge must end with a verdict that always holds"
        )


class Range(Ruling):
    def __init__(self, rules: "Rules", scene: Scene, pair: Pair, ranges: Ranges | None) -> None:
        super().__init__(rules, scene, pair)
        with inside("ranges"):
            self._bands = read_ranges(rules.bands if ranges is None else ranges)

    @fact
    def distance(self) -> float:
        """By the game's own way of measuring."""
        return float(self._rules.distance(self._pair))

    @fact
    def horizontal(self) -> float:
        """The gap between the bases in plan."""
        return float(self._pair.horizontal)

    @fact
    def vertical(self) -> float:
        """The difference in height between the bases."""
        return float(self._pair.vertical)

    @fact
    def contact(self) -> bool:
        return bool(self._rules.in_contact(self._pair))

    @fact
    def range_band(self) -> str | None:
        """The nearest band that reaches. None if none does, or if no bands are known."""
        return next(
            (name for name, limit in self._bands.items() if within(self.distance, limit)), None
        )

    @fact
    def reasons(self) -> list[Reason]:
        return [self._say(self._rules.measuring)]

    @fact
    def warnings(self) -> list[Caution]:
        return []

    def __str__(self) -> str:
        band = f", {self.range_band or 'out of'} range" if self._bands else ""
        return (
            f"{self._heading()}: {self.distance:.4g} in{', in contact' if self.contact else band}"
        )

    @property
    def _is_beyond_reach(self) -> bool:
        return bool(self._bands) and self.range_band is None


class Shot(Ruling):
    """An adapter's subclass gives the `_terms`."""

    def __init__(self, rules: "Rules", scene: Scene, pair: Pair, ranges: Ranges | None) -> None:
        super().__init__(rules, scene, pair)
        if pair.source.model is None:
            raise BadValue("a spot cannot shoot. Name a model.", "source")
        self._shooter: Model = pair.source.model
        self._victim: Model | None = pair.target.model
        self.sight = rules.sight_ruling(rules, scene, pair)
        self.range = rules.range_ruling(rules, scene, pair, ranges)

    @fact
    def allowed(self) -> bool:
        return all(term.name for term in self._all_terms)

    @fact
    def modifier(self) -> int:
        return sum(self.modifiers.values())

    @fact
    def modifiers(self) -> dict[str, int]:
        """All that position and size add to the roll, by name. Those of 0 are left out."""
        return {term.name: term.modifier for term in self._all_terms if term.name and term.modifier}

    @fact
    def level(self) -> str:
        return self.sight.level

    @fact
    def distance(self) -> float:
        return self.range.distance

    @fact
    def range_band(self) -> str | None:
        return self.range.range_band

    @fact
    def reasons(self) -> list[Reason]:
        """Those that bar the shot come first."""
        terms = sorted(self._all_terms, key=lambda term: term.name is not None)
        return [term.reason for term in terms]

    def __str__(self) -> str:
        outcome = f"may shoot, {self.modifier:+} to hit" if self.allowed else "may not shoot"
        return f"{self._heading()}: {outcome}"

    def _terms(self) -> Iterable[Term]:
        return ()

    @lazy
    def _all_terms(self) -> list[Term]:
        first, *others = self.sight.reasons
        sight = Term(first, "cover" if self.sight.visible else None, self.sight.modifier)
        return [sight, *(Term(reason, "cover") for reason in others), *self._terms()]

    def _bar(self, reason: Reason, **values: object) -> Term:
        return Term(self._say(reason, **values))

    def _add(self, name: str, modifier: int, reason: Reason, **values: object) -> Term:
        return Term(self._say(reason, **values), name, modifier)

    @property
    def _is_at_enemy(self) -> bool:
        return self._victim is not None and not self._shooter.is_friend(self._victim)


def read_ranges(ranges: object) -> dict[str, float]:
    """Bands by name, nearest first."""
    bands = {}
    for name, limit in forms.mapping(ranges, "{short: 12, long: 36}").items():
        with inside(str(name)):
            bands[forms.text(name)] = forms.distance(limit)
    if len(set(bands.values())) < len(bands):
        raise BadValue(f"two bands of {quote(ranges)} end together. Give each its own limit.")
    return dict(sorted(bands.items(), key=lambda band: band[1]))
