"""The OpenAPI description. Pydantic derives each schema from the route's types."""

import re
from collections.abc import Iterable
from typing import Any

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi

from geom.formats import schemas
from geom.formats.schemas import COMPONENTS, of_type
from geom.server.replies import JSON, STATUS
from geom.server.routing import Endpoint

_ERROR = {"$ref": COMPONENTS.format(model="Error")}


def description(app: FastAPI, endpoints: Iterable[Endpoint], has_token: bool) -> dict[str, Any]:
    whole = get_openapi(title=app.title, version=app.version, routes=app.routes)
    for each in endpoints:
        whole["paths"][each.path.replace(":path", "")][each.method.lower()] |= _operation(each)
    scene = schemas.scene(COMPONENTS)
    named = scene.pop("$defs") | {"Question": schemas.question(), "Answer": schemas.answer()}
    whole["components"] = {"schemas": named | {"Error": schemas.error(), "Scene": scene}}
    if has_token:
        whole["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        whole["security"] = [{"token": []}]
    return whole


def _operation(route: Endpoint) -> dict[str, Any]:
    refused = {"description": "Refused", "content": {JSON: {"schema": _ERROR}}}
    gives = {kind: {"schema": of_type(route.gives)} for kind in route.kind.split()}
    done = {"description": "Done", "content": gives}
    responses = dict.fromkeys(("200", "201") if route.method == "PUT" else ("200",), done)
    responses |= {str(status): refused for status in sorted({*STATUS.values(), 422})}
    found: dict[str, Any] = {"responses": responses, "parameters": _parameters(route)}
    if body := route.takes or route.form:
        takes = {"schema": of_type(body), "example": route.example}
        content = dict.fromkeys(route.takes_kind.split(), takes)
        found["requestBody"] = {"required": route.needs_body, "content": content}
    return found


def _parameters(route: Endpoint) -> list[dict[str, Any]]:
    found = [{"name": name, "in": "path"} for name in re.findall(r"{(\w+)", route.path)]
    found += [{"name": n, "in": "query", "example": e} for n, e in (route.query or {}).items()]
    return [each | {"required": True, "schema": of_type(str)} for each in found]
