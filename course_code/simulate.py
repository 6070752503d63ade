"""Made-up scenes and detectors whose faults are known, to try a diagnosis on."""

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, run_starts
from .boxes import convert
from .engine.judged import BACKGROUND
from .engine.overlaps import overlaps
from .engine.ranking import Ranking
from .listing import listing_for
from .tables import Detections, Truths

WIDTH, HEIGHT = 640, 480
_APART = 0.6  # widths between the centres of a pair: an IoU of 1/4


def make_truths(
    images: int = 200,
    *,
    objects: int = 4,
    classes: int = 3,
    sides: tuple[float, float] = (12, 120),
    paired: float = 0,
    seed: int = 0,
) -> Truths:
    """Scatter `objects` boxes over each 640 by 480 image, with sides log-uniform in `sides`.

    About the share `paired` of them stand in twos of one class and size, overlapping sideways.

    >>> make_truths(images=10, objects=3)
    <Truths: 30 boxes>
    """
    if not 0 < sides[0] <= sides[1]:
        raise ValueError(f"sides: expected the least and the greatest, above 0, got {sides}")
    _check_shares(paired=paired)
    rng = np.random.default_rng(seed)
    count = images * objects
    labels = rng.integers(classes, size=count, dtype=np.int32)
    boxes = _scatter(rng, count, sides)
    twins = np.flatnonzero((np.arange(count) % objects % 2 == 1) & (rng.random(count) < paired))
    boxes[twins], labels[twins] = boxes[twins - 1], labels[twins - 1]
    boxes[twins, 0] += np.copysign(_APART * boxes[twins, 2], WIDTH / 2 - boxes[twins, 0])
    listing = listing_for(None, list(range(images)), list(range(classes)))
    listing.image_sizes[:] = WIDTH, HEIGHT
    in_image = np.repeat(np.arange(images), objects)
    return Truths(boxes, labels, in_image, box_format="cxcywh", listing=listing)


def make_detections(
    truths: Truths,
    *,
    shift: ArrayLike = 0,
    factor: ArrayLike = 1,
    jitter: float = 0.02,
    pull: float = 0,
    missed: float = 0.15,
    wrong_class: float = 0,
    duplicates: float = 0,
    background: float = 0.3,
    seed: int = 1,
) -> Detections:
    """Play a detector with chosen faults. With one seed, runs differ only in those faults.

    Each box is moved by `shift` pixels and resized by `factor`, both one number or `(x, y)`.
    Each edge then slips by normal noise of `jitter` times the object's size. Where an object
    overlaps another of its class, its box is drawn the share `pull` of the way to that one.
    `missed`, `wrong_class` and `duplicates` are the shares of objects that meet that fate.
    `background` is the number of stray boxes for each object; they tend to score lower.

    >>> truths = make_truths(images=10)
    >>> len(make_detections(truths, missed=0, background=0.5))
    60
    """
    _check_shares(pull=pull, missed=missed, wrong_class=wrong_class, duplicates=duplicates)
    if not (jitter >= 0 and background >= 0):
        raise ValueError(f"jitter, background: expected 0 or more, got {jitter}, {background}")
    if not len(truths):
        return Detections([], [])
    rng = np.random.default_rng(seed)
    count, classes = len(truths), np.unique(truths.labels)
    found, confused, doubled = rng.random((3, count))
    other = np.searchsorted(classes, truths.labels) + 1 + rng.random(count) * (len(classes) - 1)
    labels = np.where(
        confused < wrong_class, classes[other.astype(int) % len(classes)], truths.labels
    )

    # Two tries at each object. The second scores lower, and is kept only as a duplicate.
    slip = jitter * np.tile(convert(truths.boxes, "xyxy", "xywh")[:, 2:], 2)
    aim = truths.boxes + pull * (_neighbours(truths) - truths.boxes) if pull else truths.boxes
    edges = (aim + slip * rng.standard_normal((2, count, 4))).reshape(-1, 2, 2)
    boxes = np.sort(edges, axis=1).reshape(-1, 4)
    scores = np.tile(rng.uniform(0.4, 1, count), 2) * np.repeat([1, 0.7], count)
    kept = np.concatenate([found >= missed, (found >= missed) & (doubled < duplicates)])

    strays = round(background * count)
    like = (rng.random(strays) * count).astype(int)
    sides = np.sqrt(truths.box_areas)
    stray_boxes = _scatter(rng, strays, (max(sides.min(), 1), max(sides.max(), 1)))
    return Detections(
        np.concatenate([boxes[kept], convert(stray_boxes, "cxcywh", "xyxy")]),
        np.concatenate([scores[kept], 0.05 + 0.75 * rng.random(strays) ** 2]),
        np.concatenate([np.tile(labels, 2)[kept], rng.permutation(truths.labels[like])]),
        np.concatenate([np.tile(truths.images, 2)[kept], truths.images[like]]),
    ).adjusted(shift, factor)


def _check_shares(**shares: float) -> None:
    for name, share in shares.items():
        if not 0 <= share <= 1:
            raise ValueError(f"{name}: expected a share from 0 to 1, got {share}")


def _neighbours(truths: Truths) -> Floats:
    """For each object, the box of its class that it overlaps most; its own if it stands alone."""
    copies = Detections(truths.boxes, 1, truths.labels, truths.images)
    ranking = Ranking(truths, copies, cap=len(truths))
    pairs = overlaps(ranking, BACKGROUND)
    others = pairs[ranking.rows[pairs.position] != pairs.truth]
    nearest = others[run_starts(others.position)]
    boxes = truths.boxes.copy()
    boxes[ranking.rows[nearest.position]] = truths.boxes[nearest.truth]
    return boxes


def _scatter(rng: "np.random.Generator", count: int, sides: tuple[float, float]) -> Floats:
    """Centres and sizes of boxes that lie inside the image."""
    side = np.exp(rng.uniform(np.log(sides[0]), np.log(sides[1]), (count, 1)))
    size = np.minimum(side * rng.uniform(0.8, 1.25, (count, 1)) ** [1, -1], [WIDTH, HEIGHT])
    centre = size / 2 + rng.random((count, 2)) * ([WIDTH, HEIGHT] - size)
    return np.hstack([centre, size])
