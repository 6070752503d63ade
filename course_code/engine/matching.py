"""Matching by score: each detection in turn takes the best truth that is still free."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..arrays import Bools, Floats, Ints, as_floats
from ..tables import Detections, Truths
from .overlaps import Pairs, overlaps
from .ranking import Ranking
from .seating import Seating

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


@dataclass(frozen=True)
class Tally:
    """All that AP needs to know of a ranking at T thresholds. The boxes play no further part.

    A detection that is `liable` is a false positive wherever it has no match. `matched` lists the
    positions that have one at each threshold, ascending. A match that is not among the `hits` has
    an unwanted truth, and counts neither way.
    """

    class_starts: Ints  # (C + 1,) the first position of each class
    images: Ints  # (N,)
    liable: Bools  # (N,)
    matched: list[Ints]  # T lists
    hits: list[Bools]  # one for each entry of `matched`
    object_classes: Ints  # one for each wanted truth
    object_images: Ints


class Matching:
    """A ranking matched at several thresholds, from its pairs of the same class."""

    def __init__(self, ranking: Ranking, pairs: Pairs, thresholds: float | Sequence[float]) -> None:
        self.ranking, self.thresholds = ranking, np.ravel(thresholds)
        limits = least_ious(thresholds)
        self.pairs = pairs[pairs.iou >= limits.min()]
        self._seating = Seating(self.pairs, ranking.truths.crowd, limits)
        self._truth_areas = ranking.truths.areas

    @classmethod
    def of(
        cls,
        truths: Truths,
        detections: Detections,
        thresholds: float | Sequence[float],
        cap: int | None = None,
    ) -> Self:
        """Rank the detections, find their overlaps, and match."""
        lowest = least_ious(thresholds).min()
        ranking = Ranking(truths, detections, cap)
        return cls(ranking, overlaps(ranking, lowest), thresholds)

    def wanted(self, size: str = "all") -> Bools:
        """(M,) The truths to find, of one size. A detection takes another only as a last resort."""
        truths = self.ranking.truths
        sized = size == "all" or not truths.listing or truths.listing.in_pixels
        return truths.to_find & sized & _has_size(self._truth_areas, size)

    def tally(self, size: str = "all") -> Tally:
        """The outcome at every threshold, scoring the objects of one size."""
        ranking, pairs, wanted = self.ranking, self.pairs, self.wanted(size)
        liable, hit = self._liable(size), wanted[pairs.truth]
        matters = hit | liable[pairs.position]  # for speed: other matches change nothing
        chosen = [np.flatnonzero(row & matters) for row in self._seating.taken(wanted)]
        return Tally(
            ranking.class_starts, ranking.images, liable,
            [pairs.position[k] for k in chosen], [hit[k] for k in chosen],
            ranking.truth_class[wanted], ranking.truth_image[wanted],
        )  # fmt: skip

    def outcome(self) -> tuple[Pairs, Bools]:
        """At the first threshold: the true positives in ranked order, and which positions count."""
        wanted, counted = self.wanted(), self._liable("all")
        taken = self.pairs[self._seating.taken(wanted)[0]]
        counted[taken.position] = wanted[taken.truth]
        return taken[wanted[taken.truth]], counted

    def _liable(self, size: str) -> Bools:
        return _has_size(self.ranking.areas, size) & ~self.ranking.excused


def match(
    truths: Truths, detections: Detections, threshold: float = THRESHOLD, *, cap: int | None = None
) -> Matches:
    """Match detections to truths of the same image and class, as COCO does.

    The best score chooses first. It takes the free truth that it overlaps most, if that IoU is
    at least `threshold`. Here the looser box wins, because it has the higher score:

    >>> found = Detections([[0, 0, 10, 10], [2, 0, 12, 10]], scores=[0.6, 0.9])
    >>> match(Truths([[0, 0, 10, 10]]), found).truth.tolist()
    [-1, 0]
    """
    matching = Matching.of(truths, detections, float(threshold), cap)
    hits, counted = matching.outcome()
    truth = np.full(len(detections), -1)
    truth[matching.ranking.rows[hits.position]] = hits.truth
    ignored = np.ones(len(detections), dtype=bool)
    ignored[matching.ranking.rows] = ~counted
    return Matches(truth, ignored)


def least_ious(thresholds: float | Sequence[float]) -> Floats:
    """(T,) The IoU to reach at each threshold. One of 1 forgives float error, as in pycocotools."""
    levels = as_floats(thresholds, "thresholds").ravel()
    if not len(levels):
        raise ValueError("thresholds: expected at least one")
    for level in levels.tolist():
        if not 0 < level <= 1:
            raise ValueError(f"threshold: expected an IoU above 0 and at most 1, got {level}")
    return np.minimum(levels, 1 - 1e-10)


def _has_size(areas: Floats, size: str) -> Bools:
    low, high = SIZES[size]
    return (low <= areas) & (areas <= high)
