"""A set of bodies on a board, real or supposed, and how each meets the terrain."""

import numpy as np
from numpy.typing import NDArray

from geom.lazy import lazy
from geom.measure import contact
from geom.measure.gaps import Indices
from geom.rays.structs import Records
from geom.scene.board import Board, joined
from geom.scene.places import XY

Flags = NDArray[np.bool_]


class Cast:
    """The board's own models come first, in their seats. Then come spots and stand-ins."""

    def __init__(self, board: Board, bodies: Records) -> None:
        self.board = board
        self.bodies = bodies

    @staticmethod
    def of(board: Board) -> "Cast":
        """Just the board's models. It is kept, so each fact is worked out once a scene."""
        cast: Cast | None = board.kept.get(Cast)
        return cast or board.kept.setdefault(Cast, Cast(board, board.bodies))

    def joined_by(self, *more: Records) -> "Cast":
        return Cast(self.board, joined([self.bodies, *more]))

    @lazy
    def seats(self) -> Indices:
        return self.bodies["seat"]

    @lazy
    def within(self) -> contact.Bytes:
        """(bodies, area pieces): how far each base is within each area."""
        volumes = self.board.ground.volumes
        within = np.zeros((len(self.bodies), len(volumes)), np.uint8)
        if len(volumes):
            contact.meet_areas(volumes, self.bodies, within)
        return within

    def in_any(self, how_far: int, label: str) -> Flags:
        """(bodies,): whether each is that far within any area that has this kind or trait."""
        if (key := (how_far, label)) not in self._in_any:
            chosen = [piece.is_a(label) for piece in self.board.ground.area_pieces]
            within = self.within[:, np.array(chosen, bool)]
            self._in_any[key] = within.max(axis=1, initial=contact.OUTSIDE) >= how_far
        return self._in_any[key]

    @lazy
    def _in_any(self) -> dict[tuple[int, str], Flags]:
        return {}

    def meeting(self, how: int, rows: slice) -> Flags:
        """(rows, solid pieces): whether each of some bodies meets each solid in that way."""
        ground, bodies = self.board.ground, self.bodies[rows]
        met = np.zeros((len(bodies), len(ground.solid_pieces)), np.bool_)
        contact.meet_solids(ground.bare.world, bodies, how, met)
        return met

    def trouble(self, table: XY, rows: slice) -> contact.Bytes:
        """For each of some bodies, the bits OFF_TABLE, BURIED and ON_A_MODEL."""
        board, bodies = self.board, self.bodies[rows]
        trouble = np.empty(len(bodies), np.uint8)
        contact.find_trouble(board.ground.floors.world, board.bodies, bodies, table, trouble)
        return trouble

    def fits(self, table: XY, rows: slice) -> Flags:
        """Whether each of some bodies could be put there: on the table, overlapping no other
        model, no impassable area and no solid but the trees of a wood, which players move."""
        ground, room = self.board.ground, self.trouble(table, rows) == 0
        fixed = np.array([piece.kind != "woods" for piece in ground.solid_pieces], bool)
        cuts = self.meeting(contact.CUTS_INTO, rows)[:, fixed].any(axis=1)
        return np.asarray(room & ~cuts & ~self.in_any(contact.PARTLY, "impassable")[rows])
