"""Warzone's moves, charges and interruptions."""

from collections.abc import Iterator
from typing import ClassVar, NamedTuple

from geom.games import (
    CONTACT,
    SHUT_DOOR,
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
    Flying,
    GapRule,
    Model,
    Movement,
    Pace,
    PriceList,
    Reason,
    Slows,
    Trace,
    Turning,
    Turns,
    View,
    Watch,
    rounded_up,
    within,
)
from geom.games.warzone.engagement import hatches_between
from geom.games.warzone.rules import HEIGHT_BAND, Warzone
from geom.games.warzone.shooting import STALKING

LEAST_MOVE = 1
WITHIN_A_SQUAD, BETWEEN_SQUADS, SQUAD_TO_TERRAIN = 2, 4, 2
CLIMB_AN_ACTION = 1
NERVE_FROM = 6
FALLS = (Fall(4), Fall(7), Fall(10, 2), Fall(13, 2), Fall(16, 3), Fall(19, 3))
"""For each 3 inches of height (Jumping and Falling)."""
HOVER_CLEARANCE = 0.5
FLYER_TURN, GLIDER_TURN, GLIDER_BANDS = 90, 45, 2
CROWD = 4
SHUNTS_FROM = 2
"""A vehicle that is so many Sizes larger pushes aside what it does not kill."""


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
ROUGH = Reason("rough", "Rough terrain halves what is left of its move.", "Terrain, Rough")
ALTITUDE = Reason(
    "altitude", "Each height band up or down takes an action.", "Flying Models, Movement"
)
ASCENT = Reason("ascent", "Each inch that it gains in height costs an inch.", "Movement")
CLIMB = Reason("climb", "Each inch climbed takes an action.", "Climbing")
OBSTRUCTION = Reason(
    "obstruction", "Each obstruction takes an action to cross.", "Terrain Obstructions"
)
HATCH = Reason("hatch", "Going through a hatch takes an action.", _LEVELS)
NO_HATCH = Reason("cannot-climb", "A mount or a vehicle may not use a hatch.", _LEVELS)
WINDOW = Reason("window", "Climbing through a window takes an action.", _AREAS)
TURN = Reason("turn", "It turns once an action, at the start or the end.", _TURNING)
TOO_SHARP = Reason(
    "turn-too-sharp", "{source} may turn {prices.turning.sharpest:g} degrees at most.", _TURNING
)
PRONE = Reason("prone", "{source} is prone, which halves its move.", "Ranged Combat, Prone")
REVERSE = Reason("reverse", "In reverse, its move is halved.", "Moving Vehicles, Reversing")
NO_REVERSE = Reason("cannot-reverse", "Only a vehicle on the ground reverses.", REVERSE.section)
NERVE = Reason("nerve-test", "To jump 6 in or more takes a Leadership Test.", "Jumping and Falling")
WHEELING = Reason("turn", "It may turn once in each action.", "Movement for Flying Models")
PIVOT = Reason("pivot", "It spends an action to turn further.", WHEELING.section)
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
OPENING = Reason("door", "Opening a door takes an action.", "Buildings, Blocked Access Points")
_DIVING, _FEAR = "Dive for Cover", "Special Abilities, Cause Fear"
DIVE = Reason(
    "nerve-test", "It takes a Leadership Test; and against a template, it must be waiting.", _DIVING
)
NO_DIVE = Reason(
    "cannot-dive", "A dive is one action, and not by a vehicle or from close combat.", _DIVING
)
AFRAID = Reason("afraid", "{source} is afraid of {by}, and may not move nearer.", _FEAR)
NO_CAUSE = Caution("no-cause", "It is afraid, but no enemy has the tag fearsome.")
GLIDING = Reason("cannot-wait", "A glider may not wait in the air.", _GLIDING)


@Warzone.ruling_for(Movement)
class WarzoneMovement(Movement):
    rules: Warzone
    section = "Movement"
    forbids_by_melee_alone = True
    manners = ("charge", "reverse", "dive-for-cover")
    keeps_away_throughout = True
    bars: ClassVar = {Bar.NO_ASCENT: Reason("cannot-ascend", "A glider may not ascend.", _GLIDING)}

    def prices(self) -> PriceList:
        is_halved = self._is_prone or self.manner == "reverse"
        prices = PriceList(
            pace=self.allowance / 2 if is_halved else self.allowance,  # Prone; Reversing.
            least_move=min(LEAST_MOVE, self.allowance),  # Movement.
            in_plan=True,
            ascent=Cost(per_inch=1, reason=ASCENT),
            ground={"rough": Pace(0.5, Slows.THE_REST, ROUGH)},  # Rough.
            wall=Action(OBSTRUCTION),  # Terrain Obstructions.
            climb=Action(CLIMB, each=CLIMB_AN_ACTION),  # Climbing.
            drop=Cost(),  # Jumping and Falling.
            pivot=Barred(TOO_SHARP),
        )
        if self.rules.buildings:
            is_bulky = self.model.tags & {"mounted", "vehicle"}
            prices.size = max(self.model.size, 1)  # Access Point Size.
            prices.hatch = Barred(NO_HATCH) if is_bulky else Action(HATCH)  # Adjoining Levels.
            prices.window = Action(WINDOW)  # Movement Between Adjacent Areas.
        if self.is_vehicle or self.is_charge:
            prices.window = Barred()
        if self.is_vehicle:
            self._price_vehicle(prices)
        prices.opening_takes_an_action = True  # Blocked Access Points.
        if self.referee.table_has(SHUT_DOOR):
            prices.ground = {SHUT_DOOR: Action(OPENING, in_place=True), **prices.ground}
        if self.flies:
            self._price_flight(prices)
        elif self.is_charge:  # A walker charges as any model does.
            prices.turning = Turning()
        return prices

    def _price_flight(self, prices: PriceList) -> None:
        """Movement for Flying Models; Gliding Models."""
        is_glider = "glider" in self.model.tags
        sharpest = min(prices.turning.sharpest, GLIDER_TURN if is_glider else FLYER_TURN)
        prices.flying = Flying(band=HEIGHT_BAND)
        prices.band = Action(ALTITUDE)
        prices.free_approach = 0
        if self.is_vehicle:
            prices.turning = Turning(Turns.BETWEEN_ACTIONS, sharpest)
            prices.turn = Cost(reason=TURN)
        else:
            prices.turning = Turning(Turns.ONCE_AN_ACTION, sharpest)
            prices.turn = Cost(reason=WHEELING)
            prices.pivot = Action(PIVOT, each=sharpest)
        if is_glider:
            prices.flying.may_ascend = False
            prices.flying.bands_a_descent = GLIDER_BANDS

    def _price_vehicle(self, prices: PriceList) -> None:
        """Moving Vehicles. With no propulsion, it gets the best that any has."""
        propulsion, under_half = self.model.propulsion, self.model.posed_height / 2 - CONTACT
        prices.climb = Barred()
        prices.turning.reverses = self.manner == "reverse"
        if propulsion is None:
            prices.tallest_obstacle = max(under_half, HOVER_CLEARANCE)
            return
        prices.turning.when = Turns.BETWEEN_ACTIONS
        prices.turning.sharpest = PROPULSIONS[propulsion].turn
        prices.turn = Cost(reason=TURN)
        prices.tallest_obstacle = under_half if propulsion == "walker" else prices.free_step
        if propulsion == "hover":
            prices.ground = {}
            prices.free_step = prices.tallest_obstacle = HOVER_CLEARANCE

    def may_pass(self, other: Model) -> bool:
        """A stalker neither blocks nor is blocked (Special Abilities, Stalk)."""
        return self.model.is_friend(other) or "hidden" in self.model.tags | other.tags

    def rams(self, other: Model) -> bool:
        return self._can_ram and self._is_in_the_way(other) and "airborne" not in other.tags

    def displaces(self, other: Model) -> bool:
        """Any other may survive and stop it (Results of a Collision)."""
        return self.model.size >= other.size + SHUNTS_FROM

    def may_end_touching(self, other: Model) -> bool:
        may_be_charged = self.is_charge and "hidden" not in other.tags
        return may_be_charged or self.model.is_friend(other) or "airborne" in other.tags

    def in_contact(self, view: View) -> Fact:
        """A flyer is in close combat with nobody, yet may not land in contact."""
        return view.bodies_touch & view.source.is_down if self.flies else super().in_contact(view)

    def gaps(self) -> Iterator[GapRule]:
        if not self._can_ram:
            yield GapRule(self._is_in_the_way, WITHIN_A_SQUAD, BETWEEN_SQUADS, SQUAD_TO_TERRAIN)

    def word_for(self, bar: Bar) -> Reason | None:
        if bar == Bar.INTO_CONTACT and (self.flies or self.is_charge):
            return NO_LANDING if self.flies else BESIDE_A_STALKER
        return super().word_for(bar)

    def forbids(self) -> Iterator[Ban]:
        if self.manner == "reverse" and (self.flies or not self.is_vehicle):
            yield Ban(NO_REVERSE)
        if self.manner == "dive-for-cover" and not self._may_dive:
            yield Ban(NO_DIVE)

    def keeps_from(self) -> Iterator[Ban]:
        """Each that sees it within Size inches; or if it has since got away, the nearest."""
        if self._feared:
            apart = self.referee.measure(self.rules.distance, self.model, self._feared)
            near = [enemy for enemy in apart if within(apart[enemy], enemy.size)]
            near = [enemy for enemy in near if self.referee.sees(enemy, self.model)]
            yield from (Ban(AFRAID, enemy) for enemy in near or [min(apart, key=apart.__getitem__)])

    @property
    def _feared(self) -> list[Model]:
        is_afraid = "afraid" in self.model.tags
        return [enemy for enemy in self.enemies if "fearsome" in enemy.tags] if is_afraid else []

    def remarks(self, trace: Trace) -> Iterator[Reason]:
        if self._is_prone:
            yield PRONE
        if self.manner == "reverse":
            yield REVERSE
        if self.manner == "dive-for-cover":
            yield DIVE
        if within(NERVE_FROM, trace.drops.deepest_jump):
            yield NERVE
        if trace.rams:
            yield RAM
        if self.manner is None and not self.is_vehicle and trace.plan and self.engaged_with:
            yield BREAK_AWAY

    def fall(self, drops: Drops) -> Fall:
        """The book's table ends at 18 inches. A deeper fall gets its last row."""
        rows = int(rounded_up(drops.deepest_jump / HEIGHT_BAND))
        return FALLS[min(rows, len(FALLS)) - 1] if rows else Fall(0)

    def cautions(self) -> Iterator[Caution]:
        yield from self.without_propulsion()
        yield from self.still_on_the_table()
        if "afraid" in self.model.tags and not self._feared:
            yield NO_CAUSE

    def _is_in_the_way(self, other: Model) -> bool:
        return not self.may_pass(other)

    @property
    def _may_dive(self) -> bool:
        is_free = not (self.is_vehicle or self.referee.engaged_with(self.model))
        return is_free and self.order.actions == 1

    @property
    def _is_prone(self) -> bool:
        return self.model.pose != "standing" and not self.flies

    @property
    def _can_ram(self) -> bool:
        propulsion = PROPULSIONS[self.model.propulsion or "wheeled"]
        return self.is_vehicle and propulsion.rams and not self.flies and not self.is_charge


@Warzone.ruling_for(Charge)
class WarzoneCharge(Charge):
    _rules: Warzone
    section = "Charging into Close Combat"
    forbids_by_melee_alone = True

    @property
    def _is_plain(self) -> bool:
        holes = self._referee.openings
        at_a_hatch = (
            len(holes) and holes.is_hatch[self._referee.end_of(self._model).openings.touches].any()
        )
        return super()._is_plain and not (at_a_hatch or "afraid" in self._model.tags)

    def _may_pass_over(self, enemy: Model) -> bool:
        return "airborne" in enemy.tags or bool(self._referee.engaged_with(enemy))

    @property
    def _may_stay(self) -> bool:
        """At a hatch with no room on the far side (Close Combat Between Adjoining Levels)."""
        model, target = self._model, self._target
        hatches = hatches_between(self._referee.pair(model.id, target.id))
        fits = any(min(model.size, target.size) <= hatch.size for hatch in hatches)
        return self._rules.buildings and fits

    def _forbids(self) -> Iterator[Reason]:
        if self._referee.engaged_with(self._model):
            yield ENGAGED
        if "panicked" in self._model.tags:
            yield PANICKED
        if self._model.propulsion not in (None, "walker"):
            yield ONLY_WALKERS
        if "airborne" in self._model.tags | self._target.tags:
            yield IN_THE_AIR
        if sum(model.size for model in self._attackers) > CROWD * self._target.size:
            yield CROWDED


@Warzone.ruling_for(Watch)
class Waiting(Watch):
    section = "Waiting"
    reacts_with_a_shot = True

    def _forbids(self) -> Iterator[Reason]:
        if "panicked" in self._watcher.tags:
            yield PANICKED
        if self._referee.engaged_with(self._watcher):
            yield CAUGHT_WAITING
        if {"glider", "airborne"} <= self._watcher.tags:
            yield GLIDING
        if "hidden" in self._mover.tags:
            yield STALKING
