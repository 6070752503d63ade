"""Notice boxes that are plainly not COCO's x, y, width and height in pixels."""

from collections.abc import Callable
from functools import cache
from typing import get_args

import numpy as np

from ..arrays import Floats, Ints, run_starts
from ..boxes import BoxFormat, convert, corners_and_size
from ..engine.matching import THRESHOLD
from ..engine.overlaps import overlaps
from ..engine.ranking import Ranking
from ..tables import Detections, Truths

FORMATS: dict[str, BoxFormat] = {
    name + unit: name for unit in ("", "-fraction") for name in get_args(BoxFormat)
}
"""How a file's boxes can be written. With `-fraction`, they are on 0-1 of the image's size."""

Suspicion = tuple[str, str] | None
"""The likely format and the evidence for it, or None if the boxes look right."""

_SAMPLE = 1000  # of the best-scoring detections: plenty to tell one format from another


def suspect_truth(boxes: Floats, image_sizes: Floats) -> Suspicion:
    """`image_sizes` has the width and height of each box's image, or NaN."""
    return _fractions(boxes) or _corners_outside(boxes, image_sizes)


def suspect_results(boxes: Floats, images: Ints, image_sizes: Floats, truths: Truths) -> Suspicion:
    """Judge the most confident detections by which reading puts them on the objects."""
    objects = _objects_in(truths, images)

    @cache
    def landing(box_format: BoxFormat) -> int:
        read = Detections(boxes, 1, 0, images, box_format=box_format, allow_inverted=True)
        return _landing(objects, read)

    if (suspicion := _lands_better(boxes, landing, len(boxes))) or landing("xywh"):
        return suspicion
    return _fractions(boxes) or _corners_outside(boxes, image_sizes)


def suspect_truth_beside(truths: Truths, confident: Detections) -> Suspicion:
    """Judge the truth by which reading puts it under the most confident detections."""
    objects = _objects_in(truths, confident.images)
    boxes = convert(objects.boxes, "xyxy", "xywh")  # as the file has them

    def landing(box_format: BoxFormat) -> int:
        corners, size = corners_and_size(boxes, box_format, allow_inverted=True)
        upright = (size >= 0).all(axis=1)
        return _landing(Truths(corners[upright], 0, objects.images[upright]), confident)

    return _lands_better(boxes, landing, len(confident)) if len(objects) else None


def best_scoring(scores: Floats) -> Ints:
    """The rows to judge a format by."""
    return np.argpartition(-scores, min(_SAMPLE, len(scores)) - 1)[:_SAMPLE]


def _objects_in(truths: Truths, images: Ints) -> Truths:
    return truths[~truths.crowd & np.isin(truths.images, images)]


def _landing(objects: Truths, detections: Detections) -> int:
    """How many detections lie on an object of any class."""
    pairs = overlaps(Ranking(objects, detections, cap=_SAMPLE), THRESHOLD, any_class=True)
    return int(run_starts(pairs.position).sum())


def _lands_better(boxes: Floats, landing: Callable[[BoxFormat], int], tried: int) -> Suspicion:
    as_given = landing("xywh")
    if as_given > tried / 2:
        return None
    if _could_be_corners(boxes) and landing("xyxy") >= 2 * as_given + 2:
        return "xyxy", "like corners: read that way, far more detections land on an object"
    if landing("cxcywh") >= max(10 * as_given + 5, tried / 4):
        return "cxcywh", "like centres and sizes: read that way, far more detections land"
    return None


def _fractions(boxes: Floats) -> Suspicion:
    if boxes.any() and (np.abs(boxes) <= 1.5).all(axis=1).mean() > 0.9:
        name = "xyxy-fraction" if _could_be_corners(boxes) else "xywh-fraction"
        return name, "normalised to 0-1 (if they are YOLO's centres, use cxcywh-fraction)"
    return None


def _corners_outside(boxes: Floats, image_sizes: Floats) -> Suspicion:
    as_size = (boxes[:, :2] + boxes[:, 2:] > 1.1 * image_sizes).any(axis=1).sum()
    as_corners = (boxes[:, 2:] > 1.1 * image_sizes).any(axis=1).sum()
    if as_size >= max(3, len(boxes) / 10) + 10 * as_corners and _could_be_corners(boxes):
        return "xyxy", "like corners: read as sizes, many would lie far outside their image"
    return None


def _could_be_corners(boxes: Floats) -> bool:
    return bool((boxes[:, 2:] >= boxes[:, :2]).all(axis=1).mean() > 0.95)
