"""JSON Schema for scenes, questions and answers, made from the code that reads and writes them."""

import types
import typing
from typing import Annotated, Any

import numpy as np
import pydantic

from geom.core.lazy import lazy
from geom.games.registry import our_adapters, questions
from geom.games.words import QUESTIONS
from geom.referee.answers import Answer
from geom.referee.arrays import ArrayAnswer
from geom.scene.models.model import TAGS
from geom.scene.scene import SceneForm
from geom.scene.terrain import TRAITS

Schema = dict[str, Any]

DIALECT = "https://json-schema.org/draft/2020-12/schema"
COMPONENTS = "#/components/schemas/{model}"
"""Where OpenAPI keeps the schemas that have names."""

_PLAIN = {bool: "boolean", int: "integer", float: "number", str: "string", type(None): "null"}
_ARRAY: Schema = {"type": "array"}


def scene(refs: str = "#/$defs/{model}") -> Schema:
    """The traits and tags that geom knows are `examples`, since a file may add its own."""
    schema = SceneForm.model_json_schema(ref_template=refs)
    piece, model = (schema["$defs"][name]["properties"] for name in ("TerrainForm", "ModelForm"))
    piece["traits"]["anyOf"][0]["items"]["examples"] = list(TRAITS)
    model["tags"]["items"]["examples"] = list(TAGS)
    return schema | {"title": "Scene"}


def question() -> Schema:
    each = []
    for name, declared in questions().items():
        schema: Schema = declared.form.model_json_schema() | {"title": name}
        schema["properties"]["ask"] = {"const": name}
        each.append(schema)
    return {"title": "Question", "oneOf": each}


def answer() -> Schema:
    """Each is titled by its question. A field that not every game gives is optional.
    These are whole answers: one to a question that names its `fields` has only those."""
    return {"title": "Answer", "anyOf": [*map(answer_to, questions()), error()]}


def error() -> Schema:
    text = {"type": "string"}
    place = {"path": {"type": "array"}, "line": {"type": "integer"}}
    fault = object_of({"code": text, "message": text}, problem=text, **place)
    return object_of({"error": fault}) | {"title": "error"}


def answer_to(name: str) -> Schema:
    declared = QUESTIONS.get(name) or questions()[name]
    general = typing.get_type_hints(declared.body)["return"]
    if not issubclass(general, Answer):
        hints = typing.get_type_hints(general) | {"reasons": list, "warnings": list}
        arrays = {
            key: {"type": "object"} if hint in ArrayAnswer.__subclasses__() else _ARRAY
            for key, hint in hints.items()
        }
        return object_of(arrays) | {"title": name}
    fields = [_fields(adapter.class_for(general)) for adapter in our_adapters()]
    merged = {key: _type_of(getattr(general, key)) for key in declared.on_request}
    for key in dict.fromkeys(key for each in fields for key in each):
        forms = list({repr(each[key]): each[key] for each in fields if key in each}.values())
        merged[key] = forms[0] if len(forms) == 1 else {"anyOf": forms}
    required = [key for key in fields[0] if all(key in each for each in fields)]
    if declared.has_outline:  # It stands in place of the rest.
        merged["outline"], required = {"type": "object"}, ["reasons", "warnings"]
    return {"title": name, "type": "object", "properties": merged, "required": required}


def _fields(kind: type[Answer]) -> dict[str, Schema]:
    return {name: _type_of(getattr(kind, name)) for name in kind._fields}


def _type_of(field: lazy[Any]) -> Schema:
    return _of(typing.get_type_hints(field.compute)["return"])


def _of(hint: Any) -> Schema:
    """As `answers.plain` writes a value of this type."""
    origin, parts = typing.get_origin(hint), typing.get_args(hint)
    if hint in _PLAIN:
        return {"type": _PLAIN[hint]}
    if origin in (types.UnionType, typing.Union):
        return {"anyOf": list(map(_of, parts))}
    if hasattr(hint, "_fields"):
        return object_of({name: _of(each) for name, each in typing.get_type_hints(hint).items()})
    if origin is dict:
        return {"type": "object", "additionalProperties": _of(parts[1])}
    if origin is list or (origin is tuple and parts[-1] is ...):
        return _ARRAY | {"items": _of(parts[0])}
    if origin is tuple:
        items = list(map(_of, parts))
        return _ARRAY | {"prefixItems": items, "minItems": len(items), "items": False}
    return _ARRAY if np.ndarray in (hint, origin) else {}


def object_of(required: dict[str, Schema], **optional: Schema) -> Schema:
    return {"type": "object", "properties": required | optional, "required": list(required)}


def record(optional: dict[str, Any] | None = None, /, **required: Any) -> Any:
    """The type of a JSON object, from the types of its keys."""
    defaults: dict[str, Any] = dict.fromkeys(required, ...)
    fields: dict[str, Any] = {  # A key such as `copy` may not be a field's own name.
        f"key_{key}": (hint, pydantic.Field(defaults.get(key), alias=key))
        for key, hint in (required | (optional or {})).items()
    }
    return pydantic.create_model("Object", __config__={"defer_build": True}, **fields)


def rows(optional: dict[str, Any] | None = None, /, **required: Any) -> Any:
    return types.GenericAlias(list, record(optional, **required))


def with_schema(schema: Schema) -> Any:
    """A type that has this schema. `{"component": name}` refers to one of OpenAPI's."""
    return Annotated[Any, pydantic.WithJsonSchema(schema)]


def of_type(hint: Any) -> Any:
    """As pydantic derives it, but with no definitions, so that it can be part of a document.

    >>> of_type(rows(id=str))["items"]["required"]
    ['id']
    """
    schema = pydantic.TypeAdapter(hint).json_schema()
    return _inlined(schema, schema.pop("$defs", {}))


def _inlined(part: Any, definitions: dict[str, Schema]) -> Any:
    match part:
        case {"$ref": str(name), **rest}:
            return _inlined(definitions[name.rpartition("/")[2]] | rest, definitions)
        case {"component": str(name)}:
            return {"$ref": COMPONENTS.format(model=name)}
        case {"default": None, **rest}:  # It only marks a key as optional.
            return _inlined(rest, definitions)
        case dict():
            return {key: _inlined(value, definitions) for key, value in part.items()}
        case list():
            return [_inlined(value, definitions) for value in part]
    return part


def documents(only: str | None = None) -> dict[str, Schema]:
    """Each of the three by name, or just one, with its dialect stated."""
    makers = {"scene": scene, "question": question, "answer": answer}
    return {name: {"$schema": DIALECT} | makers[name]() for name in ([only] if only else makers)}
