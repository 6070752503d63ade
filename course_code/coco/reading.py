"""Turn the records of a truth file and a results file into `Truths` and `Detections`."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..boxes import BoxFormat, corners_and_size
from ..files import DataSet
from ..listing import Listing
from ..tables import Detections, Truths
from . import formats
from .columns import Columns
from .decoding import read_results, read_truth
from .ids import UNKNOWN, Directory
from .records import Id, TruthFile

_ENDLESS = 1e100  # a coordinate past this would overflow an area


CocoFiles = DataSet


def read_coco(
    truth: str | PathLike[str],
    results: str | PathLike[str],
    *,
    truth_format: str | None = None,
    results_format: str | None = None,
    drop_unknown: bool = False,
) -> CocoFiles:
    """Read a COCO truth file and a results file. What is unsafe to read raises a ValueError.

    Boxes are `xywh` in pixels, and are refused if they plainly are not. Name a format to settle
    it: `xywh`, `xyxy` or `cxcywh`, with `-fraction` added for boxes on 0-1. `drop_unknown` leaves
    out records whose image or class the truth does not list.
    """
    reader = _Reader(Path(truth), drop_unknown)
    truths = reader.truths(truth_format)
    detections = reader.detections(Path(results), results_format, truths)
    if truth_format is None and len(detections):
        confident = detections[formats.best_scoring(detections.scores)]
        _refuse_format(Path(truth), formats.suspect_truth_beside(truths, confident), "truth")
    images, classes = reader.images, reader.classes
    truths.listing = Listing(
        images.ids, images.names, reader.image_sizes, classes.ids, classes.names
    )
    return DataSet(truths, detections, reader.notes)


class _Reader:
    def __init__(self, path: Path, drop_unknown: bool) -> None:
        self.path, self.drop_unknown, self.notes = path, drop_unknown, list[str]()
        self.file: TruthFile = read_truth(path)
        images, categories, records = self.file.images, self.file.categories, self.file.annotations
        try:  # a file without these lists has the images and classes that it mentions
            self.images = Directory(
                [(i.id, i.file_name) for i in images or []]
                or [(r.image_id, None) for r in records],
                are_files=True,
            )
            self.classes = Directory(
                [(c.id, c.name) for c in categories or []]
                or [(r.category_id, None) for r in records],
                are_files=False,
            )
        except ValueError as error:
            raise ValueError(f"{path}: {error}. Were two files merged? Renumber them.") from None
        size = {image.id: (image.width or np.nan, image.height or np.nan) for image in images or []}
        sizes = [size.get(key, (np.nan, np.nan)) for key in self.images.ids]
        self.image_sizes = np.array(sizes, dtype=float).reshape(-1, 2)

    def truths(self, named: str | None) -> Truths:
        records, self.file.annotations = self.file.annotations, []
        columns = Columns([records], lambda record: np.nan if record.area is None else record.area)
        images = columns.images.mapped(self.images.by_id(columns.images.ids))
        labels = columns.classes.mapped(self.classes.by_id(columns.classes.ids))
        known = self._known(self.path, columns, images, labels)
        boxes, areas = columns.boxes, columns.values
        _refuse_not_finite(self.path, np.abs(boxes) < _ENDLESS, "bbox")
        crowd = np.array([bool(record.iscrowd) for record in records], dtype=bool)
        if named is None:
            suspicion = formats.suspect_truth(boxes[known], self.image_sizes[images[known]])
            _refuse_format(self.path, suspicion, "truth")
        box_format = _box_format(named)
        if named and named.endswith("-fraction"):
            boxes[known] = self._in_pixels(boxes[known], images[known])
            areas[:] = np.nan
        size = corners_and_size(boxes, box_format, allow_inverted=True)[1]
        if (negative := known & ((size < 0).any(axis=1) | (areas < 0))).any():
            row = int(negative.argmax())
            raise ValueError(
                f"{self.path}: record {row} (annotation id {records[row].id!r}) has a negative "
                f"size: bbox {list(records[row].bbox)}, area {records[row].area}. Was it drawn "
                "from the wrong corner? Correct it or remove it."
            )
        areas = np.where(np.isnan(areas), size.prod(axis=1), areas)
        return Truths(
            boxes[known], labels[known], images[known],
            crowd=crowd[known], areas=areas[known], box_format=box_format,
        )  # fmt: skip

    def detections(self, path: Path, named: str | None, truths: Truths) -> Detections:
        columns, own_images, own_classes = read_results(path)
        image_rows = self.images.resolve(
            columns.images.ids, {i.id: i.file_name for i in own_images}
        )
        class_rows = self.classes.resolve(columns.classes.ids, {c.id: c.name for c in own_classes})
        images, labels = columns.images.mapped(image_rows), columns.classes.mapped(class_rows)
        known = self._known(path, columns, images, labels)
        boxes, scores = columns.boxes, columns.values
        _refuse_not_finite(path, np.abs(boxes) < _ENDLESS, "bbox")
        _refuse_not_finite(path, np.isfinite(scores), "score")
        if not known.all():
            boxes, scores = boxes[known], scores[known]
            labels, images = labels[known], images[known]
        if named is None and len(scores):
            best = formats.best_scoring(scores)
            sizes = self.image_sizes[images[best]]
            suspicion = formats.suspect_results(boxes[best], images[best], sizes, truths)
            _refuse_format(path, suspicion, "results")
        box_format = _box_format(named)
        if named and named.endswith("-fraction"):
            boxes = self._in_pixels(boxes, images)
        return Detections(boxes, scores, labels, images, box_format=box_format, allow_inverted=True)

    def _known(self, path: Path, columns: Columns[Any], images: Ints, labels: Ints) -> Bools:
        """Which records have a listed image and class. The others are refused, or dropped."""
        for rows, column, key, directory, cause in (
            (images, columns.images, "image_id", self.images, "Are these from another split?"),
            (labels, columns.classes, "category_id", self.classes, "Are the classes off by one?"),
        ):
            unknown = np.flatnonzero(rows == UNKNOWN)
            if not len(unknown):
                continue
            ids = [column.ids[place] for place in np.unique(column.places[unknown])]
            problem = f"{len(unknown):,} of {len(rows):,} records have an unknown {key}"
            if not self.drop_unknown:
                raise ValueError(
                    f"{path}: {problem}: {_some(ids)}, first in record {unknown[0]}. The truth "
                    f"lists {_some(directory.ids)}. {cause} Correct the ids, or leave those "
                    "records out with --drop-unknown (drop_unknown=True in Python)."
                )
            self.notes.append(f"In {path.name}, {problem} ({_some(ids)}) and were dropped.")
        known: Bools = (images != UNKNOWN) & (labels != UNKNOWN)
        return known

    def _in_pixels(self, fractions: Floats, images: Ints) -> Floats:
        sizes = self.image_sizes[images]
        if np.isnan(sizes).any():
            image = self.images.ids[images[np.isnan(sizes).any(axis=1).argmax()]]
            raise ValueError(
                f"{self.path}: image {image!r} has no width and height, which are needed to turn "
                "fractions into pixels. Add them to its entry under `images`."
            )
        pixels: Floats = fractions * np.tile(sizes, 2)
        return pixels


def _box_format(named: str | None) -> BoxFormat:
    if named is not None and named not in formats.FORMATS:
        raise ValueError(f"unknown box format {named!r}; use one of {', '.join(formats.FORMATS)}")
    return formats.FORMATS[named or "xywh"]


def _refuse_format(path: Path, suspicion: formats.Suspicion, which: str) -> None:
    if suspicion:
        likely, evidence = suspicion
        raise ValueError(
            f"{path}: each bbox should be x, y, width and height in pixels, but from record 0 on "
            f"they look {evidence}. Name the format with --{which}-format {likely} "
            f"({which}_format in Python), or give xywh if the boxes are right as they are."
        )


def _refuse_not_finite(path: Path, finite: Bools, key: str) -> None:
    if not finite.all():
        raise ValueError(
            f"{path}: record {np.argwhere(~finite)[0, 0]} has NaN or an endless number in its "
            f"{key}. Training may have diverged. Fix or remove such records."
        )


def _some(ids: Iterable[Id]) -> str:
    shown = [repr(key)[:60] for key in ids]
    return ", ".join(shown if len(shown) <= 4 else [*shown[:2], "...", shown[-1]])
