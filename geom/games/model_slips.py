"""What `geom check` says of models, and what might cure each slip."""

import math
from collections.abc import Collection, Iterable, Iterator
from statistics import median_low

import numpy as np

from geom.core.tolerances import CONTACT, KERB
from geom.core.units import MILLIMETRES
from geom.games.rules import Rules
from geom.measure.body_batch import Flags
from geom.measure.footing import Fault, misplacings
from geom.rays.bodies import NOBODY
from geom.rays.shapes import Floats
from geom.referee.referee import Referee
from geom.referee.ruling import cut_off
from geom.referee.slips import Cure, Slip
from geom.referee.standing import Standing
from geom.scene.models import figures
from geom.scene.models.model import Model
from geom.scene.scene import Scene
from geom.scene.titles import title_of

_FAR_FROM_ASKED = 1.0
_RADII = np.split(np.append(0, np.geomspace(0.05, 24, 47)), 6)
"""Of the rings on which a place is sought, in batches. Each is 14% wider than the last."""
_BEARINGS = np.arange(24) * math.tau / 24
_WAYS = np.column_stack([np.cos(_BEARINGS), np.sin(_BEARINGS)])
_TRIES = 3  # Of the places in each batch.


def about_figures(models: Iterable[Model]) -> Iterator[Slip]:
    for model in models:
        if not model.figure or model.form.base:
            continue
        if figures.stands_on_supports(model.figure):
            source, remedy = "print supports", "Use the unsupported file, or give it a base"
        elif figures.reaches_far_out(model.figure):
            source, remedy = "an outstretched weapon or limb", "Give it a base"
        else:
            continue
        length, width = (side * MILLIMETRES["in"] for side in (model.base.length, model.base.width))
        base = f"has a base of {length:.0f} x {width:.0f} mm, which seems to come from {source}."
        text = f"{model.id} {base} {remedy}, such as base: 30mm."
        cure = _cure("Give it a 30 mm base", model, base="30mm")
        yield Slip("odd-base", text, model.id, f"This model {base}", [cure])


def about_models(scene: Scene, rules: Rules, only: Collection[str] | None = None) -> Iterator[Slip]:
    """`stand` gives only a model's first fault. The three misplacings are told together."""
    referee = Referee(rules, scene)
    misplaced = misplacings(referee.packed, scene.table).tolist()
    for model, misplacing in zip(referee.packed.models, misplaced, strict=True):
        if (only is None or model.id in only) and not rules.stance.is_wreck(model):
            for slip in _faults(referee, model, *misplacing):
                yield Slip(*slip, model.id, slip.says, _rehouse(referee, model, slip.code))


def _faults(
    referee: Referee, model: Model, is_off_table: bool, is_buried: bool, overlaps: bool
) -> Iterator[Slip]:
    name, body = model.id, referee.body_of(model)
    fault, thing = Standing(referee, model).faults(body)[0].tolist()
    if is_off_table:
        problem = "is not wholly on the table."
        yield Slip("off-table", f"{name} {problem}", name, f"This model {problem}")
    if is_buried or fault == Fault.SEALED_IN:
        remedy = "Leave out its z, and it will stand." if is_buried else "Move it."
        problem = "is inside solid terrain."
        yield Slip("buried", f"{name} {problem} {remedy}", name, f"This model {problem}")
    elif fault not in (Fault.NONE, Fault.OFF_TABLE, Fault.ON_A_MODEL):
        by = "" if thing == NOBODY else referee.packed.things[thing].id
        yield _cannot_stand(referee, model, Fault(fault), by)
    if overlaps:
        yield Slip(
            "models-overlap",
            f"{name} overlaps another model.",
            name,
            "This model overlaps another.",
        )
    near, z = model.form.at and model.form.at.near, referee.scene.position(name)[2]
    if isinstance(near, float) and abs(z - near) > _FAR_FROM_ASKED:
        text = f"{name} has no floor with room near {near:g}, and stands at {z:.3g}."
        says = f"This model has no floor with room at {near:.3g} in, so it is at {z:.3g} in."
        yield Slip("no-floor", text, name, says)


def _cannot_stand(referee: Referee, model: Model, fault: Fault, by: str) -> Slip:
    """What is to blame may be no piece, but a wreck or an objective."""
    name, piece = model.id, referee.scene.terrain.get(by)
    it = f"the {title_of(piece)}" if piece else by
    if fault == Fault.CUTS_SOLID:
        return Slip(*cut_off(name, by), name, f"This model is partly inside {it}.")
    if fault == Fault.IMPASSABLE:
        text = f"{name} is on {by}, which is impassable to it. Move it."
        return Slip("cannot-stand", text, name, f"This model is on {it}, where it may not go.")
    if fault == Fault.UNSTABLE:
        text = f"{name} cannot stand flat and unaided on {by}. Move it."
        return Slip("cannot-stand", text, name, f"This model would fall off {it}.")
    if "airborne" in model.tags:
        problem = f"may not stay in the air in {referee.rules.title}."
        return Slip(
            "cannot-stand", f"{name} {problem} Leave out its z.", name, f"This model {problem}"
        )
    text = f"{name} stands on nothing. Tag it airborne, or leave out its z."
    return Slip("floating", text, name, "This model is in mid-air.")


def _cure(label: str, model: Model, **fields: object) -> Cure:
    return Cure.setting(label, "models", model.id, **fields)


def _rehouse(referee: Referee, model: Model, code: str) -> Iterator[Cure]:
    """To the nearest places where it may stand. A flyer keeps its height if it may."""
    here = referee.body_of(model)["at"][0]
    is_flying = "airborne" in model.tags and code != "cannot-stand"
    for x, y, z in _places(referee, model, code, is_flying):
        if code == "off-table":
            label = "Bring it onto the table"
        elif math.dist((x, y), here[:2]) > CONTACT:
            label = "Move it to where it can stand"
        elif abs(z - here[2]) > CONTACT:
            label = "Set it down" if z < here[2] else "Lift it out"
        else:
            label = "Keep it on this floor"
        if "airborne" in model.tags:  # A drag would keep its height.
            yield _cure(label, model, at=[x, y, z] if is_flying else {"xy": [x, y], "near": z})
        else:
            yield _cure(label, model, drag=[x, y], near=z)


def _places(referee: Referee, model: Model, code: str, is_flying: bool) -> Iterator[list[float]]:
    """Nearest first. A change of height counts as distance, unless its height is what is wrong."""
    packed, standing = referee.packed, Standing(referee, model)
    seat = packed.seats[model.id]
    here, mates = packed.bodies["at"][seat].copy(), referee.squad_of(model)
    if code == "cannot-stand" and len(mates) > 2:  # Dragged with them, it may be up on a wall.
        here[2] = median_low(referee.position_of(mate)[2] for mate in mates)
    half = np.subtract(model.footprint.bounds[2:], model.at[:2]) + 0.005
    start = np.clip(here[:2], half, referee.scene.table - half)
    is_grounded = "airborne" in model.tags and not is_flying
    climb = 0 if is_grounded or code in ("buried", "floating") else 1
    found = np.empty((0, 3))
    for radii in _RADII:
        spots = np.unique((start + radii[:, None, None] * _WAYS).round(2) @ (1, 1j))
        places = np.column_stack([spots.real, spots.imag, np.full(len(spots), here[2])])
        bodies = packed.at_each(seat, places, math.nan if is_flying else here[2])
        places = bodies["at"][standing.faults(bodies)[:, 0] == Fault.NONE]
        found = np.vstack([found, places[_has_room(referee, seat, places)]])
        costs = np.hypot(*(found[:, :2] - start).T) + climb * abs(found[:, 2] - here[2])
        is_best = costs <= radii[-1] + KERB  # No wider ring could do much better.
        yield from found[is_best][costs[is_best].argsort()[:_TRIES]].round(3).tolist()
        found = found[~is_best]


def _has_room(referee: Referee, seat: int, places: Floats) -> Flags:
    """Clear of the models that a game lets it overlap, but that would still get a warning."""
    packed = referee.packed
    is_passed = ~(packed.is_living & packed.is_living[seat]) | packed.stance.is_abstract
    is_passed[seat] = False
    others, own = packed.bodies[is_passed], packed.bodies[seat]
    gaps = np.linalg.norm(places[:, None] - others["at"], axis=2)
    return np.asarray((gaps >= others["reach"] + own["reach"]).all(axis=1))
