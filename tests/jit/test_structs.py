import numpy as np
import pytest

from geom.jit.decorators import kernel
from geom.jit.structs import Pointer, Struct, records
from geom.jit.threads import scratch


def struct(name, **fields):
    return type(name, (Struct,), {"__annotations__": fields})


FIRST = struct("Twin", wanted=int, other=int)
SECOND = struct("Twin", other=int, extra=float, wanted=int)


@kernel
def wanted_of(twins):
    return records(twins)[0].wanted


def test_two_structs_of_one_name_keep_their_own_layouts():
    first = np.array([FIRST.record(other=2, wanted=1)], FIRST.dtype)
    second = np.array([SECOND.record(wanted=3, other=4, extra=5.0)], SECOND.dtype)
    assert (wanted_of(first), wanted_of(second)) == (1, 3)


def test_two_structs_of_one_name_get_their_own_scratch():
    assert (scratch(FIRST).dtype, scratch(SECOND).dtype) == (FIRST.dtype, SECOND.dtype)
    assert scratch(FIRST) is scratch(FIRST)


def test_a_struct_that_no_array_could_tell_from_another_is_refused():
    struct("Counts", readings=Pointer[int])
    with pytest.raises(TypeError, match="Lengths has the same dtype as Counts"):
        struct("Lengths", readings=Pointer[float])


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"wanted": 1}, r"missing fields \['other'\]"),
        ({"wanted": 1, "other": 2, "typo": 3}, r"unknown fields \['typo'\]"),
        ({"wanted": 1, "typo": 3}, r"\['other'\].*\['typo'\]"),
    ],
)
def test_a_record_takes_every_field_and_no_other(values, message):
    with pytest.raises(TypeError, match=message):
        FIRST.record(**values)
