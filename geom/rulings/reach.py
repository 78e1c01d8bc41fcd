"""Rulings on everywhere that a model can move to."""

from typing import Any

import numpy as np

from geom.core import limits, parsing
from geom.core.errors import BadValue, inside, quote
from geom.moves.grid import cells_within, standing_at
from geom.moves.lattice import Lattice, Nodes, as_path
from geom.moves.search import DEAD_END, MAY_END
from geom.moves.tiles import SPACING, upright_disc
from geom.moves.trace import Trace
from geom.rays.bodies import NOBODY
from geom.rays.shapes import Floats
from geom.referee.answers import Caution, Reason, fact
from geom.referee.arguments import Actions, Allowance, Cell, Manner, ModelId
from geom.referee.movement import Movement
from geom.rulings import Game, Ruling, Scene, question
from geom.rulings.move import movement_of
from geom.rulings.route import check_search, written


class Reach(Ruling):
    """The arrays have one row for each place where a legal move can end."""

    def __init__(self, movement: Movement, cell: object) -> None:
        super().__init__(movement.referee)
        check_search(movement)
        with inside("cell"):
            self._cell = parsing.size(cell)
        self._movement, self._bans = movement, list(movement.forbids())
        self._places, self._costs, self._labels = np.empty((0, 3)), np.empty(0), np.empty(0, int)
        if not self._bans:
            self._search()

    @fact
    def cell(self) -> float:
        return self._cell

    @fact
    def places(self) -> Floats:
        """(n, 3): the centres of cells, by row from the south, by column, and then upward."""
        return self._places

    @fact
    def cost(self) -> Floats:
        """(n,): the inches of allowance that the cheapest way there uses."""
        return self._costs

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
        waypoints = self._lattice.waypoints(int(self._labels[self._checked(index)]))
        return written(as_path(self._movement.mover, waypoints))

    def __str__(self) -> str:
        return f"{self._movement.model.id} can reach {len(self.places):,} places"

    def _checked(self, index: int) -> int:
        count = len(self.places)
        if not isinstance(index, int | np.integer) or not -count <= index < count:
            raise BadValue(f"there is no place {quote(index)}. Give an index under {count}.")
        return index

    def _search(self) -> None:
        movement, mover, cell = self._movement, self._movement.mover, self._cell
        start, furthest = np.array(mover.start[:2]), mover.furthest
        more, is_own_grid = [], cell == SPACING
        if not is_own_grid:
            bounds = np.array([start - furthest, start + furthest])
            points = (
                cells_within(mover.table, cell, bounds, limits.SEARCH_CELLS)[:, ::-1] + 0.5
            ) * cell
        self._lattice = lattice = Lattice(
            mover, np.array([start, start]), 2 * furthest, lists_ends=is_own_grid
        )
        if not is_own_grid:
            points = points[np.hypot(*(points - start).T) <= furthest]
            disc = upright_disc(mover.model.base.width / 2, mover.model.posed_height)
            floors = standing_at(mover.ground, disc, points, mover.prices.on_climbable)[:, :3]
            more = [Nodes(at, MAY_END | DEAD_END) for at in (floors, *lattice.in_the_air(cell))]
        lattice.search(more)
        nodes = lattice.nodes[lattice.nodes["best"] != NOBODY]
        if movement.has_rules_for_endings:
            paths = (as_path(mover, lattice.waypoints(label)) for label in nodes["best"].tolist())
            nodes = nodes[[not any(movement.forbids_ending(Trace(mover, path))) for path in paths]]
        nodes["at"][:, 2] = lattice.labels["height"][nodes["best"]]
        places, first = np.unique(nodes["at"][:, [1, 0, 2]], axis=0, return_index=True)
        self._places, self._labels = places[:, [1, 0, 2]], nodes["best"][first]
        self._costs = lattice.labels["cost"][self._labels]


@question(example={"source": "marine", "allowance": 3})
def ask_reach(
    rules: Game,
    scene: Scene,
    source: ModelId,
    *,
    allowance: Allowance,
    actions: Actions = 1,
    manner: Manner = None,
    cell: Cell = 0.5,
) -> Reach:
    """Everywhere that a legal move by the source can end, and the cost of each."""
    movement = movement_of(rules, scene, "reach", source, allowance, actions, manner)
    return rules.class_for(Reach)(movement, cell)
