"""What changed between two runs, overall, by class and by type of error, and how surely."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Floats, Ints
from ..engine.judged import ERROR_TYPES, Judged
from ..metrics.bootstrap import Comparison, Measure, Progress, resample
from ..metrics.curves import Curves, mean_of_defined
from ..metrics.scores import COCO_THRESHOLDS
from .errors import fixed, gain

_AP50, _AP75 = COCO_THRESHOLDS.index(0.5), COCO_THRESHOLDS.index(0.75)


@dataclass(frozen=True)
class Changes:
    """Each is a `Comparison` of the second run with the first.

    `per_class` compares the AP of each label that has an object. `errors` compares what each type
    of error costs in AP50, so there a difference below zero is the better one. Among many
    intervals, some will exclude zero by chance.
    """

    ap: Comparison
    ap50: Comparison
    ap75: Comparison
    errors: dict[str, Comparison]
    per_class: dict[Any, Comparison]


def find_changes(
    first: Judged,
    second: Judged,
    *,
    resamples: int = 1000,
    confidence: float = 0.95,
    seed: int = 0,
    progress: Progress | None = None,
) -> Changes:
    """`compare`, for two runs judged on the same truths, with the same draws for every value.

    >>> from course_code import judge, make_detections, make_truths
    >>> truths = make_truths()
    >>> runs = [judge(truths, make_detections(truths, missed=share)) for share in (0.3, 0.1)]
    >>> changes = find_changes(*runs, resamples=50)
    >>> changes.ap.low > 0, changes.errors["missed"].high < 0
    (True, True)
    """
    if not np.array_equal(first.truths.boxes, second.truths.boxes):
        raise ValueError("the two runs must be judged on the same truths")
    if first.threshold != second.threshold:
        raise ValueError("the two runs must be judged at the same threshold")
    a, b = ((run.ranking, _measure(run)) for run in (first, second))
    ap, ap50, ap75, *rest = resample(a, b, resamples, confidence, seed, progress)
    errors, classes = rest[: len(ERROR_TYPES)], rest[len(ERROR_TYPES) :]
    labels = first.ranking.labels[_with_objects(first)].tolist()
    by_type = dict(zip(ERROR_TYPES, errors, strict=True))
    return Changes(ap, ap50, ap75, by_type, dict(zip(labels, classes, strict=True)))


def _measure(judged: Judged) -> Measure:
    curves, classes = Curves(judged.matching(COCO_THRESHOLDS).tally()), _with_objects(judged)
    as_it_is, *fixes = (Curves(fixed(judged, kind)) for kind in (None, *ERROR_TYPES))

    def measure(copies: Ints) -> Floats:
        table, before = curves.average_precision(copies), as_it_is.average_precision(copies)
        scores = [mean_of_defined(values) for values in (table, table[_AP50], table[_AP75])]
        gains = [gain(before, fix.average_precision(copies)) for fix in fixes]
        return np.array([*scores, *gains, *table.mean(axis=0)[classes]], dtype=float)

    return measure


def _with_objects(judged: Judged) -> Ints:
    return np.unique(judged.objects.classes[~judged.objects.are("ignored")])
