"""YAML text as a tree of nodes, each with its tag and its place.

ruamel.yaml defines what geom reads, and words the errors. libyaml is far faster, but
knows only YAML 1.1, so it is a shortcut for the text that both read alike.
"""

import re
import warnings
from contextlib import suppress
from typing import Any, Literal, Protocol, cast

import yaml
from ruamel.yaml import YAML, nodes
from ruamel.yaml.resolver import VersionedResolver

_READ_DIFFERENTLY = re.compile(
    r"""  [\t\x85\u2028\u2029\ufeff]
        | % (?<![^\n]%)                     # A directive.
        | [!?] (?<![^\s\[\]{},:"'].)        # A tag, or an explicit key.
        | : (?<![^\s\[\]{},:"'].) \S        # A colon that may start a word.
        | & [\w-]+ [?:%@`] | \* [\w-]+ [?:%@`]  # An anchor with punctuation in its name.
        | [|>] [-+\d]* [ ]* (\# | \n[ ]*\n)  # A block of text after a comment or an empty line.
    """,
    re.VERBOSE,
)
_DEEPEST = 100  # libyaml's composer recurses in C, where running out of stack is a crash.
_TAGS: dict[str, list[tuple[str, re.Pattern[str]]]] = {
    first: [(tag, re.compile(lazy.pattern, lazy.flags)) for tag, lazy in choices]
    for first, choices in VersionedResolver().versioned_resolver.items()
}
"""By a plain scalar's first character, the tags that it may have in YAML 1.2."""
_TEXT = "tag:yaml.org,2002:str"


class YamlNode(Protocol):
    """What the nodes of both libraries have."""

    id: Literal["scalar", "sequence", "mapping"]
    tag: str
    value: Any
    """Text, a list of nodes, or a list of pairs of nodes."""
    style: str | None
    """A scalar's quotes, if it has any."""
    start_mark: Any
    end_mark: Any


def compose(text: str) -> YamlNode | None:
    """None if the text has no document. Raises ruamel.yaml's errors."""
    if not _READ_DIFFERENTLY.search(text):
        with suppress(yaml.YAMLError, UnicodeError):
            return _by_libyaml(text)
    return _by_ruamel(text)


def text_node(text: str, first: YamlNode, last: YamlNode) -> Any:
    """A scalar that takes the place of a run of nodes."""
    return nodes.ScalarNode(_TEXT, text, first.start_mark, last.end_mark)


def _by_ruamel(text: str) -> YamlNode | None:
    with warnings.catch_warnings(action="ignore"):  # YAML lets an anchor be used again.
        return cast(YamlNode | None, YAML(typ="safe", pure=True).compose(text))


def _by_libyaml(text: str) -> YamlNode | None:
    return cast(YamlNode | None, _Composer(text).get_single_node())


class _Composer(yaml.CBaseLoader):
    """The parser calls these methods for each node."""

    _depth = 0

    def descend_resolver(self, parent: object, index: object) -> None:
        self._depth += 1
        if self._depth > _DEEPEST:
            raise yaml.YAMLError("too deep for libyaml")

    def ascend_resolver(self) -> None:
        self._depth -= 1

    def resolve(self, kind: type, value: Any, implicit: Any) -> str:
        """A node's tag in YAML 1.2. Those of lists and mappings are never read."""
        if kind is yaml.ScalarNode and implicit[0]:
            for tag, pattern in _TAGS.get(value[:1], ()):
                if pattern.match(value):
                    return tag
        return _TEXT
