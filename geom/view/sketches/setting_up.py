"""The marks for deployment, and for who is within a distance."""

from collections.abc import Iterator

import shapely

from geom.games.rules import Rules
from geom.measure.landmarks import Landmark
from geom.scene.positions import Position
from geom.view.marks import Outline, Role, StopMark
from geom.view.sketches.sketch import Marks, Sketch, draws, verdict


@draws(Rules.deploy)
def _deploy(s: Sketch) -> Marks:
    answer, formation = s.answer, s.answer._formation
    for model in formation.models:
        is_misplaced = model.id in answer.misplaced
        yield from s.ringed(model.id, verdict(not is_misplaced), "misplaced" * is_misplaced)
    if transport := answer._transport:
        yield from s.lit(transport.id, "goal")
    for zone in formation.zones if answer._needs_a_zone else ():
        yield from s.outlined(zone.id, "goal")


@draws(Rules.within)
def _within(s: Sketch) -> Marks:
    """The outline is in plan. Height, and a game's rounding, count only in the rings."""
    answer, source = s.answer, s.answer._source
    if isinstance(source, Landmark):
        shape, z = source.outline, source.bottom
        yield from s.lit(source.name, "goal")
    elif isinstance(source, Position):
        shape, at = shapely.Point(source.x, source.y), s.scene.position(source)
        yield StopMark(at, "goal")
        z = at[2]
    else:
        shape, z = shapely.union_all([m.footprint for m in source]), s.end(source[0].id).foot[2]
        for model in source:
            yield from s.ringed(model.id, "goal")
    if s.rules.measured_in == "in":
        table = shapely.box(0, 0, *s.scene.table)
        yield from _outlines(shape.buffer(answer._limit).intersection(table), z, "radius")
    for name, distance in answer.distances.items():
        how = "wholly" if name in answer.wholly else "partly"
        yield from s.ringed(
            name, "hit" if how == "wholly" else "blocker", f"{how}, {s.inches(distance)}"
        )


def _outlines(shape: shapely.Geometry, z: float, role: Role) -> Iterator[Outline]:
    for ring in shapely.get_rings(shapely.get_parts(shape.simplify(0.01))):
        yield Outline(
            tuple((x, y) for x, y in shapely.get_coordinates(ring)[:-1].tolist()), z, role
        )
