"""The order in which detections are judged: class by class, best score first."""

from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Ints, run_starts
from ..tables import Detections, Truths

CAP = 100
"""COCO keeps this many detections for each image and class."""


class Ranking:
    """Detections in judging order, beside the truths that they are judged against.

    A detection's *position* is its index in this order. Equal scores go by image id and then by
    row, as in pycocotools. Classes and images are numbered from 0 in the order of their ids.
    """

    def __init__(self, truths: Truths, detections: Detections, cap: int = CAP) -> None:
        if not isinstance(truths, Truths) or not isinstance(detections, Detections):
            raise TypeError("expected Truths first and Detections second")
        if not isinstance(cap, Integral) or cap < 1:
            raise ValueError(f"cap: expected a whole number, 1 or more, got {cap!r}")
        class_ids, truth_class, classes = number(truths.labels, detections.labels, "labels")
        image_ids, truth_image, images = number(truths.images, detections.images, "images")
        self.truths: Truths = truths
        self.detections: Detections = detections
        self.cap: int = cap
        self.class_ids: NDArray[Any] = class_ids
        self.image_ids: NDArray[Any] = image_ids
        self.truth_class: Ints = truth_class
        self.truth_image: Ints = truth_image

        by_class = np.argsort(images, kind="stable")  # the last tie-break is sorted first
        by_class = by_class[_stable_order(-detections.scores[by_class])]
        by_class = by_class[np.argsort(classes[by_class], kind="stable")]
        classes, images = classes[by_class], images[by_class]
        by_image = np.argsort(images, kind="stable")
        steps = np.arange(len(detections))
        first = np.maximum.accumulate(steps * run_starts(images[by_image], classes[by_image]))
        place = np.empty_like(steps)
        place[by_image] = steps - first

        kept = place < cap
        self.rows: Ints = by_class[kept]  # position -> row of `detections`
        self.classes: Ints = classes[kept]
        self.images: Ints = images[kept]
        self.place: Ints = place[kept]  # 0 for the best of its image and class
        self.dropped_from: Ints = images[~kept]  # the image of each detection past the cap

    def __len__(self) -> int:
        return len(self.rows)


def number(first: NDArray[Any], second: NDArray[Any], name: str) -> tuple[NDArray[Any], Ints, Ints]:
    """Number the ids of two columns alike. Return the sorted ids and both columns as numbers."""
    filled = [column for column in (first, second) if len(column)] or [first]
    if len({isinstance(column[0], str) for column in filled if len(column)}) > 1:
        raise ValueError(f"{name}: text on one side and numbers on the other can never match")
    both = np.concatenate(filled)
    if both.dtype.kind in "iu" and len(both) and both.min() >= 0 and both.max() < 2 * len(both):
        present = np.bincount(both.astype(np.intp, copy=False)) > 0  # small ids need no sort
        ids, numbers = np.flatnonzero(present), (np.cumsum(present) - 1)[both]
    else:
        try:
            ids, numbers = np.unique(both, return_inverse=True)
        except TypeError as error:
            raise ValueError(f"{name}: expected all numbers or all text") from error
    numbers = numbers.astype(np.min_scalar_type(len(ids)))  # NumPy sorts short integers fastest
    return ids, numbers[: len(first)], numbers[len(first) :]


def _stable_order(values: Floats) -> Ints:
    """A stable argsort. NumPy's unstable sort is so much faster that it pays to mend its ties."""
    order = np.argsort(values)
    tie = np.cumsum(run_starts(values[order]), dtype=np.int64) * len(order)
    return (np.sort(tie + order) - tie).astype(np.intp, copy=False)
