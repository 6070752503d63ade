"""Find the detections and truths that overlap, without trying every pair in a data set."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..arrays import CHUNK, Bools, Floats, Ints, stable_order
from ..boxes import divide_or_zero, shared_area
from ..messages import say
from .ranking import Ranking

PAIR_LIMIT, PAIRS_EACH = 4_000_000, 20
"""Overlapping pairs that are held in memory: so many, and so many more for each detection."""


@dataclass(frozen=True)
class Pairs:
    """Pairs of a detection (by its position in the ranking) and a truth (by its row)."""

    position: Ints  # (P,)
    truth: Ints  # (P,)
    iou: Floats  # (P,)

    def __getitem__(self, chosen: Bools | Ints) -> "Pairs":
        index = np.flatnonzero(chosen) if chosen.dtype == bool else chosen
        return Pairs(self.position[index], self.truth[index], self.iou[index])

    def __len__(self) -> int:
        return len(self.position)


def overlaps(ranking: Ranking, at_least: float, *, any_class: bool = False) -> Pairs:
    """Pairs in the same image, and of the same class unless `any_class`, with that IoU or more.

    They are sorted by position, then from the best IoU down; of equals, the later truth is
    first. Against a crowd region, "IoU" is the share of the detection that lies inside.
    """
    truths, truth_areas = ranking.truths, ranking.truths.box_areas
    truth_group, group = ranking.truth_image.astype(np.int64), ranking.images.astype(np.int64)
    if not any_class:
        truth_group = truth_group * len(ranking.labels) + ranking.truth_class
        group = group * len(ranking.labels) + ranking.classes
    positions = np.flatnonzero(np.isin(group, truth_group))
    if not len(positions):
        return Pairs(positions, positions, np.zeros(0))
    # For speed: image by image, the searches and look-ups below stay in the processor's cache.
    positions = positions[np.argsort(ranking.images[positions], kind="stable")]
    boxes = ranking.detections.boxes.take(ranking.rows[positions], axis=0)
    areas = ranking.areas[positions]
    in_line, start, count = _candidates(
        truths.boxes, truth_group, boxes, group[positions], at_least
    )

    found, room = [], PAIR_LIMIT + PAIRS_EACH * len(ranking)
    cuts = np.searchsorted(np.cumsum(count), np.arange(CHUNK, count.sum(), CHUNK))
    for begin, end in pairwise([0, *cuts, len(positions)]):
        n = count[begin:end]
        which = np.repeat(np.arange(begin, end), n)  # one entry for each candidate pair
        truth = in_line[np.arange(n.sum()) + np.repeat(start[begin:end] - (np.cumsum(n) - n), n)]
        shared = shared_area(boxes.take(which, axis=0), truths.boxes.take(truth, axis=0))
        touching = np.flatnonzero(shared > 0)  # for speed: most candidates end here
        which, truth, shared = which[touching], truth[touching], shared[touching]
        own = areas[which]
        covered = np.where(truths.crowd[truth], own, own + truth_areas[truth] - shared)
        iou = divide_or_zero(shared, covered)
        enough = np.flatnonzero(iou >= at_least)
        found.append((positions[which[enough]], truth[enough], iou[enough]))
        if (room := room - len(enough)) < 0:
            image = ranking.listing.image_names[ranking.images[positions[count.argmax()]]]
            raise ValueError(say("engine.too_many_pairs", limit=PAIR_LIMIT, image=image))
    return best_first(Pairs(*map(np.concatenate, zip(*found, strict=True))))


def best_first(pairs: Pairs) -> Pairs:
    """Sort pairs as `overlaps` gives them."""
    order = np.argsort(pairs.position.astype(np.int64) << 32 | (2**31 - 1 - pairs.truth))
    position = pairs.position[order]
    # For speed: only a detection with several pairs needs the slower sort by IoU.
    several = np.flatnonzero(np.bincount(position)[position] > 1)
    rivals = order[several][stable_order(-pairs.iou[order[several]])]
    order[several] = rivals[stable_order(pairs.position[rivals])]
    return pairs[order]


def _candidates(
    truths: Floats, truth_group: Ints, boxes: Floats, group: Ints, at_least: float
) -> tuple[Ints, Ints, Ints]:
    """A line of truths, and for each box the start and length of a run that holds all its pairs.

    All of this is for speed. Boxes in a column are all near each other from left to right, so
    where the runs are long, each box may take a shorter one from top to bottom instead.
    """

    def along(axis: int) -> tuple[Ints, Ints, Ints]:
        low, high = boxes[:, axis], boxes[:, axis + 2]
        inset = 0.99 * at_least * (high - low)  # a truth must cover this much of the side
        return _sweep(truths[:, axis::2], truth_group, low + inset, high - inset, group)

    in_line, start, count = along(0)
    if count.mean() > PAIRS_EACH:
        down, start_down, count_down = along(1)
        start = np.where(count_down < count, len(in_line) + start_down, start)
        return np.concatenate([in_line, down]), start, np.minimum(count, count_down)
    return in_line, start, count


def _sweep(
    truths: Floats, truth_group: Ints, left: Floats, right: Floats, group: Ints
) -> tuple[Ints, Ints, Ints]:
    """The runs of `(M, 2)` spans that end after `left` and begin before `right`, in each group."""
    low, high = float(truths[:, 0].min()), float(truths[:, 1].max())

    def on_line(x: Floats, group: Ints) -> Floats:  # the groups lie side by side
        return group + (np.clip(x, low, high) - low) / (2 * (high - low) + 1)

    begins = on_line(truths[:, 0], truth_group)
    in_line = np.argsort(begins)
    reach = np.maximum.accumulate(on_line(truths[:, 1], truth_group)[in_line])
    lefts, (start, stop) = on_line(left, group), np.empty((2, len(group)), dtype=np.intp)
    order = np.argsort(lefts)  # a search is several times faster when its keys ascend
    start[order] = np.searchsorted(reach, lefts[order], side="left")
    stop[order] = np.searchsorted(begins[in_line], on_line(right, group)[order], side="right")
    return in_line, start, np.maximum(stop - start, 0)
