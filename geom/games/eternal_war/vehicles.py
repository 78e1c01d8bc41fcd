"""How each type of vehicle turns and crosses terrain in Eternal War (Vehicle Types)."""

import math
from typing import NamedTuple

from geom.games import Model, Pay, Prices, Slows, Turns

BARRED = math.inf
"""A loss of pace that leaves no move."""
SKIMMER_ON_WATER = 1
FORWARD_A_BAND = 3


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


def price_vehicle(prices: Prices, model: Model) -> None:
    """With no propulsion it pays as troops do, and is barred only from what no vehicle may do."""
    prices.climb_pace = prices.ladder_pace = 0
    prices.jumping_down = prices.jumping_across = prices.hatches = prices.windows = Pay.BARRED
    prices.tallest_obstacle = max(model.size - 3, 1)
    prices.headroom, prices.hangs = model.posed_height, False
    if model.propulsion is None:
        return
    kind, speed = TYPES[model.propulsion], prices.pace / prices.allowance
    prices.turns, prices.sharpest_turn = Turns.ONCE_AN_ACTION, kind.turn
    # Any vehicle may spend an action on a turn, up to its limit (Reverse Move).
    prices.pivot = 360 if kind.pivots else kind.turn
    prices.slows, prices.wall_takes_action, prices.block_takes_action = (
        Slows.ALL_OF_IT,
        False,
        False,
    )
    prices.rough_pace = speed * (prices.allowance - kind.rough_loss)
    prices.step_pace = speed * (prices.allowance - kind.limiting_loss)
    prices.steps_over_impassable = model.propulsion == "walker"
    if kind.limiting_loss == BARRED:
        prices.tallest_obstacle, prices.step_pace = prices.free_step, math.inf
    if model.propulsion == "hover":
        prices.water_pace = speed * (prices.allowance + SKIMMER_ON_WATER)
    if prices.flies and model.propulsion == "flying":  # Flying Models: Movement.
        prices.most_turns, prices.pivot, prices.forward_a_band = 1, 0, FORWARD_A_BAND
