"""One JSON message, as a program sends it down a pipe or over HTTP."""

import json
from typing import Any

import pydantic_core

from geom.core.errors import BadJson

_ENCODER = json.JSONEncoder(allow_nan=False, check_circular=False, separators=(",", ":"))


def read_message(data: bytes) -> Any:
    try:
        return json.loads(data)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise BadJson(f"this is not JSON: {error.msg.lower()} at {place}. Mend it there.") from None
    except (ValueError, RecursionError):
        problem = "is not text, or is nested too deeply, or has a number of thousands of digits"
        raise BadJson(f"this {problem}. Send plain JSON in UTF-8.") from None


def message(data: object) -> str:
    """On one line, in ASCII, and with no NaN, which other languages refuse."""
    return _ENCODER.encode(data)


def json_bytes(data: object) -> bytes:
    """This writes floats several times faster than the standard library."""
    return pydantic_core.to_json(data, inf_nan_mode="null")
