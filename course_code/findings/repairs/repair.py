"""What every repair can do, and how a repair of boxes reads its own numbers off the boxes."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import astuple, dataclass, fields
from typing import Any, ClassVar, Self, TypeVar

import numpy as np

from ...arrays import Floats, Ints
from ...boxes import corner_iou
from ...messages import say
from ...tables import Detections, Truths
from .sample import Sample, closeness, image_sizes

Table = TypeVar("Table", Truths, Detections)
Move = Callable[[Floats, Floats], Floats]

_GUESSES = 8  # votes that are tried on all the leaders
_REFITS = 3


class Repair(ABC):
    """A bug that can be undone. It is named only if it accounts for `material` of the AP."""

    cause: ClassVar[str]
    check: ClassVar[str | None] = None  # names other advice than that for the cause
    material: ClassVar[float] = 0.05

    @abstractmethod
    def undo(self, truths: Truths, detections: Detections) -> Detections:
        """The detections as they were before the bug."""

    @abstractmethod
    def describe(self, truths: Truths, detections: Detections) -> str:
        """What happened to these detections."""

    @property
    def advice(self) -> str:
        """Where to look for the bug."""
        return say(f"findings.check_{self.check or self.cause}")


@dataclass(frozen=True)
class BoxRepair(Repair):
    """A bug that moves boxes. Its fields are the numbers to fit.

    `forward` and `back` take boxes `(..., 4)` and the sizes of their images `(..., 2)`. The
    fields may be arrays too, which is how many guesses are tried at once.
    """

    cause = "coordinates"

    @abstractmethod
    def forward(self, boxes: Floats, sizes: Floats) -> Floats:
        """Where the bug puts the boxes."""

    def back(self, boxes: Floats, sizes: Floats) -> Floats:
        """Where they were before. Unless it says otherwise, a bug is its own inverse."""
        return self.forward(boxes, sizes)

    @classmethod
    def votes(cls, seen: Floats, true: Floats, sizes: Floats) -> list[Floats]:
        """For each field, the value that would take each true box to the box seen."""
        return []

    @classmethod
    def complexity(cls) -> int:
        """Of two repairs that do equally well, the one with fewer numbers to fit is named."""
        return len(fields(cls))

    def rounded(self) -> Self:
        """The same bug with the numbers that a person would have chosen."""
        return self

    def plant(self, truths: Truths, detections: Table) -> Table:
        """The detections with this bug. The truths' listing gives the sizes of the images."""
        return _moved(self.forward, truths, detections)

    def undo(self, truths: Truths, detections: Detections) -> Detections:
        """The detections without this bug. Images of unknown size stay as they are."""
        return _moved(self.back, truths, detections)

    def restored(self, sample: Sample) -> Floats:
        """The boxes of a sample's leaders, without this bug."""
        return _where_defined(self.back, sample.leaders.boxes, sample.sizes)

    @classmethod
    def fit(cls, truths: Truths, detections: Detections) -> Self | None:
        """The bug of this kind that best explains the boxes, or None if they give no clue.

        A fit is no proof: `find_repairs` also scores it on images that the fit never saw.
        """
        return cls.fit_sample(Sample.draw(truths, detections))

    @classmethod
    def fit_sample(cls, sample: Sample) -> Self | None:
        """Guess, then match the boxes and take the median of the matches' votes, a few times."""
        if not fields(cls):
            return cls()
        repair = cls._guess(sample)
        for _ in range(_REFITS):
            if repair is None:
                return None
            pairs = sample.matches(repair.restored(sample), at_least=0.4)
            votes = cls._votes_of(sample, pairs)
            votes = votes[:, np.isfinite(votes).all(axis=0)]
            repair = cls(*np.median(votes, axis=1).tolist()) if votes.size else None
        return repair and repair._rounded_if_harmless(sample)

    @classmethod
    def _guess(cls, sample: Sample) -> Self | None:
        """Every pair votes. A vote is plausible if it brings at least its own two boxes together.

        The most plausible votes are tried on all the leaders, and so is that of the boxes which
        match already, since a slight bug leaves many of those.
        """
        pairs = np.argsort(sample.rivals[sample.leader], kind="stable")[:1500]
        votes, leader = cls._votes_of(sample, pairs), sample.leader[pairs]  # (fields, pairs)
        own = _where_defined(cls(*votes).back, sample.leaders.boxes[leader], sample.sizes[leader])
        plausible = corner_iou(own, sample.true_boxes[pairs]) / sample.rivals[leader] ** 0.05
        valid = np.flatnonzero(np.isfinite(votes).all(axis=0))
        if not len(valid):
            return None
        best = valid[np.argsort(-plausible[valid], kind="stable")]
        middles = [votes[:, best[:40]], cls._votes_of(sample, sample.matches(at_least=0.2))]
        guesses = np.column_stack(
            [votes[:, best[:_GUESSES]], *(np.median(v, axis=1) for v in middles if v.size)]
        )
        tried = cls(*guesses[..., None]).restored(sample)  # (guesses, L, 4)
        return cls(*guesses[:, closeness(sample.best_overlaps(tried)).sum(axis=1).argmax()])

    @classmethod
    def _votes_of(cls, sample: Sample, pairs: Ints) -> Floats:
        leader = sample.leader[pairs]
        seen, true = sample.leaders.boxes[leader], sample.true_boxes[pairs]
        with np.errstate(all="ignore"):
            votes = np.array(cls.votes(seen, true, sample.sizes[leader]))
        return np.where(np.isfinite(votes), votes, np.nan)

    def _rounded_if_harmless(self, sample: Sample) -> Self:
        rounded = self.rounded()
        if astuple(rounded) == astuple(self):
            return self
        before, after = (sample.credit(each.restored(sample)) for each in (self, rounded))
        return self if sample.sure_gain(before - after) > 0.01 * before.sum() else rounded


def corners(x1: Any, y1: Any, x2: Any, y2: Any) -> Floats:
    """Four columns as boxes, `(..., 4)`."""
    return np.stack(np.broadcast_arrays(x1, y1, x2, y2), axis=-1)


def _moved(move: Move, truths: Truths, detections: Table) -> Table:
    sizes = image_sizes(truths, detections.images)
    return detections.replaced(boxes=_where_defined(move, detections.boxes, sizes))


def _where_defined(move: Move, boxes: Floats, sizes: Floats) -> Floats:
    with np.errstate(all="ignore"):
        moved = move(boxes, sizes)
    return np.where(np.abs(moved) < 1e100, moved, boxes)
