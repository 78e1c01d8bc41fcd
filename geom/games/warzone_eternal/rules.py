"""Warzone Eternal: five lines of sight, three levels of obstruction, whole inches."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from geom.games import (
    Blockers,
    Clause,
    Fact,
    FirstTurn,
    Leeway,
    Range,
    Reason,
    Rules,
    Shooting,
    Sight,
    SightLine,
    Stance,
    Terrain,
    Verdict,
    View,
    either,
    fact,
    friends_in_melee,
    lazy,
    rounded_up,
    within,
)
from geom.games.words.warzone_eternal import WORDS

LIGHT_FROM, HEAVY_FROM, ALL_LINES = 1, 3, 5
DENSE_DEPTH = 2
ARMOUR_BONUS = 2
INTO_MELEE = -5

_SIGHT = "Gameplay Basics, Line of Sight"
_MEASURING = "Gameplay Basics, Measuring"
_SHOOTING = "Ranged Attacks, Shoot Actions"
_COUNT = "{sight.blocked_lines} of 5 lines blocked"

TOUCHING = Verdict("clear", "base-contact", "Sight is always clear in base contact.", _SIGHT)
BLOCKED = Verdict("blocked", "not-seen", "Every line to {target} is blocked.", _SIGHT)
HEAVY = Verdict("heavy", "heavy-obstruction", _COUNT + ": heavy obstruction.", _SIGHT)
LIGHT = Verdict("light", "light-obstruction", _COUNT + ": light obstruction.", _SIGHT)
CLEAR = Verdict("clear", "no-lines-blocked", "No line to {target} is blocked.", _SIGHT)
IN_DENSE_ZONE = Verdict(
    "heavy",
    "in-dense-zone",
    "{target} is wholly inside a dense zone: heavy obstruction.",
    "Terrain Traits, Zone (Dense)",
)

IN_COVER = Reason(
    "in-cover", "{target} is in the cover of {piece}: +2 armour.", "Terrain Traits, Cover"
)
ON_THE_LIMIT = Reason(
    "on-band-limit", "Exactly between two bands: the active player picks.", _MEASURING
)
FRIEND_ENGAGED = Reason("target-engaged", "{target} is engaged with {others}: -5.", _SHOOTING)
PINNED_SECTION = "Taking Damage, Pinned Counter"
NO_REACTION = Reason("pinned", "{source} is pinned, and may not react.", PINNED_SECTION)
_PROJECTED = "Ranged Attacks, Projected Area of Effect"
PROJECTED = Reason(
    "projected", "Terrain and melees do not hinder a projected weapon, nor add armour.", _PROJECTED
)
BEHIND_MODELS = Reason("behind-models", "Models block {count} of 5 lines: {modifier}.", _PROJECTED)


def blocked_lines(view: View) -> Fact:
    """No lines are drawn to a model in base contact."""
    return view.blocked_lines * ~view.bases_touch


@dataclass(frozen=True, kw_only=True)
class WarzoneEternal(Rules):
    title = "Warzone Eternal"
    words = WORDS
    levels = ("clear", "light", "heavy", "blocked")
    modifiers: ClassVar = {"light": -2, "heavy": -4}
    measuring = Reason(
        "base-to-base",
        "Measured between the nearest base edges, and rounded up to a whole inch.",
        _MEASURING,
    )
    leeway = Leeway(hovers=False, hangs=True)
    stance = Stance(counters_block=True)  # Key Positions; Sabotage.
    weapon_traits = ("projected", "reaction")
    first_turn = FirstTurn(allowance=4, actions=1, range=36)
    terrain_advice = (0.5, 0.75)
    shooting_section = _SHOOTING

    def blockers(self) -> Blockers:
        """A wood is its zone, not its model trees (Terrain Traits, Zone)."""
        return Blockers(
            ignored_kinds=frozenset({"woods"}), opaque_trait="dense", opaque_depth=DENSE_DEPTH
        )

    def judge(self, view: View) -> Iterator[tuple[Fact, Verdict]]:
        yield view.bases_touch, TOUCHING
        yield view.blocked_lines == ALL_LINES, BLOCKED
        yield view.blocked_lines >= HEAVY_FROM, HEAVY
        yield view.target.wholly_within("dense"), IN_DENSE_ZONE
        yield view.blocked_lines >= LIGHT_FROM, LIGHT
        yield True, CLEAR

    def distance(self, view: View) -> Fact:
        """Gameplay Basics, Measuring and Rounding Up."""
        return rounded_up(view.straight) * ~view.bases_touch

    def arrays(self, view: View) -> dict[str, Fact]:
        return {"blocked_lines": blocked_lines(view)}


@WarzoneEternal.ruling_for(Sight)
class WarzoneEternalSight(Sight):
    _warns_of_smoke = _rewards_touching = True

    @fact
    def blocked_lines(self) -> int:
        return int(blocked_lines(self._pair))

    @fact
    def armour_bonus(self) -> int:
        return ARMOUR_BONUS if self._cover(self.lines) else 0

    @fact
    def source_point(self) -> str | None:
        return self._choice[0]

    @fact
    def lines(self) -> list[SightLine]:
        return self._choice[1][: ALL_LINES if self._pair.target.model else 1]

    @fact
    def reasons(self) -> list[Reason]:
        cover = [self._say(IN_COVER, piece=piece) for piece in self._cover(self.lines)[:1]]
        return [self._why, *cover]

    @property
    def _bonus(self) -> str:
        return f"{self.armour_bonus:+} armour" if self.armour_bonus else ""

    @lazy
    def _choice(self) -> tuple[str | None, list[SightLine]]:
        """The observer picks a point with fewest lines blocked, and denies cover if it can."""
        if self._pair.bases_touch:
            return None, []
        lines, best = self._pair.five_point_lines()
        for point in best[1:] if self._cover(lines) else ():
            if not self._cover(other := self._pair.five_point_lines(point)[0]):
                return point, other
        return best[0], lines

    def _cover(self, lines: list[SightLine]) -> list[str]:
        """Cover pieces that the target touches or is wholly in, each enough alone for heavy."""
        if self.level != "heavy":
            return []
        zones = self._pair.target.areas_wholly_within
        touched = [piece for piece in self._pair.target.touched_by_base if piece.kind != "woods"]

        def makes_heavy(piece: Terrain) -> bool:
            blocked = sum(piece.id in line.blockers for line in lines)
            return blocked >= HEAVY_FROM or (piece in zones and piece.is_a("dense"))

        return [piece.id for piece in touched + zones if piece.is_a("cover") and makes_heavy(piece)]


@WarzoneEternal.ruling_for(Range)
class WarzoneEternalRange(Range):
    @fact
    def range_bands(self) -> list[str]:
        """The bands that the active player may pick: two, when exactly on a limit."""
        bands = self._weapon.bands
        reaching = [name for name, limit in bands.items() if within(self.distance, limit)]
        on_limit = reaching and within(bands[reaching[0]], self._pair.straight)
        return reaching[: 2 if on_limit else 1]

    @fact
    def reasons(self) -> list[Reason]:
        measuring = self._rules.measuring
        return [measuring, ON_THE_LIMIT] if len(self.range_bands) > 1 else [measuring]


@WarzoneEternal.ruling_for(Shooting)
class WarzoneEternalShooting(Shooting):
    def clauses(self) -> Iterator[Clause]:
        is_reaction = "reaction" in self.weapon.traits
        if is_reaction:
            yield self.bar(self.source.has_tag("pinned"), NO_REACTION)
        if "projected" in self.weapon.traits:
            yield from self._as_projected()
            return
        yield from super().clauses()
        yield self.unless_engaged(but_with="pinned" if is_reaction else None)
        into_melee = INTO_MELEE * (self.count(friends_in_melee) > 0)
        yield self.add("engaged", into_melee, FRIEND_ENGAGED, others=friends_in_melee)

    def _as_projected(self) -> Iterator[Clause]:
        """It needs sight and range as any shot does. Only models can obstruct it."""
        yield from (clause for clause in super().clauses() if clause.name is None)
        yield self.note(True, PROJECTED)
        count = self.view.lines_through_models(self.has_level("light") | self.has_level("heavy"))
        light, heavy = self.rules.modifiers["light"], self.rules.modifiers["heavy"]
        modifier = either(count >= HEAVY_FROM, heavy, light * (count >= LIGHT_FROM))
        yield self.add("cover", modifier, BEHIND_MODELS, count=count)
