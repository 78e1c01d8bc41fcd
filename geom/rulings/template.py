"""Rulings on who is hit by a template."""

from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar, NamedTuple

import numpy as np

from geom.core import parsing
from geom.core.errors import BadValue, inside
from geom.rays.world import RayCaster
from geom.referee.answers import Caution, Reason, fact
from geom.referee.referee import named
from geom.rulings import Game, Model, Pair, PairRuling, Referee, Scene, lazy
from geom.scene.positions import XY, XYZ
from geom.sight.ends import Fact
from geom.templates import overlap, placements
from geom.templates.covered import Covered, Firing, walls_of
from geom.templates.outlines import read_shape
from geom.templates.placements import Placements


class Strike(NamedTuple):
    """Each step from the bases under some templates to the models hit."""

    touched: Covered
    caught: Covered
    hit: Covered


class Effect:
    """What one weapon's template does in a game. By default, it hits each base that it touches.

    A game's rules are written against `Covered`, so they serve one placement or thousands.
    """

    rule: Reason
    out_of_reach: Reason
    """For the {models} under it that `reaches` leaves out."""
    shelter: Reason
    """For the {models} that are `shielded`."""
    named: ClassVar[Mapping[str, object]] = {}
    """The game's own templates, by name, in any case. Each is a shape as a question gives it."""
    known_traits: ClassVar[tuple[str, ...]] = ()
    has_clusters: ClassVar[bool] = False
    sheltering_kind: ClassVar[str | None] = None
    """The one kind of terrain that makes `walls`, if not all that gives cover."""

    def __init__(
        self, referee: Referee, source: object, shape: object, weapon: object, cluster: object
    ) -> None:
        self.referee, self.rules = referee, referee.rules
        self.shooter = shooter = referee.model(source, "source")
        self.traits = self.read_traits(self.rules, weapon)
        self._seat = referee.packed.seats[shooter.id]
        self.position = referee.position_of(shooter)
        with inside("shape"):
            self.shape = read_shape(shape, self.named, shooter.base.width)
        with inside("cluster"):
            self.cluster = None if cluster is None else parsing.count(cluster)
            if self.cluster is not None and not self.has_clusters:
                raise BadValue(f"{referee.rules.title} has no Cluster Effect. Leave this out.")

    @classmethod
    def _lacking(cls) -> Iterator[str]:
        if not hasattr(cls, "rule"):
            yield "`rule`, the Reason that says what it hits"
        if cls.reaches is not Effect.reaches and not hasattr(cls, "out_of_reach"):
            yield "`out_of_reach`, the Reason for the models that its `reaches` leaves out"
        if cls.shielded is not Effect.shielded and not hasattr(cls, "shelter"):
            yield "`shelter`, the Reason for the models that are `shielded`"

    @classmethod
    def read_traits(cls, rules: Game, weapon: object) -> frozenset[str]:
        """Its own, and those of the game's shots."""
        return rules.weapon({}, 0, weapon, cls.known_traits).traits

    def reaches(self, under: Covered) -> Fact:
        """Whether it reaches the height of a model whose base it covers."""
        return True

    def heights(self, origin_z: float, aimed_z: float) -> tuple[float, float] | None:
        """The lowest and highest z that it reaches. None if the game sets no limit."""
        return None

    def heights_of(self, placed: Placements) -> tuple[float, float] | None:
        """The same for one placement, for a game in which its tilt matters."""
        return self.heights(float(placed.origins[0, 2]), float(placed.aimed_z[0]))

    def catches(self, reached: Covered) -> Covered:
        """Those in reach, and any others that it takes with them."""
        return reached

    def shielded(self, caught: Covered) -> Fact:
        return False

    def hits(self, caught: Covered) -> Covered:
        return caught.where(np.logical_not(self.shielded(caught)))

    def saves(self, hit: Covered) -> Fact:
        """The chance that a model is unaffected after all."""
        return 0.0

    def takes_the_hit(self, target: Model) -> Mapping[Model, float]:
        """Each model's chance of being the one that a hit on this target falls on."""
        return {target: 1.0}

    def forbids(self, hit: Covered) -> Iterator[tuple[Fact, Caution]]:
        """Rules on placing it: for each, which placements break it, and the warning to give."""
        yield from ()

    def remarks(self, hit: Covered) -> Iterator[Reason]:
        """Further reasons, for one placement."""
        yield from ()

    def cautions(self, target: Model) -> Iterator[Caution]:
        """Warnings for a template that is centred on this model, whoever `takes_the_hit`."""
        yield from ()

    @property
    def rolls_to_hit(self) -> bool:
        return not self.shape.is_direct

    @property
    def deviates(self) -> bool:
        """If not, a miss falls on the target all the same."""
        return True

    @property
    def aims_freely(self) -> bool:
        """Whether it may point any way, and need not be centred on an enemy."""
        return False

    @property
    def counts_casualties(self) -> bool:
        return False

    @property
    def hatches_shut(self) -> bool:
        """Whether open hatches are part of its `walls`."""
        return False

    def walls(self, *, windows_shut: bool = False, of_any_kind: bool = False) -> RayCaster:
        blockers = self.rules._optics.blockers
        return walls_of(
            self.referee.packed,
            blockers,
            kind=None if of_any_kind else self.sheltering_kind,
            windows_shut=windows_shut,
            hatches_shut=self.hatches_shut,
        )

    def placed_at(self, target: XYZ) -> Placements:
        if self.shape.is_direct:
            return self.pointed_at([target])
        return placements.centred_on(np.array([target]), self.bearing_to(target))

    def pointed_at(self, targets: Sequence[XYZ]) -> Placements:
        return placements.from_base(self.shooter, self.position, targets)

    def placed_through(self, outlet: XYZ) -> Placements:
        """With the middle of its length on a point, and pointing away from the shooter."""
        return placements.through(outlet, self.bearing_to(outlet), self.shape.middle)

    def bearing_to(self, target: XYZ) -> float:
        return placements.bearing_to(self.position, target, self.shooter.facing)

    def strike(self, placed: Placements) -> Strike:
        firing = Firing(self.referee.packed, self._seat, self.shape, placed)
        touched = self._in_play(Covered.by(firing))
        caught = self._in_play(self.catches(touched.where(self.reaches(touched))))
        return Strike(touched, caught, self.hits(caught))

    def _in_play(self, under: Covered) -> Covered:
        """A direct template never takes its own shooter."""
        is_firer = under.is_shooter & self.shape.is_direct
        is_gone = under.model.has_tag("casualty") & (not self.counts_casualties)
        return under.where(~(is_firer | is_gone))


class Template(PairRuling):
    def __init__(self, effect: Effect, pair: Pair) -> None:
        super().__init__(effect.referee, pair)
        self._effect = effect
        self._placed = effect.placed_at(pair.target.position)

    @fact
    def hits(self) -> list[str]:
        """Nearest the template's origin first."""
        return _nearest_first(self._strike.hit)

    @fact
    def shielded(self) -> list[str]:
        return _nearest_first(self._shielded)

    @fact
    def shielded_by(self) -> dict[str, list[str]]:
        """The walls in the way of each, or else the floors."""
        if not self.shielded:
            return {}
        shielded, walls = self._shielded, self._effect.walls
        pieces = shielded.behind_what(walls())
        if not all(pieces):
            floors = shielded.behind_what(walls(of_any_kind=True))
            pieces = [some or others for some, others in zip(pieces, floors, strict=True)]
        return {model.id: ids for model, ids in zip(shielded.models, pieces, strict=True)}

    @fact
    def coverage(self) -> dict[str, float]:
        """The share in plan of each base that it reaches."""
        packed, ids = self._referee.packed, _nearest_first(self._strike.caught)
        seats = [packed.seats[name] for name in ids]
        shares = overlap.shares(packed, self._effect.shape, self._placed, seats)
        return dict(zip(ids, shares, strict=True))

    @fact
    def saves(self) -> dict[str, float]:
        """For any of the hits that may yet be unaffected, the chance of that."""
        hit = self._strike.hit
        chances = np.full(len(hit.seats), self._effect.saves(hit)).tolist()
        return {model.id: p for model, p in zip(hit.models, chances, strict=True) if p}

    @fact
    def origin(self) -> XYZ:
        x, y, z = self._placed.origins[0].tolist()
        return x, y, z

    @fact
    def outline(self) -> list[XY]:
        """Its edge on the table, with any curve as short sides."""
        return [(x, y) for x, y in self._placed.on_table(0, self._effect.shape.corners).tolist()]

    @fact
    def heights(self) -> tuple[float, float] | None:
        """The lowest and highest z that it reaches. None if the game sets no limit."""
        return self._effect.heights_of(self._placed)

    @fact
    def reasons(self) -> list[Reason]:
        effect, (touched, caught, hit) = self._effect, self._strike
        reasons, reached = [effect.rule], caught.models
        if passed := [model for model in touched.models if model not in reached]:
            reasons.append(effect.out_of_reach.saying(models=named(passed)))
        if self.shielded:
            reasons.append(effect.shelter.saying(models=", ".join(self.shielded)))
        return [*reasons, *effect.remarks(hit)]

    @fact
    def warnings(self) -> list[Caution]:
        target = self._pair.target.model
        return [*self._of_its_placement, *(self._effect.cautions(target) if target else ())]

    @property
    def _of_its_placement(self) -> list[Caution]:
        broken = [why for holds, why in self._effect.forbids(self._strike.hit) if np.any(holds)]
        return [*self._cut_off(), *broken]

    def __str__(self) -> str:
        return f"{self._heading()}: hits {', '.join(self.hits) or 'nobody'}"

    @lazy
    def _strike(self) -> Strike:
        return self._effect.strike(self._placed)

    @lazy
    def _shielded(self) -> Covered:
        return self._strike.caught.where(self._effect.shielded(self._strike.caught))


def _nearest_first(under: Covered) -> list[str]:
    models = under.models
    return [models[i].id for i in np.argsort(under.from_origin.round(9), kind="stable")]


def ask_template(
    rules: Game,
    scene: Scene,
    source: object,
    target: object,
    shape: object,
    *,
    weapon: object,
    cluster: object,
) -> Template:
    kind, referee = rules.required(Effect, "template"), Referee(rules, scene)
    effect = kind(referee, source, shape, weapon, cluster)
    return rules.class_for(Template)(effect, referee.pair(source, target))
