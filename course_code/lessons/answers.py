"""Score a model's answers question by question, against controls and with intervals."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..arrays import Bools

_OVERALL = "overall"


@dataclass(frozen=True)
class Estimate:
    """A measured `value`, and an interval from `low` to `high` for the luck of the test set."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:z.3f} ({self.low:z.3f} to {self.high:z.3f})"


@dataclass(frozen=True)
class AnswerScores:
    """What `score_answers` found. Print it for a table of the accuracies.

    `accuracy[run][question]` is the share of right answers. `lead[control][question]` is the
    first run's accuracy less that control's. `counts[question]` is how often it was asked. In
    place of a question, `"overall"` stands for all the rows.
    """

    accuracy: dict[str, dict[Hashable, Estimate]]
    lead: dict[str, dict[Hashable, Estimate]]
    counts: dict[Hashable, int]

    def __str__(self) -> str:
        rows = [["", *map(str, self.counts)], ["asked", *map(str, self.counts.values())]]
        for run, scores in self.accuracy.items():
            rows.append([str(run), *(f"{each.value:.2f}" for each in scores.values())])
            rows.append(["", *(f"{each.low:.2f}-{each.high:.2f}" for each in scores.values())])
        first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
        return "\n".join(
            "  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in rows
        )


def score_answers(
    questions: ArrayLike,
    answers: ArrayLike,
    runs: Mapping[str, ArrayLike],
    *,
    confidence: float = 0.95,
) -> AnswerScores:
    """The accuracy of each run, overall and for each kind of question.

    Row k asks a question of the kind `questions[k]`, whose right answer is `answers[k]`. `runs`
    maps names to predictions for those rows: first the model's, then those of any controls.
    Kinds and answers may be text or numbers, and a prediction must equal its answer exactly.
    A single kind or prediction stands for every row.

    An accuracy has Wilson's interval. A lead has a normal interval for the mean difference
    between the two runs row by row, with one win added for each so that it never has no width.
    Both take the rows to be independent, and so can be too narrow if many share an image.

    >>> scores = score_answers(
    ...     ["count", "colour"] * 20,
    ...     [2, "red", 3, "red"] * 10,
    ...     {"model": [2, "red", 3, "red"] * 10, "blind": [2, "red"] * 20},
    ... )
    >>> print(scores)
             overall      count     colour
    asked         40         20         20
    model       1.00       1.00       1.00
           0.91-1.00  0.84-1.00  0.84-1.00
    blind       0.75       0.50       1.00
           0.60-0.86  0.30-0.70  0.84-1.00
    >>> print(scores.lead["blind"]["count"])
    0.500 (0.211 to 0.698)
    """
    if not 0 < confidence < 1:
        raise ValueError(f"confidence: expected a number between 0 and 1, got {confidence}")
    if not isinstance(runs, Mapping) or not runs:
        raise ValueError('runs: expected names with predictions, such as {"model": predictions}')
    wanted = _labels(answers, "answers")
    groups = _groups(_labels(questions, "questions", len(wanted)))
    right = {run: _right(given, wanted, f"runs[{run!r}]") for run, given in runs.items()}
    model, *controls = right
    z = NormalDist().inv_cdf((1 + confidence) / 2)
    return AnswerScores(
        accuracy={
            run: {kind: _share(hits[rows], z) for kind, rows in groups.items()}
            for run, hits in right.items()
        },
        lead={
            run: {k: _lead(right[model][rows], right[run][rows], z) for k, rows in groups.items()}
            for run in controls
        },
        counts={kind: len(rows) for kind, rows in groups.items()},
    )


def _share(hits: Bools, z: float) -> Estimate:
    """Wilson's interval: every true share from which the one seen is within z standard errors."""
    count, seen = len(hits), float(hits.mean())
    centre = (count * seen + z**2 / 2) / (count + z**2)
    reach = z * (count * seen * (1 - seen) + z**2 / 4) ** 0.5 / (count + z**2)
    return _around(seen, centre, reach, lowest=0.0)


def _lead(first: Bools, second: Bools, z: float) -> Estimate:
    differences = first.astype(float) - second
    padded = np.append(differences, [1, -1])
    reach = z * float(padded.std()) / len(padded) ** 0.5
    return _around(float(differences.mean()), float(padded.mean()), reach, lowest=-1.0)


def _around(value: float, centre: float, reach: float, lowest: float) -> Estimate:
    """An interval that holds its value and nothing impossible."""
    low, high = min(centre - reach, value), max(centre + reach, value)
    return Estimate(value, max(low, lowest), min(high, 1.0))


def _labels(values: ArrayLike, name: str, count: int | None = None) -> NDArray[np.object_]:
    """One label a row, as Python objects: an array of text would turn 2 into "2"."""
    labels = np.array(values, dtype=object)
    if count is not None and labels.ndim == 0 and np.isscalar(labels.item()):
        labels = np.full(count, labels)
    if labels.ndim != 1 or not len(labels) or count not in (None, len(labels)):
        raise ValueError(
            f"{name}: expected a list of {count or 'one or more'} labels, one a row, "
            f"got shape {labels.shape}"
        )
    for row, label in enumerate(labels):
        if not np.isscalar(label) or label != label:
            raise ValueError(f"{name}, row {row}: {label!r} is not a label; use text or a number")
    return labels


def _groups(questions: NDArray[np.object_]) -> dict[Hashable, list[int]]:
    """All the rows, then the rows of each kind of question in the order first asked."""
    groups: dict[Hashable, list[int]] = {_OVERALL: list(range(len(questions)))}
    for row, kind in enumerate(questions):
        if kind == _OVERALL:
            raise ValueError(f"questions, row {row}: {kind!r} names the total; use another name")
        groups.setdefault(kind, []).append(row)
    return groups


def _right(predictions: ArrayLike, answers: NDArray[np.object_], name: str) -> Bools:
    """Which predictions are right. Labels of the wrong type would all be wrong, in silence."""
    given = _labels(predictions, name, len(answers))
    right: Bools = given == answers
    for row in np.flatnonzero(~right):
        if str(given[row]) == str(answers[row]):
            raise ValueError(
                f"{name}, row {row}: {given[row]!r} and the answer {answers[row]!r} differ only "
                "in type; convert one of them"
            )
    is_text = [{isinstance(label, str) for label in column} for column in (given, answers)]
    if is_text[0].isdisjoint(is_text[1]):
        raise ValueError(
            f"{name}: {given[0]!r} can never equal an answer such as {answers[0]!r}; "
            "give both as text or both as numbers"
        )
    return right
