"""Precision against recall, and the area under that curve."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..arrays import Bools, Floats, Ints, run_starts
from ..engine.matching import THRESHOLD, Matching, Tally
from ..tables import Detections, Truths

Points = Literal[11, 101] | None

# COCO's grid is linspace's, float error and all: its 0.70 lies a hair above a recall of 7/10.
_RECALL_POINTS = {11: np.arange(11) / 10, 101: np.linspace(0, 1, 101)}


@dataclass(frozen=True)
class Curve:
    """The walk down one class's ranking, an entry a detection. `rows` says which detection."""

    rows: Ints
    scores: Floats
    correct: Bools
    precision: Floats
    recall: Floats

    @property
    def envelope(self) -> Floats:
        """The best precision at each rank or any later one."""
        return np.maximum.accumulate(self.precision[::-1])[::-1]

    def average_precision(self, points: Points = None) -> float:
        """The exact area under the envelope, or its mean height at 11 or 101 recall points."""
        one_class = np.zeros(len(self.rows), dtype=np.intp)
        return float(_area_under_envelope(one_class, self.precision, self.recall, 1, points)[0])


def precision_recall(
    truths: Truths, detections: Detections, threshold: float = THRESHOLD, *, cap: int | None = None
) -> Curve:
    """The curve of one class. Choose it first if there are more: `truths[truths.labels == c]`.

    >>> truths = Truths([[0, 0, 9, 9], [20, 0, 29, 9]])
    >>> found = Detections([[40, 0, 49, 9], [0, 0, 9, 9]], scores=[0.9, 0.8])
    >>> curve = precision_recall(truths, found)
    >>> curve.precision.tolist(), curve.recall.tolist(), curve.average_precision()
    ([0.0, 0.5], [0.0, 0.5], 0.25)
    """
    matching = Matching.of(truths, detections, float(threshold), cap)
    ranking, objects = matching.ranking, int(matching.wanted().sum())
    if len(ranking.labels) > 1:
        raise ValueError(f"a curve describes one class, but there are {len(ranking.labels)}")
    if not objects:
        raise ValueError("recall is undefined: there is no object to find")
    hits, counted = matching.outcome()
    rows, correct = ranking.rows[counted], np.isin(np.flatnonzero(counted), hits.position)
    return walk(rows, detections.scores[rows], correct, objects)


def walk(rows: Ints, scores: Floats, correct: Bools, objects: int) -> Curve:
    """The curve of detections that are already ranked and judged."""
    found = np.cumsum(correct)
    return Curve(rows, scores, correct, found / np.arange(1, len(rows) + 1), found / objects)


class Curves:
    """The curves of a tally, for every threshold and class at once.

    For speed, they are worked out only at the hits, since the envelope changes nowhere else.
    """

    def __init__(self, tally: Tally) -> None:
        self.tally = tally
        classes = tally.classes[tally.position]
        curve = tally.level * tally.shape[1] + classes  # (K,) ascending
        self._hits = np.flatnonzero(tally.hit)  # (H,)
        self._curve, self._class = curve[self._hits], classes[self._hits].astype(np.intp)
        self._position = tally.position[self._hits]
        # For each hit, the first match of its curve and the first detection of its class.
        self._first_match = curve.searchsorted(np.arange(math.prod(tally.shape)))[self._curve]
        numbers = np.arange(tally.shape[1], dtype=tally.classes.dtype)
        self._first_position = tally.classes.searchsorted(numbers)[self._class]
        self._was_liable = tally.liable[tally.position]

    def average_precision(self, copies: Ints | None = None) -> Floats:
        """(T, C) COCO's AP; NaN without objects. Image i counts `copies[i]` times, if given."""
        tally, objects = self.tally, self.objects(copies)
        weight = 1 if copies is None else copies[tally.images]  # (N,)
        of_match = 1 if copies is None else copies[tally.images[tally.position]]  # (K,)
        found = _total(tally.hit * of_match, self._first_match, self._hits)
        wrong = _total(tally.liable * weight, self._first_position, self._position)
        wrong -= _total(self._was_liable * of_match, self._first_match, self._hits)
        precision = found / np.maximum(found + wrong, 1)
        recall = found / np.maximum(objects, 1)[self._class]
        ap = _area_under_envelope(self._curve, precision, recall, math.prod(tally.shape), 101)
        return np.where(objects > 0, ap.reshape(tally.shape), np.nan)

    def recall(self, kept: Bools | None = None) -> Floats:
        """(T, C) The recall at which each curve ends, if only the `kept` positions are there."""
        curves = self._curve if kept is None else self._curve[kept[self._position]]
        found = np.bincount(curves, minlength=math.prod(self.tally.shape))
        objects = self.objects()
        return found.reshape(self.tally.shape) / np.where(objects > 0, objects, np.nan)

    def objects(self, copies: Ints | None = None) -> Ints | Floats:
        """(C,) How many objects each class has."""
        weights = None if copies is None else copies[self.tally.object_images]
        return np.bincount(self.tally.object_classes, weights, self.tally.shape[1])


def mean_of_defined(values: Floats) -> float | None:
    """The mean of the values that are not NaN, or None if there is none."""
    defined = values[~np.isnan(values)]
    return float(defined.mean()) if len(defined) else None


def _total(counts: Bools | Ints, first: Ints, last: Ints) -> Ints:
    """The sum of `counts` from each index in `first` up to and with the one in `last`."""
    before = np.zeros(len(counts) + 1, dtype=np.int32)
    before[1:] = counts
    np.cumsum(before, out=before)
    return before[1:][last] - before[first]


def _area_under_envelope(
    curves: Ints, precision: Floats, recall: Floats, curve_count: int, points: Points
) -> Floats:
    """Add up the envelope's steps, curve by curve: each step's height times its width."""
    if points is not None and points not in _RECALL_POINTS:
        raise ValueError(f"points: expected 11, 101 or None for all points, got {points!r}")
    lowered = precision - 2 * curves  # each curve below the last, so none hides another
    corners = np.flatnonzero(lowered == np.maximum.accumulate(lowered[::-1])[::-1])
    curves, height, reach = curves[corners], precision[corners], recall[corners]
    if points:  # a step is as wide as the number of recall points on it
        reach = np.searchsorted(_RECALL_POINTS[points], reach, side="right").astype(float)
    width = np.where(run_starts(curves), reach, np.diff(reach, prepend=0))
    return np.bincount(curves, height * width, curve_count) / float(points or 1)
