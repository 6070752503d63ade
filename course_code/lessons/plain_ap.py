"""COCO's AP in plain loops: slow, and all there is to it. The tests hold `evaluate` to this.

It leaves out only the size ranges and the truths that need not be found, such as crowd regions.
The chapter on AP shows these functions, so their lines are short.
"""

from collections import Counter
from typing import Any

import numpy as np

from ..boxes import iou
from ..engine.ranking import CAP
from ..metrics.scores import COCO_THRESHOLDS
from ..tables import Detections, Truths


def plain_ap(truths: Truths, detections: Detections) -> float:
    """The mean over the classes and the thresholds."""
    aps = []
    for label in sorted(set(truths.labels)):
        real = truths[truths.labels == label]
        found = detections[detections.labels == label]
        for threshold in COCO_THRESHOLDS:
            correct = match_in_turn(real, found, threshold)
            aps.append(mean_height(correct, len(real)))
    return float(np.mean(aps))


def match_in_turn(real: Truths, found: Detections, threshold: float) -> list[bool]:
    """Down the ranking: is each a true positive?"""
    ranking = np.lexsort((found.images, -found.scores))
    taken, correct = set(), []
    seen: Counter[Any] = Counter()
    for row in ranking:
        box, image = found.boxes[row], found.images[row]
        seen[image] += 1
        if seen[image] > CAP:
            continue
        best, best_iou = None, threshold
        for truth in np.flatnonzero(real.images == image):
            overlap = iou(box, real.boxes[truth])
            if truth not in taken and overlap >= best_iou:
                best, best_iou = truth, overlap
        if best is not None:
            taken.add(best)
        correct.append(best is not None)
    return correct


def mean_height(correct: list[bool], objects: int) -> float:
    """The envelope, read at COCO's recall points."""
    curve, hits = [], 0
    for rank, is_correct in enumerate(correct, start=1):
        hits += is_correct
        curve.append((hits / objects, hits / rank))
    heights = []
    for point in np.linspace(0, 1, 101):
        beyond = [p for r, p in curve if r >= point]
        heights.append(max(beyond, default=0))
    return float(np.mean(heights))
