"""A run, class by class."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ..engine.judged import ERROR_TYPES, Rows
from ..metrics.curves import Curve, walk
from ..metrics.scores import COCO_THRESHOLDS
from .diagnosis import Diagnosis

FEW_OBJECTS = 20
"""With fewer objects than this, a single one can move a class's AP by more than 0.05."""


@dataclass(frozen=True)
class ClassResult:
    """One class that has `objects` to find, with its `label` in the tables and its `name`.

    `costliest` is the type of error whose fix adds the most to its AP50, or None if none adds
    anything, and `gain` is what it adds.
    """

    label: Any
    name: str
    objects: int
    detections: int
    ap: float
    ap50: float
    ap75: float
    costliest: str | None
    gain: float
    _rows: Rows = field(repr=False, compare=False)

    @property
    def too_few(self) -> bool:
        """Whether it has too few objects for its scores to be trusted."""
        return self.objects < FEW_OBJECTS

    @cached_property
    def curve(self) -> Curve:
        """Its precision-recall curve, the one behind its AP50."""
        rows = self._rows[np.flatnonzero(~self._rows.are("ignored"))]
        return walk(rows.row, rows.score, rows.are("correct"), self.objects)


def by_class(diagnosis: Diagnosis) -> list[ClassResult]:
    """The result of each class that has an object, in the order of the labels.

    >>> from course_code import Detections, Truths, diagnose
    >>> truths = Truths([[0, 0, 9, 9], [20, 0, 29, 9]], ["cup", "vase"])
    >>> classes = by_class(diagnose(truths, Detections([0, 0, 9, 9], 0.9, "cup")))
    >>> [(c.name, c.ap50, c.costliest) for c in classes]
    [('cup', 1.0, None), ('vase', 0.0, 'missed')]
    """
    judged, scores = diagnosis.judged, diagnosis.scores
    ranking, starts = judged.ranking, judged.ranking.class_starts.tolist()
    objects = np.bincount(judged.objects.classes[~judged.objects.are("ignored")])
    gains = np.array(list(diagnosis.errors.class_gains.values()))  # (types, C)
    results = []
    for c in np.flatnonzero(objects).tolist():
        label, rows = ranking.labels.item(c), judged.reported[starts[c] : starts[c + 1]]
        at = dict(zip(COCO_THRESHOLDS, scores.per_threshold[label], strict=True))
        worst = int(gains[:, c].argmax())
        gain = float(gains[worst, c])
        results.append(
            ClassResult(
                label, ranking.listing.class_names[c], int(objects[c]), len(rows),
                scores.per_class[label], at[0.5], at[0.75],
                ERROR_TYPES[worst] if gain > 1e-12 else None, gain, rows,
            )
        )  # fmt: skip
    return results
