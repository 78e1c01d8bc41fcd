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
from geom.games.warsurge.transports import fight_inside, fires_from, range_from_fire_points

COVER_BONUS = 1
IN_A_MELEE = {"heavy": -2, "battle": -1}

WHO_SEES = Reason(
    "unit-sight", "{shooters} may attack, and {exposed} may be hit.", "5.5 Partial Line of Sight"
)
UNIT_COVER = Reason("unit-cover", "{covered} of {count} are half hidden or more.", COVER_SECTION)
COVER_AREA = Reason("cover-area", "{covered} of {count} are in a cover area.", COVER_SECTION)
FRIENDS = Reason("not-an-enemy", "The two are not enemies.", "5.3 Targeting and Range")
REMOVED = Reason(
    "removed",
    "{shooter} is a casualty, and in an Advanced game is gone at once.",
    "9.2 Action List",
)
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

    @fact
    def distance(self) -> float:
        if self._riders.source:
            return float(range_from_fire_points(self._pair))
        return self._range.distance

    @fact
    def range_band(self) -> str | None:
        return self._weapon.band_at(self.distance)

    def _terms(self) -> Iterator[Term]:
        shooter = self._riders.source or self._shooter
        if not self._rules.in_play([shooter]):
            yield self._bar(REMOVED, shooter=shooter.id)
        if self._is_in_melee and self._is_at_enemy and not self._is_at_casualty:
            yield Term(IN_MELEE, "melee")
        else:
            yield from super()._terms()
        if self._is_hampered:
            yield from self._add("unwieldy", melee_penalty(self._weapon), UNWIELDY)

    def _may_fire_out(self, passenger: Model) -> bool:
        may_nest = self._rules.nested_fire_points
        return self._is_inside or bool(fires_from(self._referee, passenger, may_nest=may_nest))

    def _may_be_hit(self, passenger: Model) -> bool:
        """Only through fire points, by a unit that is engaged with the transport (6.10)."""
        return self._is_in_melee and self._may_fire_out(passenger)

    @property
    def _is_inside(self) -> bool:
        shooter, victim = self._riders
        return bool(shooter and victim and fight_inside(shooter, victim))

    @property
    def _is_hampered(self) -> bool:
        """Passengers are hampered by a melee inside their transport, not by one outside (6.10)."""
        if rider := self._riders.source:
            others = self._rules.in_play(list(self._referee.scene.models.values()))
            return any(fight_inside(rider, other) for other in others)
        return bool(self._engaged)

    @property
    def _is_in_melee(self) -> bool:
        return self._is_inside or (self._victim is not None and self._victim.squad in self._engaged)

    @lazy
    def _engaged(self) -> set[object]:
        return self._rules.engaged_squads(self._referee, self._shooter)


@Warsurge.ruling_for(Targets)
class WarsurgeTargets(Targets):
    _rules: Warsurge

    def _is_in_reach(self, enemy: Model) -> bool:
        if not self._rules.in_play([self._shooter]):
            return False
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
        self._are_friends = unit[0].is_friend(targets[0])
        self._in_melee = self._are_engaged(unit, targets)
        referee.check_pieces(dict(self._rules.cover_bonuses), "options", "cover_bonuses")

    @fact
    def covered(self) -> list[str]:
        """The target's half-hidden models, or those in a cover area if that serves it better."""
        return [model.id for model in self._cover[1]]

    @fact
    def cover_bonus(self) -> int:
        """To Defence."""
        return self._bonus_from(*self._cover)

    @fact
    def reasons(self) -> list[Reason]:
        if self._are_friends:
            return [FRIENDS]
        if self._in_melee or self._inside:
            return [IN_MELEE]
        who = WHO_SEES.saying(shooters=len(self.shooters), exposed=len(self.exposed))
        count = len(self._on_the_table)
        return [who, self._cover[0].saying(covered=len(self.covered), count=count)]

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

    def _bonus_from(self, way: Reason, covered: list[Model]) -> int:
        """The best that half of the unit has. Any of it that are passengers do not count."""
        count = len(self._on_the_table)
        if not covered or len(covered) < count * HALF:
            return 0
        if not self._rules.cover_bonuses:
            return COVER_BONUS
        best_first = sorted((self._bonus_of(way, model) for model in covered), reverse=True)
        return best_first[(count - 1) // 2]

    def _bonus_of(self, way: Reason, model: Model) -> int:
        """That of its cover area; or the least from the piece that hides most of it from each."""
        referee, agreed = self._referee, dict(self._rules.cover_bonuses)
        if way is COVER_AREA:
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
        """The better of two ways to the bonus, each of which needs half the unit (5.6)."""
        if self._in_melee or self._inside or not self._seen_by:
            return UNIT_COVER, []
        those, hidden = self._referee.those, self._on_the_table
        for shooter in self._firing:
            hidden = those(lambda view: reaches(view.hidden, HALF), shooter, hidden)
        ways = [(UNIT_COVER, hidden)]
        if self._rules.cover_areas:
            post, models = self._firing[0], self._on_the_table
            ways += [(COVER_AREA, those(lambda view: view.target.stands_in("cover"), post, models))]
        return max(ways, key=lambda way: (self._bonus_from(*way), len(way[1])))

    @lazy
    def _inside(self) -> dict[Model, list[Model]]:
        """Those that share a transport with some of the target, and whom they fight there."""
        each = {m: [t for t in self._targets if fight_inside(m, t)] for m in self._unit}
        return {model: foes for model, foes in each.items() if foes}

    @lazy
    def _seen_by(self) -> dict[Model, list[Model]]:
        if self._are_friends:
            return {}
        shooters = [model for model in self._unit if model in self._posts]
        if self._in_melee:
            outside = [target for target in self._targets if target in self._posts]
            return dict.fromkeys(shooters, outside) | self._inside
        if self._inside:
            return self._inside
        return {model: seen for model in shooters if (seen := self._seen_from(model))}

    def _seen_from(self, model: Model) -> list[Model]:
        """All of the unit that it sees, if any of those is in range."""
        seen = self._in_sight_of[post := self._posts[model]]
        measure = range_from_fire_points if model.aboard else self._rules.distance
        distances = self._referee.measure(measure, post, seen)
        return seen if any(map(self._weapon.reaches, distances.values())) else []

    @lazy
    def _in_sight_of(self) -> dict[Model, list[Model]]:
        posts = {self._posts[model] for model in self._unit if model in self._posts}
        levels = {post: self._referee.levels(post, self._on_the_table) for post in posts}
        return {post: [m for m in each if each[m] != "blocked"] for post, each in levels.items()}
