"""Turn decoded records into arrays. Packing each as bytes is the fastest way out of Python."""

import struct
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from math import isnan, nan

import numpy as np
from numpy.typing import NDArray

from ..files.rows import IdColumn
from ..listing import Id
from .records import Annotation, Result

_SHARED = [("image", "=i4"), ("class", "=i4"), ("box", "=f8", 4)]
_ANNOTATION = np.dtype([*_SHARED, ("area", "=f8"), ("crowd", "?"), ("ignore", "?")], align=True)
_RESULT = np.dtype([*_SHARED, ("score", "=f8")])
_pack_annotation, _pack_result = struct.Struct("=2i5d2?6x").pack, struct.Struct("=2i5d").pack

Columns = tuple[NDArray[np.void], IdColumn, IdColumn]
"""The rows, with the fields that are named above, and their images and classes."""


def of_annotations(batches: Iterable[Sequence[Annotation]]) -> tuple[Columns, list[object]]:
    """The columns and the annotations' own ids. An area that is not given is NaN."""
    images, classes, packed = _places(), _places(), bytearray()
    ids: list[object] = []
    for batch in batches:
        packed += b"".join([
            _pack_annotation(
                images[r.image_id], classes[r.category_id], x, y, w, h,
                nan if r.area is None else r.area,
                r.iscrowd and not isnan(r.iscrowd),  # tables write NaN for an empty cell
                r.ignore and not isnan(r.ignore),
            )
            for r in batch
            for x, y, w, h in [r.bbox]
        ])  # fmt: skip
        ids += [record.id for record in batch]
    return _unpacked(np.frombuffer(packed, _ANNOTATION), images, classes), ids


def of_results(batches: Iterable[Sequence[Result]]) -> Columns:
    images, classes, packed = _places(), _places(), bytearray()
    for batch in batches:
        packed += b"".join([
            _pack_result(images[r.image_id], classes[r.category_id], x, y, w, h, r.score)
            for r in batch
            for x, y, w, h in [r.bbox]
        ])  # fmt: skip
    return _unpacked(np.frombuffer(packed, _RESULT), images, classes)


def _places() -> dict[Id, int]:
    """Gives each new id the next place."""
    return defaultdict(count().__next__)


def _unpacked(rows: NDArray[np.void], images: Iterable[Id], classes: Iterable[Id]) -> Columns:
    return rows, IdColumn([*images], rows["image"]), IdColumn([*classes], rows["class"])
