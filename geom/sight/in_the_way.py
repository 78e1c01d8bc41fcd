"""One source looking at one target, and which solids and bodies can come between them."""

from geom.core.tolerances import CONTACT, LIFT, LIMIT
from geom.jit.decorators import inline, step
from geom.jit.loops import DONE, State, loop
from geom.jit.structs import Byte, Pointer, Struct
from geom.rays.bodies import NOBODY, Body, body_crossing
from geom.rays.cuts import reaches_into
from geom.rays.shapes import Solid, to_local
from geom.rays.triangles import MISS
from geom.rays.vectors import Vec, minus, norm
from geom.rays.world import (
    FOREMOST,
    Corridor,
    World,
    body_blocks,
    is_on_path,
    next_body,
    path_of,
    solids_block,
)
from geom.sight.pattern import Pattern


class Look(Struct):
    """One source looking at one target. The kernel sets the last three fields for each pair."""

    world: World
    bodies: Pointer[Body]
    patterns: Pointer[Pattern]
    touched_first: Byte
    """Whether the first rank is the solids that the target touches, instead of the FOREMOST."""
    is_hasty: Byte
    """Whether a share by terrain, or by the first rank, may be left NaN where that is quicker."""
    has_overlooks: Byte
    overlooks: Pointer[Byte]
    """(bodies, world's bodies): whether each source or target ignores each blocker."""
    screens: Pointer[Body]
    """Extra bodies, each of which blocks only for some pairs."""
    screen_count: int
    drawn: Pointer[Byte]
    """(pairs, screens): whether each screen blocks for each pair."""
    wants_evidence: Byte
    alone: Pointer[float]
    """As evidence, the share that each thing, then each screen, would hide by itself."""
    wants_points: Byte
    points: Pointer[Vec]
    """(pairs, 4): the eye; and the rightmost, most central and leftmost points that it sees."""
    pair: int
    source_row: int
    target_row: int


@step
def is_foremost(look: Look, index: int) -> bool:
    if look.touched_first:
        return _touches(look.world.solids.solid[index], look.bodies[look.target_row])
    return look.world.blocks[index] == FOREMOST


@inline
def _touches(solid: Solid, body: Body) -> bool:
    near, z = CONTACT + LIMIT, body.at[2]
    (x, y, up), half = minus(to_local(solid, body.at), solid.centre), solid.half
    apart = max(abs(x) - half[0], abs(y) - half[1], abs(up) - half[2])
    if apart > norm(body.reach + 2 * near, body.height + near):
        return False
    return reaches_into(solid, body, near, z - near, z + body.height + near)


@inline
def body_at(look: Look, index: int) -> Body:
    """The world's bodies, and then the screens."""
    count = look.world.thing_count - look.world.first_body
    return look.world.bodies[index] if index < count else look.screens[index - count]


@step
def _counts(look: Look, index: int) -> bool:
    count = look.world.thing_count - look.world.first_body
    for row in (look.source_row, look.target_row):
        if look.has_overlooks and look.overlooks[row * count + index]:
            return False
    return body_blocks(
        look.world, index, look.bodies[look.source_row].seat, look.bodies[look.target_row].seat
    )


@inline
def _next_body_near(
    look: Look, path: Corridor, stack: Pointer[int], state: State
) -> tuple[int, State]:
    """The state's last number counts the screens, once the world's bodies are done."""
    count = look.world.thing_count - look.world.first_body
    while not state[2]:
        index, state = next_body(look.world, path, stack, state)
        if index == DONE:
            state = 0, 0, 1
        elif _counts(look, index):
            return index, state
    for screen in range(state[2] - 1, look.screen_count):
        if look.drawn[look.pair * look.screen_count + screen] and is_on_path(
            look.screens[screen], path
        ):
            return count + screen, (0, 0, screen + 2)
    return DONE, state


bodies_near = loop(_next_body_near)
"""The index of each body or screen that may be on a path, and blocks for this pair."""


@inline
def is_jostled(look: Look) -> bool:
    target = look.bodies[look.target_row]
    for _ in bodies_near(look, path_of(target.at, target.at, target.reach + 2 * LIFT)):
        return True
    return False


@step
def is_clear(look: Look, eye: Vec, point: Vec) -> bool:
    if solids_block(look.world, eye, point, NOBODY):
        return False
    for index in bodies_near(look, path_of(eye, point, 0.0)):
        if body_crossing(body_at(look, index), eye, point) != MISS:
            return False
    return True
