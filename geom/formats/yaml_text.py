"""Plain data as YAML text, with each item of a list of mappings on its own line."""

import io
import re
import sys
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from geom.formats.yaml_nodes import TAG


def as_yaml(data: dict[str, Any]) -> str:
    root = node_of(data)
    root.flow_style = False
    return serialized(root)


def is_listing(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def node_of(value: Any) -> Any:
    if isinstance(value, dict):
        pairs = [(node_of(key), node_of(item)) for key, item in value.items()]
        return MappingNode(f"{TAG}map", pairs, flow_style=True)
    if isinstance(value, list):
        return SequenceNode(f"{TAG}seq", [*map(node_of, value)], flow_style=not is_listing(value))
    if isinstance(value, str):
        is_simple = re.fullmatch(r"\w[\w ./+-]*", value)
        return ScalarNode(f"{TAG}str", value, style=None if is_simple else '"')
    if value is None:
        return ScalarNode(f"{TAG}null", "null")
    return ScalarNode(f"{TAG}{type(value).__name__}", repr(value).lower())


def serialized(root: Node, indent: int = 2, dash: int = 2) -> str:
    """A mapping is indented by `indent` from its key, and the dashes of a list by `dash`."""
    yaml, text = YAML(), io.StringIO()
    yaml.width = sys.maxsize
    yaml.brace_single_entry_mapping_in_flow_sequence = True
    yaml.indent(mapping=indent, sequence=dash + 2, offset=dash)
    yaml.serialize(root, text)
    return text.getvalue()
