"""How a model gets about, prices aside: what is a step to it, and how it turns, jumps and flies."""

import functools
import math
from dataclasses import dataclass, field
from enum import IntEnum
from operator import attrgetter

import numpy as np

from geom.core.tolerances import KERB
from geom.jit.structs import Records, Struct

USUAL = math.nan
"""Stands for the allowance in a pace, the pace in a length, and the model's height in a height."""


class Turns(IntEnum):
    FREELY = 0
    ONCE_AN_ACTION = 1
    """Anywhere in it."""
    BETWEEN_ACTIONS = 2
    """Once an action, at its start or its end."""


@dataclass
class Turning(Struct):
    when: int = Turns.FREELY
    sharpest: float = 180.0
    """In degrees. Over 180, it only has to go straight: it may set out and end facing any way."""
    most: float = math.inf
    """In the whole move."""
    reverses: bool = False


@dataclass(kw_only=True)
class Jumping(Struct):
    widest_gap: float = math.inf
    longest: float = USUAL
    longest_down: float = 0.0
    """A jump down that is no longer than this is bound by neither of those."""
    leap: float = 0.0
    """How high it may go. If it has any height, every leg is a jump, gap or none."""


@dataclass(kw_only=True)
class Flying(Struct):
    through: bool = False
    """Whether terrain between its waypoints is no hindrance."""
    band: float = math.inf
    lowest_band: float = 0.0
    """The height of a band, and that at which the first starts."""
    stopped_in_band: bool = False
    """By a free-standing or impassable piece that reaches its band, even if its body clears it."""
    free_descents: int = 0
    bands_a_descent: int = 1
    may_ascend: bool = True
    goes_one_way: bool = False
    """Whether one move may not both ascend and descend."""
    forward_a_band: float = 0.0
    """The inches that it must fly forward for each band, which are part of that band's action."""
    lands_on_rough: bool = True
    """And takes off from it."""


@dataclass(kw_only=True, slots=True)
class Gait:
    pace: float = USUAL
    """The inches that an action goes on open ground."""
    least_move: float = 0.0
    """An action may always go this far."""
    free_approach: float = KERB
    """Inches that it may walk to or from an obstacle without starting a new action."""
    in_plan: bool = False
    """Whether distance is measured in plan, and not along the ground or through the air."""
    waste_is_paid: bool = False
    """Whether an action that an obstacle cuts short costs its whole allowance."""
    keeps_level: bool = False
    may_go_uphill: bool = True

    free_step: float = KERB
    """A rise up to this has no price."""
    tallest_obstacle: float = math.inf
    """A taller rise is barred, unless it is part of a hill."""
    tallest_step: float = USUAL
    """A taller rise is a climb."""
    safe_drop: float = USUAL
    """A deeper drop is a jump down."""
    free_drop: float = math.inf
    """A deeper one off a ledge has the price of a jump down, even if it is safe."""
    deepest_jump: float = math.inf
    """A still deeper one is climbed."""
    lands_prone: bool = False
    """Whether it must spend an action to get up from a jump down."""
    headroom: float = USUAL
    opening_takes_an_action: bool = False
    """For a hatch or a window that is shut, and whose price is an `Action`."""
    size: int = 0
    """If it is not 0, an opening passes it by this Size, and not by its body."""

    turning: Turning = field(default_factory=Turning)
    jumping: Jumping = field(default_factory=Jumping)
    flying: Flying = field(default_factory=Flying)


class PackedGait(Gait, Struct):
    __annotations__ = Gait.__annotations__


_fields_of = attrgetter(*Gait.__annotations__)


def packed_gait(gait: Gait) -> Records:
    *plain, turning, jumping, flying = _fields_of(gait)
    return _packed(*plain, *(tuple(vars(part).values()) for part in (turning, jumping, flying)))


@functools.lru_cache(1024)
def _packed(*values: object) -> Records:
    return np.array([values], PackedGait.dtype)
