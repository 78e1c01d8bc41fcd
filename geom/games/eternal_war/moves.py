"""Eternal War's moves, runs, special moves and flights."""

import math
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any, ClassVar

from geom.games import (
    CONTACT,
    Action,
    Ban,
    Bar,
    Barred,
    Caution,
    Charge,
    Cost,
    Drops,
    Fact,
    Fall,
    Feature,
    GapRule,
    Jumping,
    Model,
    Movement,
    Pace,
    PriceList,
    Reason,
    Slows,
    Terrain,
    Trace,
    Turning,
    Turns,
    lazy,
    rounded_down,
    rounded_up,
)
from geom.games.eternal_war.flight import FlyingMovement
from geom.games.eternal_war.rules import GROUND_LEVEL, MINDLESS, EternalWar
from geom.games.eternal_war.vehicles import barred_to, price_vehicle, takes_rough_as_normal

RUN, HALF, LEAST_MOVE = 1.5, 0.5, 1
CLIMB_LOSS = 1
FRIENDLY_GAP, ENEMY_GAP = 1, 4
LEAP_ALONG = 1.5
FALL_DAMAGE = 7
LARGEST_SNAGGED, WIRE_AN_ACTION = 3, 2
"""The largest Size that barbed wire stops, and the inches of it that an action crosses."""
LONGEST_FLIGHT = 8
"""In plan, of the stairs between two storeys."""

_NOT_FROM_A_MELEE = ("run", "leap", "trample", "charge")
_NEVER_DIVE = ("mounted", "vehicle", "necroorganic")
_MAY_BE_A_CHARGE = (None, "stalk", "infiltrate")
_TERRAIN, _ENEMIES = "Terrain and Movement", "Moving between Enemy Models"
_VEHICLES = "Vehicles: General Movement Rules"
ROUGH = Reason("rough", "Rough terrain slows it.", _TERRAIN)
LIMITING = Reason("obstruction", "Each limiting piece takes an action.", _TERRAIN)
STOREY = Reason("obstruction", "Each storey takes an action.", "Buildings and Structures")
WADING = Reason("obstruction", "Deep water takes actions to cross.", "River, Stream, or Pond")
SILL = Reason("window", "A window's sill is limiting terrain.", _TERRAIN)
CLIMB = Reason("climb", "A climb starts a new action, and each goes an inch short.", "Climb")
JUMP_DOWN = Reason("jump", "A jump down starts a new action.", "Jumping Down")
NO_JUMP_DOWN = Reason("cannot-jump", "A charge may not jump down.", "Jumping Down")
JUMP = Reason("jump", "A jump takes an action.", "Jump")
CRAWLING = Reason("crawl", "In Minimal Presence it crawls, at half its move.", "Minimal Presence")
BREAK_AWAY = Reason("break-away", "{source} is engaged, and must roll to get away.", "Break Away")
BREAKS_FREELY = Reason(
    "break-away", "{source} is engaged, but gets away with no roll.", "Break Away"
)
ENGAGED = Reason(
    "engaged", "{source} is engaged with {by}, and must break away first.", "Break Away"
)
NO_CHARGE = Reason(
    "not-a-charge", "To end against {by} would be a charge, which is not allowed.", "Charge"
)
HELPLESS = Reason("must-stand", "{source} is prone, and must first get up.", "Prone")
THROUGH_FRIENDS = Reason(
    "gap-too-narrow",
    "The gap between {by} and {also} is too narrow.",
    "Moving between Friendly Models",
)
THROUGH_SQUAD = Reason("through-enemy-squad", "{by} and {also} are one enemy squad.", _ENEMIES)
PAST_ENEMIES = Reason("gap-too-narrow", "The gap between {by} and {also} is under 4 in.", _ENEMIES)
NO_RUN = Reason("cannot-run", "{source} may not run on slopes or rough or limiting terrain.", "Run")
NO_HIDDEN_RUN = Reason("cannot-run", "{source} may not run while hidden or crawling.", "Run")
NOT_HIDDEN = Reason("not-hidden", "{source} must be hidden to infiltrate.", "Infiltrate")
REVERSE = Reason("reverse", "In reverse, its move is halved.", _VEHICLES)
LEAP = Reason("jump", "Each leap takes an action.", "Leap")
LEAP_TOO_FAR = Reason("jump-too-far", "{source} may leap {prices.jumping.longest:.3g} in.", "Leap")
TRAMPLE = Reason("turn", "A trample is one straight line, so a bend starts another.", "Trample")
NO_TAXIING_RUN = Reason("cannot-run", "A flying vehicle may not run on the ground.", _VEHICLES)
NO_REVERSE = Reason("cannot-reverse", "Only a vehicle on the ground reverses.", _VEHICLES)
NO_DIVE = Reason(
    "cannot-dive",
    "A dive for cover is one action, and no rider, vehicle or Necroorganic dives.",
    "Dive for Cover",
)
JUMP_ROLL = Reason("jump-roll", "A running jump fails on a roll of 19 or 20.", "Jump")
NERVE = Reason("nerve-test", "The jump down takes an LD test, and leaves it prone.", "Jumping Down")


@EternalWar.ruling_for(Movement)
class EternalWarMovement(FlyingMovement):
    rules: EternalWar
    section = "Move"
    forbids_by_melee_alone = True
    manners = (
        "charge",
        "run",
        "reverse",
        "leap",
        "trample",
        "stalk",
        "infiltrate",
        "dive-for-cover",
    )
    bars: ClassVar = {
        Bar.NOT_LEVEL: NO_RUN,
        Bar.JUMP_TOO_FAR: Reason(
            "jump-too-far",
            "{source} may jump a gap of {prices.jumping.widest_gap:.3g} in from its edge, "
            "or down to a spot {prices.jumping.longest_down:.3g} in away.",
            "Jump",
        ),
        Bar.INTO_CONTACT: Reason(
            "not-a-charge", "{source} may not run or jump into contact with {by}.", "Run"
        ),
        Bar.NO_LANDING: Reason(
            "cannot-land", "{source} may not land on or take off from {by}.", "Landing Zone"
        ),
        Bar.UPHILL: Reason("uphill", "{source} may not charge up a hill.", "Mountain or Hill"),
    }

    def ground_ignored(self) -> list[str]:
        """Barbed Wire Section."""
        is_snagged = not self.is_vehicle and self.model.size <= LARGEST_SNAGGED
        return [] if is_snagged else ["wire"]

    def ground_barred(self) -> frozenset[str]:
        return barred_to(self.model)

    def prices(self) -> PriceList:
        model, move, pace = self.model, self.allowance, self._pace
        rough_pace = min(max(float(rounded_up(pace / 2)), LEAST_MOVE), pace)
        climbed = move if "climber" in model.tags else move - CLIMB_LOSS
        gap = move if self._runs else move / 2
        prices = PriceList(
            pace=pace,
            ground={
                **self._limiting_ground,
                "rough": Pace(rough_pace / pace, Slows.THAT_STRETCH, ROUGH),
            },
            paths=("path",),  # Organic Growth; Rocky Mountain or Hill.
            wall=Action(LIMITING),
            block=Action(LIMITING),  # Free Standing Terrain.
            edged=("trench", "sandbags", "foxhole"),
            window=Action(SILL),
            hatch=Action(STOREY),  # Buildings and Structures.
            jump=Action(JUMP),  # Jump.
            jumping=Jumping(widest_gap=gap, longest=gap + 2 * model.base.length, longest_down=move),
            safe_drop=max(model.size / 2, GROUND_LEVEL),  # Jumping Down.
            free_drop=GROUND_LEVEL,
            drop=Cost(starts_action=True, reason=JUMP_DOWN),
            lands_prone=True,
            # More than half its Size, or crawling, a quarter (Minimal Presence).
            headroom=max(model.size, 1) / (4 if model.pose == "crouched" else 2) + 1.5 * CONTACT,
        )
        if climbed > 0:  # Climb.
            prices.climb = Cost(per_inch=pace / climbed, starts_action=True, reason=CLIMB)
        if "necroorganic" in model.tags:  # It may not Jump, but it may jump down.
            prices.jumping = Jumping(widest_gap=0, longest_down=move)
        if self.flies:
            self._price_flight(prices)
        if self.is_vehicle:
            price_vehicle(prices, model, move, ROUGH)
        self._price_manner(prices)
        return prices

    @property
    def _limiting_ground(self) -> dict[str, Action]:
        each = {
            "wire": Action(LIMITING, each=WIRE_AN_ACTION),  # Barbed Wire Section.
            "deep": Action(WADING, each=self.rules.wading),
            "stairs": Action(STOREY, each=LONGEST_FLIGHT),
        }
        return {trait: price for trait, price in each.items() if self.referee.table_has(trait)}

    @property
    def _pace(self) -> float:
        """Inches an action, on normal terrain."""
        if self.model.pose == "crouched" or self.manner == "infiltrate":
            return min(max(self.allowance * HALF, LEAST_MOVE), self.allowance)
        return self.allowance * {"run": RUN, "reverse": HALF}.get(self.manner or "", 1)

    def _price_manner(self, prices: PriceList) -> None:
        if self._runs and not self.flies:
            prices.keeps_level = True
            if self.order.actions == 1 or self.is_vehicle:  # Or else one action is the crossing.
                prices.wall = Barred(NO_RUN)
                closed = dict.fromkeys(self._limiting_ground, Pace(0, reason=NO_RUN))
                prices.ground = {**prices.ground, **closed}
            if not takes_rough_as_normal(self.model):
                prices.ground = {**prices.ground, "rough": Pace(0, reason=NO_RUN)}
        elif self.manner == "reverse":
            prices.turning.reverses = True
        elif self.is_charge:
            prices.may_go_uphill = False
            if not self.is_vehicle:
                prices.drop = Barred(NO_JUMP_DOWN)
                prices.jump = Barred()
        elif self.manner == "stalk":
            prices.ground = {}
            prices.wall = prices.block = prices.window = None
        elif self.manner == "leap":
            prices.ground = {}
            prices.jump = prices.jump if self.is_vehicle else Action(LEAP)
            prices.jumping = Jumping(leap=self.model.size, longest=LEAP_ALONG * self.model.size)
        elif self.manner == "trample":  # In one straight line.
            sharpest = prices.turning.sharpest if self.model.propulsion else 360
            prices.turning = Turning(Turns.BETWEEN_ACTIONS, sharpest)
            prices.turn = Cost(reason=TRAMPLE)

    def may_pass(self, other: Model) -> bool:
        if self.manner == "leap":
            return other.size <= self.model.size
        return self._overlooks(other) or (self.model.squad == other.squad and not self._runs)

    def rams(self, other: Model) -> bool:
        is_smaller = other.size < self.model.size and not self.model.is_friend(other)
        return self.manner == "trample" and is_smaller and not self._overlooks(other)

    def _overlooks(self, other: Model) -> bool:
        """Vehicles: General Close Combat Rules."""
        return self.is_vehicle and "hidden" in other.tags

    def may_end_touching(self, other: Model) -> bool:
        return not self._runs or self.model.is_friend(other)

    def may_touch_at_once(self, other: Model) -> bool:
        """A move into contact with an enemy is a charge. A later action may start anywhere."""
        is_a_charge = self.manner in _MAY_BE_A_CHARGE and self.is_enemy(other)
        return not is_a_charge or "hidden" in other.tags

    def excuses_contact(self, bodies: Any, other: Model) -> Fact:
        """A charge could end there: at this enemy, or at a neighbour."""
        near = self.referee.models_near(other, 2 * self.model.base.length)
        is_excused: Fact = False
        for enemy in (other, *filter(self.enemies.__contains__, near)):
            is_excused |= self._charge_at(enemy)._may_end_as(bodies)
        return is_excused

    @lazy
    def _charge_at(self) -> Callable[[Model], Charge]:
        order = self.order._replace(actions=1, manner="charge")
        charging = type(self)(self.referee, self.model, order)
        return cache(partial(self.rules.class_for(Charge), charging))

    def gaps(self) -> Iterator[GapRule]:
        if self.manner == "leap":
            return
        yield GapRule(self._is_of_a_friendly_squad, FRIENDLY_GAP, FRIENDLY_GAP)
        yield GapRule(
            self._is_an_enemy_in_the_way, math.inf, ENEMY_GAP, ENEMY_GAP, any_area_counts=True
        )

    def _is_of_a_friendly_squad(self, other: Model) -> bool:
        return self.model.is_friend(other) and other.squad != self.model.squad

    def _is_an_enemy_in_the_way(self, other: Model) -> bool:
        return self.is_enemy(other) and not (self.may_pass(other) or self.rams(other))

    def narrow_gap(self, one: Model, other: Model | Terrain) -> Reason:
        if self.model.is_friend(one):
            return THROUGH_FRIENDS
        is_one_squad = isinstance(other, Model) and one.squad == other.squad
        return THROUGH_SQUAD if is_one_squad else PAST_ENEMIES

    def word_for(self, bar: Bar) -> Reason | None:
        if bar == Bar.INTO_CONTACT and self.manner in _MAY_BE_A_CHARGE:
            return NO_CHARGE
        if bar == Bar.JUMP_TOO_FAR and self.manner == "leap":
            return LEAP_TOO_FAR
        return super().word_for(bar)

    def forbids(self) -> Iterator[Ban]:
        model = self.model
        if self.manner in _NOT_FROM_A_MELEE:
            yield from (Ban(ENGAGED, enemy) for enemy in self.engaged_with)
        if model.pose == "prone":
            yield Ban(HELPLESS)
        if self._runs and ("hidden" in model.tags or model.pose != "standing"):
            yield Ban(NO_HIDDEN_RUN)
        if self._runs and "necroorganic" in model.tags:
            yield Ban(MINDLESS)
        if self._runs and model.propulsion == "flying" and not self.flies:
            yield Ban(NO_TAXIING_RUN)
        if self.manner == "reverse" and (self.flies or not self.is_vehicle):
            yield Ban(NO_REVERSE)
        if self.manner == "infiltrate" and "hidden" not in model.tags:
            yield Ban(NOT_HIDDEN)
        may_dive = model.tags.isdisjoint(_NEVER_DIVE) and self.order.actions == 1
        if self.manner == "dive-for-cover" and not may_dive:
            yield Ban(NO_DIVE)

    def remarks(self, trace: Trace) -> Iterator[Reason]:
        if self.manner == "reverse":
            yield REVERSE
        if self.manner not in _NOT_FROM_A_MELEE and self.engaged_with:
            yield BREAKS_FREELY if self.is_vehicle or self.flies else BREAK_AWAY
        if self.model.pose == "crouched":
            yield CRAWLING
        if self._runs and trace.has(Feature.JUMP):
            yield JUMP_ROLL
        if trace.drops.deepest_jump and self._may_jump and "necroorganic" not in self.model.tags:
            yield NERVE
        yield from super().remarks(trace)

    def fall(self, drops: Drops) -> Fall:
        """Falling: a Size 3 model that falls 8 inches takes damage 13, times 3."""
        if not drops.deepest_jump:
            return Fall(0)
        excess = int(rounded_down(drops.deepest_jump - self.model.size / 2))
        return Fall(FALL_DAMAGE + excess, max(excess // 2, 1))

    def cautions(self) -> Iterator[Caution]:
        yield from self.without_propulsion()
        yield from self.still_on_the_table()

    @property
    def _may_jump(self) -> bool:
        return not self.is_vehicle and not self.is_charge

    @property
    def _runs(self) -> bool:
        return self.manner == "run"
