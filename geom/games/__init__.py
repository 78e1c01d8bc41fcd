"""The questions and their rulings. What is exported here is all that an adapter needs."""

from geom.games.answers import Answer, Reason, fact
from geom.games.rules import Rules
from geom.games.rulings import Range, Shot, Sight, Term, Verdict
from geom.scene.board import Blockers
from geom.sight.view import Fact, View

__all__ = [
    "Answer",
    "Blockers",
    "Fact",
    "Range",
    "Reason",
    "Rules",
    "Shot",
    "Sight",
    "Term",
    "Verdict",
    "View",
    "fact",
]
