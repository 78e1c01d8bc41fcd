"""How each type of vehicle turns and crosses terrain in Eternal War (Vehicle Types)."""

import math
from typing import NamedTuple

from geom.games import Action, Barred, Cost, Model, Pace, PriceList, Reason, Slows, Turning, Turns

BARRED = math.inf
"""A loss of pace that leaves no move."""
SKIMMER_ON_WATER = 1
FORWARD_A_BAND = 3

_GENERAL, _TYPES = "Vehicles: General Movement Rules", "Vehicle Types"
NO_JUMP = Reason("cannot-jump", "A vehicle may not jump, down or across.", _GENERAL)
NO_GROUND = Reason("ground", "{source} has no move left on such ground.", _TYPES)
LIMITING = Reason("obstruction", "Limiting terrain slows its whole action.", _TYPES)
TURN = Reason("turn", "It may turn once in each action.", _GENERAL)
ONE_TURN = Reason("turn", "It may turn once in all its actions.", "Flying Models: Movement")
PIVOT = Reason("pivot", "It spends an action to turn on the spot.", _TYPES)


class VehicleType(NamedTuple):
    turn: float
    pivots: bool
    """Whether a Turn Action may take it right round."""
    rough_loss: float
    limiting_loss: float


TYPES = {
    "wheeled": VehicleType(90, pivots=False, rough_loss=1, limiting_loss=2),
    "hover": VehicleType(90, pivots=True, rough_loss=0, limiting_loss=BARRED),
    "bike": VehicleType(180, pivots=False, rough_loss=2, limiting_loss=BARRED),
    "tracked": VehicleType(90, pivots=True, rough_loss=0, limiting_loss=3),
    "walker": VehicleType(180, pivots=False, rough_loss=0, limiting_loss=1),
    "flying": VehicleType(120, pivots=False, rough_loss=BARRED, limiting_loss=BARRED),
}


def takes_rough_as_normal(model: Model) -> bool:
    return model.propulsion is not None and not TYPES[model.propulsion].rough_loss


def barred_to(model: Model) -> frozenset[str]:
    """The fieldworks that it cannot cross (Dragon's Teeth Section; Trench Section)."""
    if "vehicle" not in model.tags:
        return frozenset()
    is_stopped_by_trench = model.propulsion in ("wheeled", "bike", "flying")
    return frozenset(["dragons-teeth", "trench"] if is_stopped_by_trench else ["dragons-teeth"])


def price_vehicle(prices: PriceList, model: Model, move: float, rough: Reason) -> None:
    """With no propulsion it pays as troops do, and is barred only from what no vehicle may do."""
    prices.climb = prices.hatch = prices.window = Barred()
    prices.drop = prices.jump = Barred(NO_JUMP)
    prices.free_drop = prices.safe_drop
    prices.tallest_obstacle = max(model.size - 3, 1)
    prices.headroom = model.posed_height
    if model.propulsion is None:
        return
    kind = TYPES[model.propulsion]
    prices.turning = Turning(Turns.ONCE_AN_ACTION, kind.turn)
    prices.turn = Cost(reason=TURN)
    # Any vehicle may spend an action on a turn, up to its limit (Reverse Move).
    prices.pivot = Action(PIVOT, each=360 if kind.pivots else kind.turn)
    prices.free_approach = 0
    prices.ground = {
        "deep": _less(kind.limiting_loss, move, LIMITING),
        "rough": _less(kind.rough_loss, move, rough),
    }
    prices.wall = prices.block = None
    prices.terrace = Cost()
    prices.step = _less(kind.limiting_loss, move, LIMITING)
    prices.steps_over_impassable = model.propulsion == "walker"
    if kind.limiting_loss == BARRED:
        prices.tallest_obstacle = prices.free_step
        prices.step = Cost()
    if model.propulsion == "hover":
        prices.ground = {"water": _less(-SKIMMER_ON_WATER, move, None)}
    if model.propulsion == "flying" and "airborne" in model.tags:  # Flying Models: Movement.
        prices.turning.most = 1
        prices.turn = Cost(reason=ONE_TURN)
        prices.pivot = Barred()
        prices.flying.forward_a_band = FORWARD_A_BAND


def _less(inches: float, move: float, reason: Reason | None) -> Pace:
    """So many inches off the MV of the whole action."""
    share = max(1 - inches / move, 0)
    return Pace(share, Slows.ALL_OF_IT, reason if share else NO_GROUND)
