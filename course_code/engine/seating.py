"""Who gets which truth: detections choose in turn, and each takes its best pair that is free.

`lessons.plain_ap` says this in two loops. Here it is done for a whole data set and for every
threshold at once, and all that differs from those loops is there for speed.
"""

from itertools import pairwise

import numpy as np

from ..arrays import Bools, Floats, Ints, run_starts
from .overlaps import Pairs


class Seating:
    """The pairs that are taken at each of several IoU `limits`.

    Most truths are *alone*: no detection of theirs has a second choice. Such a truth goes to the
    first detection that passes the limit, whichever other truths are wanted. Only the *tangled*
    rest needs the detections to take turns.
    """

    def __init__(self, pairs: Pairs, crowd: Bools, limits: Floats) -> None:
        self.pairs, self._crowd, self._limits = pairs, crowd, limits
        is_tangled = np.zeros(len(crowd), dtype=bool)  # (M,)
        second_choices = np.flatnonzero(~run_starts(pairs.position))
        is_tangled[pairs.truth[second_choices]] = is_tangled[pairs.truth[second_choices - 1]] = True
        self._tangled = np.flatnonzero(is_tangled[pairs.truth])

        # Count the limits that each pair passes, and the most that an earlier rival passed.
        rising = np.sort(limits)
        passed = rising.searchsorted(pairs.iou, side="right")  # (P,)
        by_truth = np.argsort(pairs.truth * np.int64(len(pairs)) + np.arange(len(pairs)))
        floor = pairs.truth[by_truth] * np.int64(len(limits) + 1)  # each truth above the last
        before = np.zeros_like(passed)
        before[by_truth[1:]] = np.maximum.accumulate(floor + passed[by_truth])[:-1] - floor[1:]
        before[crowd[pairs.truth]] = 0  # a crowd is never used up
        level = rising.searchsorted(limits)[:, None]  # (T, 1)
        self._taken_alone = (before <= level) & (level < passed)  # (T, P)
        self._turns: dict[bytes, Bools] = {}

    def taken(self, wanted: Bools) -> Bools:
        """(T, P) Which pairs are taken. A truth that is not `wanted` is a last resort."""
        taken = self._taken_alone.copy()
        if len(self._tangled):
            pairs = self.pairs[self._tangled]
            order = np.argsort(2 * pairs.position + ~wanted[pairs.truth], kind="stable")
            if (key := order.tobytes()) not in self._turns:  # most sizes leave the order as it is
                self._turns[key] = self._take_turns(pairs[order])
            taken[:, self._tangled[order]] = self._turns[key]
        return taken

    def _take_turns(self, pairs: Pairs) -> Bools:
        crowd = self._crowd[pairs.truth]  # each pair with a crowd gets a seat of its own
        seats = np.where(crowd, len(self._crowd) + np.cumsum(crowd), pairs.truth)
        seats = np.unique(seats, return_inverse=True)[1]
        choosers = np.cumsum(run_starts(pairs.position)) - 1
        taken = np.zeros((len(self._limits), len(pairs)), dtype=bool)
        for row, limit in zip(taken, self._limits, strict=True):
            close = np.flatnonzero(pairs.iou >= limit)
            row[close] = _first_come(choosers[close], seats[close])
        return taken


def _first_come(choosers: Ints, seats: Ints) -> Bools:
    """Go down a list sorted by chooser, and take each pair whose two sides are both still free.

    A pair that is first in line for both of its sides is sure to be taken, so each round takes
    all such pairs at once and strikes out their rivals.
    """
    waiting = np.arange(len(choosers))
    taken = np.zeros(len(choosers), dtype=bool)
    while len(waiting):
        first_at_seat = np.full(seats.max() + 1, len(taken))
        np.minimum.at(first_at_seat, seats, waiting)
        ahead_at_seat = first_at_seat[seats]
        own_first = np.maximum.accumulate(waiting * run_starts(choosers))
        taken[waiting] = own_first == ahead_at_seat
        free = np.flatnonzero(~(taken[own_first] | taken[ahead_at_seat]))
        stalled = len(free) > 0.9 * len(waiting)  # as in a pile of boxes, or a long chain
        waiting, choosers, seats = waiting[free], choosers[free], seats[free]
        if stalled:
            taken[waiting[_one_by_one(choosers, seats)]] = True
            break
    return taken


def _one_by_one(choosers: Ints, seats: Ints) -> list[int]:
    free, taken = np.ones(seats.max() + 1, dtype=bool), []
    for start, stop in pairwise([*np.flatnonzero(run_starts(choosers)).tolist(), len(seats)]):
        best = start + int(free[seats[start:stop]].argmax())
        if free[seats[best]]:
            free[seats[best]] = False
            taken.append(best)
    return taken
