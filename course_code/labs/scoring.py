"""AP with an interval, from the book's bootstrap over images."""

from collections.abc import Sequence

from ..engine.matching import THRESHOLD
from ..lessons.answers import Estimate
from ..metrics.bootstrap import compare
from ..tables import Detections, Truths


def ap_lead(
    truths: Truths,
    detections: Detections,
    over: Detections,
    thresholds: float | Sequence[float] = THRESHOLD,
) -> Estimate:
    """The AP of `detections` less that of `over`, with a paired interval. AP50 unless told."""
    result = compare(truths, over, detections, thresholds, resamples=400)
    return Estimate(result.difference, result.low, result.high)


def ap_row(truths: Truths, detections: Detections) -> dict[str, Estimate]:
    """AP50 and AP75 with their intervals. A run's AP is its lead over reporting nothing."""
    thresholds = {"AP50": 0.5, "AP75": 0.75}
    return {name: ap_lead(truths, detections, detections[:0], t) for name, t in thresholds.items()}
