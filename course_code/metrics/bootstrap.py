"""Is the difference between two runs real? A paired bootstrap over images."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from numbers import Integral

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Ints
from ..engine.matching import Matcher, bar
from ..engine.overlaps import overlaps
from ..engine.ranking import CAP, Ranking, number
from ..tables import Detections, Truths
from .curves import ap_by_class, mean
from .scores import COCO_THRESHOLDS, as_thresholds


@dataclass(frozen=True)
class Comparison:
    """The AP of two runs, and an interval from `low` to `high` for `second - first`.

    `samples` holds that difference on each resampled data set.
    """

    first: float
    second: float
    difference: float
    low: float
    high: float
    samples: Floats


def compare(
    truths: Truths,
    first: Detections,
    second: Detections,
    thresholds: float | Sequence[float] = COCO_THRESHOLDS,
    *,
    resamples: int = 1000,
    confidence: float = 0.95,
    seed: int = 0,
    cap: int = CAP,
    progress: Callable[[int], object] | None = None,
) -> Comparison:
    """Draw the images again with replacement, and score both runs on each same draw.

    The interval covers the luck of the test set, not the luck of training. `progress` is called
    with the number of resamples done. Only images that hold a truth or a detection are drawn.

    >>> truths = Truths([[0, 0, 10, 10]] * 3, images=[1, 2, 3])
    >>> tight = Detections(truths.boxes, 0.9, images=truths.images)
    >>> result = compare(truths, tight, tight.adjusted(shift=(2, 0)), 0.75, resamples=20)
    >>> result.difference, result.low, result.high
    (-1.0, -1.0, -1.0)
    """
    if not isinstance(resamples, Integral) or resamples < 1:
        raise ValueError(f"resamples: expected a whole number, 1 or more, got {resamples!r}")
    if not 0 < confidence < 1:
        raise ValueError(f"confidence: expected above 0 and below 1, got {confidence}")
    levels = as_thresholds(thresholds)
    rankings = Ranking(truths, first, cap), Ranking(truths, second, cap)
    if truths.crowd.all():
        raise ValueError("AP is undefined: there is no object to find")
    images, *numbers = number(rankings[0].image_ids, rankings[1].image_ids, "images")
    ap_first, ap_second = (_scorer(*run, levels) for run in zip(rankings, numbers, strict=True))

    rng = np.random.default_rng(seed)
    samples: list[float] = []
    while len(samples) < resamples:
        drawn = rng.integers(len(images), size=len(images), dtype=np.int32)
        copies = np.bincount(drawn, minlength=len(images)).astype(np.int32)
        a, b = ap_first(copies), ap_second(copies)
        if a is not None and b is not None:  # a draw without any object has no AP
            samples.append(b - a)
            if progress:
                progress(len(samples))
    low, high = np.quantile(samples, [(1 - confidence) / 2, (1 + confidence) / 2]).tolist()
    once = np.ones(len(images), dtype=np.int32)
    a, b = ap_first(once) or 0.0, ap_second(once) or 0.0
    return Comparison(a, b, b - a, low, high, np.array(samples))


def _scorer(
    ranking: Ranking, image_number: Ints, thresholds: Floats
) -> Callable[[NDArray[np.int32]], float | None]:
    """Match once. No match crosses images, so a resample only changes what each image weighs."""
    matcher = Matcher(ranking, overlaps(ranking, bar(thresholds.min())))
    judged = [matcher.judge(threshold) for threshold in thresholds]
    image = image_number[ranking.images].astype(np.intp)
    object_image = image_number[ranking.truth_image[matcher.wanted]]
    object_class = ranking.truth_class[matcher.wanted]

    def ap(copies: NDArray[np.int32]) -> float | None:
        weight = copies[image]
        objects = np.bincount(object_class, copies[object_image], len(ranking.class_ids))
        table = [
            ap_by_class(ranking.classes, weight * counted, hits.position, objects)
            for hits, counted in judged
        ]
        return mean(np.array(table))

    return ap
