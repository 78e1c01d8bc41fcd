"""What a game charges one model for each thing that a move can meet.

A game fills in `Prices`. The same compiled code then prices one path and every leg of a search.
"""

import math
from dataclasses import dataclass
from enum import IntEnum

from geom.jit.structs import Struct
from geom.measure.ground import KERB


class Pay(IntEnum):
    """How a climb, a jump or an opening is paid for."""

    BARRED = 0
    FREE = 1
    WALKED = 2
    """As so many inches of the move."""
    NEW_ACTION = 3
    """It starts an action, and what is left of that may be walked."""
    OWN_ACTION = 4
    """It starts an action, which does nothing else."""
    WHOLE_ACTIONS = 5
    """The same, and what is left of the last action is paid for too."""


class Slows(IntEnum):
    """How much of an action goes at the slower pace, once it touches slow ground."""

    THAT_STRETCH = 0
    THE_REST = 1
    ALL_OF_IT = 2


class Measured(IntEnum):
    ALONG_THE_GROUND = 0
    """Or through the air."""
    IN_PLAN = 1
    IN_PLAN_PLUS_ASCENT = 2


class Turns(IntEnum):
    FREELY = 0
    ONCE_AN_ACTION = 1
    """Anywhere in it."""
    BETWEEN_ACTIONS = 2
    """Once an action, at its start or its end."""


@dataclass(kw_only=True)
class Prices(Struct):
    """A pace is the inches that one action goes. A pace of 0 bars the move."""

    allowance: float
    actions: int

    # Walking.
    pace: float
    rough_pace: float
    water_pace: float = 0.0
    """Over water, if that differs from its pace on other ground."""
    slows: int = Slows.ALL_OF_IT
    measured: int = Measured.ALONG_THE_GROUND
    loss_is_flat: bool = False
    """Whether a slowed action costs its length plus the inches lost, and not in proportion."""
    waste_is_paid: bool = False
    """Whether an action that a climb cuts short costs its whole allowance."""
    least_move: float = 0.0
    """An action may always go this far."""
    shuffle: float = KERB
    """So short a walk before or after an action of its own is part of that action."""
    by_touch: bool = False
    """Whether touching the side of a rough or dangerous solid counts. If so, and `step_pace` is
    `rough_pace`, a solid as tall as a step that slows is rough too."""
    keeps_level: bool = False
    may_go_uphill: bool = True

    # Steps: rises no taller than the model.
    tallest_step: float
    """Anything taller is a climb."""
    free_step: float = KERB
    step_pace: float = math.inf
    """The pace of an action that takes a step taller than `free_step`."""
    tallest_obstacle: float = math.inf
    """A taller step is barred, unless it is part of a hill."""
    wall_takes_action: bool = False
    block_takes_action: bool = False
    """For getting onto a free-standing piece that is too thick to be a wall."""
    steps_over_impassable: bool = False
    wire_an_action: float = 0.0
    """The depth of wire that an action of its own crosses. At 0, wire is as any other piece."""
    minds_dugouts: bool = False
    """Whether the edge of an emplacement that has no solid wall is paid for as a wall."""
    headroom: float

    # Climbs and jumps.
    climbing: int = Pay.WALKED
    climb_pace: float
    ladder_pace: float
    """On a climbable piece."""
    rough_climb_pace: float = math.inf
    rough_ladder_pace: float = math.inf
    safe_drop: float
    """A deeper drop is a jump down."""
    deepest_jump: float = math.inf
    """A still deeper one is climbed."""
    jumping_down: int = Pay.WALKED
    lands_prone: bool = False
    """Whether it must spend an action to get up from a jump down."""
    jumping_across: int = Pay.BARRED
    widest_gap: float = math.inf
    longest_jump: float = math.inf
    leap: float = 0.0
    """How high a jump across may go. If it has any height, every leg is a jump, gap or none."""

    # Openings.
    hatches: int = Pay.WALKED
    """WALKED makes it an ordinary climb."""
    windows: int = Pay.WALKED
    """WALKED makes its sill an ordinary wall."""
    size: int = 0
    """If it is not 0, an opening passes it by this Size, and not by its body."""

    # Turning.
    turns: int = Turns.FREELY
    sharpest_turn: float = 180.0
    pivot: float = 0.0
    """The degrees that it may turn on the spot, in an action of its own."""
    most_turns: float = math.inf
    reverses: bool = False
    goes_lengthwise: bool = True

    # Flight.
    flies: bool = False
    flies_through: bool = False
    """Whether terrain between its waypoints is no hindrance."""
    band: float = math.inf
    """The height of a band. Each change of band takes an action."""
    lowest_band: float = 0.0
    """The height at which the first band starts."""
    stopped_in_band: bool = False
    """Whether a free-standing or impassable piece that reaches its band stops it, even if its
    body would clear the piece."""
    free_descents: int = 0
    bands_a_descent: int = 1
    may_ascend: bool = True
    goes_one_way: bool = False
    """Whether one move may not both ascend and descend."""
    forward_a_band: float = 0.0
    """The inches that it must fly forward for each band, which are part of that band's action."""
    lands_on_rough: bool = True
    """And takes off from it."""

    # Ending.
    hovers: bool = False
    hangs: bool = False
    on_climbable: bool = False
    """These three are as in `Leeway`."""
    contact_by_body: bool = False
