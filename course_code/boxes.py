"""Boxes and how much they overlap.

A box is `[x1, y1, x2, y2]` in continuous coordinates: its width is `x2 - x1`, with no "+1".
The functions take one box or an `(N, 4)` array, as lists or in any numeric dtype. They work
row by row, and return a float for one box and an array for many. The `pairwise_` functions
compare every box with every other.
"""

from collections.abc import Callable
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from .arrays import CHUNK, Floats, Ints, as_finite, as_floats, float_or_array, one_each, refuse

BoxFormat = Literal["xyxy", "xywh", "cxcywh"]


def convert(boxes: ArrayLike, source: BoxFormat, target: BoxFormat) -> Floats:
    """Convert between corners (`xyxy`), COCO's `xywh` and centre and size (`cxcywh`).

    >>> convert([10, 20, 30, 40], "xywh", "xyxy").tolist()
    [10.0, 20.0, 40.0, 60.0]
    """
    corners, size = corners_and_size(boxes, source)
    low, high = corners[..., :2], corners[..., 2:]
    _check_format(target)
    if target == "xyxy":
        return corners.copy()
    return np.concatenate([low if target == "xywh" else (low + high) / 2, size], axis=-1)


def area(boxes: ArrayLike) -> Any:
    """Width times height.

    >>> area([0, 0, 2, 2])
    4.0
    """
    return float_or_array(corner_area(as_boxes(boxes)))


def intersection(a: ArrayLike, b: ArrayLike) -> Any:
    """The area that both boxes cover.

    >>> intersection([0, 0, 2, 2], [1, 0, 3, 2])
    2.0
    """
    return float_or_array(shared_area(*_row_by_row(a, b)))


def union(a: ArrayLike, b: ArrayLike) -> Any:
    """The area that at least one of the boxes covers.

    >>> union([0, 0, 2, 2], [1, 0, 3, 2])
    6.0
    """
    return float_or_array(_shared_and_covered(*_row_by_row(a, b))[1])


def iou(a: ArrayLike, b: ArrayLike) -> Any:
    """Intersection over union, from 0 to 1. Two boxes without area score 0.

    >>> iou([0, 0, 4, 4], [[0, 0, 4, 2], [5, 5, 6, 6]]).tolist()
    [0.5, 0.0]
    """
    return float_or_array(corner_iou(*_row_by_row(a, b)))


def giou(a: ArrayLike, b: ArrayLike) -> Any:
    """Generalised IoU, from -1 to 1: IoU less the empty share of the box around both.

    >>> giou([0, 0, 1, 1], [3, 0, 4, 1])
    -0.5
    """
    return float_or_array(_giou(*_row_by_row(a, b)))


def pairwise_iou(a: ArrayLike, b: ArrayLike) -> Floats:
    """The `(N, M)` table of IoU between N boxes and M boxes."""
    return _every_pair(corner_iou, a, b)


def pairwise_giou(a: ArrayLike, b: ArrayLike) -> Floats:
    """The `(N, M)` table of GIoU between N boxes and M boxes."""
    return _every_pair(_giou, a, b)


def nms(boxes: ArrayLike, scores: ArrayLike, threshold: float, labels: ArrayLike = 0) -> Ints:
    """Non-maximum suppression: the rows to keep, best score first.

    A box is dropped if its IoU with a kept box of the same label is strictly above `threshold`.
    Of equal scores, the earlier row goes first.

    >>> nms([[0, 0, 10, 10], [1, 0, 11, 10], [20, 0, 30, 10]], [0.8, 0.9, 0.7], 0.5).tolist()
    [1, 2]
    """
    if not 0 <= threshold <= 1:
        raise ValueError(f"threshold: expected an IoU from 0 to 1, got {threshold}")
    corners = as_boxes(boxes).reshape(-1, 4)
    classes = one_each(labels, len(corners), "labels")
    confidence = one_each(as_floats(scores, "scores"), len(corners), "scores")
    ranked = np.argsort(-confidence, kind="stable")
    kept = np.zeros(len(corners), dtype=bool)
    for label in np.unique(classes):
        waiting = ranked[classes[ranked] == label]
        while len(waiting):
            best, waiting = waiting[0], waiting[1:]
            kept[best] = True
            waiting = waiting[corner_iou(corners[best], corners.take(waiting, axis=0)) <= threshold]
    return ranked[kept[ranked]]


def as_boxes(boxes: ArrayLike, name: str = "boxes") -> Floats:
    """Check corner boxes and return them as float64, shaped `(4,)` or `(N, 4)`."""
    return corners_and_size(boxes, "xyxy", name)[0]


def corners_and_size(
    boxes: ArrayLike, box_format: BoxFormat, name: str = "boxes", *, allow_inverted: bool = False
) -> tuple[Floats, Floats]:
    """Check boxes in any format. Return their corners, and their widths and heights."""
    _check_format(box_format)
    given = as_floats(boxes, name)
    if given.shape == (0,):
        given = given.reshape(0, 4)
    if given.ndim not in (1, 2) or given.shape[-1] != 4:
        raise ValueError(f"{name}: expected 4 numbers in each row, got shape {given.shape}")
    rows = as_finite(given.reshape(-1, 4), name)
    x, y, third, fourth = given.T
    if box_format == "xyxy":
        corners, size = given, np.array([third - x, fourth - y]).T
    elif box_format == "xywh":
        corners, size = np.stack([x, y, x + third, y + fourth], axis=-1), given[..., 2:]
    else:
        centre, size = given[..., :2], given[..., 2:]
        corners = np.concatenate([centre - size / 2, centre + size / 2], axis=-1)
    if not allow_inverted:
        problem = f"is inverted: read as {box_format}, its width or height is negative"
        refuse(size.reshape(-1, 2) < 0, rows, name, problem)
    return corners, size


def shared_area(a: Floats, b: Floats) -> Floats:
    """The intersection of boxes that are already checked. Leading axes broadcast."""
    width = np.minimum(a[..., 2], b[..., 2]) - np.maximum(a[..., 0], b[..., 0])
    height = np.minimum(a[..., 3], b[..., 3]) - np.maximum(a[..., 1], b[..., 1])
    shared: Floats = np.maximum(width, 0) * np.maximum(height, 0)
    return shared


def divide_or_zero(part: Floats, whole: Floats) -> Floats:
    """`part / whole`, where no part of nothing counts as 0."""
    return part / np.where(whole > 0, whole, 1)


def corner_area(boxes: Floats) -> Floats:
    """The area of boxes that are already checked."""
    return (boxes[..., 2] - boxes[..., 0]) * (boxes[..., 3] - boxes[..., 1])


def _shared_and_covered(a: Floats, b: Floats) -> tuple[Floats, Floats]:
    shared = shared_area(a, b)
    return shared, corner_area(a) + corner_area(b) - shared


def corner_iou(a: Floats, b: Floats) -> Floats:
    """The IoU of boxes that are already checked. Leading axes broadcast."""
    return divide_or_zero(*_shared_and_covered(a, b))


def _giou(a: Floats, b: Floats) -> Floats:
    shared, covered = _shared_and_covered(a, b)
    width = np.maximum(a[..., 2], b[..., 2]) - np.minimum(a[..., 0], b[..., 0])
    height = np.maximum(a[..., 3], b[..., 3]) - np.minimum(a[..., 1], b[..., 1])
    enclosing = width * height
    return divide_or_zero(shared, covered) - divide_or_zero(enclosing - covered, enclosing)


def _row_by_row(a: ArrayLike, b: ArrayLike) -> tuple[Floats, Floats]:
    first, second = as_boxes(a, "first boxes"), as_boxes(b, "second boxes")
    if first.shape != second.shape and 4 not in (first.size, second.size):
        raise ValueError(
            f"cannot compare {len(first)} boxes with {len(second)} row by row; "
            "pairwise_iou compares every pair"
        )
    return first, second


def _every_pair(measure: Callable[[Floats, Floats], Floats], a: ArrayLike, b: ArrayLike) -> Floats:
    first = as_boxes(a, "first boxes").reshape(-1, 1, 4)
    second = np.asfortranarray(as_boxes(b, "second boxes").reshape(1, -1, 4))  # column by column
    table = np.empty((len(first), second.shape[1]))
    rows = CHUNK // (second.shape[1] + 1) + 1
    for at in range(0, len(first), rows):  # (rows, 1, 4), (1, M, 4) -> (rows, M)
        table[at : at + rows] = measure(first[at : at + rows], second)
    return table


def _check_format(name: str) -> None:
    if name not in get_args(BoxFormat):
        raise ValueError(f"unknown box format {name!r}; use one of {get_args(BoxFormat)}")
