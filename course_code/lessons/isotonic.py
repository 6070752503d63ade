"""Isotonic regression: turn scores into probabilities, and never reverse their order."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, as_finite, float_or_array, refuse


@dataclass(frozen=True)
class Isotonic:
    """A rising staircase. From the score `starts[k]` on, the probability is `heights[k]`."""

    starts: Floats
    heights: Floats

    def probability(self, scores: ArrayLike) -> Any:
        """The height of the step that each score is on. The first step has no lower end."""
        step = self.starts[1:].searchsorted(as_finite(scores, "scores"), side="right")
        return float_or_array(np.asarray(self.heights[step]))


class _Pool(NamedTuple):
    """Detections that are neighbours by score, from the score `start` up."""

    start: float
    right: float
    size: int

    @property
    def precision(self) -> float:
        return self.right / self.size


def fit_isotonic(scores: ArrayLike, correct: ArrayLike) -> Isotonic:
    """The rising staircase that lies closest to the verdicts, by squared error.

    `correct` says of each detection whether it is a true positive.

    >>> stairs = fit_isotonic([0.2, 0.4, 0.6, 0.8], [False, True, False, True])
    >>> stairs.starts.tolist(), stairs.heights.tolist()
    ([0.2, 0.4, 0.8], [0.0, 0.5, 1.0])
    >>> stairs.probability(0.7)
    0.5
    """
    scores, correct = as_finite(scores, "scores"), as_finite(correct, "correct")  # (N,), (N,)
    if scores.ndim != 1 or not len(scores) or correct.shape != scores.shape:
        raise ValueError(
            "scores, correct: expected one of each for one or more detections, "
            f"got shapes {scores.shape} and {correct.shape}"
        )
    refuse((correct != 0) & (correct != 1), correct, "correct", "is neither true nor false")

    # Equal scores must get one probability, so they start out in one pool.
    distinct, which, sizes = np.unique(scores, return_inverse=True, return_counts=True)
    pools: list[_Pool] = []
    for pool in map(_Pool, distinct.tolist(), np.bincount(which, correct).tolist(), sizes.tolist()):
        while pools and pools[-1].precision >= pool.precision:  # no step up, so merge the two
            below = pools.pop()
            pool = _Pool(below.start, below.right + pool.right, below.size + pool.size)
        pools.append(pool)
    return Isotonic(np.array([p.start for p in pools]), np.array([p.precision for p in pools]))
