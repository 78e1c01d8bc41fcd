"""JSON Schema for scenes, questions and answers, made from the code that reads and writes them."""

import types
import typing
from typing import Any

import numpy as np

from geom.games.registry import our_adapters
from geom.games.rules import Rules
from geom.questions import QUESTIONS
from geom.referee.answers import Answer, fact
from geom.scene.scene import SceneForm

Schema = dict[str, Any]

DIALECT = "https://json-schema.org/draft/2020-12/schema"

_PLAIN = {bool: "boolean", int: "integer", float: "number", str: "string", type(None): "null"}
_ARRAY: Schema = {"type": "array"}
_MATRIX = "ids", "levels", "visible", "level", "modifier", "reasons", "warnings"


def scene(refs: str = "#/$defs/{model}") -> Schema:
    return SceneForm.model_json_schema(ref_template=refs) | {"title": "Scene"}


def question() -> Schema:
    each = []
    for name, form in QUESTIONS.items():
        schema: Schema = form.model_json_schema() | {"title": name}
        schema["properties"]["ask"] = {"const": name}
        each.append(schema)
    return {"title": "Question", "oneOf": each}


def answer() -> Schema:
    """Each is titled by its question. A field that not every game gives is optional."""
    return {"title": "Answer", "anyOf": [*map(answer_to, QUESTIONS), error()]}


def error() -> Schema:
    fault = _object({"code": {"type": "string"}, "message": {"type": "string"}})
    return _object({"error": fault}) | {"title": "error"}


def answer_to(name: str) -> Schema:
    if name == "sight_matrix":
        return _object(dict.fromkeys(_MATRIX, _ARRAY)) | {"title": name}
    games = [getattr(adapter, f"{name}_ruling", None) for adapter in our_adapters()]
    kinds = [kind for kind in games if kind] or [
        typing.get_type_hints(getattr(Rules, name))["return"]
    ]
    fields = [_fields(kind) for kind in kinds]
    merged: dict[str, Schema] = {"close_call": {"type": "boolean"}} if name == "sight" else {}
    for key in dict.fromkeys(key for each in fields for key in each):
        forms = list({repr(each[key]): each[key] for each in fields if key in each}.values())
        merged[key] = forms[0] if len(forms) == 1 else {"anyOf": forms}
    required = [key for key in fields[0] if all(key in each for each in fields)]
    return {"title": name, "type": "object", "properties": merged, "required": required}


def _fields(kind: type[Answer]) -> dict[str, Schema]:
    facts: dict[str, fact[Any]] = {name: getattr(kind, name) for name in kind._fields}
    return {name: _of(typing.get_type_hints(f.compute)["return"]) for name, f in facts.items()}


def _of(hint: Any) -> Schema:
    """As `answers.plain` writes a value of this type."""
    origin, parts = typing.get_origin(hint), typing.get_args(hint)
    if hint in _PLAIN:
        return {"type": _PLAIN[hint]}
    if origin in (types.UnionType, typing.Union):
        return {"anyOf": list(map(_of, parts))}
    if hasattr(hint, "_fields"):
        return _object({name: _of(each) for name, each in typing.get_type_hints(hint).items()})
    if origin is dict:
        return {"type": "object", "additionalProperties": _of(parts[1])}
    if origin is list or (origin is tuple and parts[-1] is ...):
        return _ARRAY | {"items": _of(parts[0])}
    if origin is tuple:
        return _ARRAY | {
            "prefixItems": list(map(_of, parts)),
            "minItems": len(parts),
            "items": False,
        }
    return _ARRAY if np.ndarray in (hint, origin) else {}


def _object(properties: dict[str, Schema]) -> Schema:
    return {"type": "object", "properties": properties, "required": list(properties)}
