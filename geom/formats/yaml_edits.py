"""Changes a tree of YAML nodes to read as other data, and keeps its order, styles and anchors."""

import copy
from dataclasses import dataclass
from typing import Any

from ruamel.yaml.anchor import Anchor

from geom.core.parsing import folded
from geom.formats.matching import is_alike, paired
from geom.formats.yaml_nodes import MERGE, children, plain, plain_pairs
from geom.formats.yaml_text import node_of


def edit(root: Any, old: dict[str, Any], new: dict[str, Any]) -> list[Any]:
    """`root` reads as `old`, and is changed in place. Gives the items that left its block lists."""
    editor = _Editor()
    editor.edited(_with_aliases(root, set()), old, new, in_extra=False)
    return editor.removed


@dataclass(eq=False)
class _Alias:
    """ruamel.yaml shares one node between an anchor and its aliases, but their values may part."""

    target: Any
    name: str
    spelt_out: Any
    """A copy of the target before any edit."""
    id = "alias"
    start_mark = None


def _with_aliases(node: Any, seen: set[Any]) -> Any:
    if node in seen:
        return _Alias(node, node.anchor, _inline_copy(node))
    seen.add(node)
    _set_children(node, [_with_aliases(child, seen) for child in children(node)])
    return node


def _inline_copy(node: Any) -> Any:
    node = copy.copy(node.spelt_out if node.id == "alias" else node)
    node.anchor = node.start_mark = None
    if node.id != "scalar":
        node.flow_style = True
    _set_children(node, [*map(_inline_copy, children(node))])
    return node


def _set_children(node: Any, nodes: list[Any]) -> None:
    if node.id == "mapping":
        node.value = [*zip(nodes[::2], nodes[1::2], strict=True)]
    elif node.id == "sequence":
        node.value = nodes


class _Editor:
    """It works in the order of the new text, where an anchor must come before its aliases."""

    def __init__(self) -> None:
        self.removed: list[Any] = []
        self._holders: dict[Any, Any] = {}
        """For each node that had an anchor, the node that has it now."""
        self._referred_to: set[Any] = set()

    def edited(self, node: Any, old: Any, new: Any, in_extra: bool) -> Any:
        if node.id == "alias":
            return self._alias(node, old, new, in_extra)
        result = node
        if node.id == "mapping" and isinstance(new, dict):
            node.value = self._pairs(node, old, new, in_extra)
        elif node.id == "sequence" and isinstance(new, list) and old:
            node.value = self._items(node, old, new, in_extra)
        elif not is_alike(old, new, in_extra):
            result = _replacement(node, new)
        if result.id == "scalar" and result.value[:1].isspace():
            result.style = '"'  # In a block of text, ruamel.yaml would misstate the indentation.
        elif result.id != "scalar" and not result.value:
            result.flow_style = True
        return self._anchored(result, node, node.anchor)

    def _pairs(self, node: Any, old: Any, new: dict[str, Any], in_extra: bool) -> list[Any]:
        pairs = []
        for key, value in node.value:
            key = self._unedited(key)
            if key.tag == MERGE:
                pairs.append((key, self._unedited(value)))
            elif (name := key.value) in new:
                is_extra = in_extra or folded(name) == "extra"
                pairs.append((key, self.edited(value, old[name], new[name], is_extra)))
        return _completed(pairs, new, in_extra)

    def _items(self, node: Any, old: list[Any], new: list[Any], in_extra: bool) -> list[Any]:
        pairs, last = paired(old, new), node.value[-1]
        if not node.flow_style:
            self.removed += [node.value[i] for i in {*range(len(old))} - {*pairs.values()}]
        items = []
        for index, value in enumerate(new):
            if (was := pairs.get(index)) is not None:
                items.append(self.edited(node.value[was], old[was], value, in_extra))
                continue
            items.append(item := node_of(value))
            if item.id == last.id == "mapping":
                item.flow_style = last.flow_style
        return items

    def _alias(self, alias: _Alias, old: Any, new: Any, in_extra: bool) -> Any:
        """It stays if it still says the right thing. If not, it may inherit the anchor."""
        holder = self._holders.get(alias.target)
        as_typed = isinstance(new, str) and not in_extra
        if holder and is_alike(plain(holder, in_extra, as_typed), new, in_extra):
            return self._unedited(alias)
        if holder in self._referred_to or not is_alike(old, new, in_extra):
            return self.edited(alias.spelt_out, old, new, in_extra)
        if holder:
            self._holders.pop(alias.target).anchor = None
        return self._unedited(alias)

    def _unedited(self, node: Any) -> Any:
        """With each alias as the node that has its anchor, or else as the heir to that anchor."""
        if node.id != "alias":
            _set_children(node, [*map(self._unedited, children(node))])
            return self._anchored(node, node, node.anchor)
        if holder := self._holders.get(node.target):
            self._referred_to.add(holder)
            return holder
        return self._anchored(node.spelt_out, node.target, node.name)

    def _anchored(self, node: Any, original: Any, name: str | None) -> Any:
        node.anchor = None
        if name and original not in self._holders:
            node.anchor, self._holders[original] = Anchor(), node
            node.anchor.value, node.anchor.always_dump = name, True
        return node


def _replacement(old: Any, value: Any) -> Any:
    """It has the old node's place, and text keeps its quotes."""
    node = node_of(value)
    node.start_mark = old.start_mark
    if isinstance(value, str) and old.id == "scalar" and old.style in ("'", '"'):
        node.style = old.style if value.isprintable() else '"'
    return node


def _completed(pairs: list[Any], new: dict[str, Any], in_extra: bool) -> list[Any]:
    """With the keys that a mapping lacks, or merges in wrongly. A null hides a merged value."""
    merged = plain_pairs([pair for pair in pairs if pair[0].tag == MERGE], in_extra)
    if in_extra and merged.keys() - new.keys():  # There, a null is a value.
        pairs, merged = [pair for pair in pairs if pair[0].tag != MERGE], {}
    own = {pair[0].value: pair for pair in pairs if pair[0].tag != MERGE}
    place = 0
    for name, value in (dict.fromkeys(merged) | new).items():
        is_extra = in_extra or folded(name) == "extra"
        if name in own:
            place = pairs.index(own[name]) + 1
        elif not is_alike(merged.get(name), value, is_extra) or (in_extra and name not in merged):
            pairs.insert(len(pairs) if merged else place, (node_of(name), node_of(value)))
            place += 1
    return pairs
