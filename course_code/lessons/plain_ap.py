"""COCO's AP in plain loops: slow, and all there is to it. The tests hold `evaluate` to this.

It leaves out only the size ranges and the crowd regions.
"""

import numpy as np

from ..boxes import iou
from ..engine.ranking import CAP
from ..metrics.scores import COCO_THRESHOLDS
from ..tables import Detections, Truths


def plain_ap(truths: Truths, detections: Detections) -> float:
    """The mean AP over the thresholds and the classes that have a truth."""
    aps = []
    for label in sorted(set(truths.labels)):
        objects = truths[truths.labels == label]
        found = detections[detections.labels == label]
        for threshold in COCO_THRESHOLDS:
            correct = match_in_turn(objects, found, threshold)
            aps.append(mean_height(correct, len(objects)))
    return float(np.mean(aps))


def match_in_turn(truths: Truths, found: Detections, threshold: float) -> list[bool]:
    """Down the ranking of one class: is each a true positive?"""
    ranking = np.lexsort((found.images, -found.scores))
    taken, seen, correct = set(), [], []
    for row in ranking:
        image = found.images[row]
        seen.append(image)
        if seen.count(image) > CAP:
            continue
        best, best_iou = None, threshold
        for truth in np.flatnonzero(truths.images == image):
            overlap = iou(found.boxes[row], truths.boxes[truth])
            if truth not in taken and overlap >= best_iou:
                best, best_iou = truth, overlap
        if best is not None:
            taken.add(best)
        correct.append(best is not None)
    return correct


def mean_height(correct: list[bool], objects: int) -> float:
    """The envelope's mean height at COCO's recall points."""
    curve, hits = [], 0
    for rank, is_correct in enumerate(correct, start=1):
        hits += is_correct
        curve.append((hits / objects, hits / rank))
    heights = []
    for point in np.linspace(0, 1, 101):
        beyond = [p for recall, p in curve if recall >= point]
        heights.append(max(beyond, default=0))
    return float(np.mean(heights))
