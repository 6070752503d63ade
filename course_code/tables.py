"""What is there and what was reported: the two tables that every evaluation starts from.

Both hold one row a box, for one image or for a whole data set. Labels and image ids may be
numbers or text. A single value stands for every row, so a small example needs neither.

A table owns its columns, and they can be changed: in place, or by assigning a new one. All that
follows from a column is worked out when it is needed, so nothing goes stale.
"""

from collections.abc import Sequence
from copy import copy
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .arrays import Bools, Floats, as_floats, one_each, refuse
from .boxes import BoxFormat, corner_area, corners_and_size
from .listing import Listing


class _Table:
    boxes: Floats  # (N, 4)
    labels: NDArray[Any]  # (N,)
    images: NDArray[Any]  # (N,)
    _given_areas: Floats  # (N,) width times height, as they came
    _COLUMNS: ClassVar[tuple[str, ...]] = ("boxes", "labels", "images", "_given_areas")

    def __init__(
        self,
        boxes: ArrayLike,
        labels: ArrayLike,
        images: ArrayLike,
        box_format: BoxFormat,
        allow_inverted: bool,
    ) -> None:
        name = type(self).__name__.lower()
        corners, size = corners_and_size(boxes, box_format, name, allow_inverted=allow_inverted)
        corners, size = corners.reshape(-1, 4), size.reshape(-1, 2)
        vars(self)["boxes"] = corners.copy() if box_format == "xyxy" else corners
        vars(self)["_given_areas"] = (
            size[:, 0] * size[:, 1] if box_format == "xywh" else corner_area(corners)
        )
        self.labels, self.images = np.asarray(labels), np.asarray(images)

    def __setattr__(self, name: str, value: Any) -> None:
        """A new column is checked and copied."""
        if name == "boxes":
            corners = corners_and_size(value, "xyxy", allow_inverted=True)[0].reshape(-1, 4)
            if len(corners) != len(self):
                raise ValueError(f"boxes: expected {len(self)} rows, got {len(corners)}")
            vars(self)["boxes"] = corners.copy()
            self._forget_given_areas()
        elif name in self._COLUMNS:
            vars(self)[name] = one_each(value, len(self), name).copy()
        else:
            super().__setattr__(name, value)

    def _forget_given_areas(self) -> None:
        self._given_areas = corner_area(self.boxes)

    @property
    def box_areas(self) -> Floats:
        """Width times height of each box."""
        now, given = corner_area(self.boxes), self._given_areas
        # (x + w) - x can round away from w, and so cross a threshold that pycocotools does not.
        # So the area as given stands for as long as the corners agree with it.
        np.copyto(now, given, where=np.abs(now - given) <= 1e-9 * np.abs(given))
        return now

    @classmethod
    def join(cls, tables: Sequence[Self]) -> Self:
        """One table with the rows of several, such as one for each image or batch.

        >>> Truths.join([Truths([0, 0, 9, 9], images=k) for k in range(3)]).images.tolist()
        [0, 1, 2]
        """
        if not len(tables) or not all(isinstance(table, cls) for table in tables):
            raise ValueError(f"tables: expected one or more {cls.__name__}")
        filled = [table for table in tables if len(table)] or [tables[0]]
        whole = copy(filled[0])
        if any(vars(table).get("listing") != vars(whole).get("listing") for table in filled):
            raise ValueError("tables: they come from different files, which number things apart")
        for name in cls._COLUMNS:
            parts = [vars(table)[name] for table in filled]
            if len({part.dtype.kind == "U" for part in parts}) > 1:
                raise ValueError(f"{name}: text in one table and numbers in another")
            vars(whole)[name] = np.concatenate(parts)
        return whole

    def __len__(self) -> int:
        return len(self.boxes)

    def __getitem__(self, rows: Any) -> Self:
        """A new table of the chosen rows: an index, a slice, a list of rows or a mask."""
        chosen = np.atleast_1d(np.arange(len(self))[rows])
        part = copy(self)
        vars(part).update({name: vars(self)[name].take(chosen, axis=0) for name in self._COLUMNS})
        return part

    def replaced(self, **columns: ArrayLike) -> Self:
        """A copy with other values in the named columns.

        >>> Truths([[0, 0, 9, 9]] * 2).replaced(labels=["cup", "vase"]).labels.tolist()
        ['cup', 'vase']
        """
        changed = self[:]
        for name, values in columns.items():
            if name not in self._COLUMNS:
                raise ValueError(f"{type(self).__name__} has no column {name!r}")
            setattr(changed, name, values)
        return changed

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {len(self)} boxes>"


class Truths(_Table):
    """The objects that are really there, with the columns `boxes`, `labels` and `images`.

    `crowd` marks regions that hold many unlabelled objects, and `ignore` marks objects that need
    not be found, such as VOC's difficult ones. `areas` decides which objects are small, medium
    and large; it is the area of the box unless given. `boxes` holds corners, whatever
    `box_format` they came in. A `listing` names the images and classes.

    >>> truths = Truths([[0, 0, 10, 10], [20, 0, 30, 10]], labels=["cup", "vase"])
    >>> truths[truths.labels == "vase"].boxes.tolist()
    [[20.0, 0.0, 30.0, 10.0]]
    """

    crowd: Bools
    ignore: Bools
    _areas: Floats
    _COLUMNS = (*_Table._COLUMNS, "crowd", "ignore", "_areas")

    def __init__(
        self,
        boxes: ArrayLike,
        labels: ArrayLike = 0,
        images: ArrayLike = 0,
        *,
        crowd: ArrayLike = False,
        ignore: ArrayLike = False,
        areas: ArrayLike | None = None,
        box_format: BoxFormat = "xyxy",
        listing: Listing | None = None,
    ) -> None:
        super().__init__(boxes, labels, images, box_format, allow_inverted=False)
        self.crowd, self.ignore = as_floats(crowd, "crowd") != 0, as_floats(ignore, "ignore") != 0
        self.areas = self._given_areas if areas is None else areas
        self.listing = listing

    def __setattr__(self, name: str, value: Any) -> None:
        if name in ("crowd", "ignore"):
            value = one_each(as_floats(value, name), len(self), name) != 0
        super().__setattr__(name, value)

    @property
    def areas(self) -> Floats:
        """The area that decides each object's size. It grows and shrinks with the box."""
        now, given = self.box_areas, self._given_areas
        filled = np.divide(self._areas, given, out=np.ones(len(self)), where=given > 0)
        areas = np.where(now == given, self._areas, filled * now)
        areas.flags.writeable = False  # a change to this array would be lost: assign a new one
        return areas

    @areas.setter
    def areas(self, values: ArrayLike) -> None:
        areas = one_each(as_floats(values, "areas"), len(self), "areas")
        refuse(areas < 0, areas, "areas", "is negative")
        self._areas, self._given_areas = areas, self.box_areas

    def _forget_given_areas(self) -> None:
        self._areas = self.areas
        super()._forget_given_areas()

    @property
    def to_find(self) -> Bools:
        """The rows that a detector has to find: all but the crowds and the ignored."""
        return ~(self.crowd | self.ignore)


class Detections(_Table):
    """What a detector reported, with the columns `boxes`, `scores`, `labels` and `images`.

    An inverted box usually means the wrong `box_format`, and is refused. Real detectors do emit
    a few: `allow_inverted=True` scores them as pycocotools does.

    >>> found = Detections([[0, 0, 9, 9], [1, 1, 9, 9]], scores=[0.9, 0.2])
    >>> len(found[found.scores > 0.5])
    1
    """

    scores: Floats
    _COLUMNS = (*_Table._COLUMNS, "scores")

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
        super().__init__(boxes, labels, images, box_format, allow_inverted)
        self.scores = as_floats(scores, "scores")

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(name, as_floats(value, name) if name == "scores" else value)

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
        corners = [x1 + dx - wider, y1 + dy - taller, x2 + dx + wider, y2 + dy + taller]
        return self.replaced(boxes=np.stack(corners, axis=-1))
