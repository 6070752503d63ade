"""COCO's twelve numbers, equal to those of pycocotools."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Floats, as_floats
from ..engine.matching import SIZES, Matcher, bar
from ..engine.overlaps import Pairs, overlaps
from ..engine.ranking import CAP, Ranking
from ..tables import Detections, Truths
from .curves import ap_by_class, mean

COCO_THRESHOLDS = tuple(np.linspace(0.5, 0.95, 10).tolist())
"""The ten IoU thresholds that COCO's AP is averaged over."""


@dataclass(frozen=True)
class Scores:
    """Average precision and recall, on 0-1. A number with nothing to average over is None.

    `ap50` and `ap75` need their threshold among those used. `ar1`, `ar10` and `ar100` keep that
    many detections for each image and class; the other numbers, `ar` among them, use the cap.
    `per_class` maps each label that has an object to its AP.
    """

    ap: float | None
    ap50: float | None
    ap75: float | None
    ap_small: float | None
    ap_medium: float | None
    ap_large: float | None
    ar1: float | None
    ar10: float | None
    ar100: float | None
    ar_small: float | None
    ar_medium: float | None
    ar_large: float | None
    ar: float | None
    per_class: dict[Any, float]


def evaluate(
    truths: Truths,
    detections: Detections,
    thresholds: float | Sequence[float] = COCO_THRESHOLDS,
    *,
    cap: int = CAP,
) -> Scores:
    """Score detections by COCO's rules, averaging over classes and IoU `thresholds`.

    >>> scores = evaluate(Truths([[0, 0, 10, 10]]), Detections([[2, 0, 12, 10]], scores=[0.9]))
    >>> scores.ap50, scores.ap75, scores.ap, scores.ap_large
    (1.0, 0.0, 0.4, None)
    """
    levels = as_thresholds(thresholds)
    ranking = Ranking(truths, detections, cap)
    return score(ranking, overlaps(ranking, bar(levels.min())), levels)


def as_thresholds(thresholds: float | Sequence[float]) -> Floats:
    """Check one threshold or several, and return them as an array."""
    levels = as_floats(thresholds, "thresholds").ravel()
    if not len(levels):
        raise ValueError("thresholds: expected at least one")
    for level in levels:
        bar(level)
    return levels


def score(ranking: Ranking, pairs: Pairs, thresholds: Floats) -> Scores:
    """`evaluate`, for a ranking whose overlaps are already known."""
    shape = len(thresholds), len(ranking.class_ids)
    ap = {size: np.full(shape, np.nan) for size in SIZES}
    recall = {key: np.full(shape, np.nan) for key in [*SIZES, 1, 10, 100]}
    for size in SIZES:
        matcher = Matcher(ranking, pairs, size)
        objects = np.where(matcher.objects > 0, matcher.objects, np.nan)
        for row, threshold in enumerate(thresholds if matcher.objects.any() else []):
            hits, counted = matcher.judge(threshold)
            ap[size][row] = ap_by_class(ranking.classes, counted, hits.position, matcher.objects)
            found = ranking.classes[hits.position]
            recall[size][row] = np.bincount(found, minlength=shape[1]) / objects
            for limit in (1, 10, 100):
                if size == "all" and limit <= ranking.cap:
                    early = found[ranking.place[hits.position] < limit]
                    recall[limit][row] = np.bincount(early, minlength=shape[1]) / objects

    per_class = zip(ranking.class_ids.tolist(), ap["all"].mean(axis=0).tolist(), strict=True)
    return Scores(
        ap=mean(ap["all"]),
        ap50=mean(ap["all"][np.isclose(thresholds, 0.5)]),
        ap75=mean(ap["all"][np.isclose(thresholds, 0.75)]),
        ap_small=mean(ap["small"]),
        ap_medium=mean(ap["medium"]),
        ap_large=mean(ap["large"]),
        ar1=mean(recall[1]),
        ar10=mean(recall[10]),
        ar100=mean(recall[100]),
        ar_small=mean(recall["small"]),
        ar_medium=mean(recall["medium"]),
        ar_large=mean(recall["large"]),
        ar=mean(recall["all"]),
        per_class={label: value for label, value in per_class if not np.isnan(value)},
    )
