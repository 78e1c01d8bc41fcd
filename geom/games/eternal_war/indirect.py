"""Eternal War's indirect fire: terrain shadow, roofs and Forward Observers."""

from collections.abc import Iterator

from geom.games import (
    CONTACT,
    Caution,
    Indirect,
    Model,
    Reason,
    Sight,
    Term,
    Terrain,
    fact,
    lazy,
    living,
    rounded_down,
    within,
)
from geom.games.eternal_war.rules import EternalWar, hard_cover_in_place, soft_cover_in_place
from geom.games.eternal_war.shooting import forward_observers, is_hidden_from

FIRST_SHOT, EACH_LATER_SHOT = -2, 2
OF_THE_SHOOTER = ("shooter-engaged", "out-of-arc", "shooter-prone", "shooter-climbing")
BARS = ("out-of-range", *OF_THE_SHOOTER)
SITUATION = (
    *("size", "prone", "altitude", "speed", "target-engaged"),
    *("smoke", "darkness", "chameleon", "muzzle-flash"),
)
MARKED_BY_PHOSPHORUS = 2

_INDIRECT, _TRAJECTORY = "Indirect Fire", "Indirect Fire, Fire Trajectory"
DIRECTLY = Reason(
    "in-sight", "{source} can see {target}: cover and Minimal Presence do not count.", _INDIRECT
)
SPECULATIVE = Reason("speculative", "Speculative shot {number}: {modifier:+}.", _INDIRECT)
OBSERVED = Reason("observed", "{observer} sees {target}, at level {level}.", _INDIRECT)
NO_OBSERVER = Reason(
    "no-observer", "Neither {source} nor a Forward Observer can see {target}.", _INDIRECT
)
NOT_A_MODEL = Reason(
    "not-a-model", "A speculative shot must be at a model, not the ground.", "Targeting Priorities"
)
AT_THE_GROUND = Caution(
    "not-a-model", "Only a weapon whose own rules allow it may be aimed at the ground."
)
MARKED = Reason("marked", "{target} is marked: {modifier:+}.", "White Phosphorous Grenade")
ROOFED = Reason("roofed", "{who} is under the hard cover of {piece}.", _TRAJECTORY)


@EternalWar.ruling_for(Indirect)
class EternalWarIndirect(Indirect):
    section = _TRAJECTORY
    aims_at_a_point = False

    @fact
    def observers(self) -> list[str]:
        """The one with the best view first."""
        return list(self._observed)

    @fact
    def warnings(self) -> list[Caution]:
        found = [*self._ordinary_shot.warnings, *self._near_misses]
        return [*found, AT_THE_GROUND] if self._is_direct and not self._victim else found

    @property
    def can_be_shelled(self) -> bool:
        """Whether nothing bars it but the way that the shooter stands."""
        return all(term.name or term.reason.code in OF_THE_SHOOTER for term in self._all_terms)

    def _endangered(self) -> list[Model]:
        return self._ordinary_shot._endangered()

    def _terms(self) -> Iterator[Term]:
        bars = (*BARS, "not-an-enemy") if self._victim else BARS
        yield from self._as_for_any_shot(*bars)
        yield from self._under_open_sky()
        yield from self._out_of_shadow()
        if self._is_direct:
            yield self._note(DIRECTLY)
            yield from self._as_for_any_shot("camouflage")
        else:
            yield from self._speculative()
        yield from self._as_for_any_shot(*SITUATION)
        if self._pair.target.partly_within("phosphorus") and not self._lob.thrown:
            yield from self._add("marked", MARKED_BY_PHOSPHORUS, MARKED)

    def _under_open_sky(self) -> Iterator[Term]:
        for end, who in ("source", self._pair.source), ("target", self._pair.target):
            for piece in (roof for roof in self._roofs[end] if roof.is_hard):
                yield self._bar(ROOFED, who=who.name, piece=piece.id)

    def _speculative(self) -> Iterator[Term]:
        earlier = self._lob.earlier_shots
        modifier = FIRST_SHOT + EACH_LATER_SHOT * earlier
        reason = self._say(SPECULATIVE, number=earlier + 1, modifier=modifier)
        yield Term(reason, "speculative", modifier)
        if not self._victim:
            yield self._bar(NOT_A_MODEL)
        elif not self._lob.thrown:
            yield from self._through_an_observer()
        else:
            yield from self._cover_in_place()
        yield from self._as_for_any_shot("minimal-presence")

    def _cover_in_place(self) -> Iterator[Term]:
        covers = *hard_cover_in_place(self._pair), *soft_cover_in_place(self._pair)
        for holds, (level, code, text, section, _) in covers:
            if holds:
                reason = Reason(code, text, section)
                yield from self._add("cover", self._rules.modifiers[level], reason)
                return

    def _through_an_observer(self) -> Iterator[Term]:
        if self._is_hidden:
            yield from self._as_for_any_shot("target-hidden")
        elif not self._observed:
            yield self._bar(NO_OBSERVER)
        else:
            name, sight = next(iter(self._observed.items()))
            reason = self._say(OBSERVED, observer=name, level=sight.level)
            better = [term for term in self._cover_in_place() if term.modifier < sight.modifier]
            yield Term(reason, "cover", 0 if better else sight.modifier)
            yield from better

    @property
    def _is_hidden(self) -> bool:
        return self._victim is not None and is_hidden_from(self._shooter, self._victim)

    @property
    def _is_direct(self) -> bool:
        return self._sight.visible and not self._is_hidden

    @lazy
    def _observed(self) -> dict[str, Sight]:
        """An observer needs sight of the target, and nothing of the shooter."""
        victim = self._victim
        if self._is_direct or self._lob.thrown or self._is_hidden or not victim:
            return {}
        models = living(self._candidates if self._lob.observers is None else self._lob.observers)
        names = [model.id for model in models if model is not victim]
        sights = {name: self._sight_from(name) for name in names}
        best_first = sorted(sights.items(), key=lambda each: -each[1].modifier)
        return {name: sight for name, sight in best_first if sight.visible}

    @property
    def _candidates(self) -> list[Model]:
        """Its side's Forward Observers. If none was ever tagged, any friend may be one."""
        shooter, packed = self._shooter, self._referee.packed
        if any("forward-observer" in m.tags for m in filter(shooter.is_friend, packed.listed)):
            return forward_observers(self._referee, shooter)
        return [*filter(shooter.is_friend, packed.models)]

    def _solid_counts(self, piece: Terrain) -> bool:
        """A roof has its own rule, and a wood is its growth (Organic Growth). Water is flat."""
        return piece.kind not in ("woods", "water") and not self._is_a_roof(piece)

    def _area_counts(self, piece: Terrain) -> bool:
        """A wood is an obstacle, but its leaves shelter nobody who is in it."""
        return (
            piece.kind == "woods" and piece not in self._inside["source"] + self._inside["target"]
        )

    def _needed(self, height: float, end: str) -> float:
        return float(rounded_down((height + CONTACT) / 2))

    def _is_clear(self, had: float, needed: float, end: str) -> bool:
        """The target may not be within the shadow; the shooter may be on its very edge."""
        return not within(had, needed) if end == "target" else bool(within(needed, had))
