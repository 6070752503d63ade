"""Propose a repair, fit it on some images, score it on the others, and look again."""

from collections.abc import Sequence

import numpy as np

from ...tables import Detections, Truths
from .ids import Classes, named_rightly
from .placing import repair_placing
from .repair import Repair
from .sample import OBJECTS, Sample
from .scoring import MissingNms, Reversed

_ROUNDS = 4
_OBJECTS_FOR_CLASSES = 5 * OBJECTS  # each class needs cases of its own


def propose_repairs(truths: Truths, detections: Detections) -> list[Repair]:
    """The repairs that hold on a sample of the images, in the order in which to make them."""
    repairs: list[Repair] = []
    for _ in range(_ROUNDS):
        found = _next_repairs(truths, detections)
        if not found:
            break
        repairs += found
        detections = undo_all(found, truths, detections)
    return repairs


def undo_all(repairs: Sequence[Repair], truths: Truths, detections: Detections) -> Detections:
    """The detections after each of the repairs in turn."""
    for repair in repairs:
        detections = repair.undo(truths, detections)
    return detections


def _next_repairs(truths: Truths, detections: Detections) -> list[Repair]:
    """Boxes must lie on objects before their classes can be judged, and both before scores."""
    wide = Sample.draw(truths, detections, _OBJECTS_FOR_CLASSES)
    if not len(wide.truths) or not len(detections):
        return []
    sample = Sample.draw(wide.truths, wide.leaders)
    if found := repair_placing(truths, detections, sample, wide):
        return found
    seen = detections[np.isin(detections.images, sample.images)]
    repair = (
        Reversed.fit(sample.truths, seen)
        or _repair_classes(truths, detections, wide)
        or MissingNms.fit(sample.truths, seen)
    )
    return [repair] if repair else []


def _repair_classes(truths: Truths, detections: Detections, sample: Sample) -> Classes | None:
    """A rule for the class numbers if one does about as well as the best free map, or that map."""
    free = Classes.by_assignment(sample)
    if free is None:
        return None
    before, held_out = named_rightly(sample), np.zeros(len(sample.truths))
    for half in sample.halves:
        held_out[half] = named_rightly(sample, Classes.by_assignment(sample.part(~half)))[half]
    tries = [(rule, named_rightly(sample, rule)) for rule in Classes.by_rule(truths, detections)]
    tries.sort(key=lambda each: -each[1].sum())
    fitted = named_rightly(sample, free)
    for repair, credit in [*tries[:1], (free, held_out)]:
        if repair.how and sample.sure_gain(fitted - credit) > 0:
            continue
        if sample.sure_gain(credit - before) > 0:
            return repair
    return None
