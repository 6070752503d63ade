"""What a truth file says besides its boxes: the ids, names and sizes of images and classes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .arrays import Floats, Ints

Id = int | float | str

NOMINAL_SIDE = 640
"""Stands in for the sides of an image of unknown size: stretching an image changes no IoU."""


@dataclass(frozen=True, eq=False)
class Federation:
    """LVIS labels only some classes in each image. Both are `(K, 2)`: rows of image and class.

    In `absent`, someone made sure that the class is not there. In `incomplete`, not every object
    of the class has a box.
    """

    absent: Ints
    incomplete: Ints


@dataclass(frozen=True, eq=False)
class Listing:
    """The images and classes of a data set, with or without boxes.

    The `images` and `labels` of its tables are positions in these lists. `image_sizes` has a row
    of width and height for each image, which is NaN where the size is unknown. With a
    `federation`, the data set is scored by LVIS's rules. Where the boxes are not `in_pixels`,
    as in a YOLO folder without its photos, IoU and AP hold, but no object has a size.
    """

    image_ids: Sequence[Id]
    image_names: Sequence[str]
    image_sizes: Floats
    class_ids: Sequence[Id]
    class_names: Sequence[str]
    federation: Federation | None = None
    in_pixels: bool = True


def listing_for(whole: Listing | None, images: list[Any], labels: list[Any]) -> Listing:
    """The entries for these values of `images` and `labels`. An unlisted one names itself."""
    whole = whole or Listing([], [], np.empty((0, 2)), [], [])

    def entries(keys: list[Any], listed: Sequence[Any], unlisted: list[Any]) -> list[Any]:
        at = dict(enumerate(listed))
        return [at.get(key, default) for key, default in zip(keys, unlisted, strict=True)]

    sizes = entries(images, whole.image_sizes.tolist(), [[np.nan, np.nan]] * len(images))
    return Listing(
        entries(images, whole.image_ids, images),
        entries(images, whole.image_names, list(map(str, images))),
        np.array(sizes, dtype=float).reshape(-1, 2),
        entries(labels, whole.class_ids, labels),
        entries(labels, whole.class_names, list(map(str, labels))),
        in_pixels=whole.in_pixels,
    )
