"""Times two ways of doing one job, by turns, and checks that they agree."""

import time
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

MOST_ROUNDS = 40
PATIENCE = 3
"""Seconds, after which a race starts no new round."""


class Result(NamedTuple):
    work: str
    peer: str
    threads: int
    ours: float
    """Answers a second."""
    theirs: float
    agreement: float
    """The share of answers that are the same."""
    least_agreement: float


def race(
    ours: Callable[[], Any], theirs: Callable[[], Any], tolerance: float = 0
) -> tuple[float, float, float]:
    """Each side's answers a second in its best round, and the share on which they agree.

    The peer may answer only the first of our questions.
    """
    answers = [np.asarray(run(), float).ravel() for run in (ours, theirs)]
    best = by_turns(ours, theirs).min(axis=0)
    agree = np.abs(answers[0][: len(answers[1])] - answers[1]) <= tolerance
    return len(answers[0]) / best[0], len(answers[1]) / best[1], float(agree.mean())


def by_turns(one: Callable[[], Any], other: Callable[[], Any]) -> NDArray[np.float64]:
    """(rounds, 2) seconds."""
    rounds, end = list[list[float]](), time.perf_counter() + PATIENCE
    while not rounds or (len(rounds) < MOST_ROUNDS and time.perf_counter() < end):
        rounds.append([seconds(one), seconds(other)])
    return np.array(rounds)


def best_of(run: Callable[[], Any], rounds: int = 9) -> float:
    return min(seconds(run) for _ in range(rounds))


def seconds(run: Callable[[], Any]) -> float:
    start = time.perf_counter()
    run()
    return time.perf_counter() - start
