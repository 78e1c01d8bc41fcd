"""Rulings on everywhere that a model can move to."""

from typing import Any

import numpy as np

from geom.core import parsing
from geom.core.errors import BadValue, inside, quote
from geom.jit.structs import Records
from geom.measure.body_batch import Flags
from geom.measure.gaps import Indices
from geom.moves.search.reachable import END, Reachable
from geom.moves.trace import Drops, Trace, facings_of
from geom.rays.shapes import Floats
from geom.referee.answers import Caution, Reason, fact
from geom.referee.elsewhere import Elsewhere
from geom.referee.movement import Movement
from geom.rulings import Game, Scene
from geom.rulings.areas import AreaRuling
from geom.rulings.coherency import coherent_at
from geom.rulings.move import movement_of
from geom.rulings.route import check_search, written


class Reach(AreaRuling):
    """The arrays have one row for each place where a legal move can end."""

    def __init__(self, movement: Movement, cell: object) -> None:
        super().__init__(movement.referee)
        check_search(movement)
        with inside("cell"):
            self._cell = parsing.size(cell)
        self._movement, self._bans = movement, movement.bans
        self._model, self._body = movement.model, movement.referee.body_of(movement.model)
        may_end = self._may_end if movement.has_rules_for_endings else None
        self._found = None if self._bans else Reachable(movement.mover, self._cell, may_end)

    @fact
    def cell(self) -> float:
        return self._cell

    @fact
    def places(self) -> Floats:
        """(n, 3): the centres of cells, by row from the south, by column, and then upward."""
        return self._found.places if self._found else np.empty((0, 3))

    @fact
    def cost(self) -> Floats:
        """(n,): the inches of allowance that the cheapest way there uses."""
        return self._ends["cost"].copy()

    @fact
    def actions(self) -> Indices:
        """(n,): like the next three, as `move` gives it for that way."""
        return self._ends["actions"].copy()

    @fact
    def facing(self) -> Floats:
        return facings_of(self._ends["heading"])

    @fact
    def dangerous(self) -> Flags:
        """(n,): whether it goes onto any dangerous piece."""
        return self._ends["is_endangered"].copy()

    @fact
    def fall_damage(self) -> Indices:
        depths, which = np.unique(self._ends["deepest_jump"], return_inverse=True)
        each = (self._movement.fall(Drops(depth, depth)).damage for depth in depths.tolist())
        return np.fromiter(each, np.int64)[which]

    @fact
    def coherent(self) -> Flags:
        """(n,): whether its unit would be, if no other of it moved."""
        return coherent_at(Elsewhere(self._referee, self._movement.model, self.places, self.facing))

    @fact
    def reasons(self) -> list[Reason]:
        """What bars the model from moving at all, if anything does."""
        movement = self._movement
        said = [
            reason.saying(source=movement.model.id, by=by and by.id) for reason, by in self._bans
        ]
        return [reason._replace(section=reason.section or movement.section) for reason in said]

    @fact
    def warnings(self) -> list[Caution]:
        return list(self._movement.cautions())

    def path(self, index: int) -> list[Any]:
        """The waypoints to one of the places, to give to `move`."""
        count = len(self.places)
        is_index = isinstance(index, int | np.integer) and -count <= index < count
        if not (self._found and is_index):
            raise BadValue(f"there is no place {quote(index)}. Give an index under {count}.")
        return written(self._found.path(index))

    def __str__(self) -> str:
        return f"{self._movement.model.id} can reach {len(self.places):,} places"

    @property
    def _ends(self) -> Records:
        return self._found.ends if self._found else np.empty(0, END)

    def _may_end(self, trace: Trace) -> bool:
        return not any(self._movement.forbids_ending(trace))


def ask_reach(
    rules: Game,
    scene: Scene,
    source: object,
    *,
    allowance: object,
    actions: object,
    manner: object,
    cell: object,
    avoid: object,
) -> Reach:
    movement = movement_of(rules, scene, "reach", source, allowance, actions, manner, avoid=avoid)
    return rules.class_for(Reach)(movement, cell)
