"""The marks for the questions about one model at many positions."""

from collections.abc import Callable, Iterable

import numpy as np

from geom.core import parsing
from geom.games.rules import Rules
from geom.view.marks import LEVEL_ROLES, Label, Role, StopMark, Stroke, role_of_level
from geom.view.sketches.sketch import Marks, Sketch, draws

_MOST_POSITIONS = 12  # That are labelled.
_FIRST: tuple[Role, ...] = ("threat", "allowed", *LEVEL_ROLES)


@draws(Rules.sight_at)
def _sight_at(s: Sketch) -> Marks:
    def roles(cell: tuple[int, int]) -> Iterable[Role]:
        role = role_of_level(s.answer.level[cell], s.answer.levels)
        return [] if role == "unseen" else [role]

    return _from_each_position(s, roles)


@draws(Rules.shot_at)
def _shot_at(s: Sketch) -> Marks:
    def roles(cell: tuple[int, int]) -> Iterable[Role]:
        if s.answer.allowed[cell]:
            yield "allowed"
        if s.answer.incoming.allowed[cell]:
            yield "threat"

    return _from_each_position(s, roles)


@draws(Rules.threat_at)
def _threat_at(s: Sketch) -> Marks:
    return _from_each_position(s, lambda cell: ["threat"] if s.answer.charged[cell] else [])


def _from_each_position(s: Sketch, roles: Callable[[tuple[int, int]], Iterable[Role]]) -> Marks:
    """A line to each enemy for each of its roles, where two share the line. If there are many
    positions, each has only a mark, in the chief role that it has for anyone."""
    answer, model = s.answer, s.scene.models[parsing.text(s.question.source)]
    enemies = [i for i, name in enumerate(answer.ids) if not model.is_friend(s.scene.models[name])]
    for row, (x, y, z) in enumerate(answer.positions.tolist()):
        found = {answer.ids[column]: [*roles((row, column))] for column in enemies}
        if len(answer.positions) > _MOST_POSITIONS:
            every = {role for each in found.values() for role in each}
            yield StopMark((x, y, z), next((role for role in _FIRST if role in every), "name"))
            continue
        eye = x, y, z + 0.8 * model.posed_height
        yield from (StopMark((x, y, z), "name"), Stroke(((x, y, z), eye), "name"))
        yield Label(eye, f"at ({x:.3g}, {y:.3g})")
        for name, each in found.items():
            points = np.linspace(eye, s.end(name).up(0.8), len(each) + 1).tolist()
            for i, role in enumerate(each):
                yield Stroke((tuple(points[i]), tuple(points[i + 1])), role)
