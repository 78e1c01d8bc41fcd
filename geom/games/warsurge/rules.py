"""Warsurge: sight goes both ways, and cover belongs to the unit."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from geom.games import (
    CONTACT,
    Blockers,
    Caution,
    Coherency,
    Cure,
    Fact,
    Leeway,
    Model,
    Range,
    Reason,
    Referee,
    Rules,
    Scene,
    Sight,
    SightLine,
    Slip,
    Stance,
    TrueSight,
    Verdict,
    View,
    Within,
    either,
    fact,
    living,
    members,
    named,
    option_types,
    reaches,
    within,
)
from geom.games.words.warsurge import WORDS

HALF = 0.5
LINK, VERTICAL_LINK = 2, 6

_SIGHT, COVER_SECTION = "5.4 Line of Sight", "5.6 Obscured View and Cover Bonus"
_SHARE = "{sight.hidden:.0%} of {target} is hidden"
UNSEEN = Verdict("blocked", "not-seen", "Neither can see any part of the other.", _SIGHT)
SEEN_BACK = Verdict(
    "obscured", "mutual-sight", "{target} can see {source}, and sight goes both ways.", _SIGHT
)
FROM_THE_HULL = Verdict(
    "obscured", "fire-point", "A fire point on some part of the hull has sight.", "6.8 Fire Points"
)
OBSCURED = Verdict("obscured", "obscured", _SHARE + ": obscured.", COVER_SECTION)
CLEAR = Verdict("clear", "mostly-seen", _SHARE + ", which is under half.", COVER_SECTION)

IN_MELEE = Reason(
    "in-melee",
    "The units are in melee: range, sight and cover are ignored.",
    "5.9 Melee: Weapon Range, Line of Sight, Cover Bonuses",
)


def linked(view: View | Range) -> Fact:
    """Whether two models are in coherency with each other."""
    return within(view.horizontal, LINK) & within(view.vertical, VERTICAL_LINK)


@dataclass(frozen=True, kw_only=True)
class Warsurge(Rules):
    title = "Warsurge"
    words = WORDS
    levels = ("clear", "obscured", "blocked")
    widest_contact = CONTACT
    stance = Stance(upright_tag="casualty")
    leeway = Leeway(wobbles=True)  # 4.2, Unstable Surfaces and Placing Models.
    measuring = Reason(
        "base-to-base", "Measured between the nearest edges of bases, or of hulls.", "1.3 Bases"
    )
    shooting_section = "5.3 Targeting and Range"
    weapon_traits = ("heavy", "battle")

    advanced: option_types.Flag = False
    cover_areas: option_types.Flag = False
    cover_bonuses: option_types.CountById = ()
    nested_fire_points: option_types.Flag = True
    impassable_to: option_types.LabelsById = ()

    def blockers(self) -> Blockers:
        """A model's own unit never blocks (5.4). Casualties do, until they are removed (5.15)."""
        ignored = frozenset({"casualty"} if self.advanced else ())
        return Blockers(squadmates=False, ignored_tags=ignored)

    def judge(self, view: View) -> Iterator[tuple[Fact, Verdict]]:
        are_models = view.target.is_model & view.source.is_model
        is_unseen = ~either(are_models, view.seen_either_way, view.seen)
        has_fire_points = view.source.has_tag("fire-points") | view.target.has_tag("fire-points")
        if (may_peep := is_unseen & are_models & has_fire_points).any():  # The search is costly.
            yield may_peep & view.any_part_seen, FROM_THE_HULL
        yield is_unseen, UNSEEN
        yield ~view.seen, SEEN_BACK
        yield reaches(view.hidden, HALF), OBSCURED
        yield True, CLEAR

    def in_contact(self, view: View) -> Fact:
        return view.bodies_touch

    def arrays(self, view: View) -> dict[str, Fact]:
        return {"hidden": view.hidden}

    def stand_for_unit(self, referee: Referee, source: object, target: object) -> list[Model]:
        """A unit is obscured if half of it is (5.6)."""
        models, is_a_unit = referee.scene.models, members(referee, target, "target")
        if not (
            is_a_unit
            and (
                members(referee, source, "source") or (isinstance(source, str) and source in models)
            )
        ):
            return []
        unit = self.unit_sight(referee.scene, str(source), str(target))
        return [models[name] for name in unit.covered] if unit.cover_bonus else []

    def in_play(self, models: list[Model]) -> list[Model]:
        """Casualties stay until the Attack Phase ends, but in Advanced games go at once (5.15)."""
        return living(models) if self.advanced else models

    def engaged_squads(self, referee: Referee, model: Model) -> set[object]:
        """The enemy units that any of a model's unit touches (4.3). A melee outlasts its
        casualties for as long as they are in play (5.14)."""
        return {
            other.squad
            for mate in self.in_play(referee.squad_of(model))
            for other in self.in_play(referee.touching(mate))
            if not mate.is_friend(other)
        }

    def cautions(self, scene: Scene) -> Iterable[Caution]:
        names = {name for m in scene.models.values() for name in (m.id, m.unit, m.side)}
        if unknown := ", ".join(sorted(dict(self.impassable_to).keys() - names)):
            text = f"impassable_to names no side, unit or model: {unknown}."
            says = f"A house rule makes ground impassable to {unknown}, who is not on the table."
            yield Slip("unknown-id", text, None, says)
        if alone := [model for model in scene.models.values() if model.unit is None]:
            text = f"Each of these has no unit, and is its own: {named(alone)}."
            cure = Cure("Keep it so", {"models": {m.id: {"unit": m.id} for m in alone}})
            if len(alone) == 1:
                says = "This model is in no unit, so it is a unit by itself."
                yield Slip("no-unit", text, alone[0].id, says, [cure])
            else:
                says = f"{len(alone)} models are in no unit, so each is a unit by itself."
                yield Slip("no-unit", text, None, says, [cure])


@Warsurge.ruling_for(Sight)
class WarsurgeSight(TrueSight):
    @fact
    def lines(self) -> list[SightLine]:
        """Where only the target sees, a line from its eye comes first."""
        if self._verdict is not SEEN_BACK:
            return self._lines_between_parts + self._lines_from_the_eye
        return [self._line_back, *self._lines_from_the_eye]


@Warsurge.ruling_for(Coherency)
class OneGroup(Coherency):
    rule = Reason(
        "one-group",
        "The unit must be one group, by links of 2 in across and 6 in up.",
        "4.2 Coherency",
    )

    @fact
    def warnings(self) -> list[Caution]:
        return self._near_misses

    @property
    def _transport(self) -> Model | None:
        squad, listed = self._unit[0].squad, living(self._referee.packed.listed)
        riders = [model for model in listed if model.aboard and model.squad == squad]
        return self._referee.transports_of(riders[0])[-1] if riders else None

    def _link(self, view: View) -> Fact:
        return linked(view)

    def _together(self) -> list[Model]:
        """The largest group; of equals, the leader's. Of a unit that is partly aboard something,
        those that are linked to that (10, Insufficient Transport Capacity to Embark Terrain)."""
        if transport := self._transport:
            return self._referee.chain(linked, transport, self._members)
        groups: list[list[Model]] = []
        for model in self._leader, *self._members:
            if not any(model in group for group in groups):
                groups.append(self._referee.chain(linked, model, self._members))
        return max(groups, key=len)


@Warsurge.ruling_for(Within)
class Control(Within):
    _rules: Warsurge

    @fact
    def control(self) -> list[str]:
        """The sides that have a model in coherency with the source or aboard it, if that is a
        piece or a model. With two or more it is contested (10 Special Terrain)."""
        rules, referee, name = self._rules, self._referee, self._name
        scene, held = referee.scene, []
        if name in scene.models:
            near = living(referee.models_near(scene.models[name], LINK))
            held = referee.those(linked, scene.models[name], near) if near else []
        elif name in scene.terrain:
            ids = rules.within(scene, name, LINK + VERTICAL_LINK).partly
            held = [scene.models[id] for id in ids if linked(rules.range(scene, id, name))]
        held += [model for model in living(scene.models.values()) if model.aboard == name]
        return sorted({model.side for model in held if model.side})
