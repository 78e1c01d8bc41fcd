"""Eternal War's moves, runs, special moves and flights."""

import math
from collections.abc import Iterator
from typing import ClassVar

from geom.games import (
    CONTACT,
    Ban,
    Bar,
    Caution,
    Fall,
    GapRule,
    Measured,
    Model,
    Movement,
    Note,
    Pay,
    Prices,
    Reason,
    Slows,
    Terrain,
    Trace,
    Turns,
    lazy,
    living,
    rounded_down,
    rounded_up,
    within,
)
from geom.games.eternal_war.rules import GROUND_LEVEL, HEIGHT_BAND, EternalWar, wreck_caution
from geom.games.eternal_war.vehicles import barred_to, price_vehicle, takes_rough_as_normal

RUN, HALF, LEAST_MOVE = 1.5, 0.5, 1
CLIMB_LOSS = 1
FRIENDLY_GAP, ENEMY_GAP = 1, 4
LEAP_ALONG = 1.5
FALL_DAMAGE = 7
LARGEST_SNAGGED, WIRE_AN_ACTION = 3, 2
"""The largest Size that barbed wire stops, and the inches of it that an action crosses."""

_NOT_FROM_A_MELEE = ("run", "leap", "trample", "charge")
_TERRAIN, _ENEMIES = "Terrain and Movement", "Moving between Enemy Models"
_VEHICLES, _FLYING = "Vehicles: General Movement Rules", "Flying Models: Movement"
CRAWLING = Reason("crawl", "In Minimal Presence it crawls, at half its move.", "Minimal Presence")
BREAK_AWAY = Reason("break-away", "{source} is engaged, and must roll to get away.", "Break Away")
BREAKS_FREELY = Reason(
    "break-away", "{source} is engaged, but gets away with no roll.", "Break Away"
)
ENGAGED = Reason(
    "engaged", "{source} is engaged with {by}, and must break away first.", "Break Away"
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
NO_VEHICLE_JUMP = Reason("cannot-jump", "A vehicle may not jump, down or across.", _VEHICLES)
LEAP = Reason("jump", "Each leap takes an action.", "Leap")
LEAP_TOO_FAR = Reason("jump-too-far", "{source} may leap {prices.longest_jump:.3g} in.", "Leap")
TRAMPLE = Reason("turn", "A trample is one straight line, so a bend starts another.", "Trample")
ONE_TURN = Reason("turn", "It may turn once in all its actions.", _FLYING)
NO_TAXIING_RUN = Reason("cannot-run", "A flying vehicle may not run on the ground.", _VEHICLES)
NO_REVERSE = Reason("cannot-reverse", "Only a vehicle on the ground reverses.", _VEHICLES)
NO_STRIP = Reason(
    "cannot-land", "{source} needs a clear, straight strip as long as its MV.", "Landing Zone"
)
NO_GROUND = Reason("ground", "{source} has no move left on such ground.", "Vehicle Types")
LOSES_HEIGHT = Reason(
    "loses-height", "It flies less than its MV, so it drops a band at the end.", _FLYING
)
NO_DIVE = Reason(
    "cannot-dive",
    "A dive for cover is one action, and no rider or vehicle dives.",
    "Dive for Cover",
)
JUMP_ROLL = Reason("jump-roll", "A running jump fails on a roll of 19 or 20.", "Jump")
NERVE = Reason("nerve-test", "The jump down takes an LD test, and leaves it prone.", "Jumping Down")


@EternalWar.ruling_for(Movement)
class EternalWarMovement(Movement):
    section = "Move"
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
        Bar.NO_JUMP_DOWN: Reason("cannot-jump", "A charge may not jump down.", "Jumping Down"),
        Bar.JUMP_TOO_FAR: Reason(
            "jump-too-far",
            "{source} may jump a gap of {prices.widest_gap:.3g} in from its edge, "
            "or down to a spot {prices.allowance:.3g} in away.",
            "Jump",
        ),
        Bar.INTO_CONTACT: Reason(
            "not-a-charge", "{source} may not run or jump into contact with {by}.", "Run"
        ),
        Bar.UPHILL: Reason("uphill", "{source} may not charge up a hill.", "Mountain or Hill"),
    }
    notes: ClassVar = {
        Note.ROUGH: Reason("rough", "Rough terrain slows it.", _TERRAIN),
        Note.OBSTACLE: Reason("obstruction", "Each limiting piece takes an action.", _TERRAIN),
        Note.STEP: Reason(
            "obstruction", "Limiting terrain slows its whole action.", "Vehicle Types"
        ),
        Note.HATCH: Reason(
            "obstruction", "Each storey takes an action.", "Buildings and Structures"
        ),
        Note.WINDOW: Reason("window", "A window's sill is limiting terrain.", _TERRAIN),
        Note.CLIMB: Reason(
            "climb", "A climb starts a new action, and each goes an inch short.", "Climb"
        ),
        Note.JUMP_DOWN: Reason("jump", "A jump down starts a new action.", "Jumping Down"),
        Note.JUMP_ACROSS: Reason("jump", "A jump takes an action.", "Jump"),
        Note.TURN: Reason("turn", "It may turn once in each action.", _VEHICLES),
        Note.PIVOT: Reason("pivot", "It spends an action to turn on the spot.", "Vehicle Types"),
        Note.BAND: Reason(
            "altitude",
            "Each height band takes an action, but one descent is free.",
            "Ascending and Descending",
        ),
    }

    def ground_ignored(self) -> list[str]:
        """Barbed Wire Section."""
        is_snagged = not self.is_vehicle and self.model.size <= LARGEST_SNAGGED
        return [] if is_snagged else ["wire"]

    def ground_barred(self) -> frozenset[str]:
        return barred_to(self.model)

    def prices(self) -> Prices:
        prices, model, move = super().prices(), self.model, self.allowance
        prices.pace = pace = self._pace
        prices.rough_pace = min(max(float(rounded_up(pace / 2)), LEAST_MOVE), pace)
        prices.slows, prices.wall_takes_action, prices.block_takes_action = (
            Slows.THAT_STRETCH,
            True,
            True,
        )
        prices.wire_an_action, prices.minds_dugouts = WIRE_AN_ACTION, True
        prices.climbing, prices.hatches = Pay.NEW_ACTION, Pay.OWN_ACTION
        prices.climb_pace = prices.ladder_pace = (
            move if "climber" in model.tags else move - CLIMB_LOSS
        )
        prices.safe_drop, prices.jumping_down, prices.lands_prone = (
            max(model.size / 2, GROUND_LEVEL),
            Pay.NEW_ACTION,
            True,
        )
        prices.jumping_across, prices.widest_gap = Pay.OWN_ACTION, move if self._runs else move / 2
        prices.longest_jump = prices.widest_gap + 2 * model.base.length
        # It must have more headroom than half its Size, or crawling, a quarter (Minimal Presence).
        prices.headroom = (
            max(model.size, 1) / (4 if model.pose == "crouched" else 2) + 1.5 * CONTACT
        )
        if self.flies:
            self._price_flight(prices)
        if self.is_vehicle:
            price_vehicle(prices, model)
        self._price_manner(prices)
        return prices

    @property
    def _pace(self) -> float:
        """Inches an action, on normal terrain."""
        if self.model.pose == "crouched" or self.manner == "infiltrate":
            return min(max(self.allowance * HALF, LEAST_MOVE), self.allowance)
        return self.allowance * {"run": RUN, "reverse": HALF}.get(self.manner or "", 1)

    def _price_flight(self, prices: Prices) -> None:
        """Ascending and Descending; Height Bands for Terrain; Landing Zone."""
        prices.measured, prices.band, prices.lowest_band = (
            Measured.IN_PLAN,
            HEIGHT_BAND,
            GROUND_LEVEL,
        )
        prices.free_descents, prices.goes_one_way = 1, True
        prices.stopped_in_band, prices.lands_on_rough = True, False

    def _price_manner(self, prices: Prices) -> None:
        if self._runs and not self.flies:
            prices.keeps_level = True
            if not takes_rough_as_normal(self.model):
                prices.rough_pace = 0
        elif self.manner == "reverse":
            prices.reverses = True
        elif self.is_charge:
            prices.may_go_uphill = False
            prices.jumping_down = prices.jumping_across = Pay.BARRED
        elif self.manner == "stalk":
            prices.wire_an_action = 0
            prices.rough_pace, prices.wall_takes_action, prices.block_takes_action = (
                prices.pace,
                False,
                False,
            )
        elif self.manner == "leap":
            prices.leap, prices.longest_jump = self.model.size, LEAP_ALONG * self.model.size
            prices.widest_gap = prices.longest_jump
        elif self.manner == "trample":  # In one straight line.
            prices.sharpest_turn = prices.sharpest_turn if self.model.propulsion else 360
            prices.turns = Turns.BETWEEN_ACTIONS

    def may_pass(self, other: Model) -> bool:
        if self.manner == "leap":
            return other.size <= self.model.size
        is_unseen = self.is_vehicle and "hidden" in other.tags
        return is_unseen or (self.model.squad == other.squad and not self._runs)

    def rams(self, other: Model) -> bool:
        is_smaller = other.size < self.model.size and not self.model.is_friend(other)
        return self.manner == "trample" and is_smaller

    def may_end_touching(self, other: Model) -> bool:
        return not self._runs or self.model.is_friend(other)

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
        if bar == Bar.NO_ROUGH:
            return NO_RUN if self._runs else NO_GROUND
        if bar in (Bar.NO_JUMP_DOWN, Bar.NO_JUMP_ACROSS) and self.is_vehicle:
            return NO_VEHICLE_JUMP
        if bar == Bar.JUMP_TOO_FAR and self.manner == "leap":
            return LEAP_TOO_FAR
        return super().word_for(bar)

    def word_for_note(self, note: Note) -> Reason | None:
        if self.manner == "leap":
            return LEAP if note == Note.JUMP_ACROSS else None
        if note == Note.JUMP_DOWN and not self._may_jump:
            return None
        if note == Note.TURN and self.manner == "trample":
            return TRAMPLE
        if note == Note.TURN and self._is_aircraft:
            return ONE_TURN
        return super().word_for_note(note)

    def forbids(self) -> Iterator[Ban]:
        model = self.model
        if self.manner in _NOT_FROM_A_MELEE:
            yield from (Ban(ENGAGED, enemy) for enemy in self.engaged_with)
        if model.pose == "prone":
            yield Ban(HELPLESS)
        if self._runs and ("hidden" in model.tags or model.pose != "standing"):
            yield Ban(NO_HIDDEN_RUN)
        if self._runs and model.propulsion == "flying" and not self.flies:
            yield Ban(NO_TAXIING_RUN)
        if self.manner == "reverse" and (self.flies or not self.is_vehicle):
            yield Ban(NO_REVERSE)
        if self.manner == "infiltrate" and "hidden" not in model.tags:
            yield Ban(NOT_HIDDEN)
        may_dive = model.tags.isdisjoint({"mounted", "vehicle"}) and self.order.actions == 1
        if self.manner == "dive-for-cover" and not may_dive:
            yield Ban(NO_DIVE)

    @property
    def has_rules_for_endings(self) -> bool:
        return self._is_aircraft or self._may_run_into_a_flyers_melee

    def forbids_ending(self, trace: Trace) -> Iterator[Ban]:
        if self._may_run_into_a_flyers_melee and not trace.is_barred:
            yield from (Ban(self.bars[Bar.INTO_CONTACT], m) for m in self.enemies_touched(trace))
        if not self._is_aircraft:
            return
        if trace.lands and not self.has_strip(trace.end, -self.allowance):
            yield Ban(NO_STRIP)
        takes_off = self.starts_on_the_table and trace.notes & Note.BAND
        if takes_off and not self._has_strip_ahead:
            yield Ban(NO_STRIP)

    def remarks(self, trace: Trace) -> Iterator[Reason]:
        if self.manner == "reverse":
            yield REVERSE
        if self.manner not in _NOT_FROM_A_MELEE and self.engaged_with:
            yield BREAKS_FREELY if self.is_vehicle or self.flies else BREAK_AWAY
        if self.model.pose == "crouched":
            yield CRAWLING
        if self._runs and trace.notes & Note.JUMP_ACROSS:
            yield JUMP_ROLL
        if trace.deepest_jump and self._may_jump:
            yield NERVE
        if self._is_aircraft and not trace.lands and not within(self.allowance, trace.plan):
            yield LOSES_HEIGHT

    def fall(self, trace: Trace) -> Fall:
        """Falling: a Size 3 model that falls 8 inches takes damage 13, times 3."""
        if not trace.deepest_jump:
            return Fall(0)
        excess = int(rounded_down(trace.deepest_jump - self.model.size / 2))
        return Fall(FALL_DAMAGE + excess, max(excess // 2, 1))

    def cautions(self) -> Iterator[Caution]:
        yield from self.without_propulsion()
        yield from self.still_on_the_table()
        referee, models = self.referee, self.referee.packed.models
        wrecks = {model: why for model in models for why in wreck_caution(model)}
        if wrecks:
            near = referee.those(
                lambda view: within(view.horizontal, self.mover.furthest), self.model, [*wrecks]
            )
            yield from (wrecks[model] for model in near)

    @lazy
    def _may_run_into_a_flyers_melee(self) -> bool:
        """Contact with a flyer goes by bands, so keeping the bases apart is not enough (Run)."""
        if not self._runs:
            return False
        near = living(self.referee.models_near(self.model, self.mover.furthest + CONTACT))
        return any(self.is_enemy(m) and (self.flies or "airborne" in m.tags) for m in near)

    @lazy
    def _has_strip_ahead(self) -> bool:
        return self.has_strip(self.mover.body, self.allowance)

    @property
    def _is_aircraft(self) -> bool:
        """Whether it is a Flying Vehicle in the air, and neither a creature nor a VTOL."""
        return self.flies and self.model.propulsion == "flying"

    @property
    def _may_jump(self) -> bool:
        return not self.is_vehicle and not self.is_charge

    @property
    def _runs(self) -> bool:
        return self.manner == "run"
