"""The records of a move: the course that it is made on, its progress, and what it reports."""

from enum import IntEnum
from typing import Annotated

from geom.core.tolerances import LIMIT
from geom.jit.decorators import inline
from geom.jit.structs import Pointer, Struct
from geom.measure.underfoot import Ground
from geom.moves.gait import PackedGait
from geom.moves.pricing.tally import Tally, Tariff
from geom.moves.sweep.features import Event, Feature, Incident
from geom.rays.bodies import Body, Plan
from geom.rays.vectors import Vec

SAME_FLOOR = 0.25 + LIMIT
"""A waypoint this near in height to where the base arrives needs no climb."""
STRIDE = 0.1
"""The most that a base goes between two looks at ground that is not level."""
MOST_SHUT_OFF = 32

TAKES_ROOM, BLOCKS, KEEP_OFF, RAMMED, HOSTILE, KEEP_OFF_AT_FIRST = 1, 2, 4, 8, 16, 32
"""The bits that say what another model is to the mover: it may not end on it, pass through it, or
end in contact with it; it passes through it, and that is noted; it is a living enemy; its first
action may not end in contact with it."""


class Leg(IntEnum):
    """How a model gets to a waypoint."""

    PLAIN = 0
    JUMP = 1
    WINDOW = 2


class Waypoint(Struct):
    at: Plan
    height: float
    """NaN if the model is to follow the ground."""
    floor: float
    """Where a model put down there would stand."""
    climbs_to: float
    """The highest floor of this waypoint and those straight on from it. The model climbs only what
    it must to get that high."""
    makes_for: Vec
    hangs_there: bool
    """Where it is; or if it has no height, the next waypoint straight on from it that has one. And
    whether that is on no floor."""
    leg: int
    opening: int
    may_go_straight_up: bool
    is_pulled_tight: bool


class Fence(Struct):
    """A line in plan that the mover's centre may not reach while its body is between two heights,
    such as the line across a gap between two enemies."""

    x: float
    y: float
    to_x: float
    to_y: float
    low: float
    high: float
    bar: int
    thing: int
    also: int


class Meeting(Struct):
    """A model or a fence that lies across the leg in hand, between two distances along it."""

    enter: float
    leave: float
    low: float
    high: float
    bar: int
    thing: int
    also: int


class TrackPoint(Struct):
    """The base gets from one to the next by going up, across and down; or in flight, straight."""

    along: float
    at: Vec
    heading: Plan


class Face(Struct):
    """A sheer rise or drop that the base is on, or has only just passed."""

    is_open: bool
    is_straight: bool
    """Whether a waypoint sent the model straight up or down."""
    foot: float
    top: float
    """The heights at which it starts and ends. For a drop, `top` is the lower."""
    solid: int
    along: float
    ends: float
    at: Plan
    way: Plan
    """Where the base was last sheer, and the way that it was going when it first was."""
    inches: float
    rise: float
    ground: int
    """Of the walk since it opened, which is reported after it."""


class Progress(Struct):
    """All that the rest of a move depends on. A search copies it to try each way on."""

    at: Vec
    facing: Plan
    along: float
    length: float
    support: int
    triangle: int
    ground: int
    """What the base rests on, and the traits of the ground that it is in."""
    inset: float
    """How far the outline is drawn in. It is more than usual while it slides out of a wall."""
    hold: float
    """How far it may yet go without footing, from a wall or a hatch that it holds on to."""
    over_hazard: float
    """How far it has gone with no footing, over ground that bars or endangers it."""
    hatch: int
    """The one that it is using, or NOBODY."""
    wall_foot: float
    wall_top: float
    wall_ends: float
    """The wall that it is crossing, and how far along the path that ends. 0 if there is none."""
    last_step: float
    start_height: float
    ascent: float
    uphill: float
    deepest_drop: float
    deepest_jump: float
    turns: int
    bands_up: int
    bands_down: int
    tracked: int
    reported: int
    paid: int
    """How many track points and events there are, and how many events have been priced."""
    is_barred: bool
    is_endangered: bool
    is_hanging: bool
    is_over_an_edge: bool
    """Whether it holds on to an edge that it has walked off, and has yet to climb down."""
    may_be_in_contact: bool
    """Whether it ends so near a model that it must keep off, that the game must be asked."""
    face: Face
    tally: Tally


class Course(Struct):
    """All that stays the same while one model moves, and room to work in."""

    ground: Annotated[Ground, Pointer]
    gait: Annotated[PackedGait, Pointer]
    tariff: Annotated[Tariff, Pointer]
    allowance: float
    rate: float
    """Inches of allowance for an inch of open ground."""
    most_actions: int
    stops: int
    """The actions that it may use, and after how many of them it must have a place to stand."""
    deepest_fall: float
    """A deeper jump down is barred, for a caller who avoids falls."""
    flies: bool
    hovers: bool
    hangs: bool
    goes_lengthwise: bool
    minds_steps: bool
    """Whether to touch a step is reported, as a kind of ground."""
    contact: Plan
    """No model that it must keep off is in contact from further away in plan, or in height."""
    models: Pointer[Body]
    seats: Pointer[int]
    roles: Pointer[int]
    model_count: int
    """The seats of the models nearby, and the bits of each."""
    fences: Pointer[Fence]
    fence_count: int
    meetings: Pointer[Meeting]
    events: Pointer[Event]
    track: Pointer[TrackPoint]
    incidents: Pointer[Incident]
    room: int
    """For each of those three. A count that is over it asks for another try with more."""
    seat: int

    body: Body
    swept: Body
    """The mover's body, and the same as it is swept against terrain, which may be smaller."""
    meeting_count: int
    clear_until: float
    clear_height: float
    """On the leg in hand, nothing is in the way at that height until so far along the path."""
    is_at_an_edge: bool
    sent_up_to: float
    """The height of the floor that the leg makes for, if that is no climb."""
    shut_off: Annotated[Pointer[Vec], MOST_SHUT_OFF]
    shut_off_count: int
    """The last few places that a flight could not get to. Nor can it get to any in sight of one."""
    effort: int
    """How many times it has looked for the ground, which is what takes time."""
    is_hasty: bool
    """Whether to give up at the first bar and record no incidents, as a search does."""
    needs_history: bool
    """Whether an action might have ended before the first track point that is kept."""
    incident_count: int


@inline
def allows(course: Course, feature: Feature) -> bool:
    """Whether the price list does not bar it."""
    return not course.tariff.closed & 1 << feature.value
