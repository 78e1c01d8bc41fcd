import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from geom import GeomError
from geom.core import units


@pytest.mark.parametrize(
    "typed",
    [
        *(1.5, np.float32(1.5), "1.5", "1,5", " 1.5 in ", "1.5 Inches", "15e-1", "+1.5"),
        *('1.5"', "1.5\u201d", "1.5''", '1 1/2"', "1-1/2 in", "1\u00bd", "3/2"),
        *("38.1mm", "38,1 MM", "38.1\u00a0mm", "3.81 cm", ".0381m", "0.125 ft", "1/8'"),
    ],
)
def test_a_length_reads_the_same_however_it_is_typed(typed):
    assert units.inches(typed) == pytest.approx(1.5)


def test_only_a_bare_number_takes_the_files_units():
    assert units.inches(254, "mm") == units.inches("254", "mm") == pytest.approx(10)
    assert units.inches("2in", "mm") == 2


@pytest.mark.parametrize("typed", ["-1 1/2", "\u22121.5"])
def test_a_sign_covers_the_whole_length(typed):
    assert units.inches(typed) == -1.5


@pytest.mark.parametrize(
    "typed", ["", "mm", "1/0", "1.2.3", "3'6\"", "1e999", True, None, [1], math.nan, 10**400, 1e12]
)
def test_what_is_no_length_is_refused(typed):
    with pytest.raises(GeomError) as caught:
        units.inches(typed)
    assert caught.value.code == "bad-value"


def test_a_comma_that_may_mark_thousands_is_not_guessed_at():
    with pytest.raises(GeomError, match=r"1200 or 1\.200"):
        units.inches("1,200mm")


def test_a_misspelt_unit_is_named():
    with pytest.raises(GeomError, match='"mn" is not a unit'):
        units.inches("30mn")


@pytest.mark.parametrize("typed", [90, "90", "90\u00b0", "90 deg", "90 Degrees"])
def test_angles_are_degrees(typed):
    assert units.degrees(typed) == 90


@pytest.mark.parametrize("read", [units.degrees, units.number])
def test_a_length_is_neither_an_angle_nor_a_plain_number(read):
    with pytest.raises(GeomError, match="90mm"):
        read("90mm")


@given(st.floats(-1e4, 1e4) | st.integers(1, 2000).map(lambda mm: units.inches(f"{mm}mm")))
def test_a_written_length_reads_back_exactly(length):
    assert units.inches(units.written(length)) == length
