"""Each kind of long work can be stopped from another thread."""

import contextvars

import pytest

import geom
from geom.core.stopping import STOP, Stopped, StopSignal, on_stop
from geom.jit.threads import spread

RULES = geom.rules("warzone")
HILL = {"id": "hill", "hill": {"outline": [[0, 0], [9, 0], [9, 8], [4, 5]], "height": 1}}


def under(stop, work):
    return contextvars.copy_context().run(lambda: (STOP.set(stop), work())[1])


@pytest.mark.parametrize(
    "work",
    [
        lambda scene: RULES.viewshed(scene, "south", cell=3).level,
        lambda scene: RULES.reach(scene, "marine", allowance=4).places,
        lambda scene: RULES.sight_matrix(scene),
        lambda scene: geom.load({"terrain": [HILL]}),
    ],
)
def test_stopped_work_gives_no_answer_and_spoils_no_later_one(work):
    scene, stop = geom.load("crossroads"), StopSignal()
    stop.set()
    with pytest.raises(Stopped):
        under(stop, lambda: work(scene))
    assert str(under(StopSignal(), lambda: work(scene))) == str(work(geom.load("crossroads")))


def test_a_batch_stops_between_its_slices():
    stop, begun = StopSignal(), []
    with pytest.raises(Stopped):
        under(stop, lambda: spread(lambda part: (begun.append(part), stop.set()), 10_000, 1, 1))
    assert len(begun) == 1


def test_a_step_that_was_cut_short_is_not_taken_for_done():
    stop, cuts = StopSignal(), []

    def step():
        with on_stop(lambda: cuts.append("cut")):
            stop.set()

    with pytest.raises(Stopped):
        under(stop, step)
    assert (cuts, stop.listeners) == (["cut"], [])
