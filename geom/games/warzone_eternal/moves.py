"""Warzone Eternal's moves, charges and ambushes."""

from collections.abc import Iterable, Iterator
from typing import Any, ClassVar

from geom.games import (
    CONTACT,
    Ban,
    Bar,
    Charge,
    Cost,
    Drops,
    Fact,
    Fall,
    Flying,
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
    View,
    lazy,
    living,
    rounded_up,
    within,
)
from geom.games.warzone_eternal.rules import PINNED_SECTION, WarzoneEternal

REPOSITION, ROUGH_REPOSITION = 2, 1
FALL_DAMAGE_AN_INCH = 3
STRIDE = 0.5
"""How often along a move it is asked whether the model is indoors."""

ROUGH = Reason(
    "rough", "It touches rough terrain, which halves its allowance.", "Terrain Traits, Rough"
)
CLIMB = Reason(
    "climb",
    "A climb is an action of its own, at half speed unless the piece is climbable.",
    "Movement, Climbing",
)
JUMP = Reason("jump", "A jump costs its length, or a jump down its depth.", "Movement, Jumping")
STRAIGHT = Reason(
    "turn", "A flight is one straight line, so a bend starts another.", "Actions, Fly"
)
NO_CLIMB = Reason(
    "cannot-climb", "{source} may climb only by a Climb Action, on terrain.", "Movement, Climbing"
)
NOT_TO_TERRAIN = Reason(
    "not-to-terrain", "A reposition must end against terrain.", "Movement, Reposition"
)
ENGAGED = Reason(
    "engaged", "{source} is engaged with {by}, and may not reposition.", "Movement, Reposition"
)
ONLY_ONCE = Reason(
    "too-far", "A model repositions only once in an activation.", "Movement, Reposition"
)
ENCLOSED = Reason("enclosed", "{source} may not fly into {by}, which is enclosed.", "Actions, Fly")
JUMP_TOO_FAR = Reason(
    "jump-too-far",
    "A jump may go {prices.pace:.3g} in, or half that from or onto rough terrain.",
    "Movement, Jumping",
)
PARTING_BLOW = Reason(
    "parting-blow", "{source} is engaged, so an enemy may strike it.", "Reactions, Parting Blow"
)
HELD = Reason(
    "entry-test",
    "{source} must pass an LD test to enter a piece that only enemies hold.",
    "Terrain Traits, Enclosed",
)
ALREADY_ENGAGED = Reason("engaged", "{source} is already engaged with {target}.", "Actions, Charge")
NO_NEARER = Reason(
    "pinned", "{source} is pinned, and may not move nearer to {by}, which it sees.", PINNED_SECTION
)


def any_unpinned(models: list[Model]) -> bool:
    return any("pinned" not in model.tags for model in models)


def half(inches: float) -> float:
    """Half of 5 is 3 (Gameplay Basics, Rounding Up)."""
    return min(float(rounded_up(inches / 2)), inches)


def climb_at(move: float, inches: float) -> Cost:
    """So many in an action of its own, or half as many if it is rough (Climbing)."""
    rate, rough_rate = move / inches, move / half(inches)
    return Cost(0, rate, rough_rate, starts_action=True, ends_action=True, reason=CLIMB)


@WarzoneEternal.ruling_for(Movement)
class WarzoneEternalMovement(Movement):
    section = "Movement"
    forbids_by_melee_alone = True
    manners = ("charge", "reposition", "pushed", "pulled")
    bars: ClassVar = {Bar.NO_CLIMB: NO_CLIMB, Bar.JUMP_TOO_FAR: JUMP_TOO_FAR}

    @lazy
    def flies(self) -> bool:
        """Only a move or a charge may be flown (Fly)."""
        return "airborne" in self.model.tags and self.manner in (None, "charge")

    def prices(self) -> PriceList:
        if self.is_forced:  # It goes the full distance, and a fall is not movement.
            return PriceList(by_touch=True, in_plan=True, drop=Cost())
        move, is_reposition = self.allowance, self.manner == "reposition"
        pace, rough_pace = (REPOSITION, ROUGH_REPOSITION) if is_reposition else (move, half(move))
        rough = Pace(rough_pace / pace, Slows.ALL_OF_IT, ROUGH)
        prices = PriceList(
            pace=pace,
            ground={"rough": rough},  # Rough.
            by_touch=True,
            free_step=self.model.posed_height / 2,  # Move Action.
            step=rough,
            jump=Cost(per_inch=1, reason=JUMP),  # Jumping.
            deepest_jump=move,
            waste_is_paid=True,
            free_approach=3 * CONTACT,
        )
        if self.manner is None:  # Climbing.
            prices.climb = climb_at(move, half(move))
            prices.ladder = climb_at(move, move)
        if self.flies:  # One straight line, in any direction, whatever is between (Fly).
            prices.flying = Flying(through=True)
            prices.turning = Turning(Turns.BETWEEN_ACTIONS, sharpest=360)
            prices.turn = Cost(reason=STRAIGHT)
        return prices

    def may_pass(self, other: Model) -> bool:
        """Only friends on bases no larger than its own (Move Action); anyone in flight (Fly). A
        forced move passes such enemies too, if they are pinned (Compulsory Movement)."""
        own, theirs = self.model.base, other.base
        is_no_larger = bool(within(theirs.length * theirs.width, own.length * own.width))
        gives_way = self.model.is_friend(other) or (self.is_forced and "pinned" in other.tags)
        return self.flies or (gives_way and is_no_larger)

    def forbids(self) -> Iterator[Ban]:
        if self.manner == "reposition":
            yield from (Ban(ENGAGED, enemy) for enemy in self.engaged_with)

    @property
    def has_rules_for_endings(self) -> bool:
        is_restricted = self.manner == "reposition" or (self.flies and self._has_enclosures)
        return is_restricted or super().has_rules_for_endings

    def forbids_ending(self, trace: Trace) -> Iterator[Ban]:
        if self.manner == "reposition" and not self.ends_against_terrain(trace):
            yield Ban(NOT_TO_TERRAIN)
        if self.manner == "reposition" and 1 < trace.actions <= self.order.actions:
            yield Ban(ONLY_ONCE)
        if self.flies:
            yield from (Ban(ENCLOSED, piece) for piece in self.entered_by(trace.end))
        yield from super().forbids_ending(trace)

    def remarks(self, trace: Trace) -> Iterator[Reason]:
        if self.manner != "reposition" and trace.plan and any_unpinned(self.engaged_with):
            yield PARTING_BLOW
        if not (self.flies or self.is_forced) and self._enters_a_held_piece(trace):
            yield HELD

    def keeps_from(self) -> Iterator[Ban]:
        """The enemies that a pinned model sees. The rule binds only its actions, which a
        reposition and a forced move are not (Pinned Counter)."""
        if "pinned" in self.model.tags and self.manner in (None, "charge"):
            levels = self.referee.levels(self.model, self.enemies)
            yield from (Ban(NO_NEARER, enemy) for enemy in levels if levels[enemy] != "blocked")

    @property
    def _has_enclosures(self) -> bool:
        return self.referee.table_has("enclosed")

    def entered_by(self, body: Any) -> list[Terrain]:
        """The enclosed pieces that it is in as this body, and did not start in."""
        if not self._has_enclosures:
            return []
        was_in = self.referee.pieces_round(self.mover.body, "enclosed")
        return [p for p in self.referee.pieces_round(body, "enclosed") if p not in was_in]

    def _enters_a_held_piece(self, trace: Trace) -> bool:
        """Anywhere on its way, even if it leaves by another door."""
        if not self._has_enclosures:
            return False
        friends = filter(self.model.is_friend, living(self.referee.packed.models))
        if not (held := self._occupied_by(self.enemies) - self._occupied_by(friends)):
            return False
        on_the_way = trace.bodies(STRIDE)
        bodies = (on_the_way[i : i + 1] for i in range(len(on_the_way)))
        return any(held.intersection(self.entered_by(body)) for body in bodies)

    def _occupied_by(self, models: Iterable[Model]) -> set[Terrain]:
        bodies = map(self.referee.body_of, models)
        return {piece for body in bodies for piece in self.referee.pieces_round(body, "enclosed")}

    def fall(self, drops: Drops) -> Fall:
        """A step or a climb down is no fall, but a forced move falls off any edge (Falling)."""
        drop = rounded_up(drops.deepest if self.is_forced else drops.deepest_jump)
        usual = self.rules.first_turn.allowance if self.is_forced else self.allowance
        safe = half(self.order.own_move or usual)
        return Fall(0 if within(drop, safe) else FALL_DAMAGE_AN_INCH * int(drop))


@WarzoneEternal.ruling_for(Charge)
class WarzoneEternalCharge(Charge):
    section = "Movement, Charge Action"
    forbids_by_melee_alone = True
    _movement: WarzoneEternalMovement

    @property
    def _is_plain(self) -> bool:
        return super()._is_plain and "pinned" not in self._model.tags

    def _distance(self, view: View) -> Fact:
        """Not rounded up, or two enemies most of an inch apart would be equally near."""
        return view.straight

    def _may_pass_over(self, enemy: Model) -> bool:
        return enemy in self._movement.engaged_with

    def _forbids(self) -> Iterator[Reason]:
        if self._target in self._movement.engaged_with:
            yield ALREADY_ENGAGED

    def _touches(self, bodies: Any) -> Fact:
        """A flyer makes for a place outside any enclosed piece (Fly)."""
        touches = super()._touches(bodies).copy()
        for i in touches.nonzero()[0] if self._movement.flies else ():
            touches[i] = not self._movement.entered_by(bodies[i : i + 1])
        return touches
