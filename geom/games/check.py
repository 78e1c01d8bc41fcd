"""Finds what is odd about a scene that is valid: likely slips, for `geom check`."""

from collections.abc import Iterator

import numpy as np

from geom.core.tolerances import CONTACT
from geom.games.rules import Rules
from geom.measure import contact
from geom.measure.body_batch import BodyBatch
from geom.measure.footing import misplacings
from geom.referee.answers import Caution
from geom.referee.ruling import cut_off
from geom.referee.unread import partly_read
from geom.scene.models import figures
from geom.scene.scene import Scene, packed_scene

_FAR_FROM_ASKED = 1.0
_MM = 25.4


def cautions(scene: Scene, rules: Rules) -> list[Caution]:
    about_files = *partly_read(scene), *_about_figures(scene)
    return [*about_files, *_about_terrain(scene), *_about_models(scene), *rules.cautions(scene)]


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


def _about_models(scene: Scene) -> Iterator[Caution]:
    packed = packed_scene(scene)
    batch, solids = BodyBatch.of(packed), packed.terrain.solid_pieces
    cuts, touches = (
        batch.meeting(how, slice(None)) for how in (contact.CUTS_INTO, contact.BASE_TOUCHES)
    )
    misplaced = misplacings(packed, scene.table)
    for seat, model in enumerate(packed.models):
        name, z = model.id, scene.position(model.id)[2]
        is_off_table, is_buried, overlaps = misplaced[seat]
        if is_off_table:
            yield Caution("off-table", f"{name} is not wholly on the table.")
        if is_buried:
            yield Caution(
                "buried", f"{name} is inside solid terrain. Leave out its z, and it will stand."
            )
        if overlaps:
            yield Caution("models-overlap", f"{name} overlaps another model.")
        for piece in (solids[i] for i in np.flatnonzero(cuts[seat]) if solids[i].is_obstacle):
            yield cut_off(name, piece.id)
        if model.at.z and z > CONTACT and not touches[seat].any() and "airborne" not in model.tags:
            yield Caution(
                "floating", f"{name} stands on nothing. Tag it airborne, or leave out its z."
            )
        if model.at.near is not None and abs(z - model.at.near) > _FAR_FROM_ASKED:
            yield Caution(
                "no-floor",
                f"{name} has no floor with room near {model.at.near:g}, and stands at {z:.3g}.",
            )
