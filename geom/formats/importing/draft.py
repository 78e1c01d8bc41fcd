"""A scene in the making, with what was assumed and what was left out."""

import re
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from geom.core.errors import printable
from geom.formats import writing
from geom.formats.importing.map_picture import MatFile
from geom.formats.scene_file import as_mapping, load
from geom.formats.yaml_text import as_yaml
from geom.referee.answers import Caution
from geom.scene.models.model import Model, ModelForm
from geom.scene.scene import packed_scene
from geom.scene.unread import partly_read

_COMMENT_WIDTH = 98
_MOST_NAMED = 12


class Skipped(NamedTuple):
    what: str
    why: str


class ScaleCaution(NamedTuple):
    """A warning that scaling the table by a factor would mend."""

    code: str
    text: str
    scale: float


@dataclass
class Draft:
    """Items are mappings as in a scene file, in inches, and with absolute paths."""

    name: str
    table: list[float] = field(default_factory=lambda: [36.0, 36.0])
    terrain: list[dict[str, Any]] = field(default_factory=list)
    models: list[dict[str, Any]] = field(default_factory=list)
    extra: dict[str, Any] = field(default_factory=dict)
    mat: MatFile | None = None
    mat_path: Path | None = None
    """Where the mat is, once it has been written."""
    warnings: list[Caution | ScaleCaution] = field(default_factory=list)
    assumed: list[str] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    comments: dict[str, str] = field(default_factory=dict)
    """The comment to write above each item, by id."""
    _ids: set[str] = field(default_factory=set)

    def new_id(self, words: str) -> str:
        """An id that is easy to type, and not yet given out."""
        name = stem = "-".join(re.findall(r"[^\W_]+", words.lower())) or "piece"
        number = 1
        while name in self._ids:
            number += 1
            name = f"{stem}-{number}"
        self._ids.add(name)
        return name

    def skip(self, what: str, why: str) -> None:
        self.skipped.append(Skipped(what, why))

    @property
    def stand_ins(self) -> list[str]:
        """The ids of the boxes that stand in for missing meshes."""
        return [piece["id"] for piece in self.terrain if piece.get("extra", {}).get("stand_in")]

    def notes(self) -> list[str]:
        """The warnings, the assumptions, and then what was left out."""
        warnings = (f"Warning: {each.text}" for each in self.warnings)
        return [*warnings, *(f"Assumed: {each}" for each in self.assumed), *self.left_out()]

    def left_out(self) -> list[str]:
        """One line for each reason."""
        by_reason: dict[str, list[str]] = {}
        for what, why in self.skipped:
            by_reason.setdefault(why, []).append(what)
        return [f"Not placed: {listing(names)}: {why}" for why, names in by_reason.items()]

    def write(self, path: Path) -> None:
        """Write the scene if it loads. JSON has no comments, so its notes go in `extra`."""
        items = {"terrain": self.terrain, "models": self.models, "extra": self.extra or None}
        scene = load({"name": self.name.strip() or None, "table": self.table, **items})
        self.warnings += [Caution("partly-read", text) for text in partly_read(packed_scene(scene))]
        data = as_mapping(scene, path.parent.resolve())
        if is_json := path.suffix.lower() == ".json":
            data["extra"] = scene.extra | {"notes": self.notes()}
        if self.mat:
            self.mat_path = self.mat.path_beside(path)
            if not self.mat_path.exists():
                writing.write_whole(self.mat_path, self.mat.content)
            head = {key: data[key] for key in data if key not in items}
            data = head | {"mat": self.mat_path.name} | data
        text = writing.as_json(data) if is_json else self._commented(as_yaml(data))
        writing.write_whole(path, text.encode())

    def _commented(self, yaml: str) -> str:
        lines = [line for note in self.notes() for line in _comment(note, "")]
        ids = (item["id"] for item in (*self.terrain, *self.models))
        for line in yaml.split("\n"):
            if line.startswith("  - {"):
                lines += _comment(self.comments.get(next(ids), ""), "  ")
            lines.append(line)
        return "\n".join(lines)


def default_model() -> Model:
    return Model(ModelForm.read({"id": "default", "at": [0, 0]}))


def rounded(numbers: Iterable[float], places: int = 4) -> list[float]:
    return [round(float(number), places) + 0.0 for number in numbers]


def listing(names: list[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")


def _comment(text: str, indent: str) -> list[str]:
    lines = textwrap.wrap(
        printable(text), _COMMENT_WIDTH, break_long_words=False, break_on_hyphens=False
    )
    return [f"{indent}# {'  ' if i else ''}{line}" for i, line in enumerate(lines)]
