"""A scene file's bytes, rewritten to hold another scene with as little changed as may be."""

import bisect
import json
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

from geom.core import units
from geom.core.errors import BadFile, GeomError, quote
from geom.core.parsing import Origin, folded
from geom.formats.documents import Document, decode
from geom.formats.retyping import retyped
from geom.formats.scene_file import as_mapping, load
from geom.formats.text_edits import is_alike, splices_for
from geom.formats.text_entries import Splice
from geom.formats.text_spelling import Speller
from geom.formats.writing import as_json
from geom.formats.yaml_text import as_yaml
from geom.scene.scene import Scene, SceneForm
from geom.scene.trusted_files import unfenced

_ENCODINGS = "utf-8", "cp1252", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"
_BREAK = re.compile(r"\r\n?|\n")
_MOST_ROUNDS = 20
"""Each mends what the last one passed on to the mappings that merge another."""


class _Encoded(NamedTuple):
    """Text, and how to turn it back into the bytes that it came from."""

    text: str
    encoding: str
    head: bytes
    """A byte order mark."""
    tail: bytes
    """The mark with which DOS ends a file."""

    @classmethod
    def of(cls, content: bytes) -> Self:
        text = decode(content)
        for encoding in _ENCODINGS:
            body = text.encode(encoding, "replace")
            for head in b"", "\ufeff".encode(encoding, "ignore"):
                if content.startswith(head + body):
                    return cls(text, encoding, head, content[len(head + body) :])
        raise BadFile("its encoding is not one that geom writes. Save it as UTF-8.")

    def content(self, text: str) -> bytes:
        return self.head + text.encode(self.encoding) + self.tail


class SceneText:
    def __init__(self, path: Path, content: bytes | None, scene: Scene) -> None:
        """`content` reads as `scene`. It is None for a file that is yet to be written."""
        self._path, self._content = path, content
        self._is_json = path.suffix.lower() == ".json"
        self._old = as_mapping(scene, path.parent)

    def rewritten(self, scene: Scene) -> bytes:
        """It is read back, and refused unless it gives just that scene."""
        new = as_mapping(scene, self._path.parent)
        try:
            if self._content is None:
                content = (as_json if self._is_json else as_yaml)(new).encode()
            else:
                content = self._edited(self._content, new)
            if is_alike(self._read(content), new):
                return content
            problem = "it would not read back as this scene."
        except GeomError as error:
            problem = f"it would not load: {error}"
        name = quote(self._path.name, 300)
        raise BadFile(f"{name} was left as it is, because {problem} Download the scene instead.")

    def _edited(self, content: bytes, new: dict[str, Any]) -> bytes:
        if is_alike(self._old, new):
            return content
        source = _Encoded.of(content)
        text, speller = source.text, Speller(_is_json(source.text), source.encoding)
        data = Document(text, self._is_json).data
        wanted = retyped(data, self._old, new)
        for _ in range(_MOST_ROUNDS):
            if is_alike(data, wanted):
                break
            text = _spliced(text, splices_for(_BREAK.sub("\n", text), data, wanted, speller))
            data = Document(text, self._is_json).data
        return source.content(text)

    def _read(self, content: bytes) -> dict[str, Any]:
        data = Document(decode(content), self._is_json).data
        unit = next((value for key, value in data.items() if folded(key) == "units"), None)
        with unfenced():
            form = SceneForm.read(data, Origin(units.unit(unit or "in"), self._path.parent))
            return as_mapping(load(vars(form) | {"units": "in"}), self._path.parent)


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except ValueError:
        return False
    return True


def _spliced(text: str, splices: Sequence[Splice]) -> str:
    """The splices count each line break as one character. New lines end as most do."""
    breaks = Counter(_BREAK.findall(text))
    usual = max(breaks, key=breaks.__getitem__, default="\n")
    pairs = [found.start() - number for number, found in enumerate(re.finditer("\r\n", text))]
    parts, at = list[str](), 0
    for start, end, new in splices:
        parts += text[at : start + bisect.bisect_left(pairs, start)], new.replace("\n", usual)
        at = max(at, end + bisect.bisect_left(pairs, end))
    return "".join([*parts, text[at:]])
