"""Warzone's moves, charges and interruptions."""

from collections.abc import Iterator
from typing import ClassVar, NamedTuple

from geom.games import (
    CONTACT,
    Ban,
    Bar,
    Caution,
    Charge,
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
    Trace,
    Turns,
    Watch,
    rounded_up,
    within,
)
from geom.games.warzone.rules import HEIGHT_BAND, STALKING, Warzone

LEAST_MOVE = 1
WITHIN_A_SQUAD, BETWEEN_SQUADS, SQUAD_TO_TERRAIN = 2, 4, 2
CLIMB_AN_ACTION = 1
NERVE_FROM = 6
FALLS = (Fall(4), Fall(7), Fall(10, 2), Fall(13, 2), Fall(16, 3), Fall(19, 3))
"""For each 3 inches of height (Jumping and Falling)."""
HOVER_CLEARANCE = 0.5
FLYER_TURN, GLIDER_TURN, GLIDER_BANDS = 90, 45, 2
CROWD = 4


class Propulsion(NamedTuple):
    turn: float
    rams: bool = True


PROPULSIONS = {
    "wheeled": Propulsion(90),
    "tracked": Propulsion(90),
    "bike": Propulsion(90),
    "flying": Propulsion(90),
    "hover": Propulsion(45),
    "walker": Propulsion(45, rams=False),
}

_LEVELS = "Buildings, Movement Between Adjoining Levels"
_AREAS = "Buildings, Movement Between Adjacent Areas"
_TURNING, _GLIDING = "Moving Vehicles, Turning", "Gliding Models"
PRONE = Reason("prone", "{source} is prone, which halves its move.", "Ranged Combat, Prone")
REVERSE = Reason("reverse", "In reverse, its move is halved.", "Moving Vehicles, Reversing")
NO_REVERSE = Reason("cannot-reverse", "Only a vehicle on the ground reverses.", REVERSE.section)
NERVE = Reason("nerve-test", "To jump 6 in or more takes a Leadership Test.", "Jumping and Falling")
ROUGH_DRIVE = Reason("rough", "Rough terrain halves the whole action's move.", _TURNING)
WHEELING = Reason("turn", "It may turn once in each action.", "Movement for Flying Models")
RAM = Reason("ram", "{source} rams those in its way, and any of them may stop it.", "Ramming")
BREAK_AWAY = Reason(
    "break-away", "{source} is engaged, and must pass a Leadership Test to leave.", "Breaking Away"
)
NO_LANDING = Reason(
    "not-a-charge", "{source} may not land in contact with {by}.", "General Rules for Flying Models"
)
BESIDE_A_STALKER = Reason(
    "not-a-charge", "{source} may not end in contact with {by}, a stalker.", STALKING.section
)
CROWDED = Reason(
    "crowded", "There is no room for {source} to fight {target}.", "Multiple Attackers"
)
ENGAGED = Reason(
    "engaged", "{source} is in close combat, and must break away first.", "Initiating Close Combat"
)
ONLY_WALKERS = Reason(
    "cannot-charge", "Of vehicles, only walkers charge.", "Vehicles in Close Combat"
)
IN_THE_AIR = Reason(
    "cannot-charge", "There is no close combat in the air.", "Flying Units in Close Combat"
)
PANICKED = Reason(
    "panicked", "{source} is panicked, and may neither charge nor wait.", "The Effects of Panic"
)
CAUGHT_WAITING = Reason("engaged", "{source} is in close combat, which ends a wait.", "Waiting")
GLIDING = Reason("cannot-wait", "A glider may not wait in the air.", _GLIDING)


@Warzone.ruling_for(Movement)
class WarzoneMovement(Movement):
    rules: Warzone
    section = "Movement"
    manners = ("charge", "reverse")
    bars: ClassVar = {
        Bar.NO_HATCH: Reason("cannot-climb", "A mount or a vehicle may not use a hatch.", _LEVELS),
        Bar.SHARP_TURN: Reason(
            "turn-too-sharp",
            "{source} may turn {prices.sharpest_turn:g} degrees at most.",
            _TURNING,
        ),
        Bar.NO_ASCENT: Reason("cannot-ascend", "A glider may not ascend.", _GLIDING),
    }
    notes: ClassVar = {
        Note.ROUGH: Reason(
            "rough", "Rough terrain halves what is left of its move.", "Terrain, Rough"
        ),
        Note.BAND: Reason(
            "altitude", "Each height band up or down takes an action.", "Flying Models, Movement"
        ),
        Note.ASCENT: Reason(
            "ascent", "Each inch that it gains in height costs an inch.", "Movement"
        ),
        Note.CLIMB: Reason("climb", "Each inch climbed takes an action.", "Climbing"),
        Note.OBSTACLE: Reason(
            "obstruction", "Each obstruction takes an action to cross.", "Terrain Obstructions"
        ),
        Note.HATCH: Reason("hatch", "Going through a hatch takes an action.", _LEVELS),
        Note.WINDOW: Reason("window", "Climbing through a window takes an action.", _AREAS),
        Note.TURN: Reason("turn", "It turns once an action, at the start or the end.", _TURNING),
        Note.PIVOT: Reason("pivot", "It spends an action to turn further.", WHEELING.section),
    }

    def prices(self) -> Prices:
        prices = super().prices()
        if self._is_prone or self.manner == "reverse":
            prices.pace /= 2
        prices.rough_pace, prices.slows = prices.pace / 2, Slows.THE_REST
        prices.least_move = min(LEAST_MOVE, self.allowance)
        prices.measured, prices.wall_takes_action = Measured.IN_PLAN_PLUS_ASCENT, True
        prices.climbing, prices.jumping_down = Pay.WHOLE_ACTIONS, Pay.FREE
        prices.climb_pace = prices.ladder_pace = CLIMB_AN_ACTION
        prices.contact_by_body, prices.band = True, HEIGHT_BAND
        if self.rules.buildings:
            prices.size = max(self.model.size, 1)
            prices.hatches = prices.windows = Pay.OWN_ACTION
            if self.model.tags & {"mounted", "vehicle"}:
                prices.hatches = Pay.BARRED
        if self.is_vehicle or self.is_charge:
            prices.windows = Pay.BARRED
        if self.is_vehicle:
            self._price_vehicle(prices)
        if self.flies:
            self._price_flight(prices)
        elif self.is_charge:  # A walker charges as any model does.
            prices.turns = Turns.FREELY
        return prices

    def _price_flight(self, prices: Prices) -> None:
        """Movement for Flying Models; Gliding Models."""
        is_glider = "glider" in self.model.tags
        prices.sharpest_turn = min(prices.sharpest_turn, GLIDER_TURN if is_glider else FLYER_TURN)
        if self.is_vehicle:
            prices.turns = Turns.BETWEEN_ACTIONS
        else:
            prices.turns, prices.pivot = Turns.ONCE_AN_ACTION, prices.sharpest_turn
        if is_glider:
            prices.may_ascend, prices.bands_a_descent = False, GLIDER_BANDS

    def _price_vehicle(self, prices: Prices) -> None:
        """Moving Vehicles. With no propulsion, it gets the best that any has."""
        propulsion, half_height = self.model.propulsion, self.model.posed_height / 2
        prices.climb_pace = prices.ladder_pace = 0
        prices.hangs, prices.reverses = False, self.manner == "reverse"
        if propulsion is None:
            prices.tallest_obstacle = max(half_height - CONTACT, HOVER_CLEARANCE)
            return
        prices.turns, prices.sharpest_turn = Turns.BETWEEN_ACTIONS, PROPULSIONS[propulsion].turn
        prices.pace, prices.slows = max(prices.pace, prices.least_move), Slows.ALL_OF_IT
        prices.rough_pace = max(prices.rough_pace, prices.least_move)
        if propulsion == "hover":
            prices.rough_pace = prices.pace
            prices.free_step = prices.tallest_obstacle = HOVER_CLEARANCE
        else:
            prices.tallest_obstacle = (
                half_height - CONTACT if propulsion == "walker" else prices.free_step
            )

    def may_pass(self, other: Model) -> bool:
        """A stalker neither blocks nor is blocked (Special Abilities, Stalk)."""
        return self.model.is_friend(other) or "hidden" in self.model.tags | other.tags

    def rams(self, other: Model) -> bool:
        return self._can_ram and self._is_in_the_way(other) and "airborne" not in other.tags

    def may_end_touching(self, other: Model) -> bool:
        may_be_charged = self.is_charge and "hidden" not in other.tags
        return may_be_charged or self.model.is_friend(other) or "airborne" in other.tags

    def gaps(self) -> Iterator[GapRule]:
        if not self._can_ram:
            yield GapRule(self._is_in_the_way, WITHIN_A_SQUAD, BETWEEN_SQUADS, SQUAD_TO_TERRAIN)

    def word_for(self, bar: Bar) -> Reason | None:
        if bar == Bar.INTO_CONTACT and (self.flies or self.is_charge):
            return NO_LANDING if self.flies else BESIDE_A_STALKER
        return super().word_for(bar)

    def word_for_note(self, note: Note) -> Reason | None:
        if note == Note.ROUGH and self.model.propulsion:
            return ROUGH_DRIVE
        if note == Note.TURN and not self.is_vehicle:
            return WHEELING
        return super().word_for_note(note)

    def forbids(self) -> Iterator[Ban]:
        if self.manner == "reverse" and (self.flies or not self.is_vehicle):
            yield Ban(NO_REVERSE)

    def remarks(self, trace: Trace) -> Iterator[Reason]:
        if self._is_prone:
            yield PRONE
        if self.manner == "reverse":
            yield REVERSE
        if within(NERVE_FROM, trace.deepest_jump):
            yield NERVE
        if trace.rams:
            yield RAM
        if self.manner is None and not self.is_vehicle and trace.plan and self.engaged_with:
            yield BREAK_AWAY

    def fall(self, trace: Trace) -> Fall:
        """The book's table ends at 18 inches. A deeper fall gets its last row."""
        rows = int(rounded_up(trace.deepest_jump / HEIGHT_BAND))
        return FALLS[min(rows, len(FALLS)) - 1] if rows else Fall(0)

    def cautions(self) -> Iterator[Caution]:
        yield from self.without_propulsion()
        yield from self.still_on_the_table()

    def _is_in_the_way(self, other: Model) -> bool:
        return not self.may_pass(other)

    @property
    def _is_prone(self) -> bool:
        return self.model.pose != "standing" and not self.flies

    @property
    def _can_ram(self) -> bool:
        propulsion = PROPULSIONS[self.model.propulsion or "wheeled"]
        return self.is_vehicle and propulsion.rams and not self.flies and not self.is_charge


@Warzone.ruling_for(Charge)
class WarzoneCharge(Charge):
    section = "Charging into Close Combat"

    def _may_pass_over(self, enemy: Model) -> bool:
        return "airborne" in enemy.tags or bool(self._referee.engaged_with(enemy))

    def _forbids(self) -> Iterator[Reason]:
        if self._movement.engaged_with:
            yield ENGAGED
        if "panicked" in self._model.tags:
            yield PANICKED
        if self._model.propulsion not in (None, "walker"):
            yield ONLY_WALKERS
        if "airborne" in self._model.tags | self._target.tags:
            yield IN_THE_AIR
        if self._size_of_attackers > CROWD * self._target.size:
            yield CROWDED


@Warzone.ruling_for(Watch)
class Waiting(Watch):
    section = "Waiting"

    def _forbids(self) -> Iterator[Reason]:
        if "panicked" in self._watcher.tags:
            yield PANICKED
        if self._referee.engaged_with(self._watcher):
            yield CAUGHT_WAITING
        if {"glider", "airborne"} <= self._watcher.tags:
            yield GLIDING
        if "hidden" in self._mover.tags:
            yield STALKING
