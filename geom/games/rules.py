"""The questions that a caller asks of a game."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from numpy.typing import ArrayLike

from geom.core.errors import NoRule
from geom.referee.answers import drawable
from geom.referee.game import Game
from geom.referee.referee import Referee
from geom.referee.weapons import Ranges, Weapon
from geom.rulings import sight_matrix as arrays
from geom.rulings.aim import Aim
from geom.rulings.charge import Charge
from geom.rulings.coherency import Coherency
from geom.rulings.forced import FORCED, forced
from geom.rulings.indirect import Indirect, Lob
from geom.rulings.line import Line
from geom.rulings.move import Move, Order
from geom.rulings.odds import Odds, TemplateAttack
from geom.rulings.range import Range
from geom.rulings.scatter import Given, Scatter
from geom.rulings.shot import Shot
from geom.rulings.sight import Sight
from geom.rulings.targets import Targets
from geom.rulings.template import Effect, Template
from geom.rulings.viewshed import Viewshed
from geom.rulings.watch import Watch
from geom.scene.scene import Scene

T = TypeVar("T")


class Rules(Game):
    """One game's rules. Get them from `geom.rules`.

    A `source` or `target` is a model's id or a spot. `ranges` are a weapon's bands with their upper
    limits, and `weapon` lists its traits.
    """

    @drawable
    def line(self, scene: Scene, source: object, target: object) -> Line:
        """What terrain lies between two points. It is the same in every game."""
        return Line(scene, source, target)

    @drawable
    def sight(self, scene: Scene, source: object, target: object) -> Sight:
        """Whether the source sees the target, and in what cover."""
        referee = Referee(self, scene)
        return self.sight_ruling(referee, referee.pair(source, target))

    @drawable
    def range(
        self, scene: Scene, source: object, target: object, *, ranges: Ranges | None = None
    ) -> Range:
        """How far it is from source to target, and in which band."""
        referee = Referee(self, scene)
        return self.range_ruling(referee, referee.pair(source, target), self._weapon(ranges))

    @drawable
    def shot(
        self,
        scene: Scene,
        source: str,
        target: object,
        *,
        ranges: Ranges | None = None,
        min_range: float | str = 0,
        weapon: Sequence[str] = (),
    ) -> Shot:
        """Whether the source may shoot the target, and at what modifier."""
        referee, gun = Referee(self, scene), self._weapon(ranges, min_range, weapon)
        return self.shot_ruling(referee, referee.pair(source, target), gun)

    @drawable
    def indirect(
        self,
        scene: Scene,
        source: str,
        target: object,
        *,
        thrown: bool = False,
        ranges: Ranges | None = None,
        min_range: float | str = 0,
        observers: Sequence[str] | None = None,
        earlier_shots: int = 0,
    ) -> Indirect:
        """Whether the source may lob a shot at the target, and at what modifier."""
        ruling, referee = self._has("indirect", self.indirect_ruling), Referee(self, scene)
        lob = Lob.read(referee, thrown, observers, earlier_shots)
        return ruling(referee, referee.pair(source, target), self._weapon(ranges, min_range), lob)

    @drawable
    def targets(
        self,
        scene: Scene,
        source: str,
        *,
        ranges: Ranges | None = None,
        min_range: float | str = 0,
        weapon: Sequence[str] = (),
    ) -> Targets:
        """The enemies that the source could shoot, and those of them that it may pick."""
        referee, gun = Referee(self, scene), self._weapon(ranges, min_range, weapon)
        return self.targets_ruling(referee, referee.model(source, "source"), gun)

    @drawable
    def template(
        self,
        scene: Scene,
        source: str,
        target: object,
        shape: object,
        *,
        weapon: Sequence[str] = (),
        cluster: int | None = None,
    ) -> Template:
        """Who is hit by a template that is centred on the target, or pointed at it."""
        effect = self._effect("template", scene, source, shape, weapon, cluster)
        return Template(effect, effect.referee.pair(source, target))

    @drawable
    def scatter(
        self,
        scene: Scene,
        source: object,
        target: object,
        *,
        rolls: Sequence[int] | None = None,
        bearing: float | None = None,
        distance: float | str | None = None,
        seed: int | None = None,
        weapon: Sequence[str] = (),
    ) -> Scatter:
        """Where a shot that misses comes down. A `seed` draws the dice that are not given."""
        deviation, referee = self._has("scatter", self.deviation), Referee(self, scene)
        given, traits = Given(rolls, bearing, distance, seed), self._template_traits(weapon)
        return Scatter(deviation(referee, referee.pair(source, target), traits, given), given)

    @drawable
    def odds(
        self,
        scene: Scene,
        source: str,
        target: object,
        shape: object,
        *,
        hit_chance: float | None = None,
        distance: float | str | None = None,
        weapon: Sequence[str] = (),
        cluster: int | None = None,
    ) -> Odds:
        """Each model's chance of being hit by a template, over every outcome of the dice."""
        effect = self._effect("odds", scene, source, shape, weapon, cluster)
        attack = TemplateAttack.read(
            effect, self._has("odds", self.deviation), hit_chance, distance
        )
        return Odds(attack, effect.referee.pair(source, target))

    @drawable
    def aim(
        self,
        scene: Scene,
        source: str,
        shape: object,
        *,
        ranges: Ranges | None = None,
        hit_chance: float = 1,
        distance: float | str | None = None,
        weapon: Sequence[str] = (),
        cluster: int | None = None,
    ) -> Aim:
        """The legal placement of a template with most hits expected on enemies, less friends."""
        effect = self._effect("aim", scene, source, shape, weapon, cluster)
        attack = TemplateAttack.read(effect, self._has("aim", self.deviation), hit_chance, distance)
        return Aim(attack, self._weapon(ranges))

    @drawable
    def coherency(self, scene: Scene, unit: str) -> Coherency:
        """Whether a unit is keeping together, and who is stranded."""
        ruling, referee = self._has("coherency", self.coherency_ruling), Referee(self, scene)
        return ruling(referee, referee.unit(unit, "unit"))

    @drawable
    def unit_sight(
        self, scene: Scene, source: str, target: str, *, ranges: Ranges | None = None
    ) -> Any:
        """Which models of one unit may shoot at another, and which of that may be hit."""
        ruling, referee = self._has("unit_sight", self.unit_sight_ruling), Referee(self, scene)
        return ruling(
            referee,
            referee.unit(source, "source"),
            referee.unit(target, "target"),
            self._weapon(ranges),
        )

    @drawable
    def closing(
        self,
        scene: Scene,
        source: str,
        target: str,
        *,
        ranges: Ranges,
        min_range: float | str = 0,
        suppressed: bool = False,
    ) -> Any:
        """Whether a hostile moves closer to the soldier that it has targeted."""
        ruling, referee = self._has("closing", self.closing_ruling), Referee(self, scene)
        return ruling(
            referee, referee.pair(source, target), self._weapon(ranges, min_range), suppressed
        )

    @drawable
    def move(
        self,
        scene: Scene,
        source: str,
        path: object,
        *,
        allowance: float | str,
        actions: int = 1,
        manner: str | None = None,
    ) -> Move:
        """Whether the source may move through some waypoints, and what it costs."""
        ruling, referee = self._has("move", self.move_ruling), Referee(self, scene)
        model, waypoints = referee.model(source, "source"), referee.waypoints(path)
        order = Order.read(ruling, allowance, actions, manner)
        if order.manner in FORCED:
            return forced(ruling, referee, model, waypoints, order)
        move: Move = ruling(referee, model, waypoints, order)
        return move

    @drawable
    def charge(self, scene: Scene, source: str, target: str, *, allowance: float | str) -> Charge:
        """The shortest legal way into contact with the target, and whether it is within reach."""
        ruling, referee = self._has("charge", self.charge_ruling), Referee(self, scene)
        order = Order.read(ruling.move_ruling, allowance, 1, None)
        return ruling(
            referee,
            referee.model(source, "source"),
            referee.model(target, "target"),
            order.allowance,
        )

    @drawable
    def watch(
        self, scene: Scene, source: str, target: str, path: object, *, ranges: Ranges | None = None
    ) -> Watch:
        """Where along its path the target is in the source's sight, and within any `ranges`."""
        ruling, referee = self._has("watch", self.watch_ruling), Referee(self, scene)
        watcher, mover = referee.model(source, "source"), referee.model(target, "target")
        return ruling(referee, watcher, mover, referee.waypoints(path), self._weapon(ranges or {}))

    @drawable
    def viewshed(
        self,
        scene: Scene,
        source: str,
        *,
        cell: float | str = 0.5,
        base: object = None,
        height: float | str | None = None,
        threads: int | None = None,
    ) -> Viewshed:
        """What a model, a unit or a region sees of a target of that size, wherever it stood."""
        return Viewshed(
            Referee(self, scene), source, cell, {"base": base, "height": height}, threads
        )

    def sight_matrix(self, scene: Scene, *, threads: int | None = None) -> arrays.SightArrays:
        """`sight` for all pairs, as (n, n) arrays. Rows are sources, in the scene's order."""
        return arrays.sight_matrix(Referee(self, scene), threads)

    def sight_at(
        self,
        scene: Scene,
        source: str,
        positions: ArrayLike,
        *,
        others: Iterable[str] | None = None,
        threads: int | None = None,
    ) -> arrays.SightAt:
        """What if the source stood at each of (n, 2) or (n, 3) positions: (n, others) arrays."""
        return arrays.sight_at(Referee(self, scene), source, positions, others, threads)

    def _effect(
        self, ask: str, scene: Scene, source: str, shape: object, weapon: object, cluster: object
    ) -> Effect:
        effect, referee = self._has(ask, self.template_effect), Referee(self, scene)
        shooter = referee.model(source, "source")
        return effect(referee, shooter, shape, self._template_traits(weapon), cluster)

    def _template_traits(self, traits: object) -> frozenset[str]:
        known = self.template_effect.known_traits if self.template_effect else ()
        return Weapon.read({}, 0, traits, known).traits

    def _has(self, question: str, ruling: T | None) -> T:
        if ruling is None:
            raise NoRule(f'{self.title} has no rule for "{question}". Ask it under another game.')
        return ruling

    def _weapon(self, ranges: Ranges | None, min_range: object = 0, traits: object = ()) -> Weapon:
        bands = self.bands if ranges is None else ranges
        return Weapon.read(bands, min_range, traits, self.weapon_traits)
