"""Errors one by one, under the ids and names of the files, so that the right photos get opened."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import overload

import numpy as np

from ..arrays import Floats, Ints
from ..engine.judged import Judged, Rows
from ..listing import Id


@dataclass(frozen=True)
class Case:
    """One error, of the type `kind`, in the image that the files call `image_id` and `file_name`.

    A miss has None for its `reported` class, `score` and `box`. A background error has None for
    its `true` class and `true_box`.
    """

    kind: str
    image_id: Id
    file_name: str
    true: str | None
    reported: str | None
    score: float | None
    iou: float
    true_box: list[float] | None
    box: list[float] | None


@dataclass(frozen=True)
class Cases:
    """The errors of one type, the most confident first; misses go from the largest down.

    Loop over them, or over a slice of them, to get each as a `Case`. As columns, entry k is row
    `detections[k]` and the object in row `truths[k]`, which overlap by `iou[k]`. A background
    error has no object and a miss has no detection: those rows are -1.

    >>> from course_code import Detections, Truths, find_errors
    >>> errors = find_errors(Truths([0, 0, 9, 9], "cup", "a.jpg"), Detections([], []))
    >>> [(case.file_name, case.true, case.reported) for case in errors.cases("missed")]
    [('a.jpg', 'cup', None)]
    """

    detections: Ints
    truths: Ints
    iou: Floats
    _kind: str = field(repr=False)
    _rows: Rows = field(repr=False)
    _judged: Judged = field(repr=False)

    def __len__(self) -> int:
        return len(self.iou)

    def __iter__(self) -> Iterator[Case]:
        return (self[k] for k in range(len(self)))

    @overload
    def __getitem__(self, chosen: int) -> Case: ...
    @overload
    def __getitem__(self, chosen: slice | Ints) -> "Cases": ...
    def __getitem__(self, chosen: int | slice | Ints) -> "Case | Cases":
        if not isinstance(chosen, int | np.integer):
            return as_cases(self._judged, self._kind, self._rows[chosen])
        judged, rows, names = self._judged, self._rows, self._judged.ranking.listing
        image, truth, detection = rows.images[chosen], self.truths[chosen], self.detections[chosen]
        return Case(
            self._kind,
            names.image_ids[image],
            names.image_names[image],
            true=names.class_names[judged.objects.classes[truth]] if truth >= 0 else None,
            reported=names.class_names[rows.classes[chosen]] if detection >= 0 else None,
            score=float(rows.score[chosen]) if detection >= 0 else None,
            iou=float(self.iou[chosen]),
            true_box=judged.truths.boxes[truth].tolist() if truth >= 0 else None,
            box=judged.detections.boxes[detection].tolist() if detection >= 0 else None,
        )


def cases_of(judged: Judged, kind: str, at_most: int | None = None) -> Cases:
    """The rows with one verdict, worst first."""
    rows = judged.objects if kind == "missed" else judged.reported
    chosen = np.flatnonzero(rows.are(kind))
    if kind == "missed":
        order = np.argsort(-judged.truths.areas[chosen], kind="stable")
    else:
        order = np.argsort(judged.ranking.standing[chosen])
    return as_cases(judged, kind, rows[chosen[order[:at_most]]])


def as_cases(judged: Judged, kind: str, rows: Rows) -> Cases:
    """Some rows of the judged table that have this verdict."""
    detections, truths = (rows.partner, rows.row) if kind == "missed" else (rows.row, rows.partner)
    return Cases(detections, truths, rows.iou, kind, rows, judged)
