"""The scenes that a `<!--live ...-->` tag can ask for, as plain values for `browser/live.py`.

Every scene has an `extent` that its boxes stay in, the `step` that they move by, and a `start`:
all that the reader can change. `challenges` are named in `docs/live.toml`.
"""

from collections.abc import Callable, Sequence
from string import ascii_uppercase
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from course_code import THRESHOLD, Cost, Detections, Truths, assign, find_errors, teaching_cost
from course_code.messages import say

from ..browser.live import Plain


def squares(sides: Sequence[float], shift: float, *, challenges: Sequence[str]) -> Plain:
    """As `plots.shifted_squares`, with room to slide each detection off its square."""
    largest, left, truths = max(sides), 0.0, []
    for side in sides:
        top = (largest - side) // 2
        truths.append([left, top, left + side, top + side])
        left += side + 0.7 * largest
    boxes = np.add(truths, [shift, 0, shift, 0])
    return {
        "kind": "squares",
        "challenges": challenges,
        "extent": _around([*truths, *boxes], np.ceil(0.3 * largest)),
        "step": 0.25,
        "truths": truths,
        "names": [say("figures/overlap.side", side=side) for side in sides],
        "start": {"boxes": boxes.tolist()},
    }


def cups(truths: Truths, detections: Detections, *, challenges: Sequence[str]) -> Plain:
    """As `plots.cup_scene`. The `rivals` are the first duplicate and the box that beat it."""
    judged = find_errors(truths, detections).judged
    duplicates = judged.reported[judged.reported.are("duplicate")]
    winners = judged.objects.partner[duplicates.partner]
    classes = np.union1d(truths.labels, detections.labels)
    return {
        "kind": "cups",
        "challenges": challenges,
        "extent": _around([*truths.boxes, *detections.boxes], 16),
        "step": 1,
        "truths": truths.boxes.tolist(),
        "truth_labels": classes.searchsorted(truths.labels).tolist(),
        "classes": classes.tolist(),
        "names": list(ascii_uppercase[: len(detections)]),
        "rivals": [*winners[:1].tolist(), *duplicates.row[:1].tolist()],
        "start": {
            "boxes": detections.boxes.tolist(),
            "scores": detections.scores.tolist(),
            "labels": classes.searchsorted(detections.labels).tolist(),
            "threshold": THRESHOLD,
        },
    }


def ranking(
    truths: Truths, detections: Detections, names: Sequence[str], *, challenges: Sequence[str]
) -> Plain:
    """As `plots.scored_images`, above `plots.envelope_area`."""
    return {
        "kind": "ranking",
        "challenges": challenges,
        "extent": _around([*truths.boxes, *detections.boxes], 10),
        "step": 1,
        "truths": truths.boxes.tolist(),
        "truth_images": truths.images.tolist(),
        "images": detections.images.tolist(),
        "names": list(names),
        "start": {"boxes": detections.boxes.tolist(), "scores": detections.scores.tolist()},
    }


def slots(
    probabilities: ArrayLike,
    boxes: ArrayLike,
    labels: ArrayLike,
    truth_boxes: ArrayLike,
    classes: Sequence[str],
    rule: Callable[..., Cost] = teaching_cost,
    *,
    challenges: Sequence[str],
) -> Plain:
    """The slots and truths in one image, above `plots.cost_table`."""
    objects = [classes[label] for label in _listed(labels)]
    return {
        "kind": "slots",
        "challenges": challenges,
        "extent": [0, 0, 1, 1],
        "step": 0.01,
        "truths": _listed(truth_boxes),
        "truth_labels": _listed(labels),
        "classes": list(classes),
        "names": [say("figures/common.slot", number=k) for k in range(len(_listed(boxes)))],
        "truth_names": objects,
        "shapes": objects,
        "probabilities": _listed(probabilities),
        "rule": rule.__name__,
        "pairs": assign(rule(probabilities, boxes, labels, truth_boxes).total).pairs,
        "start": {"boxes": _listed(boxes)},
    }


def _around(boxes: ArrayLike, margin: float) -> list[float]:
    corners = np.reshape(boxes, (-1, 2))
    return [*(corners.min(axis=0) - margin).tolist(), *(corners.max(axis=0) + margin).tolist()]


def _listed(values: ArrayLike) -> Any:
    return np.asarray(values).tolist()
