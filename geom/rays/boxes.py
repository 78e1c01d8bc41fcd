"""Lines against turned boxes, eight at once: eight boxes and one line, or eight lines and one box.

Most terrain that people type is boxes, and most lines are settled on them without a triangle.
"""

from geom.jit.decorators import inline
from geom.jit.lanes import Float8, least, most, with_sign
from geom.rays.tree import LEAST_STEP
from geom.rays.vectors import Vec, Vec8, cross


@inline
def _slab(offset: Float8, span: Float8) -> tuple[Float8, Float8]:
    """The fraction at which a line passes the middle of a slab, and the fraction an inch takes."""
    scale = 1.0 / most(abs(span), LEAST_STEP)
    return offset * with_sign(scale, span), scale


@inline
def _inside(middle: Vec8, scale: Vec8, half: Vec8, grow: Float8) -> tuple[Float8, Float8]:
    """The fractions at which an unbounded line enters and leaves the grown box."""
    x, y, z = (half[0] + grow) * scale[0], (half[1] + grow) * scale[1], (half[2] + grow) * scale[2]
    return (
        most(most(middle[0] - x, middle[1] - y), middle[2] - z),
        least(least(middle[0] + x, middle[1] + y), middle[2] + z),
    )


@inline
def sift_boxes(offset: Vec8, span: Vec8, half: Vec8, slack: Float8) -> tuple[int, int]:
    """The lanes in which a line surely passes from outside a box to inside it, and those in which
    it may touch it. In the box's frame, `offset` leads from the line's start to the centre."""
    x, y, z = _slab(offset[0], span[0]), _slab(offset[1], span[1]), _slab(offset[2], span[2])
    middle, scale = (x[0], y[0], z[0]), (x[1], y[1], z[1])
    enter, leave = _inside(middle, scale, half, slack)
    deep, out = _inside(middle, scale, half, -slack)
    surely = (most(0.0, deep) < least(1.0, out)) & ((enter > 0.0) | (leave < 1.0))
    return surely, most(0.0, enter) <= least(1.0, leave)


@inline
def box_gaps(middle: Vec8, span: Vec8, half: Vec) -> tuple[Float8, Float8]:
    """For lines that reach `span` either way from `middle`, in a box's frame: how much the box
    must grow to meet each, and to hold it. The first is below zero if it could shrink.

    It is the widest gap on the six separating axes, and errs only towards zero.
    """
    (x, y, z), twist = (abs(span[0]), abs(span[1]), abs(span[2])), cross(middle, span)
    east, north, up = abs(middle[0]) - half[0], abs(middle[1]) - half[1], abs(middle[2]) - half[2]
    aside = most(
        abs(twist[0]) - z * half[1] - y * half[2], abs(twist[1]) - z * half[0] - x * half[2]
    )
    aside = most(aside, abs(twist[2]) - y * half[0] - x * half[1]) / most(x + y + z, LEAST_STEP)
    gap = most(most(east - x, north - y), most(up - z, -min(half[0], half[1], half[2])))
    return most(gap, aside), most(most(east + x, north + y), up + z)


@inline
def sift_in_plan(start: Vec8, end: Vec8, half: Vec8, slack: Float8) -> tuple[int, int]:
    """As `sift_boxes`, for lines that keep between a box's top and bottom. Their ends are measured
    from its centre."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    x, y = abs(dx), abs(dy)
    aside = abs(start[0] * dy - start[1] * dx) - y * half[0] - x * half[1]
    east, north = abs(end[0] + start[0]) * 0.5 - half[0], abs(end[1] + start[1]) * 0.5 - half[1]
    gap, outside = most(east - x * 0.5, north - y * 0.5), most(east + x * 0.5, north + y * 0.5)
    room = (x + y) * slack
    surely = (least(least(-gap, outside), least(half[0], half[1])) > slack) & (aside < -room)
    return surely, (gap <= slack) & (aside <= room)
