"""The six types of error, and the AP that each one costs, after TIDE (Bolya et al., 2020)."""

from functools import cached_property

import numpy as np

from ..arrays import Floats
from ..engine.judged import BACKGROUND, ERROR_TYPES, VERDICTS, Judged, judge
from ..engine.matching import THRESHOLD, Tally
from ..metrics.curves import Curves, mean_of_defined
from ..tables import Detections, Truths
from .cases import Cases, cases_of


class Errors:
    """What `find_errors` found.

    `verdicts` has a word for each detection: its error type, `correct` or `ignored`. `counts`
    and `gains` map each type to its number and to the AP gained by fixing that type alone.
    `cases(type)` says which detections and objects they are. `ap` is the AP before any fix, and
    `judged` is the table that all this is read from.
    """

    def __init__(self, judged: Judged) -> None:
        self.judged = judged
        self.counts = {
            kind: int(np.count_nonzero(judged.reported.are(kind))) for kind in ERROR_TYPES
        }
        self.counts["missed"] = int(np.count_nonzero(judged.objects.are("missed")))

    @cached_property
    def _ap_after(self) -> dict[str | None, Floats]:
        """(C,) Each class's AP after each fix, and under None as it is."""
        fixes = [None, *ERROR_TYPES]
        return {fix: Curves(fixed(self.judged, fix)).average_precision()[0] for fix in fixes}

    @property
    def ap(self) -> float | None:
        return mean_of_defined(self._ap_after[None])

    @property
    def gains(self) -> dict[str, float | None]:
        return {kind: gain(self._ap_after[None], self._ap_after[kind]) for kind in ERROR_TYPES}

    @property
    def class_gains(self) -> dict[str, Floats]:
        # (C,) for each type, numbered as in the judged table; NaN for a class without objects.
        now = self._ap_after[None]
        after = {kind: np.nan_to_num(self._ap_after[kind], nan=1) for kind in ERROR_TYPES}
        return {kind: np.maximum(ap - now, 0) for kind, ap in after.items()}

    @property
    def verdicts(self) -> list[str]:
        """A word for each detection, in the order given."""
        codes = np.full(len(self.judged.detections), VERDICTS.index("ignored"))
        codes[self.judged.reported.row] = self.judged.reported.verdict
        return [VERDICTS[code] for code in codes.tolist()]

    def cases(self, kind: str) -> Cases:
        """The errors of one type, worst first. `correct` gives the true positives."""
        if kind not in VERDICTS:
            raise ValueError(f"unknown error type {kind!r}; use one of {ERROR_TYPES}")
        return cases_of(self.judged, kind)

    def __repr__(self) -> str:
        return f"<Errors: {self.counts}>"


def find_errors(
    truths: Truths,
    detections: Detections,
    threshold: float = THRESHOLD,
    *,
    background: float = BACKGROUND,
    cap: int | None = None,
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
    return Errors(judge(truths, detections, threshold, background=background, cap=cap))


def gain(before: Floats, after: Floats) -> float | None:
    """What a fix adds to the mean of the classes' APs."""
    now, then = mean_of_defined(before), mean_of_defined(after)
    if now is None:
        return None
    return max((1.0 if then is None else then) - now, 0.0)  # all missed: misses cost everything


def fixed(judged: Judged, kind: str | None) -> Tally:
    """The run with one type of error fixed.

    A detection that is the only word on its object becomes a hit, and other errors of the type go.
    """
    ranking, reported, objects = judged.ranking, judged.reported, judged.objects
    starts, images, standing = ranking.class_starts, reported.images, ranking.standing
    hit, fix = reported.are("correct"), [kind] if kind else []
    liable = ~reported.are("ignored", *fix)
    wanted = ~objects.are("ignored", *(fix if kind == "missed" else []))
    if kind in ("mislocated", "wrong_class"):
        errors = np.flatnonzero(reported.are(kind))
        rescuers = errors[objects.partner[reported.partner[errors]] == reported.row[errors]]
        if kind == "mislocated":
            hit[rescuers] = True
        else:  # each joins its object's class, where its score and the rule for ties put it
            joins, span = objects.classes[reported.partner[rescuers]], len(judged.detections)
            keys = joins.astype(np.int64) * span + standing[rescuers]
            order = np.argsort(keys)
            at = (reported.classes.astype(np.int64) * span + standing).searchsorted(keys[order])
            starts = starts + joins[order].searchsorted(np.arange(len(starts)))
            images = np.insert(images, at, images[rescuers[order]])
            hit, liable = np.insert(hit, at, True), np.insert(liable, at, False)
    hits = np.flatnonzero(hit)
    return Tally(
        starts, images, liable, [hits], [hit[hits]], objects.classes[wanted], objects.images[wanted]
    )
