"""Which models and units a picture names, besides those that its ruling is about."""

import numpy as np
import shapely

from geom.scene.models.model import Model
from geom.scene.scene import Scene, on_table
from geom.view.evidence import Evidence
from geom.view.marks import Label, UnitLabel
from geom.view.sketches.sketch import FEW, end_of, name_of

_MOST_UNITS = 40
_NEAR = 2


def is_crowded(scene: Scene) -> bool:
    return len(on_table(scene)) > FEW


def named(scene: Scene, evidence: Evidence, naming: str = "auto") -> Evidence:
    """With the labels that one of the choices of `labels` asks for. The ruling's own come first."""
    if naming == "none":
        return evidence._replace(labels=())
    if naming == "auto" and not is_crowded(scene):
        naming = "models" if evidence.is_about_everyone else "ruling"
    if naming == "ruling":
        return evidence
    models, about = _in_view(scene, evidence), {label.of for label in evidence.labels}
    if naming == "models":
        names = [name_of(end_of(scene, model.id)) for model in models if model.id not in about]
    else:
        units = [unit for unit in _units(models) if about.isdisjoint(model.id for model in unit)]
        if naming == "auto" and len(units) > _MOST_UNITS:
            units = sorted((unit for unit in units if unit[1:]), key=len)[-_MOST_UNITS:]
        names = [_name_of_unit(scene, unit) for unit in units]
    return evidence._replace(labels=(*evidence.labels, *names))


def names_on_table(scene: Scene) -> tuple[Label, ...]:
    """Those of a picture with no ruling."""
    return named(scene, Evidence("", is_about_everyone=True)).labels


def _in_view(scene: Scene, evidence: Evidence) -> list[Model]:
    """A close view of a ruling is not widened to name the rest."""
    models = list(on_table(scene).values())
    if evidence.is_whole_table or evidence.is_about_everyone or not len(evidence.points):
        return models
    view = shapely.multipoints(evidence.points[:, :2]).convex_hull
    return [model for model in models if view.dwithin(model.footprint, _NEAR)]


def _units(models: list[Model]) -> list[list[Model]]:
    """A model with no unit is one of its own. Casualties are in none."""
    units: dict[object, list[Model]] = {}
    for model in models:
        if "casualty" not in model.tags:
            units.setdefault(model.squad, []).append(model)
    return list(units.values())


def _name_of_unit(scene: Scene, unit: list[Model]) -> Label:
    """On a model near its middle: the northernmost, so that the label is behind the rest."""
    places = np.array([model.at[:2] for model in unit])
    gaps = np.linalg.norm(places - places.mean(axis=0), axis=1)
    model = unit[np.where(gaps <= gaps.min() + _NEAR, places[:, 1], -np.inf).argmax()]
    return UnitLabel(end_of(scene, model.id).up(1), model.unit or model.id, of=model.id)
