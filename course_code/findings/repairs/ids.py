"""Repairs of the numbers that stand for images and classes."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from ...arrays import Floats
from ...lessons.assignment import assign
from ...messages import say
from ...tables import Detections, Truths
from ..names import Column, name_of, some
from .numbering import renumberings
from .repair import Repair
from .sample import Sample


@dataclass(frozen=True, eq=False)
class Renumbered(Repair):
    """The value `old[k]` in a column should be `new[k]`. `old` is sorted.

    `how` says by what rule, if there is one. Values in `lost` stand for nothing in the truth.
    """

    column: ClassVar[Column]
    old: NDArray[Any]
    new: NDArray[Any]
    lost: NDArray[Any]
    how: str | None = None

    @classmethod
    def by_rule(cls, truths: Truths, detections: Detections) -> list[Self]:
        """Every shift and numbering by position that could apply, the simplest first."""
        used = np.unique(getattr(detections, cls.column))
        listing = truths.listing
        ids = listing and (listing.image_ids if cls.column == "images" else listing.class_ids)
        if ids and used.dtype.kind in "iu" and np.isin(used, np.arange(len(ids))).all():
            listed, ways = np.arange(len(ids)), renumberings([ids[k] for k in used], ids)
        else:
            listed = np.unique(getattr(truths, cls.column))
            ways = renumberings(used.tolist(), listed.tolist())
        return [
            cls(used[way.rows >= 0], listed[way.rows[way.rows >= 0]], used[way.rows < 0], way.text)
            for way in ways
        ]

    def renumbered(self, values: NDArray[Any]) -> NDArray[Any]:
        """These values of the column, as they should be."""
        place = self.old.searchsorted(values).clip(max=len(self.old) - 1)
        return np.where(self.old[place] == values, self.new[place], values)

    def undo(self, truths: Truths, detections: Detections) -> Detections:
        kept = detections[~np.isin(getattr(detections, self.column), self.lost)]
        return kept.replaced(**{self.column: self.renumbered(getattr(kept, self.column))})


class ImageIds(Renumbered):
    cause, column = "image_ids", "images"

    def sources(self, images: NDArray[Any]) -> NDArray[Any]:
        """What the results call these images."""
        return self.old[np.isin(self.new, images)]

    def describe(self, truths: Truths, detections: Detections) -> str:
        return say("findings.image_ids", how=self.how)


class Classes(Renumbered):
    cause, column = "classes", "labels"
    material = 0.0  # two classes of a thousand are worth swapping back

    @classmethod
    def by_assignment(cls, sample: Sample) -> Self | None:
        """Count which class is reported on which, and pair them off to agree most often."""
        pairs = sample.matches()
        said, true = (
            sample.leaders.labels[sample.leader[pairs]],
            sample.truths.labels[sample.truth[pairs]],
        )
        if (said == true).all():
            return None
        labels, places = np.unique(np.concatenate([said, true]), return_inverse=True)
        counts = np.zeros((len(labels), len(labels)))  # (reported, true)
        np.add.at(counts, tuple(places.reshape(2, -1)), 1)
        # A model confuses classes too. So a class stays itself unless it is mostly another.
        counts[np.diag_indices(len(labels))] = 2 * counts.diagonal() + 0.5
        doubtful = counts > counts.diagonal()[:, None]
        if not doubtful.any():
            return None
        moved = np.flatnonzero(doubtful.any(axis=0) | doubtful.any(axis=1))
        best = assign(-counts[np.ix_(moved, moved)])
        old, new = labels[moved[best.rows]], labels[moved[best.columns]]
        return cls(old[old != new], new[old != new], old[:0]) if (old != new).any() else None

    def describe(self, truths: Truths, detections: Detections) -> str:
        if self.how:
            return say("findings.class_ids", how=self.how)
        old, new = ([name_of(truths, "labels", k) for k in side] for side in (self.old, self.new))
        if len(old) == 2:
            return say("findings.classes_swapped", first=old[0], second=old[1])
        pairs = [say("findings.stands_for", said=a, true=b) for a, b in zip(old, new, strict=True)]
        return say("findings.classes_permuted", count=len(old), examples=some(pairs))


def named_rightly(sample: Sample, repair: Classes | None = None) -> Floats:
    """1 for each object whose leader has its class, after the repair if any; otherwise 0."""
    pairs = sample.matches()
    said, objects = sample.leaders.labels[sample.leader[pairs]], sample.truth[pairs]
    right = sample.truths.labels[objects] == (repair.renumbered(said) if repair else said)
    credit = np.zeros(len(sample.truths))
    credit[objects] = right & ~np.isin(said, repair.lost if repair else said[:0])
    return credit
