"""The marks for each question, from its answer. Importing a subject's file registers its marks.

A question with no marks of its own is drawn as its source, its target and its reasons.
"""

from geom.view.sketches import (  # noqa: F401
    fighting,
    moves,
    placing,
    positioning,
    seeing,
    setting_up,
    shooting,
    supposing,
    templates,
)
from geom.view.sketches.sketch import Sketch

__all__ = ["Sketch"]
