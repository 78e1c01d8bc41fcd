"""Nothing public is removed, renamed, newly required or changed in type. Additions pass."""

import jsonschema
import pytest

from geom.referee.answers import Answer
from tests.compatibility import pins, surface
from tests.compatibility.described import of_input, of_output, of_signature


def test_every_pinned_promise_is_kept():
    assert pins.breaks(pins.read(), surface.today()) == []


def test_answers_have_the_types_that_are_pinned():
    for asked in surface.answers().values():
        if isinstance(asked.answer, Answer):
            jsonschema.validate(asked.to_dict(), surface.declared(asked.answer))


def is_kept(before, after):
    return not pins.breaks(set(before), {(s, r): v for s, r, v in after})


@pytest.mark.parametrize(
    ("later", "kept"),
    [
        (lambda a, b, *, c=1, d=2: None, True),
        (lambda a, b=0, c=1: None, True),
        (lambda a, b: None, False),
        (lambda a, z, *, c=1: None, False),
        (lambda b, a, *, c=1: None, False),
        (lambda a, *, b, c=1: None, False),
        (lambda a, b, *, c=2: None, False),
        (lambda a, b, *, c=1, d: None, False),
    ],
)
def test_a_signature_may_only_grow(later, kept):
    assert is_kept(of_signature("f", lambda a, b, *, c=1: None), of_signature("f", later)) == kept


def fields(*required, **types):
    return {"properties": {k: {"type": v} for k, v in types.items()}, "required": required}


@pytest.mark.parametrize(
    ("later", "as_input", "as_output"),
    [
        (fields(a="number", b="string"), True, True),
        (fields(a=["number", "null"]), True, False),
        (fields("b", a="number", b="string"), False, True),
        (fields(a="string"), False, False),
        (fields(b="number"), False, False),
    ],
)
def test_an_input_may_widen_and_an_output_may_only_gain_fields(later, as_input, as_output):
    for describe, kept in (of_input, as_input), (of_output, as_output):
        assert is_kept(describe("x", fields(a="number")), describe("x", later)) == kept
