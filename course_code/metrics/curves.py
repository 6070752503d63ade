"""Precision against recall, and the area under that curve."""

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
    """The T * C curves of a tally, end to end, with K matches along them.

    For speed, they are worked out only at their E *peaks*: the matches that a false positive or
    the end of the curve comes next after. Every other point is under the envelope.
    """

    def __init__(self, tally: Tally) -> None:
        self.tally, self._shape = tally, (len(tally.matched), len(tally.class_starts) - 1)
        self._position, self._hit = (
            np.concatenate(tally.matched),
            np.concatenate(tally.hits),
        )  # (K,)
        self._spared = tally.liable[self._position]  # (K,) its match saves it from being false
        lengths = [np.diff(matched.searchsorted(tally.class_starts)) for matched in tally.matched]
        self._starts = _before(np.concatenate(lengths))  # (T * C + 1,) each curve's first match

        false = _before(tally.liable)[1:][self._position] - _before(self._spared)[1:]
        is_peak = np.ones(len(false), dtype=bool)
        is_peak[:-1] = false[:-1] != false[1:]
        is_peak[self._starts[self._starts > 0] - 1] = True
        self._peaks = np.flatnonzero(is_peak)  # (E,)
        self._peak_counts = np.diff(self._peaks.searchsorted(self._starts))  # (T * C,)
        self._peak_positions = self._position[self._peaks]

    def average_precision(self, copies: Ints | None = None) -> Floats:
        """(T, C) COCO's AP; NaN without objects. Image i counts `copies[i]` times, if given."""
        tally, objects = self.tally, self.objects(copies)
        hit: Bools | Ints = self._hit
        spared: Bools | Ints = self._spared
        liable: Bools | Ints = tally.liable
        if copies is not None:
            weight = copies.take(tally.images)  # (N,)
            of_match = weight[self._position]
            hit, spared, liable = hit * of_match, spared * of_match, liable * weight

        def at_peaks(by_curve: Ints | Floats) -> Ints:
            """Spread values of shape (T, C) or (C,) over each curve's peaks."""
            return np.repeat(np.broadcast_to(by_curve, self._shape), self._peak_counts)

        hits, spares, liables = _before(hit), _before(spared), _before(liable)
        starts = self._starts[:-1].reshape(self._shape)
        found = hits[1:][self._peaks] - at_peaks(hits[starts])  # (E,)
        false = liables[1:][self._peak_positions] - spares[1:][self._peaks]
        false -= at_peaks(liables[tally.class_starts[:-1]] - spares[starts])
        precision = found / np.maximum(found + false, 1)
        recall = found / at_peaks(np.maximum(objects, 1))
        curves = np.repeat(np.arange(starts.size), self._peak_counts)
        ap = _area_under_envelope(curves, precision, recall, starts.size, 101)
        return np.where(objects > 0, ap.reshape(self._shape), np.nan)

    def recall(self, kept: Bools | None = None) -> Floats:
        """(T, C) The recall at which each curve ends, if only the `kept` positions are there."""
        hit = self._hit if kept is None else self._hit & kept[self._position]
        found, objects = np.diff(_before(hit)[self._starts]), self.objects()
        return found.reshape(self._shape) / np.where(objects > 0, objects, np.nan)

    def objects(self, copies: Ints | None = None) -> Ints | Floats:
        """(C,) How many objects each class has."""
        weights = None if copies is None else copies[self.tally.object_images]
        return np.bincount(self.tally.object_classes, weights, self._shape[1])


def mean_of_defined(values: Floats) -> float | None:
    """The mean of the values that are not NaN, or None if there is none."""
    defined = values[~np.isnan(values)]
    return float(defined.mean()) if len(defined) else None


def _before(counts: Bools | Ints) -> Ints:
    """The sum of the counts before each index, and at the end the sum of all."""
    total = np.zeros(len(counts) + 1, dtype=np.int32)
    total[1:] = counts
    return np.cumsum(total, out=total)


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
