"""Warsurge's attacks, by one model or a whole unit, from the table or a transport."""

from collections.abc import Iterator

from geom.games import (
    Model,
    Reason,
    Referee,
    Shot,
    Targets,
    Term,
    UnitSight,
    Weapon,
    fact,
    lazy,
    reaches,
)
from geom.games.warsurge.rules import COVER_SECTION, HALF, IN_MELEE, Warsurge
from geom.games.warsurge.transports import fires_from

COVER_BONUS = 1
IN_A_MELEE = {"heavy": -2, "battle": -1}

WHO_SEES = Reason(
    "unit-sight", "{shooters} may attack, and {exposed} may be hit.", "5.5 Partial Line of Sight"
)
UNIT_COVER = Reason("unit-cover", "{covered} of {count} are half hidden or more.", COVER_SECTION)
COVER_AREA = Reason("cover-area", "{covered} of {count} are in a cover area.", COVER_SECTION)
UNWIELDY = Reason(
    "unwieldy",
    "That weapon is {modifier} in a melee.",
    "5.8 Melee: Weapon Types and Dice Modifiers",
)


def melee_penalty(weapon: Weapon) -> int:
    return min((IN_A_MELEE[trait] for trait in weapon.traits), default=0)


@Warsurge.ruling_for(Shot)
class WarsurgeShot(Shot):
    """For a passenger, the shooter and the victim are the transports on the table."""

    _rules: Warsurge

    def _terms(self) -> Iterator[Term]:
        engaged = self._rules.engaged_squads(self._referee, self._shooter)
        if self._is_in_melee and self._victim and "casualty" not in self._victim.tags:
            yield Term(IN_MELEE, "melee")
        else:
            yield from super()._terms()
        if engaged and not self._riders.source:  # Passengers are not hampered (6.10).
            yield from self._add("unwieldy", melee_penalty(self._weapon), UNWIELDY)

    def _may_fire_out(self, passenger: Model) -> bool:
        return bool(fires_from(self._referee, passenger, may_nest=self._rules.nested_fire_points))

    def _may_be_hit(self, passenger: Model) -> bool:
        """Only through fire points, by a unit that is engaged with the transport (6.10)."""
        return self._is_in_melee and self._may_fire_out(passenger)

    @lazy
    def _is_in_melee(self) -> bool:
        engaged = self._rules.engaged_squads(self._referee, self._shooter)
        return self._victim is not None and self._victim.squad in engaged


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
        self._in_melee = self._are_engaged(unit, targets)

    @fact
    def covered(self) -> list[str]:
        """The target's half-hidden models, or those in a cover area if there are more of them."""
        return [model.id for model in self._cover[1]]

    @fact
    def cover_bonus(self) -> int:
        """To Defence."""
        if not self.covered or len(self.covered) < len(self._targets) * HALF:
            return 0
        if not self._rules.cover_bonuses:
            return COVER_BONUS
        best_first = sorted(map(self._bonus_of, self._cover[1]), reverse=True)
        return best_first[(len(self._targets) - 1) // 2]  # The best that half of the unit has.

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
    def _posts(self) -> dict[Model, Model]:
        """The model on the table that each attacks from, and is attacked at in a melee."""
        referee, may_nest = self._referee, self._rules.nested_fire_points
        posts = {m: fires_from(referee, m, may_nest=may_nest) for m in self._unit + self._targets}
        return {model: post for model, post in posts.items() if post}

    def _are_engaged(self, unit: list[Model], targets: list[Model]) -> bool:
        posts = self._posts
        own = {posts[model].squad: posts[model] for model in unit if model in posts}
        theirs = {posts[model].squad for model in targets if model in posts}
        return any(theirs & self._rules.engaged_squads(self._referee, m) for m in own.values())

    def _bonus_of(self, model: Model) -> int:
        """That of its cover area; or the least from the piece that hides most of it from each."""
        referee, agreed = self._referee, dict(self._rules.cover_bonuses)
        referee.check_pieces(agreed, "options", "cover_bonuses")
        if self._cover[0] is COVER_AREA:
            areas = referee.pieces_round(referee.body_of(model), "cover")
            return max((agreed.get(area.id, COVER_BONUS) for area in areas), default=COVER_BONUS)
        shares = (referee.pair(post.id, model.id).from_the_eye.hidden_by for post in self._firing)
        return min(agreed.get(next(iter(each), ""), COVER_BONUS) for each in shares)

    @lazy
    def _firing(self) -> list[Model]:
        """The models on the table that the attack comes from."""
        return list(dict.fromkeys(self._posts[model] for model in self._seen_by))

    @lazy
    def _on_the_table(self) -> list[Model]:
        return [model for model in self._targets if model.aboard is None]

    @lazy
    def _cover(self) -> tuple[Reason, list[Model]]:
        """Two ways to the bonus, each of which needs half the unit by itself (5.6)."""
        those = self._referee.those
        hidden = inside = self._on_the_table if self._seen_by and not self._in_melee else []
        for shooter in self._firing:
            hidden = those(lambda view: reaches(view.hidden, HALF), shooter, hidden)
        if self._rules.cover_areas and inside:
            inside = those(lambda view: view.target.stands_in("cover"), self._firing[0], inside)
            if len(inside) > len(hidden):
                return COVER_AREA, inside
        return UNIT_COVER, hidden

    @lazy
    def _seen_by(self) -> dict[Model, list[Model]]:
        shooters = [model for model in self._unit if model in self._posts]
        if self._in_melee:
            return {m: [t for t in self._targets if t in self._posts] for m in shooters}
        seen_from = {post: self._seen_from(post) for post in {self._posts[m] for m in shooters}}
        return {model: seen for model in shooters if (seen := seen_from[self._posts[model]])}

    def _seen_from(self, post: Model) -> list[Model]:
        """All of the unit that it sees, if any of those is in range."""
        seen = self._referee.those(lambda view: view.seen_either_way, post, self._on_the_table)
        distances = self._referee.measure(self._rules.distance, post, seen)
        return seen if any(map(self._weapon.reaches, distances.values())) else []
