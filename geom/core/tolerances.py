"""Every tolerance of the geometry contract (docs/geometry.md), in inches unless it says so."""

GRAZE = 1.5e-4
"""A line that passes this near a surface is blocked. The contract allows 0.00001 to 0.001.

At over root two times END_ON_PLANE, no line gets into a box past a corner where two faces do not
count. `rays.boxes` relies on that.
"""

END_ON_PLANE = 1e-4
"""A triangle does not block a line that has an end this near its plane."""

CONTACT = 0.02
"""Things this near are touching. Points on a model's side are drawn in by as much."""

LIFT = 0.002
"""How far a point is held off a surface, so that the surface still blocks lines from it."""

LIMIT = 1e-6
"""Slack on every inclusive limit, so that 12.000000000000002 is within 12."""

INSET = CONTACT + LIMIT
"""A base is drawn in by this, so that it may touch what it may not overlap."""

KERB = 0.25
"""A step this low hinders nobody."""

STEEPEST_SLOPE = 1.75
"""Rise over run, about 60 degrees. Anything steeper is a step."""

NUDGE = 0.04
"""A ruling is a close call if moving either end this far (1 mm) changes it."""

SAME_LEVEL = 1e-4
"""Surfaces this close in height are one floor."""

NO_AREA = 1e-12
"""A triangle has no area if it is thinner than this fraction of its longest edge."""

FARTHEST = 1e6
"""The largest coordinate accepted. Rounding in float64 is still far below GRAZE out there."""

SHARE = 0.01
"""The accuracy of a hidden share, as a fraction. This far short of a threshold reaches it."""

SLIVER = 0.02
"""A hidden share under this fraction is none, where a game asks whether any part is hidden."""
