"""Find the detections and truths that overlap, without trying every pair in a data set."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..arrays import CHUNK, Bools, Floats, Ints
from ..boxes import share, shared_area
from .ranking import Ranking


@dataclass(frozen=True)
class Pairs:
    """Pairs of a detection (by its position in the ranking) and a truth (by its row)."""

    position: Ints
    truth: Ints
    iou: Floats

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
    truths, detections = ranking.truths, ranking.detections
    truth_group, group = ranking.truth_image.astype(np.int64), ranking.images.astype(np.int64)
    if not any_class:
        truth_group = truth_group * len(ranking.class_ids) + ranking.truth_class
        group = group * len(ranking.class_ids) + ranking.classes
    positions = np.flatnonzero(np.isin(group, truth_group))
    if not len(positions):
        return Pairs(positions, positions, np.zeros(0))
    positions = positions[np.argsort(ranking.images[positions], kind="stable")]
    rows = ranking.rows[positions]
    left, right = detections.boxes[rows, 0], detections.boxes[rows, 2]
    in_line, start, count = _sweep(truths.boxes, truth_group, left, right, group[positions])

    found = []
    cuts = np.searchsorted(np.cumsum(count), np.arange(CHUNK, count.sum(), CHUNK))
    for begin, end in pairwise([0, *cuts, len(rows)]):
        n = count[begin:end]
        which = np.repeat(np.arange(begin, end), n)
        truth = in_line[np.arange(n.sum()) + np.repeat(start[begin:end] - (np.cumsum(n) - n), n)]
        row = rows[which]
        shared = shared_area(detections.boxes.take(row, axis=0), truths.boxes.take(truth, axis=0))
        own = detections.areas_of(row)
        covered = np.where(truths.crowd[truth], own, own + truths.areas_of(truth) - shared)
        iou = share(shared, covered)
        enough = np.flatnonzero(iou >= at_least)
        found.append(Pairs(positions[which[enough]], truth[enough], iou[enough]))

    pairs = Pairs(
        np.concatenate([chunk.position for chunk in found]),
        np.concatenate([chunk.truth for chunk in found]),
        np.concatenate([chunk.iou for chunk in found]),
    )
    return _best_first(pairs)


def _sweep(
    boxes: Floats, box_group: Ints, left: Floats, right: Floats, group: Ints
) -> tuple[Ints, Ints, Ints]:
    """Lay the groups side by side on one line, and find the boxes near each span on it.

    Return the boxes from left to right, and for each span the start and length of a run of
    them. The run holds every box of the span's group that the span touches.
    """
    low, high = float(boxes[:, 0].min()), float(boxes[:, 2].max())

    def on_line(x: Floats, group: Ints) -> Floats:
        return group + (np.clip(x, low, high) - low) / (2 * (high - low) + 1)

    begins = on_line(boxes[:, 0], box_group)
    in_line = np.argsort(begins)
    reach = np.maximum.accumulate(on_line(boxes[:, 2], box_group)[in_line])
    start = np.searchsorted(reach, on_line(left, group), side="left")
    stop = np.searchsorted(begins[in_line], on_line(right, group), side="right")
    return in_line, start, np.maximum(stop - start, 0)


def _best_first(pairs: Pairs) -> Pairs:
    """Sort by position. Only a detection with several pairs needs the slower sort by IoU."""
    order = np.argsort(pairs.position)
    position = pairs.position[order]
    several = np.flatnonzero(np.bincount(position)[position] > 1)
    rivals = pairs[order[several]]
    order[several] = order[several][np.lexsort((-rivals.truth, -rivals.iou, rivals.position))]
    return pairs[order]
