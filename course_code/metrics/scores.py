"""COCO's twelve numbers, equal to those of pycocotools."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..arrays import Floats
from ..engine.matching import SIZES, Matching
from ..tables import Detections, Truths
from .curves import Curves, mean_of_defined

COCO_THRESHOLDS = tuple(np.linspace(0.5, 0.95, 10).tolist())
"""The ten IoU thresholds that COCO's AP is averaged over."""


@dataclass(frozen=True)
class Scores:
    """Average precision and recall, on 0-1. A number with nothing to average over is None.

    `ap50` and `ap75` need their threshold among those used. `ar1`, `ar10` and `ar100` keep that
    many detections for each image and class; the other numbers, `ar` among them, use the cap.
    `per_class` maps each label that has an object to its AP, and `per_threshold` to a list of its
    AP at each threshold.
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
    per_threshold: dict[Any, list[float]] = field(repr=False)


def evaluate(
    truths: Truths,
    detections: Detections,
    thresholds: float | Sequence[float] = COCO_THRESHOLDS,
    *,
    cap: int | None = None,
) -> Scores:
    """Score detections by COCO's rules, averaging over classes and IoU `thresholds`.

    >>> scores = evaluate(Truths([[0, 0, 10, 10]]), Detections([[2, 0, 12, 10]], scores=[0.9]))
    >>> scores.ap50, scores.ap75, scores.ap, scores.ap_large
    (1.0, 0.0, 0.4, None)
    """
    return score(Matching.of(truths, detections, thresholds, cap))


def score(matching: Matching) -> Scores:
    """`evaluate`, for a run that is already matched."""
    ranking, thresholds = matching.ranking, matching.thresholds
    numbers: dict[str, float | None] = {}
    for size in SIZES:
        curves, ending = Curves(matching.tally(size)), "" if size == "all" else f"_{size}"
        ap = curves.average_precision()  # (T, C)
        numbers[f"ap{ending}"] = mean_of_defined(ap)
        numbers[f"ar{ending}"] = mean_of_defined(curves.recall())
        if size == "all":
            table: Floats = ap
            for limit in (1, 10, 100):
                recall = mean_of_defined(curves.recall(ranking.place < limit))
                numbers[f"ar{limit}"] = recall if limit <= ranking.cap else None

    scored = ~np.isnan(table[0])
    labels = ranking.labels[scored].tolist()
    return Scores(
        **numbers,
        ap50=mean_of_defined(table[np.isclose(thresholds, 0.5)]),
        ap75=mean_of_defined(table[np.isclose(thresholds, 0.75)]),
        per_class=dict(zip(labels, table.mean(axis=0)[scored].tolist(), strict=True)),
        per_threshold=dict(zip(labels, table.T[scored].tolist(), strict=True)),
    )
