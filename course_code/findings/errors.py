"""The six types of error, and the AP that each one costs, after TIDE (Bolya et al., 2020)."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints, run_starts
from ..engine.matching import THRESHOLD, Matcher, bar
from ..engine.overlaps import Pairs, overlaps
from ..engine.ranking import CAP, Ranking
from ..metrics.curves import ap_by_class, mean
from ..tables import Detections, Truths

BACKGROUND = 0.1
"""A detection that overlaps no object by more than this IoU is on the background."""

ERROR_TYPES = ("wrong_class", "mislocated", "both", "duplicate", "background", "missed")
"""The names of the six types."""

_VERDICTS = (*ERROR_TYPES[:-1], "correct", "ignored")


@dataclass(frozen=True)
class Cases:
    """The errors of one type, the most confident first; misses go from the largest down.

    Entry k is row `detections[k]` and the object in row `truths[k]`, which overlap by `iou[k]`.
    A background error has no object and a miss has no detection: those rows are -1.
    """

    detections: Ints
    truths: Ints
    iou: Floats

    def __len__(self) -> int:
        return len(self.iou)


class Errors:
    """What `find_errors` found.

    `verdicts` has a word for each detection: its error type, `correct` or `ignored`. `counts`
    and `gains` map each type to its number and to the AP gained by fixing that type alone.
    `cases(type)` says which detections and objects they are. `ap` is the AP before any fix.
    """

    def __init__(self, ranking: Ranking, near: Pairs, threshold: float, background: float) -> None:
        self.ranking = ranking
        same = ranking.classes[near.position] == ranking.truth_class[near.truth]
        self.own_class = near[same]
        matcher = Matcher(ranking, self.own_class)
        self.hits, self._counted = matcher.judge(threshold)
        self._objects = matcher.objects

        # Each detection's verdict, with the object that it is about.
        self._verdict = np.full(len(ranking), _VERDICTS.index("background"), dtype=np.int8)
        self._truth, self._iou = np.full(len(ranking), -1), np.zeros(len(ranking))
        self._verdict[~self._counted] = _VERDICTS.index("ignored")
        self._decide("correct", self.hits)
        real = matcher.wanted[near.truth]
        own, other = _best(near[real & same]), _best(near[real & ~same])
        enough = bar(threshold)
        self._decide("mislocated", own[(background <= own.iou) & (own.iou < enough)])
        self._decide("wrong_class", other[other.iou >= enough])
        self._decide("duplicate", own[own.iou >= enough])
        self._decide("both", other[other.iou > background])

        # An object that nothing found can be rescued by the best-scoring detection aimed at it.
        unfound = matcher.wanted.copy()
        unfound[self.hits.truth] = False
        aimed: Ints = np.flatnonzero(self._is("mislocated") | self._is("wrong_class"))
        aimed = self._by_score(aimed[unfound[self._truth[aimed]]])
        rescuers = np.sort(aimed[np.unique(self._truth[aimed], return_index=True)[1]])
        self.rescues = Pairs(rescuers, self._truth[rescuers], self._iou[rescuers])
        unfound[self.rescues.truth] = False
        self._missed = np.flatnonzero(unfound)

        self.counts = {kind: int(self._is(kind).sum()) for kind in ERROR_TYPES[:-1]}
        self.counts["missed"] = len(self._missed)
        self.ap = mean(
            ap_by_class(ranking.classes, self._counted, self.hits.position, self._objects)
        )
        self.gains = {
            kind: None if self.ap is None else max(self._ap_without(kind) - self.ap, 0.0)
            for kind in ERROR_TYPES
        }

    @property
    def verdicts(self) -> list[str]:
        """A word for each detection, in the order given."""
        codes = np.full(len(self.ranking.detections), _VERDICTS.index("ignored"))
        codes[self.ranking.rows] = self._verdict
        return [_VERDICTS[code] for code in codes.tolist()]

    def cases(self, kind: str) -> Cases:
        """The errors of one type, worst first. `correct` gives the true positives."""
        if kind == "missed":
            areas = self.ranking.truths.areas[self._missed]
            missed = self._missed[np.argsort(-areas, kind="stable")]
            return Cases(np.full(len(missed), -1), missed, np.zeros(len(missed)))
        if kind not in _VERDICTS:
            raise ValueError(f"unknown error type {kind!r}; use one of {ERROR_TYPES}")
        positions = self._by_score(np.flatnonzero(self._is(kind)))
        return Cases(self.ranking.rows[positions], self._truth[positions], self._iou[positions])

    def __repr__(self) -> str:
        return f"<Errors: {self.counts}>"

    def _is(self, verdict: str) -> Bools:
        return np.equal(self._verdict, _VERDICTS.index(verdict))

    def _decide(self, verdict: str, pairs: Pairs) -> None:
        """Give a verdict to those of the detections that have none yet."""
        pairs = pairs[self._is("background")[pairs.position]]
        self._verdict[pairs.position] = _VERDICTS.index(verdict)
        self._truth[pairs.position], self._iou[pairs.position] = pairs.truth, pairs.iou

    def _by_score(self, positions: Ints) -> Ints:
        rows = self.ranking.rows[positions]
        scores = self.ranking.detections.scores[rows]
        return positions[np.lexsort((rows, self.ranking.images[positions], -scores))]

    def _ap_without(self, kind: str) -> float:
        """The AP after one fix: rescuers become hits, and other errors of the type go away."""
        ranking, classes = self.ranking, self.ranking.classes
        objects, counted, correct = self._objects, self._counted.copy(), self._is("correct")
        if kind == "missed":
            missed = np.bincount(ranking.truth_class[self._missed], minlength=len(objects))
            objects = objects - missed
        else:
            rescues = self.rescues[self._is(kind)[self.rescues.position]]
            counted[self._is(kind)] = False
            if kind == "wrong_class":  # each joins the ranking of its object's class
                at, joins = self._places_in_true_class(rescues)
                classes = np.insert(classes, at, joins)
                counted, correct = np.insert(counted, at, True), np.insert(correct, at, True)
            else:
                counted[rescues.position] = correct[rescues.position] = True
        ap = mean(ap_by_class(classes, counted, np.flatnonzero(correct), objects))
        return 1.0 if ap is None else ap  # if every object was missed, misses cost everything

    def _places_in_true_class(self, rescues: Pairs) -> tuple[Ints, Ints]:
        """Where each rescuer would stand in the ranking with its object's class, and that class."""
        ranking = self.ranking
        joins = np.sort(ranking.truth_class[rescues.truth])
        by_class = rescues.position[np.argsort(ranking.truth_class[rescues.truth], kind="stable")]
        falling = -ranking.detections.scores[ranking.rows]
        at = np.empty(len(joins), dtype=np.intp)
        for label in np.unique(joins):
            start, stop = (ranking.classes.searchsorted(label, side) for side in ("left", "right"))
            mine = joins == label
            at[mine] = start + falling[start:stop].searchsorted(falling[by_class[mine]])
        return at, joins


def find_errors(
    truths: Truths,
    detections: Detections,
    threshold: float = THRESHOLD,
    *,
    background: float = BACKGROUND,
    cap: int = CAP,
) -> Errors:
    """Match at `threshold`, then give each false positive the first type that fits.

    `mislocated`: its best IoU with an object of its class is from `background` up to the
    threshold. `wrong_class`: it passes the threshold on an object of another class. `duplicate`:
    it passes on an object that is already taken. `background`: it overlaps nothing by more than
    `background`. `both`: the rest. An object is `missed` if nothing matched it and no mislocated
    or wrong-class detection is about it.

    >>> truths = Truths([[0, 0, 10, 10], [20, 0, 30, 10]], labels="cup")
    >>> errors = find_errors(truths, Detections([[0, 0, 10, 10]], [0.9], labels="vase"))
    >>> errors.verdicts, errors.cases("missed").truths.tolist()
    (['wrong_class'], [1])
    """
    if not 0 < background <= bar(threshold):
        raise ValueError(f"background: expected above 0 and at most {threshold}, got {background}")
    ranking = Ranking(truths, detections, cap)
    return Errors(ranking, overlaps(ranking, background, any_class=True), threshold, background)


def _best(pairs: Pairs) -> Pairs:
    """Each detection's pair of highest IoU."""
    return pairs[run_starts(pairs.position)]
