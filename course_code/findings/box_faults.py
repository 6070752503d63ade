"""Why boxes are loose: a steady offset, a steady error of size, or jitter."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..arrays import Floats, Ints
from ..boxes import convert, corner_area, divide_or_zero, iou, shared_area
from ..engine.judged import BACKGROUND, Judged, judge
from ..engine.matching import SIZES, Matching
from ..engine.overlaps import Pairs, best_first
from ..metrics.curves import Curves, mean_of_defined
from ..tables import Detections, Truths
from .finding import HANDFUL
from .repairs.repair import BoxRepair
from .repairs.steady import Factor, Offset

Fault = Literal["offset", "scale", "jitter"]

STRICT = 0.75
"""A box that finds its object with a lower IoU than this is loose."""

TOLERANCE = 0.05
"""Boxes are tight if their AP75 is within this share of what perfect boxes would score."""

_ALIKE = 0.05  # sizes within this share of each other show no slope, only noise
_FAR = 1 + BACKGROUND - STRICT  # only a box that keeps less IoU with itself can reach a new object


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
    are fitted to all pairs, and `by_size` to each size that has more than a handful. That is the
    size of the detection, since a correction would have no other to go by. `ap75_gains` is the AP75
    regained by undoing each fault alone, and `ap75_ceiling` is the AP75 with every paired box
    perfect. Where the gains are close, `main` is the fault that alone takes the most IoU.
    `across_neighbour` is the share of loose boxes that also overlap another object of their
    class, by an IoU of `BACKGROUND` or more. Read it against `neighbour_baseline`, the same share
    of all paired boxes. Pair k is the rows `detections[k]` and `truths[k]`, with its
    `centre_errors[k]` in pixels, its `size_ratios[k]`, and `sides[k]`, the side of a square as
    large as the detection.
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
    sides: Floats
    neighbour_baseline: float | None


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
    areas = seen[:, 2] * seen[:, 3]
    pairs = rows, objects, centre, ratio, np.sqrt(areas)
    if not len(rows):
        return BoxFaults(None, None, None, {}, {}, None, None, *pairs, None)

    fitted, by_size = _summary(centre, ratio), {}
    for size, (low, high) in (
        SIZES.items() if not truths.listing or truths.listing.in_pixels else ()
    ):
        inside = (low <= areas) & (areas <= high)
        if size != "all" and inside.sum() > 2 * HANDFUL:
            by_size[size] = _summary(centre[inside], ratio[inside])

    what_if, steady = _WhatIf(judged), _without_jitter(true, seen)
    now, ceiling = _ap75(judged.matching(STRICT)), what_if.placed(rows, true)
    gains: dict[Fault, float] = {
        "offset": what_if.undone(Offset(*fitted.offset)) - now,
        "scale": what_if.undone(Factor(*fitted.factor)) - now,
        "jitter": what_if.placed(rows, steady) - now,
    }
    main = None
    if now < (1 - TOLERANCE) * ceiling:
        harm = _harm_alone(true, seen, steady)
        main = max(_suspects(gains, ceiling - now), key=harm.__getitem__)

    own_class, loose = judged.own_class, paired.iou < STRICT
    touched = np.bincount(ranking.rows[own_class.position[~truths.crowd[own_class.truth]]])
    beside = touched[rows] > 1
    across = float(beside[loose].mean()) if loose.any() else None
    return BoxFaults(
        main, fitted.offset, fitted.factor, by_size, gains, ceiling, across,
        *pairs, float(beside.mean()),
    )  # fmt: skip


class _WhatIf:
    """AP75 with other boxes. Scores and classes are the same, so the ranking still holds.

    For speed, only the pairs that were near each other are measured again.
    """

    def __init__(self, judged: Judged) -> None:
        self.judged, pairs = judged, judged.own_class
        self.rows = judged.ranking.rows[pairs.position]  # (P,)
        self.boxes = judged.detections.boxes.take(self.rows, axis=0)  # (P, 4)
        self.true = judged.truths.boxes.take(pairs.truth, axis=0)  # (P, 4)

    def placed(self, rows: Ints, centres_and_sizes: Floats) -> float:
        """With these rows of the detections replaced."""
        place = np.full(len(self.judged.detections), -1)
        place[rows] = np.arange(len(rows))
        place, boxes = place[self.rows], self.boxes.copy()
        boxes[place >= 0] = convert(centres_and_sizes, "cxcywh", "xyxy")[place[place >= 0]]
        return self._with(boxes)

    def undone(self, fault: BoxRepair) -> float:
        """With a steady fault undone on every detection."""
        truths, detections = self.judged.truths, self.judged.detections
        some = truths[:: len(truths) // 1000 + 1]
        moved = iou(some.boxes, fault.undo(truths, Detections(some.boxes, 1)).boxes)
        if np.mean(moved < _FAR) > 0.01:
            undone = fault.undo(truths, detections)
            return _ap75(Matching.of(truths, undone, STRICT, self.judged.ranking.cap))
        return self._with(fault.back(self.boxes, np.empty((0, 2))))

    def _with(self, boxes: Floats) -> float:
        pairs, shared = self.judged.own_class, shared_area(boxes, self.true)
        rest = np.where(self.judged.truths.crowd[pairs.truth], 0, corner_area(self.true) - shared)
        moved = Pairs(
            pairs.position, pairs.truth, divide_or_zero(shared, corner_area(boxes) + rest)
        )
        return _ap75(Matching(self.judged.ranking, best_first(moved[moved.iou >= STRICT]), STRICT))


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
        large = size > (1 + _ALIKE) * np.median(size)
        slope = 0.0
        if large.sum() > HANDFUL:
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


def _ap75(matching: Matching) -> float:
    return mean_of_defined(Curves(matching.tally()).average_precision()) or 0.0
