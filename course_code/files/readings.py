"""Work out which of the truth's images and classes the ids in the results mean.

A *reading* takes all the ids of a column in one way: as ids, as names or as positions.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

import numpy as np

from ..arrays import Bools, Ints
from ..findings.repairs.numbering import COCO_IDS
from .ids import UNKNOWN
from .rows import ResultRows
from .truth import Truth


@dataclass(frozen=True)
class Reading:
    way: str  # the name of its message
    rows: Ints  # for each distinct id its row in the truth, or UNKNOWN

    @property
    def unknown(self) -> Bools:
        unknown: Bools = self.rows == UNKNOWN
        return unknown


def of_images(truth: Truth, results: ResultRows) -> list[Reading]:
    """The readings that make sense for these two formats, the most natural first."""
    ids = results.images.ids
    readings = [Reading("as_ids", truth.images.by_id(ids))]
    if truth.images.has_names:
        readings.append(Reading("as_names", truth.images.by_name(ids)))
    return readings if results.is_coco else readings[::-1]


def of_classes(truth: Truth, results: ResultRows) -> list[Reading]:
    """Only COCO gives classes ids. Elsewhere, each tool counts them in its own way."""
    classes, ids = truth.classes, results.classes.ids
    order = np.arange(len(classes.ids)) if truth.rows.is_coco else classes.as_listed
    as_ids = Reading("as_ids", classes.by_id(ids))
    as_names = Reading("as_names", classes.by_name(ids))
    from_0 = Reading("from_0", classes.by_position(ids, count(0), order))
    from_1 = Reading("from_1", classes.by_position(ids, count(1), order))
    if results.counts_classes and truth.rows.is_coco:
        past_parent = Reading("past_parent", classes.by_position(ids, count(0), order[1:]))
        return [from_0, as_ids] + ([] if 0 in classes.with_objects else [past_parent])
    if results.counts_classes:
        return [from_0]
    if not results.is_coco:
        return [as_names]
    if truth.rows.is_coco:
        return [as_ids, as_names]
    as_coco = Reading("as_coco", classes.by_position(ids, COCO_IDS, order))
    return [from_0, from_1, as_names] + ([as_coco] if len(order) == len(COCO_IDS) else [])


def choose(readings: list[Reading], fit: Callable[[Ints], float]) -> tuple[Reading, Reading | None]:
    """The reading to take, and a rival that leaves no more ids unknown, if there is one.

    Of readings that know as many ids, the best `fit` wins. One that knows fewer must fit far
    better: then it is the right one, and its unknown ids are real.
    """
    distinct: dict[bytes, Reading] = {}
    for reading in readings:
        if not reading.unknown.all():
            distinct.setdefault(reading.rows.tobytes(), reading)
    if len(distinct) < 2:
        return next(iter(distinct.values()), readings[0]), None
    fewest = min(reading.unknown.sum() for reading in distinct.values())

    def merit(reading: Reading) -> float:
        landed = fit(reading.rows)
        return landed if reading.unknown.sum() == fewest else landed / 1.5 - 2

    best, *others = sorted(distinct.values(), key=merit, reverse=True)
    return best, next((other for other in others if other.unknown.sum() == fewest), None)
