"""Reads the facts of a `View` for one pair, or for every pair, under a choice of blockers."""

import numpy as np

from geom.games import Blockers
from geom.measure.body_batch import BodyBatch
from geom.scene.scene import packed_scene
from geom.sight.facts import Optics, Outward, View, every_pair
from geom.sight.pair import Pair


def pair(scene, source="a", target="b", **blockers):
    return Pair(packed_scene(scene), Optics(Blockers(**blockers)), source, target)


def assert_arrays_agree(scene, fact, **blockers):
    """Checks both kinds of view against single pairs, and returns (sources, targets, ...)."""
    names = list(scene.models)
    single = np.array([[fact(pair(scene, a, b, **blockers)) for b in names] for a in names])
    pairs = every_pair(range(len(names)), range(len(names)))
    given = BodyBatch.of(packed_scene(scene)), Optics(Blockers(**blockers)), pairs, 2
    shape = len(names), len(names), 2, *single.shape[2:]
    both, outward = (
        np.broadcast_to(fact(kind(*given)), (len(pairs), *shape[2:])).reshape(shape)
        for kind in (View, Outward)
    )
    for found in both[:, :, 0], both[:, :, 1].swapaxes(0, 1), outward[:, :, 0]:
        np.testing.assert_array_equal(found, single)
    return single
