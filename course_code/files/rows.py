"""What a reader hands over: boxes and ids as the files have them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..listing import Id


@dataclass(frozen=True)
class IdColumn:
    """The images or classes of all rows: each once in `ids`, and each row's place in that list.

    `names` goes with `ids`, where the file gives names as well.
    """

    ids: Sequence[Id]
    places: Ints
    names: Sequence[Id | None] = ()

    @classmethod
    def of(cls, column: Sequence[Id]) -> Self:
        place = {key: place for place, key in enumerate(dict.fromkeys(column))}
        return cls(list(place), np.fromiter(map(place.__getitem__, column), np.int32, len(column)))


@dataclass(frozen=True, kw_only=True)
class Rows:
    path: Path
    boxes: Floats  # (N, 4)
    box_format: str | None  # None in a COCO file, where it has to be checked
    images: IdColumn
    classes: IdColumn
    place: Callable[[int], str]  # where a row is, to say in a message
    notes: Sequence[str] = ()
    sources: Sequence[str | Path] = ()  # the files that were read, besides `path`

    @property
    def is_coco(self) -> bool:
        return self.box_format is None

    def written(self, named: str | None) -> str:
        """The format of the boxes, unless another is `named`."""
        return named or self.box_format or "xywh"


@dataclass(frozen=True, kw_only=True)
class ResultRows(Rows):
    scores: Floats  # (N,)
    leading: Floats | None = None  # (N, 5) in YOLO's files: the numbers that follow the class

    @property
    def counts_classes(self) -> bool:
        """In YOLO's files, a class is a position in the model's list."""
        return self.leading is not None


@dataclass(frozen=True, kw_only=True)
class TruthRows(Rows):
    """`listed_images` and `listed_classes` give each id its name, in the order of the files."""

    listed_images: Mapping[Id, Id | None]
    listed_classes: Mapping[Id, Id | None]
    image_sizes: Mapping[Id, tuple[float, float]]
    photos: Mapping[Id, str] = field(default_factory=dict)
    areas: Floats | None = None  # (N,), NaN where there is none
    crowd: Bools | None = None  # (N,)
    ignore: Bools | None = None  # (N,)
    absent: Sequence[tuple[Id, Id]] | None = None  # LVIS's pairs of image and class
    incomplete: Sequence[tuple[Id, Id]] = ()
    lists_empty_images: bool = True  # a YOLO folder without its photos does not
    lists_empty_classes: bool = True  # a VOC folder does not
