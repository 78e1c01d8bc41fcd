"""Signatures, schemas and values as entries of (subject, relation, value)."""

import inspect
import json

_JSON = {bool: "boolean", int: "integer", float: "number", str: "string", type(None): "null"}


def listing(names):
    return ", ".join(sorted(map(str, names))) or "nothing"


def of_signature(subject, function, only=None):
    """With `only`, just those arguments are promised, and just as keywords."""
    found = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    names = {
        p: f"#{n}" if p.kind is p.POSITIONAL_ONLY else p.name for n, p in enumerate(found, start=1)
    }
    required = [names[p] for p in found if p.default is p.empty and p.kind not in _VARIADIC]
    yield subject, "requires", listing(required)
    for number, p in enumerate(found, start=1):
        if only is None or p.name in only:
            yield f"{subject}({names[p]})", "takes", "keyword" if only else _ways(p, number)
            if p.default is not p.empty:
                yield f"{subject}({names[p]})", "default", repr(p.default)


_VARIADIC = {
    inspect.Parameter.VAR_POSITIONAL: "any number",
    inspect.Parameter.VAR_KEYWORD: "any keywords",
}


def _ways(parameter, number):
    return {
        parameter.POSITIONAL_ONLY: f"position {number}",
        parameter.POSITIONAL_OR_KEYWORD: f"keyword, position {number}",
        parameter.KEYWORD_ONLY: "keyword",
        **_VARIADIC,
    }[parameter.kind]


def keys_of(schema, path, root=None):
    """The path and schema of every key, at any depth."""
    root = root or schema
    for form in _forms(schema, root):
        if isinstance(form.get("items"), dict):
            yield from keys_of(form["items"], f"{path}[]", root)
        for key, inner in form.get("properties", {}).items():
            yield f"{path}.{key}", inner
            yield from keys_of(inner, f"{path}.{key}", root)


def of_input(subject, schema):
    yield subject, "requires", listing(schema.get("required", ()))
    for path, inner in keys_of(schema, subject):
        yield path, "takes", listing(_types(inner, schema))
        if inner.get("default") is not None:
            yield path, "default", json.dumps(inner["default"])
        for form in _forms(inner, schema):
            for each in [form, *_forms(form.get("items", {}), schema)]:
                if "properties" in each:
                    yield path, "requires", listing(each.get("required", ()))


def of_output(subject, schema):
    for path, inner in keys_of(schema, subject):
        yield path, "gives", listing(_types(inner, schema))


def schema_of(value):
    """Of a value that is JSON, going by the first item of each list."""
    if isinstance(value, dict):
        return {"type": "object", "properties": {k: schema_of(v) for k, v in value.items()}}
    if isinstance(value, list):
        return {"type": "array", "items": schema_of(value[0]) if value else {}}
    return {"type": _JSON[type(value)]}


def _forms(schema, root):
    """The alternatives that it allows. A reference to another document is not followed."""
    if schema.get("$ref", "").startswith("#/$defs/"):
        return _forms(root["$defs"][schema["$ref"].split("/")[-1]], root)
    if "anyOf" in schema:
        return [form for each in schema["anyOf"] for form in _forms(each, root)]
    return [schema]


def _types(schema, root):
    return {name for form in _forms(schema, root) for name in _names(form, root)}


def _names(form, root):
    if "$ref" in form:
        return [form["$ref"].split("/")[-1]]
    if "enum" in form or "const" in form:
        return map(json.dumps, form.get("enum") or [form["const"]])
    if "prefixItems" in form:
        return [
            "[" + " ".join("/".join(sorted(_types(p, root))) for p in form["prefixItems"]) + "]"
        ]
    if form.get("items"):
        return [f"[{name}...]" for name in _types(form["items"], root)]
    if isinstance(values := form.get("additionalProperties"), dict):
        return [f"{{name: {name}}}" for name in _types(values, root)]
    kinds = form.get("type", "anything")
    return [kinds] if isinstance(kinds, str) else kinds
