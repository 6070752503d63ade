"""Make `Truths` of a truth's rows, mending what exporters are known to get wrong."""

from itertools import chain

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..boxes import corners_and_size
from ..listing import NOMINAL_SIDE, Federation, Id, Listing
from ..messages import say
from ..tables import Truths
from . import formats
from .checks import refuse_not_finite, some, unknown_ids
from .ids import UNKNOWN, Directory
from .rows import IdColumn, TruthRows

_ENOUGH = 10_000  # boxes, to tell their format by


class Truth:
    """The truth's `table`, the directories of its `images` and `classes`, and `notes`.

    `frames` has the width and height by which each image's fractions become pixels.
    An empty image needs them only `beside_fractions`: results that are written that way.
    """

    def __init__(
        self, rows: TruthRows, box_format: str | None, drop_unknown: bool, beside_fractions: bool
    ) -> None:
        self.rows, self.notes = rows, list(rows.notes)
        self.images = Directory(rows.listed_images, are_files=True)
        self.classes = Directory(rows.listed_classes, are_files=False)
        images = self._looked_up(rows.images, self.images, drop_unknown)
        labels = self._looked_up(rows.classes, self.classes, drop_unknown)
        self.classes.with_objects = set(self.classes.by_id(rows.classes.ids).tolist())
        kept = np.flatnonzero((images != UNKNOWN) & (labels != UNKNOWN))
        refuse_not_finite(rows, rows.boxes, "bbox", "files.export_failed")
        boxes, images, labels = rows.boxes.take(kept, axis=0), images[kept], labels[kept]
        areas = np.full(len(kept), np.nan) if rows.areas is None else rows.areas[kept]

        unknown = (np.nan, np.nan)
        sizes = [rows.image_sizes.get(key, unknown) for key in self.images.ids]
        self.frames = image_sizes = np.fromiter(chain.from_iterable(sizes), float).reshape(-1, 2)
        written = rows.written(box_format)
        needed = image_sizes if beside_fractions else image_sizes[images]
        self.in_pixels = written != formats.YOLO or rows.is_coco or not np.isnan(needed).any()
        if not self.in_pixels:
            self.notes.append(say("files.no_photos", lacking=self.lacking_sizes()))
            self.frames = np.full_like(image_sizes, NOMINAL_SIDE)
            image_sizes = np.full_like(image_sizes, np.nan)
        if rows.is_coco and box_format is None:
            tried = slice(None, None, len(boxes) // _ENOUGH + 1)
            suspicion = formats.suspect_truth(
                boxes[tried], areas[tried], image_sizes[images[tried]]
            )
            formats.refuse(rows.path, suspicion, "truth")
        if written.endswith("-fraction"):
            self.require_sizes(images)
            areas[:] = np.nan
        boxes, pixel_format = formats.in_pixels(boxes, written, self.frames, images)
        size = corners_and_size(boxes, pixel_format, allow_inverted=True)[1]
        if (negative := (size[:, 0] < 0) | (size[:, 1] < 0)).any():
            row = int(kept[negative.argmax()])
            box = rows.boxes[row].tolist()
            raise ValueError(say("files.negative_size", place=rows.place(row), box=box))

        listing = Listing(
            self.images.ids, self.images.names, image_sizes, self.classes.ids, self.classes.names,
            self._federation(), self.in_pixels,
        )  # fmt: skip
        crowd = False if rows.crowd is None else self._crowds(rows.crowd[kept])
        self.table = Truths(
            boxes, labels, images, box_format=pixel_format, listing=listing, crowd=crowd,
            ignore=False if rows.ignore is None else rows.ignore[kept] & ~np.asarray(crowd),
            areas=self._areas(areas, size[:, 0] * size[:, 1]),
        )  # fmt: skip

    def require_sizes(self, images: Ints) -> None:
        """Fractions cannot be read in an image of unknown size."""
        if (lacking := np.isnan(self.frames[:, 0])[images]).any():
            image = self.images.ids[images[lacking.argmax()]]
            raise ValueError(say("files.no_size", path=self.rows.path, image=image))

    def lacking_sizes(self) -> str:
        named = zip(self.images.ids, self.images.names, strict=True)
        lacking = [name for key, name in named if key not in self.rows.image_sizes]
        total = len(self.images.ids)
        return say("files.lacking_photos", count=len(lacking), total=total, names=some(lacking))

    def _looked_up(self, column: IdColumn, directory: Directory, drop_unknown: bool) -> Ints:
        found = directory.by_id(column.ids)
        rows: Ints = found[column.places]
        if UNKNOWN in rows:
            problem, dropped = unknown_ids(self.rows, column, found, directory)
            if not drop_unknown:
                raise ValueError(say("files.then", first=problem, second=say("files.or_drop")))
            self.notes.append(dropped)
        return rows

    def _crowds(self, crowd: Bools) -> Bools:
        """Some exporters set `iscrowd` on every mask, to say how the mask is stored."""
        if len(crowd) and crowd.all():
            self.notes.append(say("files.all_crowds", count=len(crowd)))
            return ~crowd
        if crowd.sum() > len(crowd) / 2:
            self.notes.append(say("files.many_crowds", count=int(crowd.sum()), total=len(crowd)))
        return crowd

    def _areas(self, given: Floats, of_boxes: Floats) -> Floats:
        """A mask's area can be far below its box's. It cannot be far above, or always the same."""
        stated = np.isfinite(given) & (of_boxes > 0)
        doubtful = stated & (given <= 0)
        if (positive := stated & ~doubtful).any():
            areas, boxes = given[positive], of_boxes[positive]
            constant = areas.min() == areas.max() and boxes.max() > 2 * boxes.min()
            if constant or np.mean((areas > 1.5 * boxes) | (areas < boxes / 1000)) > 0.5:
                doubtful = stated
        if doubtful.any():
            self.notes.append(say("files.areas", count=int(doubtful.sum()), total=len(given)))
        return np.where(stated & ~doubtful, given, of_boxes)

    def _federation(self) -> Federation | None:
        def numbered(pairs: list[tuple[Id, Id]]) -> Ints:
            images = self.images.by_id([image for image, _ in pairs])
            classes = self.classes.by_id([label for _, label in pairs])
            return np.stack([images, classes], axis=1).compress(classes != UNKNOWN, axis=0)

        if self.rows.absent is None:
            return None
        return Federation(numbered(list(self.rows.absent)), numbered(list(self.rows.incomplete)))
