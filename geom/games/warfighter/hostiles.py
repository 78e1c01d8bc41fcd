"""Where Warfighter's hostiles are placed, and how they move."""

from geom.games import Caution, Closing, Placement, Reason, Track, fact
from geom.games.warfighter.mission import MissionPath
from geom.games.warfighter.rules import Warfighter, location_of

_PLACING, _RANDOM = "Placing Hostiles", "Random Hostile Movement"
_CLOSING, _HOLDING = "Hostiles Close Range", "Holding Action Mission"

BY_KEYWORD = {
    "front-most": ("The front-most soldier is on card {at}.", _PLACING),
    "rear-most": ("The rear-most soldier is on card {at}.", _PLACING),
    "beyond": ("Space {at} is {offset} beyond the front-most soldier.", _PLACING),
    "behind": ("Space {at} is {offset} behind the rear-most soldier.", _PLACING),
    "in-targeted": ("The soldier that it targets is on card {at}.", _PLACING),
    "front-most-location": ("The front-most Location is card {at}.", _PLACING),
    "beyond-location": ("Space {at} is {offset} beyond the front-most Location.", _PLACING),
    "reaction-force": ("On turn {offset} of the alert, space {at} mobilizes.", "Alarm Sounded"),
    "random": ("Its roll puts it in space {at}.", _RANDOM),
}
KEPT_ON = Reason("end-of-track", "That is off the track, so it goes on the end card.", _PLACING)
LEAVES = Reason("leaves-track", "That is off the track, so it is removed.", _RANDOM)
ALL_MOBILIZED = Reason("not-placed", "Mobilization ends at the Objective.", "Alarm Sounded")
REVERSED = Reason("reversed", "In an escape, the front is the Mission's end.", "Escape Mission")
NOT_ON_MISSION = Reason("not-placed", "No hostile is added to the Mission card.", "Escape Mission")
IGNORED = Reason(
    "place-ignored",
    "This Mission ignores Place text, so it stays where it was drawn.",
    f"{_HOLDING}; Hold The Line Mission",
)
ASHORE = Reason("shore", "Hostiles keep to the Shore Objective.", "Shore Defense Mission")

SUPPRESSED = Reason("suppressed", "{source} is suppressed, and cannot move.", _CLOSING)
HOLDS = Reason("in-range", "{source} can attack from where it is.", _CLOSING)
CLOSES = Reason("closes", "{source} cannot attack, and moves one card closer.", _CLOSING)
ARRIVED = Reason("same-card", "{source} cannot attack, but can come no closer.", _CLOSING)
ADVANCES = Reason("advances", "{source} rolls the {needed} that it needs to advance.", _HOLDING)
HELD_UP = Reason("held-up", "{source} needs {needed} or more to advance.", _HOLDING)
ON_OBJECTIVE = Reason("on-objective", "{source} is on the Objective already.", _HOLDING)

OVER_ENTRANCE = 2


@Warfighter.ruling_for(Placement)
class WarfighterPlacement(Placement):
    _rules: Warfighter

    @fact
    def location(self) -> int | None:
        return self._outcome[0]

    @fact
    def reasons(self) -> list[Reason]:
        """The keyword's own, then whatever overrules it."""
        if self._is_ignored:
            return [IGNORED]
        own = Reason(self._keyword, *BY_KEYWORD[self._keyword])
        found = [own.saying(at=self._wanted, offset=self._offset)]
        if self._path.forward < 0 and self._is_place_text and self._keyword != "in-targeted":
            found.append(REVERSED)
        return [*found, overruled] if (overruled := self._outcome[1]) else found

    @fact
    def warnings(self) -> list[Caution]:
        enemies = self._referee.enemies_of(self._model)
        found = self._track.off_the_track(m for m in enemies if "casualty" not in m.tags)
        is_past_end = not self._is_ignored and self._wanted > self._path.objective
        if is_past_end or self._rules.mission == "shore":
            found += self._path.assumptions()
        return found

    @property
    def _path(self) -> MissionPath:
        return MissionPath(self._track, self._rules.mission)

    @property
    def _is_place_text(self) -> bool:
        return self._keyword not in ("reaction-force", "random")

    @property
    def _is_ignored(self) -> bool:
        return self._is_place_text and self._rules.mission in ("holding-action", "hold-the-line")

    @property
    def _wanted(self) -> int:
        """The space that the keyword names, which may be off the track."""
        path = self._path
        ahead = path.forward * self._offset
        front, rear = (max, min) if path.forward > 0 else (min, max)
        spaces = {
            "front-most": lambda: front(self._soldiers),
            "rear-most": lambda: rear(self._soldiers),
            "beyond": lambda: front(self._soldiers) + ahead,
            "behind": lambda: rear(self._soldiers) - ahead,
            "in-targeted": lambda: self._targeted,
            "front-most-location": lambda: path.front_most,
            "beyond-location": lambda: path.front_most + ahead,
            "reaction-force": lambda: path.mission + self._offset,
            "random": self._wandered,
        }
        return spaces[self._keyword]()

    def _wandered(self) -> int:
        own, (least, most) = self._track.location(self._model, "source"), self._stays_on
        return own - (self._roll < least) + (self._roll > most)

    @property
    def _outcome(self) -> tuple[int | None, Reason | None]:
        """Its location, and the rule that overrules the keyword if one does."""
        if self._is_ignored:
            return self._track.location(self._model, "source"), IGNORED
        path, wanted, mission = self._path, self._wanted, self._rules.mission
        on_track = min(max(wanted, path.mission), path.end)
        if mission == "shore" and wanted < path.objective:
            return path.objective, ASHORE
        if self._keyword == "random":
            return (wanted, None) if wanted == on_track else (None, LEAVES)
        if self._keyword == "reaction-force" and wanted > path.objective:
            return None, ALL_MOBILIZED
        if mission == "escape" and on_track == path.mission:
            return None, NOT_ON_MISSION
        return on_track, None if wanted == on_track else KEPT_ON


@Warfighter.ruling_for(Closing)
class WarfighterClosing(Closing):
    _rules: Warfighter

    @fact
    def moves(self) -> bool:
        return self._why in (CLOSES, ADVANCES)

    @fact
    def location(self) -> int:
        return self._next if self.moves else self._own

    @fact
    def reasons(self) -> list[Reason]:
        return [self._say(self._why, needed=self._needed)]

    @fact
    def warnings(self) -> list[Caution]:
        found = Closing.warnings.compute(self)
        if self._why in (ADVANCES, HELD_UP) and self._entrance is None:
            text = f"Space {self._next} has no entrance cost, and counts as 0."
            found.append(Caution("no-entrance", text))
        if self._rules.mission in ("holding-action", "shore"):
            found += self._path.assumptions()
        return found

    @property
    def _why(self) -> Reason:
        if self._is_suppressed:
            return SUPPRESSED
        if self._rules.mission == "holding-action":
            if self._next == self._own:
                return ON_OBJECTIVE
            return ADVANCES if self._rolls(self._needed) else HELD_UP
        if self._can_attack:
            return HOLDS
        if self._next == self._own:
            return ARRIVED
        is_seaward = self._next < min(self._own, self._path.objective)
        return ASHORE if self._rules.mission == "shore" and is_seaward else CLOSES

    @property
    def _path(self) -> MissionPath:
        return MissionPath(Track(self._referee), self._rules.mission)

    @property
    def _own(self) -> int:
        return int(location_of(self._pair.source))

    @property
    def _next(self) -> int:
        """One card nearer to its target; in a Holding Action, to the Objective."""
        is_holding = self._rules.mission == "holding-action"
        goal = self._path.objective if is_holding else int(location_of(self._pair.target))
        return self._own + (goal > self._own) - (goal < self._own)

    @property
    def _entrance(self) -> int | None:
        card = Track(self._referee).cards.get(self._next)
        return card.entrance if card else None

    @property
    def _needed(self) -> int:
        return (self._entrance or 0) + OVER_ENTRANCE
