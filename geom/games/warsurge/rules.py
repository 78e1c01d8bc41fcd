"""Warsurge: sight goes both ways, and cover belongs to the unit."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from geom.core.parsing import Flag
from geom.games import Blockers, Fact, Rules, Verdict, View, reaches, within
from geom.measure.thresholds import either
from geom.referee.answers import Caution, Reason, fact
from geom.referee.referee import living, named
from geom.rulings import Model, Referee, Scene, Weapon, lazy
from geom.rulings.coherency import Coherency
from geom.rulings.shot import Shot, Term
from geom.rulings.sight import Sight, TrueSight
from geom.rulings.targets import Targets
from geom.rulings.unit_sight import UnitSight
from geom.scene.models.stances import Stance
from geom.sight.lines import SightLine, line_of

HALF = 0.5
LINK, VERTICAL_LINK = 2, 6
COVER_BONUS = 1

_SIGHT, _COVER = "5.4 Line of Sight", "5.6 Obscured View and Cover Bonus"
_SHARE = "{sight.hidden:.0%} of {target} is hidden"
UNSEEN = Verdict("blocked", "not-seen", "Neither can see any part of the other.", _SIGHT)
SEEN_BACK = Verdict(
    "obscured", "mutual-sight", "{target} can see {source}, and sight goes both ways.", _SIGHT
)
OBSCURED = Verdict("obscured", "obscured", _SHARE + ": obscured.", _COVER)
CLEAR = Verdict("clear", "mostly-seen", _SHARE + ", which is under half.", _COVER)

IN_MELEE = Reason(
    "in-melee",
    "The units are in melee: range, sight and cover are ignored.",
    "5.9 Melee: Weapon Range, Line of Sight, Cover Bonuses",
)
WHO_SEES = Reason(
    "unit-sight", "{shooters} may attack, and {exposed} may be hit.", "5.5 Partial Line of Sight"
)
UNIT_COVER = Reason("unit-cover", "{covered} of {count} are half hidden or more.", _COVER)
COVER_AREA = Reason("cover-area", "{covered} of {count} are in a cover area.", _COVER)


@dataclass(frozen=True, kw_only=True)
class Warsurge(Rules):
    title = "Warsurge"
    levels = ("clear", "obscured", "blocked")
    stance = Stance(upright_tag="casualty")
    measuring = Reason(
        "base-to-base", "Measured between the nearest edges of bases, or of hulls.", "1.3 Bases"
    )
    shooting_section = "5.3 Targeting and Range"

    advanced: Flag = False
    cover_areas: Flag = False

    def blockers(self) -> Blockers:
        """A model's own unit never blocks (5.4). Casualties do, until they are removed (5.15)."""
        ignored = frozenset({"casualty"} if self.advanced else ())
        return Blockers(squadmates=False, ignored_tags=ignored)

    def judge(self, view: View) -> Iterator[tuple[Fact, Verdict]]:
        are_models = view.target.is_model & view.source.is_model
        yield ~either(are_models, view.seen_either_way, view.seen), UNSEEN
        yield ~view.seen, SEEN_BACK
        yield reaches(view.hidden, HALF), OBSCURED
        yield True, CLEAR

    def in_contact(self, view: View) -> Fact:
        return view.bodies_touch

    def arrays(self, view: View) -> dict[str, Fact]:
        return {"hidden": view.hidden}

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
        if alone := named(model for model in scene.models.values() if model.unit is None):
            yield Caution("no-unit", f"Each of these has no unit, and is its own: {alone}.")


@Warsurge.ruling_for(Sight)
class WarsurgeSight(TrueSight):
    @fact
    def lines(self) -> list[SightLine]:
        """Where only the target sees, a line from its eye comes first."""
        if self._verdict is not SEEN_BACK:
            return self._lines_from_the_eye
        eye, seen, _ = self._pair.reversed().from_the_eye
        return [line_of(eye, seen[1], []), *self._lines_from_the_eye]


@Warsurge.ruling_for(Shot)
class WarsurgeShot(Shot):
    _rules: Warsurge

    def _terms(self) -> Iterator[Term]:
        referee, victim = self._referee, self._victim
        if victim and victim.squad in self._rules.engaged_squads(referee, self._shooter):
            yield Term(IN_MELEE, "melee")
        else:
            yield from super()._terms()


@Warsurge.ruling_for(Targets)
class WarsurgeTargets(Targets):
    _rules: Warsurge

    def _is_in_reach(self, enemy: Model) -> bool:
        return enemy.squad in self._engaged_squads or super()._is_in_reach(enemy)

    @lazy
    def _engaged_squads(self) -> set[object]:
        return self._rules.engaged_squads(self._referee, self._shooter)


@Warsurge.ruling_for(UnitSight)
class WarsurgeUnitSight(UnitSight):
    """Casualties can be seen and measured to, but cannot be hit again (5.15)."""

    _rules: Warsurge

    def __init__(
        self, referee: Referee, unit: list[Model], targets: list[Model], weapon: Weapon
    ) -> None:
        super().__init__(referee, unit, targets, weapon)
        self._unit, self._targets = map(self._rules.in_play, (unit, targets))
        self._names = [models[0].unit or models[0].id for models in (unit, targets)]
        self._in_melee = targets[0].squad in self._rules.engaged_squads(referee, unit[0])

    @fact
    def covered(self) -> list[str]:
        """The target's half-hidden models, or those in a cover area if there are more of them."""
        return [model.id for model in self._cover[1]]

    @fact
    def cover_bonus(self) -> int:
        """To Defence."""
        return COVER_BONUS if self.covered and len(self.covered) >= len(self._targets) * HALF else 0

    @fact
    def reasons(self) -> list[Reason]:
        if self._in_melee:
            return [IN_MELEE]
        who = WHO_SEES.saying(shooters=len(self.shooters), exposed=len(self.exposed))
        return [who, self._cover[0].saying(covered=len(self.covered), count=len(self._targets))]

    def __str__(self) -> str:
        bonus = f", +{self.cover_bonus} Defence" if self.cover_bonus else ""
        return f"{' to '.join(self._names)}: {len(self.exposed)} exposed{bonus}"

    @lazy
    def _cover(self) -> tuple[Reason, list[Model]]:
        """Two ways to the bonus, each of which needs half the unit by itself (5.6)."""
        those = self._referee.those
        hidden = inside = self._targets if self._seen_by and not self._in_melee else []
        for shooter in self._seen_by:
            hidden = those(lambda view: reaches(view.hidden, HALF), shooter, hidden)
        if self._rules.cover_areas and inside:
            inside = those(lambda view: view.target.stands_in("cover"), self._unit[0], inside)
            if len(inside) > len(hidden):
                return COVER_AREA, inside
        return UNIT_COVER, hidden

    @lazy
    def _seen_by(self) -> dict[Model, list[Model]]:
        if self._in_melee:
            return dict.fromkeys(self._unit, self._targets)
        found = {}
        for model in self._unit:
            seen = self._referee.those(lambda view: view.seen_either_way, model, self._targets)
            distances = self._referee.measure(self._rules.distance, model, seen)
            if any(map(self._weapon.reaches, distances.values())):
                found[model] = seen
        return found


@Warsurge.ruling_for(Coherency)
class OneGroup(Coherency):
    rule = Reason(
        "one-group",
        "The unit must be one group, by links of 2 in across and 6 in up.",
        "4.2 Coherency",
    )

    @fact
    def warnings(self) -> list[Caution]:
        return []

    def _together(self) -> list[Model]:
        """The largest group; of equals, the leader's."""

        def linked(view: View) -> Fact:
            return within(view.horizontal, LINK) & within(view.vertical, VERTICAL_LINK)

        groups: list[list[Model]] = []
        for model in self._leader, *self._members:
            if not any(model in group for group in groups):
                groups.append(self._referee.chain(linked, model, self._members))
        return max(groups, key=len)
