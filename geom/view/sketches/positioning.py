"""The marks for where models stand, where they may, and where they can get to."""

import itertools
import math

import numpy as np
from numpy.typing import NDArray

from geom.core import parsing
from geom.core.tolerances import CONTACT
from geom.games.rules import Rules
from geom.measure.footing import supports_of
from geom.rays.bodies import NOBODY
from geom.scene.packed.floor_finding import EXACT
from geom.view.marks import COSTS, STANDING_ROOM, Drape, Label, shaded
from geom.view.sketches.sketch import Marks, Sketch, draws, verdict

_MOST_BANDS = 6


@draws(Rules.coherency)
def _coherency(s: Sketch) -> Marks:
    for model in s.unit(s.question.unit):
        is_stranded = model.id in s.answer.stranded
        yield from s.ringed(model.id, verdict(not is_stranded), "stranded" if is_stranded else "")


@draws(Rules.stand)
def _stand(s: Sketch) -> Marks:
    assert s.source
    answer = s.answer
    remark = "may stand" if answer.legal else "may not stand"
    yield from s.ringed(s.source.name, verdict(answer.legal), remark)
    if answer.stopped_by:
        yield from s.lit(answer.stopped_by)
    if answer.rests_on and answer.rests_on != answer.stopped_by:
        yield Label(answer.at, f"on {answer.rests_on}", of=answer.rests_on)


@draws(Rules.places)
def _places(s: Sketch) -> Marks:
    places = s.answer.places
    yield Drape(places, s.answer.cell, np.zeros(len(places), np.intp), (STANDING_ROOM,))
    if s.question.region is not None:
        yield from s.outlined(parsing.text(s.question.region), "goal")


@draws(Rules.reach)
def _reach(s: Sketch) -> Marks:
    answer = s.answer
    if s.is_in_cards:
        for location, discards in zip(answer.locations, answer.discards, strict=True):
            yield from s.card(location, "allowed", f"{discards} to discard")
        return
    limits = _band_limits(answer.cost.max(initial=0), parsing.size(s.question.allowance))
    names = [f"costs {low:.3g} to {high:.3g} in" for low, high in itertools.pairwise([0, *limits])]
    classes = np.searchsorted(np.add(limits[:-1], CONTACT), answer.cost)
    legend = shaded(names, COSTS) if len(classes) else ()
    yield Drape(answer.places, answer.cell, classes, legend, _is_aloft(s))


def _band_limits(dearest: float, allowance: float) -> list[float]:
    """Whole allowances if it goes beyond one, and otherwise whole inches."""
    dearest = max(dearest - CONTACT, CONTACT)
    unit = allowance if dearest > allowance else 1
    width = unit * math.ceil(dearest / unit / _MOST_BANDS)
    limits = [width * n for n in range(1, math.ceil(dearest / width) + 1)]
    return limits if dearest > allowance else [min(limit, allowance) for limit in limits]


def _is_aloft(s: Sketch) -> NDArray[np.bool_] | None:
    """Which of a flyer's places are in the air."""
    assert s.source
    packed, places, name = s.referee.packed, s.answer.places, s.source.name
    if "airborne" not in s.scene.models[name].tags or not len(places):
        return None
    supports = supports_of(packed.terrain, packed.at_each(packed.seats[name], places, EXACT))
    return np.asarray((places[:, 2] > CONTACT) & (supports == NOBODY))
