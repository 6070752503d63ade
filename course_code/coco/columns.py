"""Turn decoded records into arrays. Packing each as bytes is the fastest way out of Python."""

import struct
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from math import nan

import numpy as np

from ..arrays import Floats
from ..files.rows import IdColumn
from ..listing import Id
from .records import Annotation, Result

_ROW = np.dtype([("box", "=f8", 4), ("value", "=f8"), ("image", "=i4"), ("class", "=i4")])
_pack = struct.Struct("=5d2i").pack

Columns = tuple[Floats, Floats, IdColumn, IdColumn]


def of_annotations(records: Sequence[Annotation]) -> Columns:
    """Boxes, areas (NaN for none), images and classes."""
    images, classes = _places(), _places()
    rows = [
        _pack(x, y, w, h, nan if area is None else area, images[r.image_id], classes[r.category_id])
        for r in records
        for (x, y, w, h), area in [(r.bbox, r.area)]
    ]
    return _unpacked(bytearray().join(rows), images, classes)


def of_results(batches: Iterable[Sequence[Result]]) -> Columns:
    """Boxes, scores, images and classes."""
    images, classes, packed = _places(), _places(), bytearray()
    for batch in batches:
        packed += b"".join([
            _pack(x, y, w, h, r.score, images[r.image_id], classes[r.category_id])
            for r in batch
            for x, y, w, h in [r.bbox]
        ])  # fmt: skip
    return _unpacked(packed, images, classes)


def _places() -> dict[Id, int]:
    """Gives each new id the next place."""
    return defaultdict(count().__next__)


def _unpacked(packed: bytearray, images: Iterable[Id], classes: Iterable[Id]) -> Columns:
    rows = np.frombuffer(packed, _ROW)
    in_image, of_class = IdColumn([*images], rows["image"]), IdColumn([*classes], rows["class"])
    return rows["box"], rows["value"], in_image, of_class
