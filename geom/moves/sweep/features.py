"""What a sweep reports: events, which have a price; and incidents, most of which stop a move."""

from enum import IntEnum

from geom.jit.structs import Struct

Bar = IntEnum(
    "Bar",
    "OFF_TABLE CUTS_SOLID SEALED_IN IMPASSABLE IN_THE_AIR UNSTABLE ON_A_MODEL"
    " OBSTACLE TOO_TALL NO_STEP NO_CLIMB NO_ROUGH NOT_LEVEL UPHILL NO_STOP"
    " NO_JUMP_DOWN NO_JUMP_ACROSS NO_GAP JUMP_TOO_FAR NO_HATCH NO_WINDOW SMALL_OPENING"
    " MODEL NARROW_GAP INTO_CONTACT SHARP_TURN TOO_MANY_TURNS"
    " NO_ASCENT UP_AND_DOWN TOO_STEEP NO_LANDING SHUT_IN FALL",
)
"""What can stop a move. The first seven are those of `Fault`, for where it ends."""
DANGER, RAMMING = -1, -2
"""Incidents that do not stop a move."""


class Feature(IntEnum):
    """What a move can meet. All but the last two are also the prices of a `PriceList`."""

    STEP = 0
    WALL = 1
    BLOCK = 2
    TERRACE = 3
    CLIMB = 4
    LADDER = 5
    DROP = 6
    JUMP = 7
    HATCH = 8
    WINDOW = 9
    TURN = 10
    PIVOT = 11
    BAND = 12
    ASCENT = 13
    STRETCH = 14
    DOWN_AGAIN = 15
    """From the wall that it was crossing."""


class Event(Struct):
    """Something to be paid for, so far along the path in plan. A stretch ends there."""

    what: int
    along: float
    inches: float
    """Its length, height or depth; or for a turn, degrees."""
    plan: float
    rise: float
    """Of a stretch."""
    goes_down: bool
    """Of a climb; or of a drop or a jump that is too deep to step down."""
    before: float
    after: float
    """The walk that belongs to it, on each side."""
    ground: int
    thing: int


class Incident(Struct):
    along: float
    what: int
    """A `Bar`, DANGER or RAMMING."""
    thing: int
    also: int
    """As in `Ground`; but for a bar that concerns an opening, `thing` is its index."""
    rate: int
    """The price that bars it, or NOBODY."""
