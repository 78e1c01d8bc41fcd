"""The kit: all that a game's adapter needs (docs/adding-a-game.md). Each folder here is a game."""

from geom.core.lazy import lazy
from geom.core.tolerances import CONTACT
from geom.games.rules import Rules
from geom.measure.fire_lanes import Gap
from geom.measure.footing import Leeway
from geom.measure.thresholds import band, either, is_any, reaches, rounded_down, rounded_up, within
from geom.moves.fences import GapRule
from geom.moves.gait import Flying, Jumping, Turning, Turns
from geom.moves.pricing.tally import Slows
from geom.moves.sweep.features import Bar, Feature
from geom.moves.trace import Trace
from geom.referee import option_types
from geom.referee.answers import Caution, Reason, fact
from geom.referee.attempts import Term
from geom.referee.game import FirstTurn, Verdict
from geom.referee.movement import Ban, Fall, Movement
from geom.referee.obstructions import walls_between
from geom.referee.price_list import Action, Barred, Cost, Pace, PriceList
from geom.referee.referee import Referee, living, named
from geom.referee.track import Track
from geom.referee.weapons import Weapon
from geom.rulings.aim import Aim
from geom.rulings.charge import Charge
from geom.rulings.closing import Closing
from geom.rulings.coherency import Coherency
from geom.rulings.countercharge import Countercharge
from geom.rulings.deploy import Breach, Deploy
from geom.rulings.indirect import Indirect, Lob
from geom.rulings.melee import Blow, Melee
from geom.rulings.move import Move
from geom.rulings.placement import Placement
from geom.rulings.range import Range
from geom.rulings.reach import Reach
from geom.rulings.route import Route
from geom.rulings.scatter import Deviation
from geom.rulings.shot import FireLane, Shot
from geom.rulings.sight import Sight, TrueSight
from geom.rulings.spotting import Spotting
from geom.rulings.targets import Targets
from geom.rulings.template import Effect, Template
from geom.rulings.track_moves import TrackMove, TrackMovement, TrackReach
from geom.rulings.unit_sight import UnitSight
from geom.rulings.watch import Watch
from geom.rulings.within import Within
from geom.scene.models.model import Model
from geom.scene.models.stances import Stance
from geom.scene.openings import Opening
from geom.scene.packed.blockers import Blockers
from geom.scene.positions import XYZ
from geom.scene.scene import Scene
from geom.scene.terrain import Terrain
from geom.sight.ends import End, Fact
from geom.sight.facts import Optics, View
from geom.sight.lines import SightLine
from geom.sight.pair import Pair
from geom.templates.covered import Covered
from geom.templates.landing import Flight, Throw
from geom.templates.placements import Placements

__all__ = [
    "CONTACT",
    "XYZ",
    "Action",
    "Aim",
    "Ban",
    "Bar",
    "Barred",
    "Blockers",
    "Blow",
    "Breach",
    "Caution",
    "Charge",
    "Closing",
    "Coherency",
    "Cost",
    "Countercharge",
    "Covered",
    "Deploy",
    "Deviation",
    "Effect",
    "End",
    "Fact",
    "Fall",
    "Feature",
    "FireLane",
    "FirstTurn",
    "Flight",
    "Flying",
    "Gap",
    "GapRule",
    "Indirect",
    "Jumping",
    "Leeway",
    "Lob",
    "Melee",
    "Model",
    "Move",
    "Movement",
    "Opening",
    "Optics",
    "Pace",
    "Pair",
    "Placement",
    "Placements",
    "PriceList",
    "Range",
    "Reach",
    "Reason",
    "Referee",
    "Route",
    "Rules",
    "Scene",
    "Shot",
    "Sight",
    "SightLine",
    "Slows",
    "Spotting",
    "Stance",
    "Targets",
    "Template",
    "Term",
    "Terrain",
    "Throw",
    "Trace",
    "Track",
    "TrackMove",
    "TrackMovement",
    "TrackReach",
    "TrueSight",
    "Turning",
    "Turns",
    "UnitSight",
    "Verdict",
    "View",
    "Watch",
    "Weapon",
    "Within",
    "band",
    "either",
    "fact",
    "is_any",
    "lazy",
    "living",
    "named",
    "option_types",
    "reaches",
    "rounded_down",
    "rounded_up",
    "walls_between",
    "within",
]
