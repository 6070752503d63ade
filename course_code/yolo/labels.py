"""YOLO's lines: a class, then a box as centre and size or a polygon, all on 0-1 of the image."""

from collections import Counter
from collections.abc import Collection
from itertools import count
from pathlib import Path

import numpy as np

from ..arrays import Floats, Ints
from ..files.checks import some
from ..files.disk import names_within
from ..files.formats import YOLO, are_pixels
from ..files.ids import without_ending
from ..files.lines import Lines
from ..files.photos import sizes_of
from ..files.rows import IdColumn, ResultRows, TruthRows
from ..listing import Id
from ..messages import say
from .config import Config
from .layout import Image, among, find_images


def read_truth(
    config: Config, split: str | None, photos: Path | None, wanted: Collection[Id], checked: bool
) -> TruthRows:
    """`wanted` has the stems that the results name. `checked` refuses boxes that are in pixels."""
    images, notes = find_images(config, split, photos, wanted)
    by_id = dict(zip(_ids(images), images, strict=True))
    sizes = sizes_of({key: image.photo for key, image in by_id.items() if image.photo})
    # Ultralytics skips labels whose photo is lost or broken. But the photos may just not be here.
    strays = [image for key, image in by_id.items() if key not in sizes]
    if strays and sizes and not among(strays, wanted):
        notes.append(say("files.strays", count=len(strays), names=some([s.name for s in strays])))
        by_id = {key: by_id[key] for key in sizes}
    labelled = {key: image.labels for key, image in by_id.items() if image.labels}
    lines = Lines(config.path, list(labelled.values()))
    values, counts = lines.numbers(lines.text, "files.bad_label")
    lines.refuse(counts == 6, "files.label_with_score")
    classes, boxes = _parse(
        lines, values, counts, counts, config.keypoint_numbers, "files.bad_label"
    )
    if checked:
        lines.refuse(are_pixels(boxes), "files.label_in_pixels")
    kept = _distinct(lines)
    if repeats := len(boxes) - len(kept):
        notes.append(say("files.repeated_labels", count=repeats))
    return TruthRows(
        path=config.path, boxes=boxes[kept], box_format=YOLO, notes=notes,
        place=lambda row: lines.place(kept[row]),
        sources=[*lines.paths, *{image.listed_in for image in images if image.listed_in}],
        images=IdColumn(list(labelled), lines.file[kept]),
        classes=IdColumn(classes.ids, classes.places[kept]),
        listed_images={key: image.name.removesuffix(".txt") for key, image in by_id.items()},
        listed_classes=dict(enumerate(config.names)), image_sizes=sizes,
        photos={key: image.photo for key, image in by_id.items() if image.photo},
        lists_empty_images=not any(image.name.endswith(".txt") for image in by_id.values()),
    )  # fmt: skip


def read_results(lines: Lines, keypoint_numbers: int, checked: bool) -> ResultRows:
    """A file for each image, with the confidence last on each line."""
    values, counts = lines.numbers(lines.text, "files.bad_result")
    lines.refuse((counts == 5) | (counts == 5 + keypoint_numbers), "files.no_confidence")
    ends = np.cumsum(counts)  # (N,)
    scores = values[ends - 1]
    if checked and (scores == scores.round()).all() and (counts <= 7).all():
        lines.refuse(scores > 1, "files.track_ids")
    classes, boxes = _parse(lines, values, counts, counts - 1, keypoint_numbers, "files.bad_result")
    leading = values[(ends - counts)[:, None] + np.arange(1, 6)]  # (N, 5)
    if checked and (pixels := are_pixels(leading[:, :4])).sum() > len(boxes) / 10:
        lines.refuse(pixels, "files.result_in_pixels")
    filled, places = np.unique(lines.file, return_inverse=True)
    names = names_within(lines.folder, [lines.paths[file] for file in filled])
    return ResultRows(
        path=lines.folder, boxes=boxes, box_format=YOLO, scores=scores,
        images=IdColumn([name[: -len(".txt")] for name in names], places), classes=classes,
        place=lines.place, leading=leading, sources=lines.paths,
    )  # fmt: skip


def _parse(
    lines: Lines, values: Floats, counts: Ints, used: Ints, keypoint_numbers: int, problem: str
) -> tuple[IdColumn, Floats]:
    """The class and box in the first `used` of each line's `counts` numbers."""
    is_box = (used == 5) | (used == 5 + keypoint_numbers)
    lines.refuse(~is_box & ((used < 7) | (used % 2 == 0)), problem)
    starts = np.cumsum(counts) - counts  # (N,)
    labels = values[starts]
    lines.refuse(~((np.abs(labels) < 1e9) & (labels == labels.round())), problem)
    boxes = values[starts[:, None] + np.arange(1, 5)]  # (N, 4)
    for row in np.flatnonzero(~is_box):
        points = values[starts[row] + 1 : starts[row] + used[row]].reshape(-1, 2)
        low, high = points.min(axis=0), points.max(axis=0)
        with np.errstate(all="ignore"):  # what is not finite is refused later, with its line
            boxes[row] = *(low + high) / 2, *high - low
    ids, places = np.unique(labels.astype(int), return_inverse=True)
    return IdColumn(ids.tolist(), places), boxes


def _distinct(lines: Lines) -> Ints:
    """The rows that are left if a line counts once in its file, as it does in Ultralytics."""
    keys = zip(lines.file.tolist(), map(str.strip, lines.text), strict=True)
    return np.sort(np.fromiter(dict(zip(keys, count())).values(), int))


def _ids(images: list[Image]) -> list[Id]:
    """An image's id is its name without the ending. Where two share that, it is the whole path."""
    short = [without_ending(image.name) for image in images]
    uses = Counter(short)
    return [
        key if uses[key] == 1 else image.photo or image.labels or image.name
        for key, image in zip(short, images, strict=True)
    ]
