"""The confusion matrix of a detector, from a matching that pays no heed to class."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Ints
from ..engine.judged import Judged
from ..engine.matching import least_ious
from ..engine.overlaps import Pairs
from ..engine.seating import Seating
from .cuts import counted_at


@dataclass(frozen=True)
class ConfusedPair:
    """`count` objects of the class `true` were reported as another class, `reported`."""

    true: str
    reported: str
    count: int


@dataclass(frozen=True)
class Confusions:
    """`matrix[r, t]` counts the boxes reported as class `names[r]` that are truly `names[t]`.

    One more row and column stand for "background", which means no partner: the last row has the
    objects that no detection took, and the last column the detections that took no object.
    """

    names: list[str]
    matrix: Ints

    @property
    def pairs(self) -> list[ConfusedPair]:
        """The classes that are taken for another, the most often first."""
        true, reported = np.nonzero(self.matrix[:-1, :-1].T)
        cells = zip(true.tolist(), reported.tolist(), strict=True)
        names, matrix = self.names, self.matrix
        pairs = [ConfusedPair(names[t], names[r], int(matrix[r, t])) for t, r in cells if t != r]
        return sorted(pairs, key=lambda pair: -pair.count)


def confusions(judged: Judged, cut: float = -np.inf) -> Confusions:
    """Match the detections that score `cut` or more to objects of any class, and count the pairs.

    A detection that lands only on a crowd region or an ignored object is left out.

    >>> from course_code import Detections, Truths, judge
    >>> judged = judge(Truths([0, 0, 9, 9], "cup"), Detections([0, 0, 9, 9], 0.9, "vase"))
    >>> confusions(judged).pairs
    [ConfusedPair(true='cup', reported='vase', count=1)]
    """
    ranking, reported, objects = judged.ranking, judged.reported, judged.objects
    limit, wanted = least_ious(judged.threshold), ~objects.are("ignored")
    near = judged.near
    near = near[(near.iou >= limit[0]) & (reported.score[near.position] >= cut)]
    near = near[np.argsort(ranking.standing[near.position], kind="stable")]  # classes in one line
    in_line = Pairs(ranking.standing[near.position], near.truth, near.iou)
    taken = near[Seating(in_line, judged.truths.crowd, limit).taken(wanted)[0]]

    alone, unfound = counted_at(judged, cut), wanted.copy()
    alone[taken.position] = unfound[taken.truth] = False
    taken, count = taken[wanted[taken.truth]], len(ranking.labels)
    matrix = np.zeros((count + 1, count + 1), dtype=np.int32)
    np.add.at(matrix, (reported.classes[taken.position], objects.classes[taken.truth]), 1)
    matrix[:-1, -1] = np.bincount(reported.classes[alone], minlength=count)
    matrix[-1, :-1] = np.bincount(objects.classes[unfound], minlength=count)
    return Confusions(list(ranking.listing.class_names), matrix)
