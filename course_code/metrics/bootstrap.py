"""Is the difference between two runs real? A paired bootstrap over images."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from numbers import Integral

import numpy as np

from ..arrays import Floats, Ints
from ..engine.matching import Matching
from ..engine.ranking import Ranking, renumber
from ..tables import Detections, Truths
from .curves import Curves, mean_of_defined
from .scores import COCO_THRESHOLDS

Progress = Callable[[int], object]
Measure = Callable[[Ints], Floats]
"""Some values of one run, when image i of its ranking counts `copies[i]` times. NaN: undefined."""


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
    cap: int | None = None,
    progress: Progress | None = None,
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
    runs = [Matching.of(truths, run, thresholds, cap) for run in (first, second)]

    def measure(matching: Matching) -> Measure:
        curves = Curves(matching.tally())
        return lambda copies: np.array([mean_of_defined(curves.average_precision(copies))], float)

    a, b = ((run.ranking, measure(run)) for run in runs)
    return resample(a, b, resamples, confidence, seed, progress)[0]


def resample(
    first: tuple[Ranking, Measure],
    second: tuple[Ranking, Measure],
    resamples: int,
    confidence: float,
    seed: int,
    progress: Progress | None,
) -> list[Comparison]:
    """Compare each value that the runs' measures give. The first value must be their AP.

    No match crosses images, so nothing is matched again: a draw only changes what an image weighs.
    """
    if not isinstance(resamples, Integral) or resamples < 1:
        raise ValueError(f"resamples: expected a whole number, 1 or more, got {resamples!r}")
    if not 0 < confidence < 1:
        raise ValueError(f"confidence: expected above 0 and below 1, got {confidence}")
    images, in_first, in_second = renumber(first[0].image_keys, second[0].image_keys, "images")

    def both(copies: Ints) -> Floats:
        return np.array([first[1](copies[in_first]), second[1](copies[in_second])])  # (2, V)

    whole = both(np.ones(len(images), dtype=np.int32))
    if np.isnan(whole[0, 0]):
        raise ValueError("AP is undefined: there is no object to find")
    rng = np.random.default_rng(seed)
    differences: list[Floats] = []
    while len(differences) < resamples:
        drawn = rng.integers(len(images), size=len(images), dtype=np.int32)
        a, b = both(np.bincount(drawn, minlength=len(images)).astype(np.int32))
        if not np.isnan(a[0]):  # a draw without any object has no AP
            differences.append(b - a)
            if progress:
                progress(len(differences))

    comparisons = []
    for (a, b), samples in zip(whole.T.tolist(), np.transpose(differences), strict=True):
        defined = samples[~np.isnan(samples)]  # a rare class is absent from some draws
        ends = [(1 - confidence) / 2, (1 + confidence) / 2]
        low, high = np.quantile(defined, ends).tolist() if len(defined) else (-1.0, 1.0)
        comparisons.append(Comparison(a, b, b - a, low, high, defined))
    return comparisons
