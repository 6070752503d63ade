"""Where a file can be read in two ways, the boxes decide: confident detections lie on objects."""

import numpy as np

from ..arrays import Floats, Ints, run_starts
from ..engine.matching import THRESHOLD
from ..engine.overlaps import overlaps
from ..engine.ranking import Ranking
from ..tables import Detections, Truths

SAMPLE = 1000  # of the best-scoring detections: plenty to tell one reading from another


def best_scoring(scores: Floats) -> Ints:
    """The rows to judge a reading by."""
    if len(scores) <= SAMPLE:
        return np.arange(len(scores))
    return np.argpartition(-scores, SAMPLE - 1)[:SAMPLE]


def objects_in(truths: Truths, images: Ints) -> Truths:
    """The boxes of these images, but for crowds, in a table that knows no rules of scoring."""
    rows = ~truths.crowd & np.isin(truths.images, images)
    return Truths(truths.boxes[rows], truths.labels[rows], truths.images[rows])


def landing(
    objects: Truths, detections: Detections, any_class: bool = True, threshold: float = THRESHOLD
) -> float:
    """How many detections lie on an object, each counted by its IoU."""
    pairs = overlaps(Ranking(objects, detections, cap=SAMPLE), threshold, any_class=any_class)
    return float(pairs.iou[run_starts(pairs.position)].sum())
