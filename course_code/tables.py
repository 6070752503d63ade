"""What is there and what was reported: the two tables that every evaluation starts from.

Both hold one row a box, for one image or for a whole data set. Labels and image ids may be
numbers or text. A single value stands for every row, so a small example needs neither.
"""

from copy import copy
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, as_floats, one_each, refuse
from .boxes import BoxFormat, corners_and_size


class _Table:
    def __init__(self, corners: Floats, size: Floats, labels: ArrayLike, images: ArrayLike) -> None:
        self.boxes = corners.reshape(-1, 4)
        # From the sizes as given: (x + w) - x can round away from w, and so cross a threshold.
        self.box_areas = np.atleast_1d(size[..., 0] * size[..., 1])
        self.labels = one_each(labels, len(self), "labels")
        self.images = one_each(images, len(self), "images")

    def __len__(self) -> int:
        return len(self.boxes)

    def __getitem__(self, rows: Any) -> Self:
        """The table of the chosen rows: an index, a slice, a list of rows or a mask."""
        chosen = np.atleast_1d(np.arange(len(self))[rows])
        part = copy(self)
        vars(part).update({name: column[chosen] for name, column in vars(self).items()})
        return part

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {len(self)} boxes>"


class Truths(_Table):
    """The objects that are really there, with the columns `boxes`, `labels` and `images`.

    `crowd` marks regions that hold many unlabelled objects. `areas` decides which objects are
    small, medium and large; it is the area of the box unless given. `boxes` holds corners,
    whatever `box_format` they came in.

    >>> truths = Truths([[0, 0, 10, 10], [20, 0, 30, 10]], labels=["cup", "vase"])
    >>> truths[truths.labels == "vase"].boxes.tolist()
    [[20.0, 0.0, 30.0, 10.0]]
    """

    def __init__(
        self,
        boxes: ArrayLike,
        labels: ArrayLike = 0,
        images: ArrayLike = 0,
        *,
        crowd: ArrayLike = False,
        areas: ArrayLike | None = None,
        box_format: BoxFormat = "xyxy",
    ) -> None:
        super().__init__(*corners_and_size(boxes, box_format, "truths"), labels, images)
        self.crowd = one_each(as_floats(crowd, "crowd"), len(self), "crowd") != 0
        given = self.box_areas if areas is None else as_floats(areas, "areas")
        self.areas: Floats = one_each(given, len(self), "areas")
        refuse(self.areas < 0, self.areas, "areas", "is negative")


class Detections(_Table):
    """What a detector reported, with the columns `boxes`, `scores`, `labels` and `images`.

    An inverted box usually means the wrong `box_format`, and is refused. Real detectors do emit
    a few: `allow_inverted=True` scores them as pycocotools does.

    >>> found = Detections([[0, 0, 9, 9], [1, 1, 9, 9]], scores=[0.9, 0.2])
    >>> len(found[found.scores > 0.5])
    1
    """

    def __init__(
        self,
        boxes: ArrayLike,
        scores: ArrayLike,
        labels: ArrayLike = 0,
        images: ArrayLike = 0,
        *,
        box_format: BoxFormat = "xyxy",
        allow_inverted: bool = False,
    ) -> None:
        checked = corners_and_size(boxes, box_format, "detections", allow_inverted=allow_inverted)
        super().__init__(*checked, labels, images)
        self.scores: Floats = one_each(as_floats(scores, "scores"), len(self), "scores")

    def adjusted(self, shift: ArrayLike = (0, 0), factor: ArrayLike = (1, 1)) -> Self:
        """A copy with every centre moved by `shift` and every size multiplied by `factor`.

        >>> Detections([0, 0, 4, 4], 0.9).adjusted(shift=(1, 0), factor=(1, 2)).boxes.tolist()
        [[1.0, -2.0, 5.0, 6.0]]
        """
        dx, dy = one_each(as_floats(shift, "shift"), 2, "shift")
        fx, fy = factors = one_each(as_floats(factor, "factor"), 2, "factor")
        refuse(factors <= 0, factors, "factor", "is not positive")
        x1, y1, x2, y2 = self.boxes.T
        wider, taller = (x2 - x1) * ((fx - 1) / 2), (y2 - y1) * ((fy - 1) / 2)
        moved = copy(self)
        moved.boxes = np.stack(
            [x1 + dx - wider, y1 + dy - taller, x2 + dx + wider, y2 + dy + taller], axis=-1
        )
        moved.box_areas = self.box_areas * (fx * fy)
        return moved
