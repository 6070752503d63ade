"""What the size of an object does to it: shifted squares, and cells of a feature map."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, as_finite, float_or_array, refuse
from ..boxes import iou


def shifted_iou(side: ArrayLike, dx: ArrayLike, dy: ArrayLike = 0) -> Any:
    """The IoU of a square with a copy moved by `dx` and `dy`, measured on the two boxes.

    >>> shifted_iou(3, 1)
    0.5
    """
    w, x, y = np.broadcast_arrays(_positive(side, "side"), as_finite(dx, "dx"), as_finite(dy, "dy"))
    square = np.stack([0 * w, 0 * w, w, w], axis=-1).reshape(-1, 4)
    moved = np.stack([x, y, x + w, y + w], axis=-1).reshape(-1, 4)
    return float_or_array(iou(square, moved).reshape(w.shape))


def largest_shift(side: ArrayLike, threshold: ArrayLike) -> Any:
    """How far a square can move along one axis and keep an IoU of at least `threshold`.

    >>> largest_shift(14, 0.75)
    2.0
    """
    t = _positive(threshold, "threshold")
    refuse(t > 1, t, "threshold", "is above 1")
    return float_or_array(_positive(side, "side") * (1 - t) / (1 + t))


def stride_span(size: ArrayLike, stride: ArrayLike) -> Any:
    """How many cells of a feature map an object spans, as a continuous length.

    >>> stride_span(16, [4, 8, 16, 32]).tolist()
    [4.0, 2.0, 1.0, 0.5]
    """
    return float_or_array(_positive(size, "size") / _positive(stride, "stride"))


def cell_centre(position: ArrayLike, stride: ArrayLike) -> Any:
    """The centre, in pixels, of the cell that holds `position`.

    >>> cell_centre(17, 16)
    24.0
    """
    s = _positive(stride, "stride")
    return float_or_array((np.floor(as_finite(position, "position") / s) + 0.5) * s)


def _positive(values: ArrayLike, name: str) -> Floats:
    numbers = as_finite(values, name)
    refuse(numbers <= 0, numbers, name, "is not positive")
    return numbers
