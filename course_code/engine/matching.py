"""Matching by score: each detection in turn takes the best truth that is still free."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Ints, run_starts
from ..lessons.assignment import first_come
from ..tables import Detections, Truths
from .overlaps import Pairs, overlaps
from .ranking import CAP, Ranking

THRESHOLD = 0.5
"""The usual IoU that a match needs: the one behind AP50."""

SIZES = {"all": (0, 1e10), "small": (0, 32**2), "medium": (32**2, 96**2), "large": (96**2, 1e10)}
"""COCO's ranges of area, in square pixels. Both ends belong to a range."""


@dataclass(frozen=True)
class Matches:
    """One entry for each detection, in the order given.

    `truth` is the row of the object that it found, or -1. `ignored` marks the detections that
    count neither way: past the cap, absorbed by a crowd region, or of negative area.
    """

    truth: Ints
    ignored: Bools

    @property
    def correct(self) -> Bools:
        """The true positives."""
        return self.truth >= 0


def match(
    truths: Truths, detections: Detections, threshold: float = THRESHOLD, *, cap: int = CAP
) -> Matches:
    """Match detections to truths of the same image and class, as COCO does.

    The best score chooses first. It takes the free truth that it overlaps most, if that IoU is
    at least `threshold`. Here the looser box wins, because it has the higher score:

    >>> found = Detections([[0, 0, 10, 10], [2, 0, 12, 10]], scores=[0.6, 0.9])
    >>> match(Truths([[0, 0, 10, 10]]), found).truth.tolist()
    [-1, 0]
    """
    ranking = Ranking(truths, detections, cap)
    matcher = Matcher(ranking, overlaps(ranking, bar(threshold)))
    hits, counted = matcher.judge(threshold)
    truth = np.full(len(detections), -1)
    truth[ranking.rows[hits.position]] = hits.truth
    ignored = np.ones(len(detections), dtype=bool)
    ignored[ranking.rows] = ~counted
    return Matches(truth, ignored)


def bar(threshold: float) -> float:
    """The IoU to reach. A threshold of 1 forgives float error, as in pycocotools."""
    if not 0 < threshold <= 1:
        raise ValueError(f"threshold: expected an IoU above 0 and at most 1, got {threshold}")
    return min(threshold, 1 - 1e-10)


class Matcher:
    """Matches a ranking at any threshold, scoring the objects of one size.

    A truth is *wanted* if it has that size and is no crowd. A detection takes an unwanted truth
    only if no wanted one is left for it, and then counts neither way.
    """

    def __init__(self, ranking: Ranking, pairs: Pairs, size: str = "all") -> None:
        truths, (low, high) = ranking.truths, SIZES[size]
        areas = ranking.detections.box_areas
        self.wanted: Bools = truths.to_find & (low <= truths.areas) & (truths.areas <= high)
        self.objects = np.bincount(
            ranking.truth_class[self.wanted], minlength=len(ranking.class_ids)
        )
        self._has_size = ((low <= areas) & (areas <= high))[ranking.rows]
        last_resort = ~self.wanted[pairs.truth]
        self._pairs = pairs[np.argsort(2 * pairs.position + last_resort, kind="stable")]
        # A crowd is never used up, so each pair with one gets a seat of its own.
        crowd = truths.crowd[self._pairs.truth]
        self._seat = np.where(crowd, len(truths) + np.cumsum(crowd), self._pairs.truth)
        self._chooser = np.cumsum(run_starts(self._pairs.position)) - 1

    def judge(self, threshold: float) -> tuple[Pairs, Bools]:
        """Return the true positives in ranked order, and which positions count at all."""
        close = np.flatnonzero(self._pairs.iou >= bar(threshold))
        taken = self._pairs[close[first_come(self._chooser[close], self._seat[close])]]
        is_hit = self.wanted[taken.truth]
        counted = self._has_size.copy()
        counted[taken.position] = is_hit
        return taken[is_hit], counted
