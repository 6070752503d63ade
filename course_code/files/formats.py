"""The ways in which boxes are written, and how to notice that a COCO file uses another."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import get_args

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..boxes import BoxFormat, convert, corners_and_size
from ..engine.matching import THRESHOLD
from ..messages import say
from ..tables import Detections, Truths
from .landing import landing

FORMATS: dict[str, BoxFormat] = {
    name + unit: name for unit in ("", "-fraction") for name in get_args(BoxFormat)
}
"""How a file's boxes can be written. With `-fraction`, they are on 0-1 of the image's size."""

YOLO = "cxcywh-fraction"
VOC = "voc"  # the first and the last pixel of the box, counted from 1
LARGEST_FRACTION = 1.5  # boxes overrun their image, but not by this much
_TIGHT = 0.75  # boxes that are scaled or shifted may land under a wrong format, but not this well

Suspicion = tuple[str, str] | None
"""The likely format and the key of its evidence, or None if the boxes look right."""

Rival = tuple[Floats, str]
"""Another way to read the lines of text files: the (N, 4) boxes that it finds, and their format."""


def in_pixels(
    boxes: Floats, written: str, image_sizes: Floats, images: Ints
) -> tuple[Floats, BoxFormat]:
    """The boxes in pixels, and the format that they then have."""
    if written == VOC:
        return boxes - [1, 1, 0, 0], "xyxy"
    if written.endswith("-fraction"):
        boxes = boxes * np.tile(image_sizes, 2)[images]
    return boxes, FORMATS[written]


def are_pixels(boxes: Floats) -> Bools:
    """Which boxes are too large to be fractions."""
    x, y, third, fourth = np.abs(boxes.T)
    pixels: Bools = np.maximum(np.maximum(x, y), np.maximum(third, fourth)) > LARGEST_FRACTION
    return pixels


def refuse(path: Path, suspicion: Suspicion, which: str) -> None:
    if suspicion:
        likely, evidence = suspicion
        raise ValueError(
            say("files.other_format", path=path, evidence=say(evidence), which=which, likely=likely)
        )


def suspect_truth(boxes: Floats, areas: Floats, image_sizes: Floats) -> Suspicion:
    """`image_sizes` has the width and height of each box's image. It and `areas` may be NaN."""
    if suspicion := _fractions(boxes):
        return suspicion
    if not _could_be_corners(boxes):
        return ("cxcywh", "files.centres_outside") if _centred(boxes, image_sizes) else None
    if _outside(boxes, image_sizes):
        return "xyxy", "files.corners_outside"
    as_sizes, as_corners = boxes[:, 2:].prod(axis=1), (boxes[:, 2:] - boxes[:, :2]).prod(axis=1)
    telling = np.isclose(areas, as_corners, rtol=0.01) & ~np.isclose(areas, as_sizes, rtol=0.1)
    if telling.sum() >= max(3, len(boxes) / 2):
        return "xyxy", "files.corners_by_area"
    # If many widths are only just above their x, then by chance some would be just below it.
    just_above = (boxes[:, 2:] < 1.25 * boxes[:, :2]).any(axis=1).sum()
    if np.isnan(image_sizes).all() and just_above >= 10 + 50 * _not_corners(boxes):
        return "xyxy", "files.corners_by_order"
    return None


def suspect_results(
    boxes: Floats, images: Ints, image_sizes: Floats, objects: Truths, as_given: float
) -> Suspicion:
    """Judge the most confident detections by which reading puts them on the objects.

    `as_given` is their `landing` as `xywh`.
    """

    def landed(box_format: BoxFormat, threshold: float) -> float:
        read = Detections(boxes, 1, 0, images, box_format=box_format, allow_inverted=True)
        return landing(objects, read, threshold=threshold)

    if (suspicion := _lands_better(boxes, landed, as_given, len(boxes), len(objects))) or as_given:
        return suspicion
    if suspicion := _fractions(boxes):
        return suspicion
    outside = _could_be_corners(boxes) and _outside(boxes, image_sizes)
    return ("xyxy", "files.corners_outside") if outside else None


def suspect_truth_beside(objects: Truths, confident: Detections, as_given: float) -> Suspicion:
    """Judge the truth by which reading puts it under the most confident detections."""
    boxes = convert(objects.boxes, "xyxy", "xywh")  # as the file has them

    def landed(box_format: BoxFormat, threshold: float) -> float:
        corners, size = corners_and_size(boxes, box_format, allow_inverted=True)
        upright = (size >= 0).all(axis=1)
        return landing(
            Truths(corners[upright], 0, objects.images[upright]), confident, threshold=threshold
        )

    return _lands_better(boxes, landed, as_given, len(confident), len(objects))


def suspect_lines(
    rivals: Mapping[str, Rival], images: Ints, image_sizes: Floats, objects: Truths, as_given: float
) -> str | None:
    """The name of the rival under which most detections land, if far more do than as given."""

    def landed(name: str, threshold: float = THRESHOLD) -> float:
        boxes, box_format = in_pixels(*rivals[name], image_sizes, images)
        found = Detections(boxes, 1, 0, images, box_format=box_format, allow_inverted=True)
        return landing(objects, found, threshold=threshold)

    most, name = max((landed(name), name) for name in rivals)
    return name if most >= 5 * as_given + 3 and landed(name, _TIGHT) >= max(most / 4, 2) else None


def _lands_better(
    boxes: Floats,
    landed: Callable[[BoxFormat, float], float],
    as_given: float,
    tried: int,
    objects: int,
) -> Suspicion:
    # Large boxes near the origin land under both readings, only less well: so the margin is slim.
    if _could_be_corners(boxes) and landed("xyxy", THRESHOLD) >= 1.1 * as_given + 1:
        return "xyxy", "files.corners_land"
    enough = max(5 * as_given + 5, min(tried, objects) / 6)
    if enough <= tried and (most := landed("cxcywh", THRESHOLD)) >= enough:
        return ("cxcywh", "files.centres_land") if landed("cxcywh", _TIGHT) >= most / 4 else None
    return None


def _fractions(boxes: Floats) -> Suspicion:
    if boxes.any() and np.mean(~are_pixels(boxes)) > 0.9:
        return "xyxy-fraction" if _could_be_corners(boxes) else "xywh-fraction", "files.fractions"
    return None


def _outside(boxes: Floats, image_sizes: Floats) -> bool:
    as_size = (boxes[:, :2] + boxes[:, 2:] > 1.1 * image_sizes).any(axis=1).sum()
    as_corners = (boxes[:, 2:] > 1.1 * image_sizes).any(axis=1).sum()
    return bool(as_size >= max(3, len(boxes) / 10) + 10 * as_corners)


def _centred(boxes: Floats, image_sizes: Floats) -> bool:
    """Real boxes overrun their image too, but then as centres some would overrun its other side."""
    (x, y, width, height), (right, bottom) = boxes.T, image_sizes.T
    as_given = np.count_nonzero((x + width > 1.1 * right) | (y + height > 1.1 * bottom))
    if as_given < max(10, len(boxes) / 10):
        return False
    overrun = np.abs(boxes[:, :2] - image_sizes / 2) + boxes[:, 2:] / 2 > 0.51 * image_sizes
    return bool(as_given >= 50 * overrun.any(axis=1).sum())


def _not_corners(boxes: Floats) -> int:
    return int(np.count_nonzero((boxes[:, 2] < boxes[:, 0]) | (boxes[:, 3] < boxes[:, 1])))


def _could_be_corners(boxes: Floats) -> bool:
    return _not_corners(boxes) < 0.05 * len(boxes)
