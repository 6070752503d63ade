"""Turn decoded records into arrays."""

import struct
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import count
from typing import TypeVar

import numpy as np

from ..arrays import Floats
from ..files.rows import IdColumn
from ..listing import Id
from .records import Annotation, Result

Record = TypeVar("Record", Annotation, Result)

_ROW = np.dtype([("box", "=f8", 4), ("value", "=f8"), ("image", "=i4"), ("class", "=i4")])
_pack_row = struct.Struct("=5d2i").pack


def columns(
    batches: Iterable[Sequence[Record]], value: Callable[[Record], float]
) -> tuple[Floats, Floats, IdColumn, IdColumn]:
    """The boxes of all records, one more `value` from each, and their images and classes."""
    images, classes = (defaultdict[Id, int](count().__next__) for _ in range(2))
    parts = []
    for batch in batches:
        packed = [
            _pack_row(x, y, w, h, value(r), images[r.image_id], classes[r.category_id])
            for r in batch
            for x, y, w, h in [r.bbox]
        ]
        parts.append(np.frombuffer(b"".join(packed), _ROW))
    boxes, values, image, label = (
        np.concatenate([part[n] for part in parts]) for n in _ROW.names or ()
    )
    return boxes, values, IdColumn(list(images), image), IdColumn(list(classes), label)
