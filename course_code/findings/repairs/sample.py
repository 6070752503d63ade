"""A bounded sample of a run, on which a repair can be tried in a moment.

A sample asks only whether the best-scoring boxes of an image lie on its objects, whatever their
class. So it still sees a repair of the boxes work while the classes are wrong too.
"""

from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ...arrays import Bools, Floats, Ints, run_starts
from ...boxes import corner_iou
from ...tables import Detections, Truths
from ..finding import HANDFUL, SURE

OBJECTS = 800
"""A sample holds whole images, with about this many objects."""

_ENOUGH_IMAGES = 12  # with fewer, objects stand in for images as the independent cases
_PAIRS_PER_OBJECT = 8  # bounds the work in crowded images


class Sample:
    """Some objects, and the *leaders*: the best-scoring detections of their images.

    Each leader is paired with every object of its image. `leader` and `truth` list those pairs.
    """

    def __init__(self, truths: Truths, leaders: Detections) -> None:
        self.truths = truths
        self.images, self.truth_image = np.unique(truths.images, return_inverse=True)
        self.leaders = leaders[np.isin(leaders.images, self.images)]
        self.leader_image = _positions(self.images, self.leaders.images)
        self.sizes = image_sizes(truths, self.leaders.images)  # (L, 2)

        objects = np.bincount(self.truth_image, minlength=len(self.images))
        self.rivals = objects[self.leader_image]  # (L,) objects that each leader may be aimed at
        self.leader = np.repeat(np.arange(len(self.leaders)), self.rivals)  # (P,)
        self._first_pair = np.cumsum(self.rivals) - self.rivals
        first_object = (np.cumsum(objects) - objects)[self.leader_image]
        places = np.arange(len(self.leader)) + (first_object - self._first_pair)[self.leader]
        self.truth = np.argsort(self.truth_image, kind="stable")[places]  # (P,)
        self.true_boxes = np.asfortranarray(truths.boxes[self.truth])  # (P, 4)

    @classmethod
    def draw(cls, truths: Truths, detections: Detections, objects: int = OBJECTS) -> Self:
        """A sample of the images that were run. The same tables always give the same sample."""
        was_run = np.isin(truths.images, detections.images)
        if 2 * HANDFUL < was_run.sum() < len(truths) / 2:
            truths = truths[was_run]
        return cls.of(some_images(truths, objects), detections, objects)

    @classmethod
    def of(cls, truths: Truths, detections: Detections, objects: int = OBJECTS) -> Self:
        """All of these truths. An image has as many leaders as objects, unless it is crowded."""
        most = max(3, _PAIRS_PER_OBJECT * objects // max(len(truths), 1))
        images, counts = np.unique(truths.images, return_counts=True)
        rows = np.flatnonzero(np.isin(detections.images, images))
        rows = rows[np.argsort(-detections.scores[rows])]
        image = _positions(images, detections.images[rows])
        by_image = np.argsort(image.astype(np.min_scalar_type(len(images))), kind="stable")
        rows, image = rows[by_image], image[by_image]
        place = np.arange(len(rows)) - image.searchsorted(image)
        return cls(truths, detections[rows[place < np.minimum(counts, most)[image]]])

    def overlaps(self, boxes: Floats | None = None) -> Floats:
        """The IoU of each pair `(..., P)`, with the leaders at `boxes` `(..., L, 4)` if given."""
        boxes = self.leaders.boxes if boxes is None else boxes
        return corner_iou(boxes.take(self.leader, axis=-2), self.true_boxes)

    def best_overlaps(self, boxes: Floats | None = None) -> Floats:
        """Each leader's best IoU with an object, `(..., L)`."""
        return np.maximum.reduceat(self.overlaps(boxes), self._first_pair, axis=-1)

    def matches(self, boxes: Floats | None = None, at_least: float = 0.5) -> Ints:
        """The pair of each object with its first leader, of those that overlap no other more."""
        overlaps = self.overlaps(boxes)
        best = np.maximum.reduceat(overlaps, self._first_pair)[self.leader]
        close = np.flatnonzero((overlaps == best) & (overlaps >= at_least))
        close = close[np.argsort(self.truth[close], kind="stable")]
        return close[run_starts(self.truth[close])]

    def credit(self, boxes: Floats | None = None) -> Floats:
        """How well the leaders cover each object, from 0 to 1, `(T,)`."""
        credit = np.zeros(len(self.truths))
        np.maximum.at(credit, self.truth, closeness(self.overlaps(boxes)))
        return credit

    @cached_property
    def agreement(self) -> float:
        """How well the average leader lies on an object, from 0 to 1."""
        return float(closeness(self.best_overlaps()).sum() / max(len(self.leaders), 1))

    @cached_property
    def dealt_wrongly(self) -> "Sample":
        """The leaders dealt out to the wrong images. With a single image, there are none.

        A box meets more objects by luck in a full image, so each goes to one that is about as full.
        """
        mixed = np.random.default_rng(0).permutation(len(self.images))  # neighbours may be alike
        by_fullness = mixed[np.argsort(np.bincount(self.truth_image)[mixed], kind="stable")]
        dealt = np.empty_like(self.images)
        dealt[by_fullness] = self.images[np.roll(by_fullness, 1)]
        wrong = dealt[self.leader_image]
        return Sample(
            self.truths, self.leaders.replaced(images=wrong)[wrong != self.leaders.images]
        )

    @property
    def chance(self) -> float:
        """The agreement that luck alone gives."""
        return self.dealt_wrongly.agreement

    @cached_property
    def case(self) -> Ints:
        """The independent case that each object belongs to. Boxes of one image share their luck."""
        many = len(self.images) >= _ENOUGH_IMAGES
        return self.truth_image if many else np.arange(len(self.truths))

    @property
    def halves(self) -> tuple[Bools, Bools]:
        """Two masks over the objects, which share no case."""
        return self.case % 2 == 0, self.case % 2 == 1

    def part(self, objects: Bools) -> "Sample":
        """The sample with only these objects."""
        return Sample(self.truths[objects], self.leaders)

    def sure_gain(self, gains: Floats) -> float:
        """The least that the objects' gains add up to, allowing for the luck of the cases."""
        by_case = np.bincount(self.case, gains)
        if np.count_nonzero(by_case > 0) <= HANDFUL:
            return 0.0
        return float(by_case.sum() - SURE * by_case.std(ddof=1) * np.sqrt(len(by_case)))


def closeness(overlaps: Floats) -> Floats:
    """About the share of COCO's thresholds that an IoU passes."""
    return np.clip(2 * overlaps - 0.9, 0, 1)


def some_images(truths: Truths, objects: int) -> Truths:
    """The objects to find in some images, drawn so that rare classes are among them."""
    rows = np.random.default_rng(0).permutation(np.flatnonzero(truths.to_find))
    if len(rows) > objects:
        rows = rows[np.argsort(truths.labels[rows], kind="stable")]
        turn = np.arange(len(rows)) - truths.labels[rows].searchsorted(truths.labels[rows])
        rows = rows[np.argsort(turn, kind="stable")]  # an object of each class, then another
        images, first, counts = np.unique(
            truths.images[rows], return_index=True, return_counts=True
        )
        order = np.argsort(first)
        before = np.cumsum(counts[order]) - counts[order]
        wanted = (before < objects) | (np.arange(len(order)) < 2)
        rows = rows[np.isin(truths.images[rows], images[order[wanted]])]
    return truths[np.sort(rows)]


def image_sizes(truths: Truths, images: NDArray[Any]) -> Floats:
    """The width and height of each of these images, `(N, 2)`; NaN where the truths do not say."""
    sizes = np.full((len(images), 2), np.nan)
    if truths.listing is not None and images.dtype.kind in "iu":
        listed = (images >= 0) & (images < len(truths.listing.image_sizes))
        sizes[listed] = truths.listing.image_sizes[images[listed]]
    return sizes


def _positions(sorted_ids: NDArray[Any], ids: NDArray[Any]) -> Ints:
    return sorted_ids.searchsorted(ids) if len(ids) else np.zeros(0, dtype=np.intp)
