"""Where bodies are in relation to openings agrees with the general gaps and arcs."""

import numpy as np

import geom
from geom.core.tolerances import CONTACT, LIMIT
from geom.measure import access, gaps
from geom.measure.arcs import measure_arcs
from geom.measure.body_batch import BodyBatch
from geom.scene.packed.body_arrays import copy_of, joined, spots_at
from geom.scene.scene import packed_scene


def test_access_is_what_the_gaps_and_arcs_of_each_pair_give():
    rng, bases = np.random.default_rng(0), [1.2, {"oval": [2, 1]}, {"rect": [2, 1]}]
    models = [
        {"id": f"n{i}", "at": [*rng.uniform([8, 12], [28, 26]), 3 * (i % 2)]}
        | {"base": bases[i % 3], "facing": 37 * i}
        for i in range(150)
    ]
    packed = packed_scene(geom.load("embassy").add(models=models))
    batch = BodyBatch.of(packed).joined_by(spots_at(rng.uniform([8, 12, 0], [28, 26, 6], (50, 3))))
    openings, rows = access.Openings.of(packed), np.arange(len(batch.bodies))
    found = openings.access(batch, rows)

    def measured(others):
        bodies, angles = joined([batch.bodies, others]), np.empty((found.distance.size, 2))
        pairs = np.stack(np.meshgrid(len(rows) + np.arange(len(others)), rows), -1).reshape(-1, 2)
        measure_arcs(bodies, pairs, angles)
        apart = gaps.gaps_between(bodies, pairs)[:, gaps.HORIZONTAL]
        return apart.reshape(len(rows), -1), angles[:, 0].reshape(len(rows), -1)

    backs = copy_of(holes := access._bodies(openings.each, thin=False))
    backs["heading"] *= -1
    (gap, off_front), (_, off_back) = measured(holes), measured(backs)
    distance, is_level = measured(spots_at(holes["at"]))[0], np.isfinite(found.distance)
    assert np.array_equal(found.distance[is_level], distance[is_level])
    assert np.array_equal(found.touches, is_level & (gap <= CONTACT + LIMIT))
    assert np.allclose(found.off_axis, np.minimum(off_front, off_back), rtol=0, atol=1e-9)
    assert found.touches.sum() > 20
