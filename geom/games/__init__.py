"""The questions and their rulings. What is exported here is all that a new game needs."""

from geom.games.rules import Rules
from geom.games.rulings.sight import Verdict
from geom.measure.limits import reaches, within
from geom.scene.board import Blockers
from geom.sight.ends import Fact
from geom.sight.view import View

__all__ = ["Blockers", "Fact", "Rules", "Verdict", "View", "reaches", "within"]
