"""The order in which detections are judged: class by class, best score first.

Shapes in this folder: N ranked detections, M truths, P pairs of the two, C classes, T thresholds.
"""

from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Bools, Floats, Ints, run_starts, stable_order
from ..listing import Listing, listing_for
from ..tables import Detections, Truths

CAP = 100
"""COCO keeps this many detections for each image and class."""

LVIS_CAP = 300
"""LVIS keeps this many for each image, of all classes together."""


class Ranking:
    """Detections in judging order, beside the truths that they are judged against.

    A detection's *position* is its index in this order. Equal scores go by image id and then by
    row, as in pycocotools. Classes and images are numbered from 0 in the order of their ids.
    """

    def __init__(self, truths: Truths, detections: Detections, cap: int | None = None) -> None:
        if not isinstance(truths, Truths) or not isinstance(detections, Detections):
            raise TypeError("expected Truths first and Detections second")
        if cap is not None and (not isinstance(cap, Integral) or cap < 1):
            raise ValueError(f"cap: expected a whole number, 1 or more, got {cap!r}")
        federation = truths.listing.federation if truths.listing else None
        self.truths: Truths = truths
        self.detections: Detections = detections
        self.cap: int = cap or (LVIS_CAP if federation else CAP)
        labels, truth_class, classes = renumber(truths.labels, detections.labels, "labels")
        image_keys, truth_image, images = renumber(truths.images, detections.images, "images")
        self.labels: NDArray[Any] = labels  # (C,) class number -> what the tables call it
        self.image_keys: NDArray[Any] = image_keys  # and the same for images
        self.truth_class: Ints = truth_class  # (M,)
        self.truth_image: Ints = truth_image  # (M,)

        best_first = np.argsort(images, kind="stable")  # the last tie-break is sorted first
        best_first = best_first[stable_order(-detections.scores[best_first])]
        standing = np.argsort(classes[best_first], kind="stable")
        rows = best_first[standing]
        classes, images = classes[rows], images[rows]
        place = _places(images, classes)
        if federation:
            capped = _places(images[np.argsort(standing)])[standing] >= self.cap
            present = np.column_stack([truths.images, truths.labels])
            checked = _among(detections, np.concatenate([present, federation.absent]))
            left_out = capped | ~(checked & (detections.box_areas > 0))[rows]
        else:
            left_out = capped = place >= self.cap

        kept = np.flatnonzero(~left_out) if left_out.any() else slice(None)  # for speed: no copies
        self.rows: Ints = rows[kept]  # (N,) position -> row of `detections`
        self.classes: Ints = classes[kept]  # (N,) ascending
        self.images: Ints = images[kept]  # (N,)
        self.place: Ints = place[kept]  # (N,) 0 for the best of its image and class
        self.standing: Ints = standing[kept]  # (N,) its rank if all classes stood in one line
        self.past_cap: Ints = rows[capped]  # the rows that the cap dropped
        self.excused: Bools = np.zeros(len(self.rows), dtype=bool)  # (N,) no error if unmatched
        if federation:
            self.excused = _among(detections, federation.incomplete)[self.rows]

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def areas(self) -> Floats:
        """(N,) The area of each detection's box."""
        return self.detections.box_areas[self.rows]

    @cached_property
    def class_starts(self) -> Ints:
        """(C + 1,) Class c holds the positions from `class_starts[c]` up to the next."""
        numbers = np.arange(len(self.labels) + 1, dtype=self.classes.dtype)
        return self.classes.searchsorted(numbers)

    @cached_property
    def listing(self) -> Listing:
        """The files' own ids, names and sizes, under this ranking's class and image numbers."""
        return listing_for(self.truths.listing, self.image_keys.tolist(), self.labels.tolist())

    @property
    def image_count(self) -> int:
        """How many images there are: with a listing, those without any box count too."""
        listed = self.truths.listing.image_ids if self.truths.listing else []
        return max(len(listed), len(self.image_keys))


def renumber(
    first: NDArray[Any], second: NDArray[Any], name: str
) -> tuple[NDArray[Any], Ints, Ints]:
    """Number the ids of two columns alike. Return the sorted ids and both columns as numbers."""
    filled = [column for column in (first, second) if len(column)] or [first]
    if len({isinstance(column[0], str) for column in filled if len(column)}) > 1:
        raise ValueError(f"{name}: text on one side and numbers on the other can never match")
    both = np.concatenate(filled)
    if both.dtype.kind in "iu" and len(both) and both.min() >= 0 and both.max() < 2 * len(both):
        both = both.astype(np.intp, copy=False)
        present = np.bincount(both) > 0  # for speed: small ids need no sort
        ids, numbers = np.flatnonzero(present), (np.cumsum(present) - 1)[both]
    else:
        try:
            ids, numbers = np.unique(both, return_inverse=True)
        except TypeError as error:
            raise ValueError(f"{name}: expected all numbers or all text") from error
    numbers = numbers.astype(np.min_scalar_type(len(ids)))  # for speed: short integers sort fastest
    return ids, numbers[: len(first)], numbers[len(first) :]


def _places(images: Ints, *sorted_columns: Ints) -> Ints:
    """For each row, how many earlier rows have its image and its value in the other columns."""
    by_image = np.argsort(images, kind="stable")
    starts = run_starts(*(column[by_image] for column in (images, *sorted_columns)))
    steps = np.arange(len(images), dtype=np.int32)
    place = np.empty_like(steps)
    place[by_image] = steps - np.maximum.accumulate(steps * starts)
    return place


def _among(detections: Detections, image_and_class: Ints) -> Bools:
    """Which detections have one of these `(K, 2)` combinations of image and class."""
    images, classes = image_and_class.astype(np.int64).T
    own = detections.images.astype(np.int64) << 32 | detections.labels.astype(np.int64)
    return np.isin(own, images << 32 | classes)
