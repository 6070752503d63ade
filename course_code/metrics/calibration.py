"""Is a score a probability? The reliability diagram, and its error."""

from dataclasses import dataclass
from numbers import Integral

import numpy as np

from ..arrays import Floats, Ints
from ..engine.judged import Judged
from .cuts import counted_at


@dataclass(frozen=True)
class Calibration:
    """Detections in equal bins of score, with an entry for each bin that is not empty.

    The bin from `low[k]` up to `high[k]` holds `count[k]` detections. Their mean score is
    `score[k]`, and the share `precision[k]` of them are true positives.
    """

    low: Floats
    high: Floats
    count: Ints
    score: Floats
    precision: Floats

    @property
    def error(self) -> float:
        """The expected calibration error: the gap between score and precision, by detection."""
        return float(np.average(np.abs(self.score - self.precision), weights=self.count))


def calibration(judged: Judged, cut: float = 0, *, bins: int = 10) -> Calibration | None:
    """Bin the detections that score `cut` or more. The error depends on that cut.

    None means that no detection is left, or that the scores cannot be probabilities.

    >>> from course_code import Detections, Truths, judge
    >>> found = Detections([[0, 0, 9, 9], [40, 0, 49, 9]], scores=0.75)
    >>> diagram = calibration(judge(Truths([[0, 0, 9, 9]]), found))
    >>> diagram.precision.tolist(), diagram.error
    ([0.5], 0.25)
    """
    if not isinstance(bins, Integral) or bins < 1:
        raise ValueError(f"bins: expected a whole number, 1 or more, got {bins!r}")
    reported, kept = judged.reported, counted_at(judged, cut)
    if not kept.any() or reported.score.min() < 0 or reported.score.max() > 1:
        return None
    scores, correct = reported.score[kept], reported.are("correct")[kept]
    edges = np.arange(bins + 1) / bins
    which = edges[1:-1].searchsorted(scores, side="right")
    count = np.bincount(which)
    filled = np.flatnonzero(count)
    score, precision = (np.bincount(which, v)[filled] / count[filled] for v in (scores, correct))
    return Calibration(edges[filled], edges[filled + 1], count[filled], score, precision)
