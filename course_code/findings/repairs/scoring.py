"""Repairs of the last steps: the order of the scores, and the removal of duplicates."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ...arrays import Bools, run_starts
from ...boxes import corner_iou
from ...messages import say
from ...metrics.scores import evaluate
from ...tables import Detections, Truths
from ..finding import HANDFUL, SURE
from .repair import Repair
from .sample import Sample

_NMS_THRESHOLDS = (0.7, 0.6, 0.5, 0.4)
_NEAR_COPY = 0.75  # an IoU that no usual NMS leaves standing
_DETECTIONS = 2000  # to look at


@dataclass(frozen=True)
class Reversed(Repair):
    """The best boxes have the lowest scores."""

    cause = "score_order"

    @classmethod
    def fit(cls, truths: Truths, detections: Detections) -> Self | None:
        """This repair, if overlap with an object falls as the score rises, beyond chance."""
        crowded = np.unique(truths.images, return_counts=True)[1].max()
        step = len(detections) // min(_DETECTIONS, 100 * _DETECTIONS // crowded + 1) + 1
        sample = Sample(truths, detections[::step])
        ranks = np.sort(sample.leaders.scores).searchsorted(sample.leaders.scores)
        overlaps = sample.best_overlaps()
        if len(ranks) <= HANDFUL or not np.ptp(ranks) or not np.ptp(overlaps):
            return None
        return cls() if np.corrcoef(ranks, overlaps)[0, 1] * np.sqrt(len(ranks)) < -SURE else None

    def undo(self, truths: Truths, detections: Detections) -> Detections:
        scores = detections.scores
        return detections.replaced(scores=int(((scores >= 0) & (scores <= 1)).all()) - scores)

    def describe(self, truths: Truths, detections: Detections) -> str:
        return say("findings.reversed")


@dataclass(frozen=True)
class MissingNms(Repair):
    """Duplicates were left in. NMS at `threshold` removes them."""

    cause = "no_nms"
    threshold: float

    @classmethod
    def fit(cls, truths: Truths, detections: Detections) -> Self | None:
        """The best threshold, if many of the best boxes are near copies of better ones."""
        best = detections[np.argsort(-detections.scores)[: min(2 * len(truths), _DETECTIONS)]]
        copies = np.count_nonzero(~_kept_by_nms(best, _NEAR_COPY))
        if copies <= max(HANDFUL, len(best) / 20):
            return None
        tries = [cls(threshold) for threshold in _NMS_THRESHOLDS]
        best = detections[np.argsort(-detections.scores)[: 10 * _DETECTIONS]]
        return max(tries, key=lambda nms: evaluate(truths, nms.undo(truths, best)).ap or 0)

    def undo(self, truths: Truths, detections: Detections) -> Detections:
        return detections[_kept_by_nms(detections, self.threshold)]

    def describe(self, truths: Truths, detections: Detections) -> str:
        return say("findings.no_nms", threshold=self.threshold)


def _kept_by_nms(detections: Detections, threshold: float) -> Bools:
    """`nms` in every image and class at once: each round, the best of each group takes its turn."""
    waiting = np.lexsort((-detections.scores, detections.labels, detections.images))
    group = np.cumsum(run_starts(detections.images[waiting], detections.labels[waiting]))
    kept = np.zeros(len(detections), dtype=bool)
    while len(waiting):
        is_best = run_starts(group)
        kept[waiting[is_best]] = True
        best = waiting[is_best][np.cumsum(is_best) - 1]
        stays = ~is_best & (
            corner_iou(detections.boxes[best], detections.boxes[waiting]) <= threshold
        )
        waiting, group = waiting[stays], group[stays]
    return kept
