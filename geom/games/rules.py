"""The questions that a caller asks of a game."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from numpy.typing import ArrayLike

from geom.errors import NoRule
from geom.games import arrays
from geom.games.answers import drawable
from geom.games.line import Line
from geom.games.rulebook import Rulebook
from geom.games.rulings.aim import Aim
from geom.games.rulings.charge import Charge
from geom.games.rulings.coherency import Coherency
from geom.games.rulings.forced import FORCED, forced
from geom.games.rulings.indirect import Indirect, Lob
from geom.games.rulings.move import Move, Order
from geom.games.rulings.odds import Attack, Odds
from geom.games.rulings.range import Range
from geom.games.rulings.scatter import Given, Scatter
from geom.games.rulings.shot import Shot
from geom.games.rulings.sight import Sight
from geom.games.rulings.targets import Targets
from geom.games.rulings.template import Effect, Template
from geom.games.rulings.viewshed import Viewshed
from geom.games.rulings.watch import Watch
from geom.games.table import Table
from geom.games.weapons import Ranges, Weapon
from geom.scene.scene import Scene

T = TypeVar("T")


class Rules(Rulebook):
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
        table = Table(self, scene)
        return self.sight_ruling(table, table.pair(source, target))

    @drawable
    def range(
        self, scene: Scene, source: object, target: object, *, ranges: Ranges | None = None
    ) -> Range:
        """How far it is from source to target, and in which band."""
        table = Table(self, scene)
        return self.range_ruling(table, table.pair(source, target), self._weapon(ranges))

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
        table, gun = Table(self, scene), self._weapon(ranges, min_range, weapon)
        return self.shot_ruling(table, table.pair(source, target), gun)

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
        ruling, table = self._has("indirect", self.indirect_ruling), Table(self, scene)
        lob = Lob.read(table, thrown, observers, earlier_shots)
        return ruling(table, table.pair(source, target), self._weapon(ranges, min_range), lob)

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
        table, gun = Table(self, scene), self._weapon(ranges, min_range, weapon)
        return self.targets_ruling(table, table.model(source, "source"), gun)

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
        return Template(effect, effect.table.pair(source, target))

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
        deviation, table = self._has("scatter", self.deviation), Table(self, scene)
        given, traits = Given(rolls, bearing, distance, seed), self._template_traits(weapon)
        return Scatter(deviation(table, table.pair(source, target), traits, given), given)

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
        attack = Attack.read(effect, self._has("odds", self.deviation), hit_chance, distance)
        return Odds(attack, effect.table.pair(source, target))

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
        attack = Attack.read(effect, self._has("aim", self.deviation), hit_chance, distance)
        return Aim(attack, self._weapon(ranges))

    @drawable
    def coherency(self, scene: Scene, unit: str) -> Coherency:
        """Whether a unit is keeping together, and who is stranded."""
        ruling, table = self._has("coherency", self.coherency_ruling), Table(self, scene)
        return ruling(table, table.unit(unit, "unit"))

    @drawable
    def unit_sight(
        self, scene: Scene, source: str, target: str, *, ranges: Ranges | None = None
    ) -> Any:
        """Which models of one unit may shoot at another, and which of that may be hit."""
        ruling, table = self._has("unit_sight", self.unit_sight_ruling), Table(self, scene)
        return ruling(
            table, table.unit(source, "source"), table.unit(target, "target"), self._weapon(ranges)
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
        ruling, table = self._has("closing", self.closing_ruling), Table(self, scene)
        return ruling(
            table, table.pair(source, target), self._weapon(ranges, min_range), suppressed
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
        ruling, table = self._has("move", self.move_ruling), Table(self, scene)
        model, waypoints = table.model(source, "source"), table.waypoints(path)
        order = Order.read(ruling, allowance, actions, manner)
        if order.manner in FORCED:
            return forced(ruling, table, model, waypoints, order)
        move: Move = ruling(table, model, waypoints, order)
        return move

    @drawable
    def charge(self, scene: Scene, source: str, target: str, *, allowance: float | str) -> Charge:
        """The shortest legal way into contact with the target, and whether it is within reach."""
        ruling, table = self._has("charge", self.charge_ruling), Table(self, scene)
        order = Order.read(ruling.move_ruling, allowance, 1, None)
        return ruling(
            table, table.model(source, "source"), table.model(target, "target"), order.allowance
        )

    @drawable
    def watch(
        self, scene: Scene, source: str, target: str, path: object, *, ranges: Ranges | None = None
    ) -> Watch:
        """Where along its path the target is in the source's sight, and within any `ranges`."""
        ruling, table = self._has("watch", self.watch_ruling), Table(self, scene)
        watcher, mover = table.model(source, "source"), table.model(target, "target")
        return ruling(table, watcher, mover, table.waypoints(path), self._weapon(ranges or {}))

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
        return Viewshed(Table(self, scene), source, cell, {"base": base, "height": height}, threads)

    def sight_matrix(self, scene: Scene, *, threads: int | None = None) -> arrays.SightArrays:
        """`sight` for all pairs, as (n, n) arrays. Rows are sources, in the scene's order."""
        return arrays.sight_matrix(Table(self, scene), threads)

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
        return arrays.sight_at(Table(self, scene), source, positions, others, threads)

    def _effect(
        self, ask: str, scene: Scene, source: str, shape: object, weapon: object, cluster: object
    ) -> Effect:
        effect, table = self._has(ask, self.template_effect), Table(self, scene)
        shooter = table.model(source, "source")
        return effect(table, shooter, shape, self._template_traits(weapon), cluster)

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
