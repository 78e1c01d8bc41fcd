"""Rulings in words and marks, as plain JSON for page.js. types.js describes a `Ruling`."""

from collections.abc import Iterable

from geom.core.errors import GeomError, printable
from geom.formats.asking import Asked
from geom.games.rules import Rules
from geom.games.words import QUESTIONS
from geom.jit.threads import spread
from geom.referee.answers import Reason
from geom.referee.referee import Referee
from geom.rulings.range import Range
from geom.rulings.sight import Sight, sight_between
from geom.scene.positions import XYZ
from geom.scene.scene import Scene, on_table, packed_scene
from geom.scene.unread import refuse_partly_read
from geom.sight.pair import Pair
from geom.view import palette
from geom.view.evidence import Evidence
from geom.view.ghosts import Ghosts, in_ruling
from geom.view.marks import STYLES, Role, Swatch
from geom.view.page.data import Json, cuts_over, marks_data, rounded
from geom.view.page.pairs import AllPairs
from geom.view.sketches.sketch import end_of


def saved_ruling(scene: Scene, evidence: Evidence) -> Json:
    """The one that the page opens with."""
    shades = evidence.drape.legend if evidence.drape else ()
    notes = [Reason(code="", text=note, section="") for note in evidence.notes]
    return _words(evidence.heading, reasons=notes) | {
        "marks": marks_data(scene, evidence),
        "key": [{"role": role, "name": evidence.meaning(role)} for role in evidence.key],
        "swatches": [each._asdict() for each in shades] + _about(evidence.ghosts),
        "pair": [end and end.name for end in (evidence.source, evidence.target)],
        "extent": [] if evidence.is_whole_table else rounded(evidence.points),
    }


class PairRulings:
    """`sight` and `range` between any two models, in far less time than `Evidence` would take."""

    def __init__(self, scene: Scene, rules: Rules) -> None:
        self._scene, self._rules = scene, rules
        self._referee = Referee(rules, scene)
        self._pairs = AllPairs(self._referee)
        self._no_weapon = rules.weapon(None)
        self._ends = {name: end_of(scene, name).name for name in scene.models}
        """A passenger is drawn as its transport."""
        self._cuts = {name: cuts_over(scene, [scene.position(name)]) for name in on_table(scene)}
        sight = QUESTIONS["sight"]
        self._asked = Asked(sight, sight.form.model_construct(), scene, rules, None)
        self._ghosts_round = {name: in_ruling(self._asked, [name]).ids for name in on_table(scene)}
        self._ghosts: dict[frozenset[str], Ghosts] = {}

    def every(self, ids: list[str]) -> list[list[Json | None]]:
        """By source and then by target."""
        rows: list[list[Json | None]] = [[] for _ in ids]

        def work(part: slice) -> None:
            rows[part] = [[None if a == b else self.between(a, b) for b in ids] for a in ids[part]]

        # Only with figures is there enough compiled work for threads to repay their contention.
        threads = None if any(model.figure for model in self._scene.models.values()) else 1
        work(slice(0, 1))  # What all pairs share is measured here, once and on every core.
        spread(lambda part: work(slice(part.start + 1, part.stop + 1)), len(ids) - 1, 1, threads)
        return rows

    def bare(self) -> Json:
        """The table with every model in view, and no ruling yet."""
        ghosts = in_ruling(self._asked, [])
        cuts = [cut for each in self._cuts.values() for cut in each]
        marks = {"ghosts": sorted(ghosts.ids), "cuts": cuts}
        return _words("") | {"marks": marks, "key": [], "swatches": _about(ghosts)}

    def between(self, source: str, target: str) -> Json:
        """A pair that the game refuses to rule on has the refusal as its heading."""
        ends = [self._ends[source], self._ends[target]]
        try:
            refuse_partly_read(packed_scene(self._scene))
            sight = sight_between(self._referee, pair := self._pairs.pair(source, target))
            sight._call = Rules.sight, (self._rules, self._scene, source, target), {}
            return self._ruling(sight, pair, ends)
        except GeomError as error:
            return _words(str(error)) | {"marks": {"ends": ends}, "key": []}

    def _ghosts_for(self, ends: list[str]) -> Ghosts:
        """Most pairs have the same ones."""
        ids = (self._ghosts_round[ends[0]] | self._ghosts_round[ends[1]]).difference(ends)
        if ids not in self._ghosts:
            self._ghosts[ids] = in_ruling(self._asked, ends)
        return self._ghosts[ids]

    def _ruling(self, sight: Sight, pair: Pair, ends: list[str]) -> Json:
        facts = [f"In the way: {', '.join(sight.blockers)}."] if sight.blockers else []
        warnings = [each.text for each in dict.fromkeys(sight.warnings)]
        reasons = sight.reasons
        try:
            range_ = self._rules.class_for(Range)(self._referee, pair, self._no_weapon)
            # A near miss is proved by asking the question again.
            range_._call = sight._call and (Rules.range, *sight._call[1:])
            facts.insert(0, f"Range{str(range_).removeprefix(range_._heading())}.")
            reasons = [*reasons, *range_.reasons]
            warnings += [each.text for each in range_.warnings if each.text not in warnings]
        except GeomError as error:
            warnings.append(f"There is no range: {error.problem}")
        ghosts = self._ghosts_for(ends)
        marks = _lines(sight, pair) | {"ends": ends, "ghosts": sorted(ghosts.ids)}
        marks["cuts"] = self._cuts[ends[0]] + self._cuts[ends[1]]
        roles = {each["role"] for each in (*marks["strokes"], *marks["lit"])}
        return _words(str(sight), facts, reasons, warnings) | {
            "marks": marks,
            "key": [{"role": role, "name": STYLES[role].meaning} for role in sorted(roles)],
            "swatches": _about(ghosts),
        }


def _lines(sight: Sight, pair: Pair) -> Json:
    """Each line as far as it gets, and what is in the way."""
    strokes, stops, labels = [], [], {}
    for line in sight.lines:
        role: Role = "blocked" if line.stop else "clear"
        end = _point(line.stop or line.end)
        strokes.append({"points": [_point(line.start), end], "role": role})
        stops.append({"at": end, "role": role})
        for name in line.blockers[:1]:
            labels[name] = {"at": end, "text": _text(name), "role": "blocker", "of": name}
    if not sight.lines:
        middles = [_point(pair.source.middle), _point(pair.target.middle)]
        strokes.append({"points": middles, "role": "seen" if sight.visible else "unseen"})
    lit = [{"id": name, "role": "blocker"} for name in sight.blockers]
    named = [label for name, label in labels.items() if name in sight.blockers]
    return {"strokes": strokes, "stops": stops, "lit": lit, "labels": named}


def _words(
    heading: str,
    facts: Iterable[str] = (),
    reasons: Iterable[Reason] = (),
    warnings: Iterable[str] = (),
) -> Json:
    return {
        "heading": _text(heading),
        "facts": [*map(_text, facts)],
        "reasons": [{"text": _text(each.text), "section": each.section} for each in reasons],
        "warnings": [*map(_text, warnings)],
    }


def _about(ghosts: Ghosts) -> list[Json]:
    return [Swatch(ghosts.meaning, f"{palette.GHOST}50")._asdict()] if ghosts.ids else []


def _point(at: XYZ) -> list[float]:
    return [round(at[0], 3), round(at[1], 3), round(at[2], 3)]


def _text(words: str) -> str:
    """The test is many times quicker than `printable`."""
    return words if words.isprintable() else printable(words)
