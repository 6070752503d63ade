"""Precision, recall and F1 at one confidence cut, and how to choose that cut."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from ..arrays import Bools, Ints, run_starts
from ..engine.judged import Judged, Rows

FOLDS = 5
"""To test a choice, the images are dealt into this many parts."""


@dataclass(frozen=True)
class OperatingPoint:
    """What is left of a run once the scores below `cut` are dropped.

    `found` and `false` count its true and false positives, among `objects` to find in `images`.
    A share with nothing to divide by is None.
    """

    cut: float
    found: int
    false: int
    objects: int
    images: int

    @property
    def precision(self) -> float | None:
        """The share of the kept detections that are right."""
        return _share(self.found, self.found + self.false)

    @property
    def recall(self) -> float | None:
        """The share of the objects that are found."""
        return _share(self.found, self.objects)

    @property
    def f1(self) -> float | None:
        """The harmonic mean of precision and recall."""
        return _share(2 * self.found, self.found + self.false + self.objects)

    @property
    def false_per_image(self) -> float | None:
        """False positives for each image."""
        return _share(self.false, self.images)


@dataclass(frozen=True)
class ChosenCut(OperatingPoint):
    """An `OperatingPoint` that was chosen on these images, which flatters it.

    `held_out` is what the same way of choosing achieves on images that had no say: each of `FOLDS`
    parts is judged at the cut that the others choose, and its `cut` is the median of those. It is
    None if some part gets no cut.
    """

    held_out: OperatingPoint | None


def operating_point(judged: Judged, cut: float) -> OperatingPoint:
    """Keep the detections that score `cut` or more, and count over all classes together.

    >>> from course_code import Detections, Truths, judge
    >>> found = Detections([[0, 0, 9, 9], [40, 0, 49, 9]], scores=[0.9, 0.3])
    >>> judged = judge(Truths([[0, 0, 9, 9]]), found)
    >>> operating_point(judged, 0.1).precision, operating_point(judged, 0.5).precision
    (0.5, 1.0)
    """
    kept = counted_at(judged, cut)
    found = int(np.count_nonzero(kept & judged.reported.are("correct")))
    objects = int(np.count_nonzero(~judged.objects.are("ignored")))
    false = int(np.count_nonzero(kept)) - found
    return OperatingPoint(float(cut), found, false, objects, judged.ranking.image_count)


def best_cut(
    judged: Judged, *, precision: float | None = None, recall: float | None = None
) -> ChosenCut | None:
    """One cut for all classes: the one with the best F1, unless you require something else.

    For a required `precision`, it is the cut that finds the most while keeping it. For a required
    `recall`, it is the highest cut that reaches it. None means that no cut will do.

    >>> from course_code import judge, make_detections, make_truths
    >>> truths = make_truths()
    >>> judged = judge(truths, make_detections(truths))
    >>> best_cut(judged, precision=0.95).precision >= 0.95, best_cut(judged, recall=0.99)
    (True, None)
    """
    chooser, reported = _Chooser(judged, precision, recall), judged.reported
    # All classes in one line. For speed, `standing` already holds each detection's place in it.
    line = np.full(len(judged.detections), -1)
    counted = np.flatnonzero(~reported.are("ignored"))
    line[judged.ranking.standing[counted]] = counted
    return chooser.choose(line[line >= 0], chooser.objects.sum(axis=0))


def best_cuts(
    judged: Judged, *, precision: float | None = None, recall: float | None = None
) -> dict[Any, ChosenCut | None]:
    """`best_cut` for each label that has an object. A class that is never found gets None."""
    chooser, ranking = _Chooser(judged, precision, recall), judged.ranking
    counted = np.flatnonzero(~judged.reported.are("ignored"))
    spans = pairwise(counted.searchsorted(ranking.class_starts).tolist())
    return {
        label: chooser.choose(counted[start:stop], objects)
        for label, objects, (start, stop) in zip(
            ranking.labels.tolist(), chooser.objects, spans, strict=True
        )
        if objects.any()
    }


def counted_at(judged: Judged, cut: float) -> Bools:
    """(N,) The detections that pass a cut and are either true or false positives."""
    if np.isnan(cut):
        raise ValueError("cut: expected a score, got nan")
    return (judged.reported.score >= cut) & ~judged.reported.are("ignored")


class _Chooser:
    """Chooses a cut on all the images, and again with each of the F folds left out."""

    def __init__(self, judged: Judged, precision: float | None, recall: float | None) -> None:
        if precision is not None and recall is not None:
            raise ValueError("require a precision or a recall, not both")
        for name, share in (("precision", precision), ("recall", recall)):
            if share is not None and not 0 < share <= 1:
                raise ValueError(f"{name}: expected a share above 0 and at most 1, got {share}")
        self.precision, self.recall = precision, recall
        self.reported: Rows = judged.reported
        self.correct, self.images = judged.reported.are("correct"), judged.ranking.image_count
        self.fold = fold_of_images(len(judged.ranking.image_keys))
        wanted, classes = judged.objects[~judged.objects.are("ignored")], len(judged.ranking.labels)
        cells = wanted.classes.astype(np.intp) * FOLDS + self.fold[wanted.images]
        self.objects = np.bincount(cells, minlength=classes * FOLDS).reshape(-1, FOLDS)  # (C, F)

    def choose(self, positions: Ints, objects: Ints) -> ChosenCut | None:
        """For the detections at these positions, best score first, and `(F,)` objects."""
        scores, correct = self.reported.score[positions], self.correct[positions]
        # A cut is worth trying only at the score of a true positive. There are K such scores.
        cuts = scores[correct][run_starts(scores[correct])]
        if not len(cuts):
            return None
        passing = (-scores).searchsorted(-cuts, side="right")  # (K,) detections kept by each cut
        first_cut = np.repeat(np.arange(len(cuts)), np.diff(passing, prepend=0))
        fold = self.fold[self.reported.images[positions[: passing[-1]]]]
        cells = (~correct[: passing[-1]] * FOLDS + fold) * len(cuts) + first_cut
        counts = np.bincount(cells, minlength=2 * FOLDS * len(cuts)).reshape(2, FOLDS, -1)
        counts = counts.cumsum(axis=2)  # (2, F, K) found and false, in each fold at each cut

        whole, total = counts.sum(axis=1), int(objects.sum())
        best = self._best(whole, total)
        if best is None:
            return None
        cut, held_out = float(cuts[best]), None
        others = [self._best(whole - counts[:, f], total - objects[f]) for f in range(FOLDS)]
        if None not in others:
            found, false = counts[:, np.arange(FOLDS), np.array(others)].sum(axis=1).tolist()
            held_out = OperatingPoint(
                float(np.median(cuts[np.array(others)])), found, false, total, self.images
            )
        found, false = whole[:, best].tolist()
        return ChosenCut(cut, found, false, total, self.images, held_out)

    def _best(self, counts: Ints, objects: int) -> int | None:
        """Which of the K cuts is best, if any will do. Of equals, the highest wins."""
        found, false = counts
        if self.precision is not None:
            merit = found * (found / np.maximum(found + false, 1) >= self.precision)
        elif self.recall is not None:
            merit = found / max(objects, 1) >= self.recall
        else:
            merit = found / np.maximum(found + false + objects, 1)  # half of F1
        best = int(merit.argmax())
        return best if merit[best] else None


def fold_of_images(count: int) -> Ints:
    """Deal the images, in the order of their ids, into `FOLDS` runs of neighbours.

    Neighbours are often frames of one video, and would give each other away if they were parted.
    """
    return np.arange(count) * FOLDS // max(count, 1)


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None
