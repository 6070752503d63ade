"""Some images were turned, as when only one program obeys the rotation in an EXIF tag."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...messages import say
from ...tables import Detections, Truths
from ..finding import HANDFUL, SURE
from ..names import some_names
from .mixups import Mirrored, Mixup, SwappedAxes, UpsideDown
from .repair import Repair
from .sample import Sample, image_sizes

Steps = tuple[Mixup, ...]

# Each way back to the upright image, as steps. The mirror images of the turns are decoys: by
# chance they fit as often as the turns do.
_SWAP, _MIRROR, _FLIP = SwappedAxes(), Mirrored(), UpsideDown()
_TURNS: list[Steps] = [(), (_SWAP, _MIRROR), (_MIRROR, _FLIP), (_SWAP, _FLIP)]
_DECOYS: list[Steps] = [(_MIRROR,), (_FLIP,), (_SWAP,), (_SWAP, _MIRROR, _FLIP)]


@dataclass(frozen=True)
class Turned(Repair):
    """Each image is turned in whichever way its boxes fit clearly best.

    Nothing is shared between images, so none can be held out. The decoys are the guard instead.
    """

    cause, check = "coordinates", "exif"

    @classmethod
    def fit_sample(cls, sample: Sample) -> Self | None:
        """This repair, if turns fit far more images than their mirror images do."""
        if np.isnan(sample.sizes).all():
            return None
        credit = _credit_by_image(sample, _TURNS + _DECOYS)
        upright, turned, decoy = credit[0], credit[1:4].max(axis=0), credit[4:].max(axis=0)
        wins = np.count_nonzero(_clearly_above(turned, np.maximum(upright, decoy)))
        losses = np.count_nonzero(_clearly_above(decoy, np.maximum(upright, turned)))
        return cls() if wins > HANDFUL and wins - losses > SURE * np.sqrt(2 * losses + 1) else None

    def undo(self, truths: Truths, detections: Detections) -> Detections:
        images, turns = _turn_of_each(truths, detections)
        boxes = detections.boxes.copy()
        for turn, steps in enumerate(_TURNS[1:], start=1):
            rows = np.isin(detections.images, images[turns == turn])
            boxes[rows] = _after(steps, boxes[rows], image_sizes(truths, detections.images[rows]))
        return detections.replaced(boxes=boxes)

    def describe(self, truths: Truths, detections: Detections) -> str:
        images, turns = _turn_of_each(truths, detections)
        turned = images[turns > 0]
        examples = some_names(truths, "images", turned)
        return say("findings.turned", count=len(turned), examples=examples)


def _turn_of_each(truths: Truths, detections: Detections) -> tuple[Ints, Ints]:
    """The images with objects, and the place in `_TURNS` of each."""
    sample = Sample.of(truths[truths.to_find], detections, len(truths))
    credit = _credit_by_image(sample, _TURNS)
    clear = credit.max(axis=0) > 1.25 * credit[0] + 0.05
    return sample.images, np.where(clear, credit.argmax(axis=0), 0)


def _credit_by_image(sample: Sample, ways: list[Steps]) -> Floats:
    """`(ways, images)`. An image of unknown size fits no way but the upright one."""
    boxes = (np.nan_to_num(_after(steps, sample.leaders.boxes, sample.sizes)) for steps in ways)
    credit: Floats = np.array(
        [np.bincount(sample.truth_image, sample.credit(each)) for each in boxes]
    )
    credit[1:, np.isnan(image_sizes(sample.truths, sample.images)).any(axis=1)] = 0
    return credit


def _after(steps: Steps, boxes: Floats, sizes: Floats) -> Floats:
    for step in steps:
        boxes = step.back(boxes, sizes)
    return boxes


def _clearly_above(credit: Floats, other: Floats) -> Bools:
    return credit > 1.5 * other + 0.25
