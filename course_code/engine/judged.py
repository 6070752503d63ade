"""The judged table: a verdict for each detection and each truth. Every view groups its rows."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from ..arrays import Bools, Floats, Ints, run_starts
from ..tables import Detections, Truths
from .matching import THRESHOLD, Matching, least_ious
from .overlaps import Pairs, overlaps
from .ranking import Ranking

BACKGROUND = 0.1
"""A detection that overlaps no object by more than this IoU is on the background."""

ERROR_TYPES = ("wrong_class", "mislocated", "both", "duplicate", "background", "missed")
"""The names of the six types."""

VERDICTS = (*ERROR_TYPES, "correct", "ignored")


@dataclass(frozen=True)
class Rows:
    """One side of the judged table, detections or truths, as columns of equal length."""

    row: Ints  # in the `Detections` or `Truths`
    verdict: Ints  # an index into VERDICTS
    partner: Ints  # the row in the other table that the verdict is about, or -1
    iou: Floats  # with the partner, or 0
    score: Floats  # for a truth, that of its partner, or minus infinity
    classes: Ints  # numbered as in the ranking
    images: Ints

    def are(self, *verdicts: str) -> Bools:
        """Which rows have one of these verdicts."""
        chosen: Bools = np.any([self.verdict == VERDICTS.index(v) for v in verdicts], axis=0)
        return chosen

    def __getitem__(self, chosen: Bools | Ints | slice) -> "Rows":
        return Rows(*(getattr(self, column.name)[chosen] for column in fields(self)))

    def __len__(self) -> int:
        return len(self.row)


@dataclass(frozen=True, repr=False)
class Judged:
    """A run, matched once at one `threshold`.

    `reported` has a row for each detection within the cap, class by class and best score first.
    `objects` has one for each truth: `correct` if it was matched, `mislocated` or `wrong_class`
    after the best-scoring such detection of it, and otherwise `missed`. Both have the columns
    `row`, `verdict`, `partner`, `iou`, `score`, `classes` and `images`. Classes and images are
    numbers there, and `ranking.listing` names them.
    """

    ranking: Ranking
    threshold: float
    reported: Rows
    objects: Rows
    near: Pairs  # of any two classes, from the background limit up
    own_class: Pairs  # those of them whose classes agree

    @property
    def truths(self) -> Truths:
        return self.ranking.truths

    @property
    def detections(self) -> Detections:
        return self.ranking.detections

    def matching(self, thresholds: float | Sequence[float]) -> Matching:
        # The pairs reach down only to the background limit, and so may the thresholds.
        return Matching(self.ranking, self.own_class, thresholds)

    def __repr__(self) -> str:
        return f"<Judged: {len(self.reported)} detections, {len(self.objects)} truths>"


def judge(
    truths: Truths,
    detections: Detections,
    threshold: float = THRESHOLD,
    *,
    background: float = BACKGROUND,
    cap: int | None = None,
) -> Judged:
    """Match at `threshold`, and give every box its verdict by the rules of `find_errors`.

    >>> truths = Truths([[0, 0, 10, 10], [20, 0, 30, 10]])
    >>> judged = judge(truths, Detections([[21, 0, 30, 10]], scores=[0.8]))
    >>> judged.objects.are("correct").tolist(), judged.reported.iou.tolist()
    ([False, True], [0.9])
    """
    (enough,) = least_ious(threshold)
    if not 0 < background <= enough:
        raise ValueError(f"background: expected above 0 and at most {threshold}, got {background}")
    ranking = Ranking(truths, detections, cap)
    near = overlaps(ranking, background, any_class=True)
    same = ranking.classes[near.position] == ranking.truth_class[near.truth]
    own_class = near[same]
    matching = Matching(ranking, own_class, threshold)
    (hits, counted), wanted = matching.outcome(), matching.wanted()

    real = wanted[near.truth]
    own, other = _best(near[real & same]), _best(near[real & ~same])
    ladder = {  # a detection gets the first verdict that fits, and is otherwise on the background
        "correct": hits,
        "mislocated": own[own.iou < enough],
        "wrong_class": other[other.iou >= enough],
        "duplicate": own[own.iou >= enough],
        "both": other[other.iou > background],
    }
    scores = detections.scores[ranking.rows]
    reported = _undecided(
        ranking.rows, counted, "background", scores, ranking.classes, ranking.images
    )
    for verdict, pairs in ladder.items():
        fits = pairs[reported.verdict[pairs.position] == VERDICTS.index("background")]
        reported.verdict[fits.position] = VERDICTS.index(verdict)
        reported.partner[fits.position], reported.iou[fits.position] = fits.truth, fits.iou
    return Judged(
        ranking, threshold, reported, _objects(ranking, reported, wanted), near, own_class
    )


def _objects(ranking: Ranking, reported: Rows, wanted: Bools) -> Rows:
    """Each truth takes the verdict of its match, or else of the best detection aimed at it."""
    rows, never = np.arange(len(wanted)), np.full(len(wanted), -np.inf)
    objects = _undecided(rows, wanted, "missed", never, ranking.truth_class, ranking.truth_image)
    aimed = np.flatnonzero(reported.are("mislocated", "wrong_class"))
    aimed = aimed[np.argsort(ranking.standing[aimed])]
    best_aimed = aimed[np.unique(reported.partner[aimed], return_index=True)[1]]
    for said in (reported[best_aimed], reported[np.flatnonzero(reported.are("correct"))]):
        objects.verdict[said.partner], objects.partner[said.partner] = said.verdict, said.row
        objects.iou[said.partner], objects.score[said.partner] = said.iou, said.score
    return objects


def _undecided(
    rows: Ints, counted: Bools, verdict: str, scores: Floats, classes: Ints, images: Ints
) -> Rows:
    verdicts = np.full(len(rows), VERDICTS.index("ignored"), dtype=np.int8)
    verdicts[counted] = VERDICTS.index(verdict)
    return Rows(
        rows, verdicts, np.full(len(rows), -1), np.zeros(len(rows)), scores, classes, images
    )


def _best(pairs: Pairs) -> Pairs:
    """Each detection's pair of highest IoU."""
    return pairs[run_starts(pairs.position)]
