"""Puts far more moves past the oracle than the tests have time for, and compares twin tables.

Usage: python -m tests.ground.long_run SAMPLES [MOVES]

SAMPLES is the folder of sample files. One table in eight is made of its real meshes.
"""

import itertools
import multiprocessing
import sys
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path

from tests.ground.properties import a_twin_gets_the_same_rulings, nothing_goes_through_a_solid
from tests.ground.tables import Dice, random_terrain, sculpted_terrain


def trials(samples, seed):
    """The legal moves and the comparisons on one table, each None or else its fault."""
    with tempfile.TemporaryDirectory() as name:
        dice, folder = Dice(seed), Path(name)
        terrain = (
            sculpted_terrain(dice, samples) if seed % 16 > 13 else random_terrain(dice, folder)
        )
        compared = list(a_twin_gets_the_same_rulings(terrain, dice, folder))
        return list(nothing_goes_through_a_solid(terrain, dice, folder, tries=300)), compared


def main(samples, wanted=1_000_000):
    counts = Counter()
    with multiprocessing.Pool() as pool:
        results = pool.imap(partial(trials, Path(samples).resolve()), range(int(wanted) // 100))
        for seed, (moves, compared) in enumerate(results):
            for fault in filter(None, itertools.chain(moves, compared)):
                print(f"Table {seed}: {fault}", flush=True)
            counts.update(tables=1, moves=len(moves), leaks=sum(map(bool, moves)))
            counts.update(compared=len(compared), differ=sum(map(bool, compared)))
            if counts["moves"] >= int(wanted):
                break
    print("On {tables:,} tables, {leaks} of {moves:,} legal moves leak.".format_map(counts))
    print("Of {compared:,} rulings on their twins, {differ} differ.".format_map(counts))
    return int(counts["leaks"] > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
