"""The kit: all that a game's adapter needs (docs/adding-a-game.md), as `geom.games` gives it."""

from geom.core import parsing
from geom.core.errors import BadValue, MissingValue, inside, quote
from geom.core.lazy import lazy
from geom.core.tolerances import CONTACT
from geom.core.vocabulary import Words
from geom.games.rules import Rules
from geom.measure.footing import Leeway
from geom.measure.thresholds import (
    band,
    either,
    is_any,
    least,
    reaches,
    rounded_down,
    rounded_up,
    within,
)
from geom.moves.fences import GapRule
from geom.moves.gait import Flying, Jumping, Turning, Turns
from geom.moves.pricing.tally import Slows
from geom.moves.sweep.features import Bar, Feature
from geom.moves.trace import Drops, Trace
from geom.questions import arguments
from geom.questions.question import question
from geom.referee import option_types
from geom.referee.answers import Caution, Reason, fact
from geom.referee.attempts import Attempt, Term
from geom.referee.clauses import Attack, Clause, Shooting, friends_in_melee
from geom.referee.doors import SHUT_DOOR
from geom.referee.formation import Formation
from geom.referee.game import FirstTurn, Verdict
from geom.referee.movement import Ban, Fall, Movement
from geom.referee.obstructions import walls_between
from geom.referee.price_list import Action, Barred, Cost, Pace, PriceList
from geom.referee.priority import Priority
from geom.referee.referee import Referee, living, named
from geom.referee.ruling import PairRuling, Ruling
from geom.referee.slips import Cure, Slip
from geom.referee.unit_pairs import members
from geom.referee.weapons import Weapon
from geom.rulings.aim import Aim
from geom.rulings.charge import Charge
from geom.rulings.coherency import Coherency
from geom.rulings.countercharge import Countercharge
from geom.rulings.deploy import Breach, Deploy
from geom.rulings.indirect import Indirect, Lob
from geom.rulings.melee import Blow, Melee
from geom.rulings.move import Move
from geom.rulings.range import Range
from geom.rulings.reach import Reach
from geom.rulings.route import Route
from geom.rulings.scatter import Deviation
from geom.rulings.shot import Shot
from geom.rulings.sight import Sight, TrueSight, sight_between
from geom.rulings.stand import Stand
from geom.rulings.targets import Targets
from geom.rulings.template import Effect, Template
from geom.rulings.watch import Watch
from geom.rulings.within import Within
from geom.scene.models.model import Model
from geom.scene.models.stances import Stance
from geom.scene.openings import Opening
from geom.scene.packed.blockers import Blockers
from geom.scene.positions import XYZ, Position, read_position
from geom.scene.region import Region
from geom.scene.scene import Scene
from geom.scene.terrain import Terrain
from geom.sight.ends import End, Fact
from geom.sight.facts import Optics, View
from geom.sight.fire_lanes import FireLane, Gaps, Lanes
from geom.sight.lines import SightLine
from geom.sight.pair import Pair, Who
from geom.templates.covered import Covered
from geom.templates.landing import Flight, Throw
from geom.templates.placements import Placements

__all__ = [
    "CONTACT",
    "SHUT_DOOR",
    "XYZ",
    "Action",
    "Aim",
    "Attack",
    "Attempt",
    "BadValue",
    "Ban",
    "Bar",
    "Barred",
    "Blockers",
    "Blow",
    "Breach",
    "Caution",
    "Charge",
    "Clause",
    "Coherency",
    "Cost",
    "Countercharge",
    "Covered",
    "Cure",
    "Deploy",
    "Deviation",
    "Drops",
    "Effect",
    "End",
    "Fact",
    "Fall",
    "Feature",
    "FireLane",
    "FirstTurn",
    "Flight",
    "Flying",
    "Formation",
    "GapRule",
    "Gaps",
    "Indirect",
    "Jumping",
    "Lanes",
    "Leeway",
    "Lob",
    "Melee",
    "MissingValue",
    "Model",
    "Move",
    "Movement",
    "Opening",
    "Optics",
    "Pace",
    "Pair",
    "PairRuling",
    "Placements",
    "Position",
    "PriceList",
    "Priority",
    "Range",
    "Reach",
    "Reason",
    "Referee",
    "Region",
    "Route",
    "Rules",
    "Ruling",
    "Scene",
    "Shooting",
    "Shot",
    "Sight",
    "SightLine",
    "Slip",
    "Slows",
    "Stance",
    "Stand",
    "Targets",
    "Template",
    "Term",
    "Terrain",
    "Throw",
    "Trace",
    "TrueSight",
    "Turning",
    "Turns",
    "Verdict",
    "View",
    "Watch",
    "Weapon",
    "Who",
    "Within",
    "Words",
    "arguments",
    "band",
    "either",
    "fact",
    "friends_in_melee",
    "inside",
    "is_any",
    "lazy",
    "least",
    "living",
    "members",
    "named",
    "option_types",
    "parsing",
    "question",
    "quote",
    "reaches",
    "read_position",
    "rounded_down",
    "rounded_up",
    "sight_between",
    "walls_between",
    "within",
]
