"""Which models of a Warsurge unit may attack another, and the cover that it has."""

from geom.games import (
    Model,
    Reason,
    Referee,
    Rules,
    Ruling,
    Scene,
    Weapon,
    fact,
    lazy,
    living,
    reaches,
)
from geom.games.warsurge.rules import COVER_SECTION, HALF, IN_MELEE, Warsurge
from geom.games.warsurge.transports import fight_inside, fires_from, range_from_fire_points

COVER_BONUS = 1

WHO_SEES = Reason(
    "unit-sight", "{shooters} may attack, and {exposed} may be hit.", "5.5 Partial Line of Sight"
)
UNIT_COVER = Reason("unit-cover", "{covered} of {count} are half hidden or more.", COVER_SECTION)
COVER_AREA = Reason("cover-area", "{covered} of {count} are in a cover area.", COVER_SECTION)
FRIENDS = Reason("not-an-enemy", "The two are not enemies.", "5.3 Targeting and Range")


class UnitSight(Ruling):
    """Casualties can be seen and measured to, but cannot be hit again (5.15)."""

    _rules: Warsurge

    def __init__(
        self, referee: Referee, unit: list[Model], targets: list[Model], weapon: Weapon
    ) -> None:
        super().__init__(referee)
        self._weapon = weapon
        self._unit, self._targets = map(self._rules.in_play, (unit, targets))
        self._names = [models[0].unit or models[0].id for models in (unit, targets)]
        self._are_friends = unit[0].is_friend(targets[0])
        self._in_melee = self._are_engaged(unit, targets)
        referee.check_pieces(dict(self._rules.cover_bonuses), "options", "cover_bonuses")

    @fact
    def shooters(self) -> list[str]:
        return [model.id for model in self._seen_by]

    @fact
    def exposed(self) -> list[str]:
        seen = [model for models in self._seen_by.values() for model in models]
        return [model.id for model in living(self._targets) if model in seen]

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
        """Each model that can target one of the unit, and all of the unit that it sees."""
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


def ask_unit_sight(
    rules: Rules, scene: Scene, source: object, target: object, *, ranges: object
) -> UnitSight:
    referee = Referee(rules, scene)
    unit, targets = referee.whole_unit(source, "source"), referee.whole_unit(target, "target")
    return UnitSight(referee, unit, targets, rules.weapon(ranges))
