"""Where a hostile, which no player moves, is put on the track."""

from geom.games import (
    BadValue,
    Caution,
    MissingValue,
    Model,
    Reason,
    Referee,
    Rules,
    Ruling,
    Scene,
    fact,
    inside,
    parsing,
    quote,
)
from geom.games.warfighter.mission import MissionPath
from geom.games.warfighter.rules import Warfighter
from geom.games.warfighter.track import Track

_PLACING, _RANDOM = "Placing Hostiles", "Random Hostile Movement"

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
    "Holding Action Mission; Hold The Line Mission",
)
ASHORE = Reason("shore", "Hostiles keep to the Shore Objective.", "Shore Defense Mission")


class Placement(Ruling):
    """An argument is demanded when it is first used."""

    _rules: Warfighter

    def __init__(
        self,
        referee: Referee,
        model: Model,
        keyword: object,
        target: object,
        offset: object,
        roll: object,
        stays_on: object,
    ) -> None:
        super().__init__(referee)
        self._model, self._track = model, Track(referee)
        if not self._track.cards:
            raise MissingValue("the scene has no cards. Give some regions a location.")
        with inside("keyword"):
            self._keyword = parsing.one_of("keyword", BY_KEYWORD)(keyword)
        with inside("offset"):
            self._offset = parsing.count(offset)
            if self._keyword == "reaction-force" and not self._offset:
                raise BadValue("nothing mobilizes before the alert. Its first turn is 1.")
        with inside("roll"):
            self._given_roll = None if roll is None else parsing.count(roll)
        with inside("stays_on"):
            self._given_stays = None if stays_on is None else _read_interval(stays_on)
        self._target = None if target is None else referee.model(target, "target")
        self.location  # noqa: B018  So that a bad question is refused now, and not when it is read.

    @fact
    def location(self) -> int | None:
        """None if the hostile is not on the track afterwards."""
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

    def __str__(self) -> str:
        place = "no card" if self.location is None else f"card {self.location}"
        return f"{self._model.id} goes on {place}"

    @property
    def _soldiers(self) -> list[int]:
        """The locations of its living enemies."""
        if not (soldiers := self._track.enemies_of(self._model)):
            problem = f"{self._model.id} has no living enemy on a card to be placed by"
            raise BadValue(f"{problem}. Put a soldier of another side on one.", "source")
        return list(soldiers.values())

    @property
    def _targeted(self) -> int:
        """The location of its target."""
        if (target := self._target) is None:
            raise MissingValue('"target" is missing. Name the soldier that it targets.')
        location = self._track.location(target, "target")
        if target not in self._track.enemies_of(self._model):
            problem = f"{target.id} is not a living enemy of {self._model.id}"
            raise BadValue(f"{problem}. Name the soldier that it targets now.", "target")
        return location

    @property
    def _roll(self) -> int:
        if self._given_roll is None:
            raise MissingValue('"roll" is missing. Give the number that the die shows.')
        return self._given_roll

    @property
    def _stays_on(self) -> tuple[int, int]:
        if self._given_stays is None:
            raise MissingValue('"stays_on" is missing. Give the rolls on its card, as [4, 7].')
        return self._given_stays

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


def _read_interval(value: object) -> tuple[int, int]:
    ends = parsing.each(parsing.listed(value, "[4, 7]", 2), parsing.count, parsing.IN_PYTHON)
    if ends[0] > ends[1]:
        raise BadValue(f"{quote(value)} runs backwards. Give the lower roll first.")
    return ends[0], ends[1]


def ask_placement(
    rules: Rules,
    scene: Scene,
    source: object,
    keyword: object,
    *,
    target: object,
    offset: object,
    roll: object,
    stays_on: object,
) -> Placement:
    referee = Referee(rules, scene)
    return Placement(
        referee, referee.model(source, "source"), keyword, target, offset, roll, stays_on
    )
