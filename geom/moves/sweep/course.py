"""The records of a move: the course that it is made on, its progress, and what it reports."""

from enum import IntEnum

from geom.core.tolerances import LIMIT
from geom.jit.decorators import inline, step
from geom.jit.structs import Pointer, Struct
from geom.measure.passages import Passage
from geom.measure.underfoot import Ground
from geom.moves.gait import PackedGait
from geom.moves.pricing.tally import Tally, Tariff
from geom.rays.bodies import NOBODY, Body, Plan
from geom.rays.vectors import Vec

SAME_FLOOR = 0.25 + LIMIT
"""A waypoint this near in height to where the base arrives needs no climb."""
STRIDE = 0.1
"""The most that a base goes between two looks at ground that is not level."""

TAKES_ROOM, BLOCKS, KEEP_OFF, RAMMED, HOSTILE = 1, 2, 4, 8, 16
"""The bits that say what another model is to the mover: it may not end on it, pass through it, or
end in contact with it; it passes through it, and that is noted; it is a living enemy."""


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
    NO_STEP = 30
    NO_STOP = 31
    SHUT_IN = 32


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
    """Where the base was last sheer."""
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
    is_hanging: bool
    may_be_in_contact: bool
    """Whether it ends so near a model that it must keep off, that the game must be asked."""
    face: Face
    tally: Tally


class Course(Struct):
    """All that stays the same while one model moves, and room to work in."""

    ground: Pointer[Ground]
    gait: Pointer[PackedGait]
    tariff: Pointer[Tariff]
    allowance: float
    rate: float
    """Inches of allowance for an inch of open ground."""
    actions: int
    most_actions: int
    """Those that the model has, and those that a search may use."""
    flies: bool
    hovers: bool
    hangs: bool
    goes_lengthwise: bool
    minds_hatches: bool
    """If not, a hatch is an ordinary climb or drop."""
    minds_steps: bool
    """Whether to touch a step is reported, as a kind of ground."""
    closed: int
    """A bit for each `Feature` and kind of ground that is barred to it."""
    contact: float
    """No model that it must keep off is in contact from further away, in plan."""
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
    effort: int
    """How many times it has looked for the ground, which is what takes time."""
    is_hasty: bool
    """Whether to give up at the first bar and record no incidents, as a search does."""
    needs_history: bool
    """Whether an action might have ended before the first track point that is kept."""
    incident_count: int


@inline
def stop(course: Course, progress: Progress, along: float, bar: Bar, thing: int) -> None:
    record(course, progress, along, bar.value, int(thing), NOBODY, NOBODY)


@step
def record(
    course: Course, progress: Progress, along: float, what: int, thing: int, also: int, rate: int
) -> None:
    """Note an incident, the first time that it happens."""
    progress.is_barred |= what > 0
    if course.is_hasty:
        return
    for i in range(min(course.incident_count, course.room)):
        each = course.incidents[i]
        if each.what == what and each.thing == thing and each.also == also:
            return
    each = course.incidents[min(course.incident_count, course.room - 1)]
    each.along, each.what, each.thing, each.also, each.rate = along, what, thing, also, rate
    course.incident_count += 1


@step
def report(course: Course, progress: Progress, what: int, along: float, inches: float) -> Event:
    """Add an event, for the caller to fill in further."""
    event = course.events[min(progress.reported, course.room - 1)]
    event.what, event.along, event.inches = what, along, inches
    event.plan = event.rise = event.before = event.after = 0.0
    event.goes_down = False
    event.ground, event.thing, progress.reported = 0, NOBODY, progress.reported + 1
    progress.is_barred |= course.is_hasty and progress.reported > course.room
    return event


@step
def advance_to(course: Course, progress: Progress, at: Vec, plan: float) -> None:
    """Put the base there, so much further along, and add that to its track."""
    progress.at, progress.along = at, progress.along + plan
    point = course.track[min(progress.tracked, course.room - 1)]
    point.along, point.at, point.heading = progress.along, at, progress.facing
    progress.tracked += 1


@inline
def is_given_up(course: Course, progress: Progress) -> bool:
    return course.is_hasty and (progress.is_barred or progress.tally.ran_out_at <= progress.along)
