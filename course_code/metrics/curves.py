"""Precision against recall, and the area under that curve."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..arrays import Bools, Floats, Ints, run_starts
from ..engine.matching import THRESHOLD, Matcher, bar
from ..engine.overlaps import overlaps
from ..engine.ranking import CAP, Ranking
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
    truths: Truths, detections: Detections, threshold: float = THRESHOLD, *, cap: int = CAP
) -> Curve:
    """The curve of one class. Choose it first if there are more: `truths[truths.labels == c]`.

    >>> truths = Truths([[0, 0, 9, 9], [20, 0, 29, 9]])
    >>> found = Detections([[40, 0, 49, 9], [0, 0, 9, 9]], scores=[0.9, 0.8])
    >>> curve = precision_recall(truths, found)
    >>> curve.precision.tolist(), curve.recall.tolist(), curve.average_precision()
    ([0.0, 0.5], [0.0, 0.5], 0.25)
    """
    ranking = Ranking(truths, detections, cap)
    if len(ranking.class_ids) > 1:
        raise ValueError(f"a curve describes one class, but there are {len(ranking.class_ids)}")
    matcher = Matcher(ranking, overlaps(ranking, bar(threshold)))
    if not matcher.objects.any():
        raise ValueError("recall is undefined: there is no object to find")
    hits, counted = matcher.judge(threshold)
    correct = np.isin(np.flatnonzero(counted), hits.position)
    found, rows = np.cumsum(correct), ranking.rows[counted]
    precision, recall = found / np.arange(1, len(rows) + 1), found / matcher.objects[0]
    return Curve(rows, detections.scores[rows], correct, precision, recall)


def ap_by_class(classes: Ints, counted: Bools | Ints, hits: Ints, objects: Ints | Floats) -> Floats:
    """COCO's AP for every class of a ranking at once; NaN for a class without objects.

    `counted` says how many times each position counts, and `hits` lists the true positives.
    The envelope changes only at a hit, so the curve is worked out only there.
    """
    hits = hits[counted[hits] > 0]
    hit_class = classes[hits].astype(np.intp)
    class_start = classes.searchsorted(np.arange(len(objects), dtype=classes.dtype))
    seen_before, found_before = _total_before(counted), _total_before(counted[hits])
    seen = seen_before[hits + 1] - seen_before[class_start][hit_class]
    found = found_before[1:] - found_before[hits.searchsorted(class_start)][hit_class]
    precision, recall = found / seen, found / objects[hit_class]
    ap = _area_under_envelope(hit_class, precision, recall, len(objects), 101)
    return np.where(objects > 0, ap, np.nan)


def mean(values: Floats) -> float | None:
    """The mean of the defined values, or None if there is none."""
    defined = values[~np.isnan(values)]
    return float(defined.mean()) if len(defined) else None


def _total_before(counts: Bools | Ints) -> Ints:
    total = np.zeros(len(counts) + 1, dtype=np.int32)
    total[1:] = counts
    return np.cumsum(total, out=total)


def _area_under_envelope(
    classes: Ints, precision: Floats, recall: Floats, class_count: int, points: Points
) -> Floats:
    """Add up the envelope's steps, class by class: each step's height times its width."""
    if points is not None and points not in _RECALL_POINTS:
        raise ValueError(f"points: expected 11, 101 or None for all points, got {points!r}")
    lowered = precision - 2 * classes  # each class below the last, so none hides another
    corners = np.flatnonzero(lowered == np.maximum.accumulate(lowered[::-1])[::-1])
    classes, height, reach = classes[corners], precision[corners], recall[corners]
    if points:  # a step is as wide as the number of recall points on it
        reach = np.searchsorted(_RECALL_POINTS[points], reach, side="right").astype(float)
    width = np.where(run_starts(classes), reach, np.diff(reach, prepend=0))
    return np.bincount(classes, height * width, class_count) / float(points or 1)
