"""The cost of giving a truth to a slot, for models that predict a set of boxes.

Both costs take N slots (`probabilities` over the classes, and corner `boxes` on 0-1) and
M truths (`labels` as column numbers of `probabilities`, and `truth_boxes`).
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, as_finite, one_each, refuse
from ..boxes import as_boxes, convert, pairwise_giou, pairwise_iou


@dataclass(frozen=True)
class Cost:
    """The three weighted terms of a cost, each an `(N, M)` table of slots by truths."""

    label: Floats
    distance: Floats
    overlap: Floats

    @property
    def total(self) -> Floats:
        """Their sum: the table to hand to `assign`."""
        return self.label + self.distance + self.overlap


def teaching_cost(
    probabilities: ArrayLike, boxes: ArrayLike, labels: ArrayLike, truth_boxes: ArrayLike
) -> Cost:
    """`-log(p) + 2 * L1 + (1 - IoU)`, with L1 on the corners. A perfect slot costs 0.

    A probability of 0 counts as the smallest positive float, so the box terms still decide.

    >>> teaching_cost([[1, 0]], [[0, 0, 1, 1]], [0], [[0, 0, 1, 0.5]]).total.tolist()
    [[1.5]]
    """
    p, slots, truths = _checked(probabilities, boxes, labels, truth_boxes)
    return Cost(
        label=-np.log(np.maximum(p, np.finfo(float).tiny)),
        distance=2 * _l1(slots, truths),
        overlap=1 - pairwise_iou(slots, truths),
    )


def detr_cost(
    probabilities: ArrayLike, boxes: ArrayLike, labels: ArrayLike, truth_boxes: ArrayLike
) -> Cost:
    """DETR's `-p + 5 * L1 - 2 * GIoU`, with L1 on centre and size. A perfect slot costs -3.

    >>> detr_cost([[1, 0]], [[0, 0, 1, 1]], [0], [[0, 0, 1, 1]]).total.tolist()
    [[-3.0]]
    """
    p, slots, truths = _checked(probabilities, boxes, labels, truth_boxes)
    return Cost(
        label=-p,
        distance=5 * _l1(convert(slots, "xyxy", "cxcywh"), convert(truths, "xyxy", "cxcywh")),
        overlap=-2 * pairwise_giou(slots, truths),
    )


def _l1(a: Floats, b: Floats) -> Floats:
    distance = np.zeros((len(a), len(b)))
    for k in range(4):
        distance += np.abs(a[:, k, None] - b[:, k])  # (N, 1), (M,) -> (N, M)
    return distance


def _checked(
    probabilities: ArrayLike, boxes: ArrayLike, labels: ArrayLike, truth_boxes: ArrayLike
) -> tuple[Floats, Floats, Floats]:
    """Return each slot's probability for each truth's class, and both sets of boxes."""
    slots = as_boxes(boxes).reshape(-1, 4)
    truths = as_boxes(truth_boxes, "truth_boxes").reshape(-1, 4)
    p = as_finite(probabilities, "probabilities")
    if p.ndim != 2 or len(p) != len(slots):
        raise ValueError(f"probabilities: expected {len(slots)} rows, got shape {p.shape}")
    refuse((p < 0) | (p > 1), p, "probabilities", "is outside 0-1; apply softmax to logits")
    classes = one_each(as_finite(labels, "labels"), len(truths), "labels")
    known = (classes >= 0) & (classes < p.shape[1]) & (classes % 1 == 0)
    refuse(~known, classes, "labels", f"is not one of the {p.shape[1]} columns of probabilities")
    return p[:, classes.astype(np.intp)], slots, truths
