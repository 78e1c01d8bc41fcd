"""Finds what is odd about a scene that is valid: likely slips, for `geom check`."""

from collections.abc import Iterator

from geom.core.tolerances import CONTACT
from geom.games.rules import Rules
from geom.measure.footing import Fault, misplacings
from geom.rays.bodies import NOBODY
from geom.referee.answers import Caution
from geom.referee.referee import Referee
from geom.referee.ruling import cut_off
from geom.referee.standing import Standing
from geom.scene.models import figures
from geom.scene.models.model import Model
from geom.scene.resting.unsound import SLACK, Underfoot, floating, needs_level_ground
from geom.scene.scene import Scene, packed_scene
from geom.scene.unread import partly_read

_FAR_FROM_ASKED = 1.0
_MM = 25.4


def cautions(scene: Scene, rules: Rules) -> list[Caution]:
    unread = (Caution("partly-read", text) for text in partly_read(packed_scene(scene)))
    about_files = *unread, *_about_figures(scene)
    about_pieces = *_about_terrain(scene), *_about_heights(scene)
    return [*about_files, *about_pieces, *_about_models(scene, rules), *rules.cautions(scene)]


def _about_figures(scene: Scene) -> Iterator[Caution]:
    for model in scene.models.values():
        if not model.figure or model.form.base:
            continue
        if figures.stands_on_supports(model.figure):
            source, remedy = "print supports", "Use the unsupported file, or give it a base"
        elif figures.reaches_far_out(model.figure):
            source, remedy = "an outstretched weapon or limb", "Give it a base"
        else:
            continue
        length, width = (side * _MM for side in (model.base.length, model.base.width))
        yield Caution(
            "odd-base",
            f"{model.id} has a base of {length:.0f} x {width:.0f} mm, which seems to come from "
            f"{source}. {remedy}, such as base: 30mm.",
        )


def _about_terrain(scene: Scene) -> Iterator[Caution]:
    for piece in scene.terrain.values():
        low, high = piece.bounds
        if (high[:2] < 0).any() or (low[:2] > scene.table).any():
            yield Caution("off-table", f"{piece.id} is off the table. Check its at, and the units.")
        if piece.solid and low[2] < -CONTACT:
            yield Caution("below-table", f"{piece.id} reaches {-low[2]:.3g} in below the table.")
        if piece.is_a("dense") and not piece.area:
            yield Caution("no-area", f"{piece.id} is dense but has no area. Give it one.")
        if piece.kind == "smoke" and piece.level is None:
            yield Caution("no-level", f"{piece.id} is smoke with no level. Give it one.")


def _about_heights(scene: Scene) -> Iterator[Caution]:
    terrain, buried = packed_scene(scene).terrain, set()
    underfoot = {piece: Underfoot(terrain, piece) for piece in terrain.solid_pieces}
    for piece, ground in underfoot.items():
        if burial := ground.burial():
            buried.add(piece)
            remedy = f"Give it rests_on: {burial.within.id} and no z, or move it."
            problem = f"{piece.id} is sunk {burial.depth:.3g} in into {burial.within.id}"
            yield Caution("buried", f"{problem}. {remedy}")
    aloft = list(floating(terrain, buried))
    for piece in aloft:
        remedy = "Leave out its z, and name any piece under it in rests_on."
        yield Caution("floating", f"{piece.id} rests on nothing. {remedy}")
    for piece, ground in underfoot.items():
        if piece in buried or piece in aloft or not needs_level_ground(piece, terrain):
            continue
        if (gap := ground.overhang()) > SLACK:
            remedy = "Move it to level ground, or dig it in with a lower z."
            yield Caution(
                "floating", f"Part of {piece.id} is {gap:.3g} in off the ground. {remedy}"
            )


def _about_models(scene: Scene, rules: Rules) -> Iterator[Caution]:
    """`stand` gives only a model's first fault. The three misplacings are told together."""
    referee = Referee(rules, scene)
    misplaced = misplacings(referee.packed, scene.table)
    for seat, model in enumerate(referee.packed.models):
        if rules.stance.is_wreck(model):
            continue
        name, body = model.id, referee.body_of(model)
        is_off_table, is_buried, overlaps = misplaced[seat]
        fault, thing = Standing(referee, model).faults(body)[0].tolist()
        if is_off_table:
            yield Caution("off-table", f"{name} is not wholly on the table.")
        if is_buried or fault == Fault.SEALED_IN:
            remedy = "Leave out its z, and it will stand." if is_buried else "Move it."
            yield Caution("buried", f"{name} is inside solid terrain. {remedy}")
        elif fault not in (Fault.NONE, Fault.OFF_TABLE, Fault.ON_A_MODEL):
            by = "" if thing == NOBODY else referee.packed.things[thing].id
            yield _cannot_stand(model, Fault(fault), by, rules)
        if overlaps:
            yield Caution("models-overlap", f"{name} overlaps another model.")
        near, z = model.form.at and model.form.at.near, scene.position(name)[2]
        if isinstance(near, float) and abs(z - near) > _FAR_FROM_ASKED:
            yield Caution(
                "no-floor", f"{name} has no floor with room near {near:g}, and stands at {z:.3g}."
            )


def _cannot_stand(model: Model, fault: Fault, by: str, rules: Rules) -> Caution:
    name = model.id
    if fault == Fault.CUTS_SOLID:
        return cut_off(name, by)
    if fault == Fault.IMPASSABLE:
        return Caution("cannot-stand", f"{name} is on {by}, which is impassable to it. Move it.")
    if fault == Fault.UNSTABLE:
        return Caution("cannot-stand", f"{name} cannot stand flat and unaided on {by}. Move it.")
    if "airborne" in model.tags:
        problem = f"{name} may not stay in the air in {rules.title}"
        return Caution("cannot-stand", f"{problem}. Leave out its z.")
    return Caution("floating", f"{name} stands on nothing. Tag it airborne, or leave out its z.")
