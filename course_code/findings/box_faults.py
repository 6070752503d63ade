"""Why boxes are loose: a steady offset, a steady error of size, or jitter."""

from copy import copy
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..arrays import Floats, Ints
from ..boxes import convert, iou
from ..engine.judged import Judged, judge
from ..engine.matching import SIZES, Matching
from ..engine.overlaps import overlaps
from ..engine.ranking import Ranking
from ..metrics.curves import Curves, mean_of_defined
from ..tables import Detections, Truths

Fault = Literal["offset", "scale", "jitter"]

STRICT = 0.75
"""A box that finds its object with a lower IoU than this is loose."""

TOLERANCE = 0.05
"""Boxes are tight if their AP75 is within this share of what perfect boxes would score."""


@dataclass(frozen=True)
class BoxErrors:
    """Signed errors, detection against object: medians over `count` pairs, each as `(x, y)`.

    `offset` is the error of the centre in pixels, to the right and down. `factor` is the
    detection's size over the object's. `spread` is the scatter of the centre in pixels: the
    median absolute deviation, scaled to equal the standard deviation of normal noise.
    """

    count: int
    offset: tuple[float, float]
    factor: tuple[float, float]
    spread: tuple[float, float]


@dataclass(frozen=True)
class BoxFaults:
    """What is wrong with the boxes that found an object.

    `main` is the fault to look at first, or None if the boxes are tight. `offset` and `factor`
    are fitted to all pairs and `by_size` to each size of object. `ap75_gains` is the AP75
    regained by undoing each fault alone, and `ap75_ceiling` is the AP75 with every paired box
    perfect. Where the gains are close, `main` is the fault that alone takes the most IoU.
    `across_neighbour` is the share of loose boxes that also overlap another object of their
    class, by an IoU of 0.1 or more. Pair k is the rows `detections[k]` and `truths[k]`, with its
    `centre_errors[k]` in pixels and its `size_ratios[k]`.
    """

    main: Fault | None
    offset: tuple[float, float] | None
    factor: tuple[float, float] | None
    by_size: dict[str, BoxErrors]
    ap75_gains: dict[Fault, float]
    ap75_ceiling: float | None
    across_neighbour: float | None
    detections: Ints
    truths: Ints
    centre_errors: Floats
    size_ratios: Floats


def find_box_faults(truths: Truths, detections: Detections, *, cap: int | None = None) -> BoxFaults:
    """Pair each object with its match at IoU 0.5, or else its mislocated box, and compare them.

    >>> truths = Truths([[0, 0, 10, 10], [20, 0, 32, 12]])
    >>> faults = find_box_faults(truths, Detections(truths.boxes, 0.9).adjusted(shift=(-2, 0)))
    >>> faults.main, faults.offset, faults.ap75_gains["offset"]
    ('offset', (-2.0, 0.0), 1.0)
    """
    return measure_boxes(judge(truths, detections, cap=cap))


def measure_boxes(judged: Judged) -> BoxFaults:
    """`find_box_faults`, for a run that is already judged."""
    ranking, truths = judged.ranking, judged.truths
    paired = judged.objects[judged.objects.are("correct", "mislocated")]
    objects, rows = paired.row, paired.partner
    true = convert(truths.boxes[objects], "xyxy", "cxcywh")
    seen = convert(ranking.detections.boxes[rows], "xyxy", "cxcywh")
    centre, ratio = seen[:, :2] - true[:, :2], seen[:, 2:] / true[:, 2:]
    if not len(rows):
        return BoxFaults(None, None, None, {}, {}, None, None, rows, objects, centre, ratio)

    fitted = _summary(centre, ratio)
    by_size = {}
    for size, (low, high) in SIZES.items():
        inside = (low <= truths.areas[objects]) & (truths.areas[objects] <= high)
        if size != "all" and inside.any():
            by_size[size] = _summary(centre[inside], ratio[inside])

    def placed(boxes: Floats) -> Detections:
        """The detections, with the paired ones replaced by these centres and sizes."""
        changed = ranking.detections[:]
        changed.boxes[rows] = convert(boxes, "cxcywh", "xyxy")
        return changed

    steady = _without_jitter(true, seen)
    own_class = judged.own_class
    now, ceiling = _ap75(judged.matching(STRICT)), _ap75_of(ranking, placed(true))
    gains: dict[Fault, float] = {
        "offset": _ap75_of(ranking, ranking.detections.adjusted(np.negative(fitted.offset))) - now,
        "scale": _ap75_of(ranking, ranking.detections.adjusted(0, np.divide(1, fitted.factor)))
        - now,
        "jitter": _ap75_of(ranking, placed(steady)) - now,
    }
    main = None
    if now < (1 - TOLERANCE) * ceiling:
        harm = _harm_alone(true, seen, steady)
        main = max(_suspects(gains, ceiling - now), key=harm.__getitem__)

    loose = rows[paired.iou < STRICT]
    touched = np.bincount(ranking.rows[own_class.position[~truths.crowd[own_class.truth]]])
    across = float(np.mean(touched[loose] > 1)) if len(loose) else None
    return BoxFaults(
        main, fitted.offset, fitted.factor, by_size, gains, ceiling, across,
        rows, objects, centre, ratio,
    )  # fmt: skip


def _summary(centre: Floats, ratio: Floats) -> BoxErrors:
    offset, factor = np.median(centre, axis=0), np.median(ratio, axis=0)
    spread = 1.4826 * np.median(np.abs(centre - offset), axis=0)
    return BoxErrors(len(centre), *(tuple(pair.tolist()) for pair in (offset, factor, spread)))


def _without_jitter(true: Floats, seen: Floats) -> Floats:
    """The true boxes plus only that part of each error which the object's size predicts.

    The prediction is a line through the medians of the smaller and the larger objects, so an
    offset that grows with the object, or a margin of fixed width, is not taken for jitter.
    """
    steady = true.copy()
    for column in range(4):
        size, error = true[:, 2 + column % 2], seen[:, column] - true[:, column]
        large = size > np.median(size)
        slope = 0.0
        if large.any():
            rise = np.median(error[large]) - np.median(error[~large])
            slope = rise / (np.median(size[large]) - np.median(size[~large]))
        steady[:, column] += np.median(error - slope * size) + slope * size
    steady[:, 2:] = np.maximum(steady[:, 2:], 0)
    return steady


def _suspects(gains: dict[Fault, float], lost: float) -> list[Fault]:
    """The faults that the AP75 gains cannot rule out.

    The largest gain is not enough. If a large fault leaves boxes right at the threshold, undoing
    a slight one regains as much. And two large faults hide each other: undoing one regains little.
    """
    best = max(gains.values())
    return [fault for fault, gain in gains.items() if gain >= best / 2 or best < lost / 4]


def _harm_alone(true: Floats, seen: Floats, steady: Floats) -> dict[Fault, float]:
    """The mean IoU that each fault would take from perfect boxes."""
    alone: dict[Fault, Floats] = {
        "offset": np.hstack([steady[:, :2], true[:, 2:]]),
        "scale": np.hstack([true[:, :2], steady[:, 2:]]),
        "jitter": true + seen - steady,
    }
    perfect, harm = convert(true, "cxcywh", "xyxy"), {}
    for fault, boxes in alone.items():
        boxes[:, 2:] = np.maximum(boxes[:, 2:], 0)
        harm[fault] = 1 - float(iou(perfect, convert(boxes, "cxcywh", "xyxy")).mean())
    return harm


def _ap75_of(ranking: Ranking, detections: Detections) -> float:
    """AP75 with other boxes. Scores and classes are the same, so the ranking still holds."""
    moved = copy(ranking)
    moved.detections = detections
    vars(moved).pop("areas", None)
    return _ap75(Matching(moved, overlaps(moved, STRICT), STRICT))


def _ap75(matching: Matching) -> float:
    return mean_of_defined(Curves(matching.tally()).average_precision()) or 0.0
