"""One folder for each game. What is exported here is all that a new game needs."""

from geom.games.rules import Rules
from geom.measure.thresholds import reaches, within
from geom.referee.game import Verdict
from geom.scene.packed.blockers import Blockers
from geom.sight.ends import Fact
from geom.sight.facts import View

__all__ = ["Blockers", "Fact", "Rules", "Verdict", "View", "reaches", "within"]
