"""What a truth file says besides its boxes: the ids, names and sizes of images and classes."""

from collections.abc import Sequence
from dataclasses import dataclass

from .arrays import Floats, Ints

Id = int | float | str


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
    `federation`, the data set is scored by LVIS's rules.
    """

    image_ids: Sequence[Id]
    image_names: Sequence[str]
    image_sizes: Floats
    class_ids: Sequence[Id]
    class_names: Sequence[str]
    federation: Federation | None = None
