"""How far a template must reach to touch a base at another height."""

import numpy as np

from geom.sight.ends import Fact
from geom.templates import overlap
from geom.templates.covered import Covered


def slant_to(under: Covered, rise: Fact) -> Fact:
    """From the template's origin to the nearest part of each base, were it so far up or down."""
    packed, _, _, placed = under.firing
    return np.hypot(overlap.gaps_to(packed, placed.origins[under.rows], under.seats), rise)
