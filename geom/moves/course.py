"""The records of a move: the course that it is made on, and its progress so far."""

from enum import IntEnum

from geom.jit.decorators import inline, step
from geom.jit.structs import Pointer, Struct
from geom.measure.ground import Ground
from geom.moves.prices import Prices
from geom.moves.tally import Tally
from geom.rays.bodies import NOBODY, Body, Plan
from geom.rays.vectors import Vec

SAME_FLOOR = 0.25
"""A waypoint this near in height to where the base arrives needs no climb."""
STRIDE = 0.1
"""The most that a base goes between two looks at ground that is not level."""

TAKES_ROOM, BLOCKS, KEEP_OFF, RAMMED, SOUGHT, HOSTILE = 1, 2, 4, 8, 16, 32
"""The bits that say what another model is to the mover: it may not end on it, pass through it, or
end touching it; it passes through it, and that is noted; a search must end against it; it is a
living enemy."""


class Bar(IntEnum):
    """What can stop a move. The first seven are those of `Fault`, for where it ends."""

    OFF_TABLE = 1
    CUTS_SOLID = 2
    SEALED_IN = 3
    IMPASSABLE = 4
    IN_THE_AIR = 5
    UNSTABLE = 6
    ON_A_MODEL = 7
    OBSTACLE = 8
    TOO_TALL = 9
    NO_CLIMB = 10
    NO_JUMP_DOWN = 11
    NO_JUMP_ACROSS = 12
    NO_GAP = 13
    JUMP_TOO_FAR = 14
    NO_HATCH = 15
    NO_WINDOW = 16
    SMALL_OPENING = 17
    MODEL = 18
    NARROW_GAP = 19
    INTO_CONTACT = 20
    NO_ROUGH = 21
    NOT_LEVEL = 22
    UPHILL = 23
    SHARP_TURN = 24
    TOO_MANY_TURNS = 25
    NO_ASCENT = 26
    UP_AND_DOWN = 27
    TOO_STEEP = 28
    NO_LANDING = 29


DANGER, RAMMING = -1, -2
"""Events that do not stop a move."""


class Note(IntEnum):
    """Why a move costs more than its length. Each is a bit."""

    ROUGH = 1
    ASCENT = 2
    STEP = 4
    OBSTACLE = 8
    CLIMB = 16
    JUMP_DOWN = 32
    JUMP_ACROSS = 64
    HATCH = 128
    WINDOW = 256
    TURN = 512
    PIVOT = 1024
    BAND = 2048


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
    leg: int
    opening: int
    may_go_straight_up: bool
    is_pulled_tight: bool


class Passage(Struct):
    """An open door, window or hatch. Its sizes are as in `Opening`."""

    centre: Vec
    heading: Plan
    length: float
    width: float
    height: float
    floor: float
    rating: int
    is_hatch: bool
    is_door: bool


class Fence(Struct):
    """A line in plan that the mover's centre may not reach while its body is between two heights,
    such as the line across a gap between two enemies."""

    start: Plan
    end: Plan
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


class Event(Struct):
    along: float
    what: int
    """A `Bar`, DANGER or RAMMING."""
    thing: int
    """As in `Ground`; but for a bar that concerns an opening, its index."""
    also: int


class Footprint(Struct):
    """Where the base was at some distance along the path, in plan."""

    along: float
    at: Vec
    heading: Plan


class Face(Struct):
    """A sheer rise or drop that the base is on, or has only just passed."""

    is_open: bool
    is_straight: bool
    """Whether a waypoint sent the model straight up or down."""
    is_rough: bool
    foot: float
    top: float
    """The heights at which it starts and ends. For a drop, `top` is the lower."""
    solid: int
    along: float
    at: Plan
    contact: Plan
    inward: Plan
    tread: float
    """How far the base has gone since the face was last sheer."""
    plan: float
    length: float
    pace: float
    """The walking since it opened, which is paid for after the face is."""


class Progress(Struct):
    """All that the rest of a move depends on. A search copies it to try each way on."""

    at: Vec
    facing: Plan
    support: int
    along: float
    length: float
    inset: float
    """How far the outline is drawn in. It is more than usual while it slides out of a wall."""
    hold: float
    """How far it may yet go without footing, from a wall or a hatch that it holds on to."""
    ground_pace: float
    wall_foot: float
    wall_top: float
    wall_ends: float
    """The wall that it is crossing, and how far along the path that ends. 0 if there is none."""
    wire_ends: float
    """How far along the path it has paid to cross the wire that it is in. 0 if there is none."""
    dugout: int
    walked_to: float
    """The dugout that it was in when it last walked, and how far along the path that was."""
    last_step: float
    start_height: float
    ascent: float
    uphill: float
    deepest_drop: float
    deepest_jump: float
    turns: int
    bands_up: int
    bands_down: int
    notes: int
    is_barred: bool
    is_hanging: bool
    face: Face
    tally: Tally


class Course(Struct):
    """All that stays the same while one model moves, and room to work in."""

    ground: Pointer[Ground]
    prices: Pointer[Prices]
    body: Body
    swept: Body
    """The mover's body, and the same as it is swept against terrain, which may be smaller."""
    slack: float
    """How far it may overlap what it passes."""
    models: Pointer[Body]
    seats: Pointer[int]
    roles: Pointer[int]
    model_count: int
    """The seats of the models nearby, and the bits of each."""
    passages: Pointer[Passage]
    passage_count: int
    fences: Pointer[Fence]
    fence_count: int
    meetings: Pointer[Meeting]
    meeting_count: int
    clear_until: float
    clear_height: float
    """On the leg in hand, nothing is in the way at that height until so far along the path."""
    is_in_rough_area: bool
    starts_aloft: bool
    """Whether the model starts with no ground under it, as a climber part of the way up does."""
    effort: int
    """How many times it has looked for the ground, which is what takes time."""
    is_hasty: bool
    """Whether to give up at the first bar and keep no record, as a search does."""
    events: Pointer[Event]
    event_count: int
    event_room: int
    trail: Pointer[Footprint]
    trail_count: int
    trail_room: int
    """A count that is over its room asks for another try with more."""


@inline
def stop(course: Course, progress: Progress, along: float, bar: Bar, thing: int = NOBODY) -> None:
    record(course, progress, along, bar.value, int(thing), NOBODY)


@step
def record(
    course: Course, progress: Progress, along: float, what: int, thing: int, also: int
) -> None:
    """Note an event, the first time that it happens."""
    progress.is_barred |= what > 0
    if course.is_hasty:
        return
    for i in range(min(course.event_count, course.event_room)):
        event = course.events[i]
        if event.what == what and event.thing == thing and event.also == also:
            return
    if course.event_count < course.event_room:
        event = course.events[course.event_count]
        event.along, event.what, event.thing, event.also = along, what, thing, also
    course.event_count += 1


@inline
def is_given_up(course: Course, progress: Progress) -> bool:
    return course.is_hasty and (progress.is_barred or progress.tally.ran_out_at <= progress.along)


@step
def advance_to(course: Course, progress: Progress, at: Vec, plan: float) -> None:
    """Put the base there, so much further along, and leave a footprint."""
    progress.at, progress.along = at, progress.along + plan
    if not course.is_hasty:
        if course.trail_count < course.trail_room:
            mark = course.trail[course.trail_count]
            mark.along, mark.at, mark.heading = progress.along, at, course.body.heading
        course.trail_count += 1
