import numpy as np
import pytest

from geom.rays.build import build_tree
from geom.rays.tree import DEEPEST

RNG = np.random.default_rng(6)
DOUBLING = 2.0 ** np.linspace(-120, 19, 3000)[:, None] * np.ones(3)
SCATTERED = RNG.uniform(-50, 50, (5000, 3))
BOXES = {
    **{f"{n} boxes": (SCATTERED[:n], SCATTERED[:n] + 1) for n in (0, 1, 8, 9, 64, 65, 5000)},
    "identical": (np.zeros((1000, 3)), np.ones((1000, 3))),
    "points": (SCATTERED, SCATTERED),
    "points in a row": (SCATTERED * [1, 0, 0], SCATTERED * [1, 0, 0]),
    "exponential": (DOUBLING, DOUBLING * 1.5),
    "concentric": (-DOUBLING, DOUBLING),
}


@pytest.mark.parametrize("name", BOXES)
def test_every_box_is_in_one_leaf_inside_all_the_boxes_above_it(name):
    low, high = np.float32(BOXES[name])
    nodes, leaves = build_tree(*BOXES[name])

    def items_under(node, depth):
        assert depth <= DEEPEST
        found = []
        for box, child in zip(nodes["bounds"][node].T, nodes["child"][node], strict=True):
            if child:  # The root is no one's child, so 0 is an empty lane.
                held = leaves[~child] if child < 0 else items_under(child, depth + 1)
                held = [item for item in held if item >= 0]
                assert (box[:3] <= low[held]).all()
                assert (high[held] <= box[3:]).all()
                found += held
        return found

    assert sorted(items_under(0, 1)) == list(range(len(low)))
