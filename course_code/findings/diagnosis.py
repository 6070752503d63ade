"""The whole diagnosis of one run: its scores, its errors, its box faults and what to fix first."""

from dataclasses import dataclass, replace

import numpy as np

from ..engine.judged import Judged, judge
from ..messages import say
from ..metrics.scores import COCO_THRESHOLDS, Scores, score
from ..tables import Detections, Truths
from .box_faults import BoxFaults, measure_boxes
from .errors import Errors
from .finding import WORTH_FIXING, Finding
from .model_faults import find_model_faults
from .proof import prove_repairs
from .traces import find_cap, find_mismatch, find_traces


@dataclass(frozen=True)
class Diagnosis:
    """What `evaluate`, `find_errors` at IoU 0.5 and `find_box_faults` give, and the `findings`.

    Findings are in the order to act on: bugs that a repair proves, then causes that only leave a
    trace, then the model's own faults. `repaired` has the detections with all those repairs made,
    or is None if there is none. The findings after a repair describe the repaired detections, and
    every other field describes the detections as given.

    `lost_to_cap` counts the detections that the cap dropped from images with more objects than
    the cap. If there are any, a perfect detector could score under 1.
    """

    scores: Scores
    errors: Errors
    box_faults: BoxFaults
    lost_to_cap: int
    judged: Judged
    findings: list[Finding]
    repaired: Detections | None

    @property
    def look_first(self) -> str | None:
        """The cause of the first finding, or None if there is none."""
        return self.findings[0].cause if self.findings else None

    @property
    def headline(self) -> str:
        """The text of the first finding, or why there is none."""
        if self.findings:
            return self.findings[0].text
        if self.scores.ap is None:
            return say("findings.no_objects")
        costly = any((gain or 0) >= WORTH_FIXING for gain in self.errors.gains.values())
        if costly or self.box_faults.main or (self.scores.ap50 or 0) < 0.5:
            return say("findings.too_few")
        return say("findings.all_clear")


def diagnose(truths: Truths, detections: Detections, *, cap: int | None = None) -> Diagnosis:
    """Score a run, and look for what holds it back. `report` puts the result into words.

    >>> from course_code import make_detections, make_truths
    >>> truths = make_truths()
    >>> diagnose(truths, make_detections(truths, factor=1.2)).look_first
    'scale'
    """
    given = _measured(truths, detections, cap)
    if given.scores.ap is None:
        return given
    if not len(detections):
        return replace(given, findings=[Finding("missing_images", say("findings.no_detections"))])
    proven, repaired = prove_repairs(truths, detections, given.scores.ap, cap)
    if repaired is None:
        return replace(given, findings=_beyond_repair(given))
    remaining = [
        replace(finding, text=say("findings.once_repaired", text=finding.text))
        for finding in _beyond_repair(_measured(truths, repaired, cap))
    ]
    return replace(given, findings=proven + remaining, repaired=repaired)


def _measured(truths: Truths, detections: Detections, cap: int | None) -> Diagnosis:
    """A diagnosis that has no findings yet."""
    judged = judge(truths, detections, cap=cap)
    ranking, scores = judged.ranking, score(judged.matching(COCO_THRESHOLDS))
    objects = np.bincount(ranking.truth_image[truths.to_find], minlength=len(ranking.image_keys))
    dropped_from = ranking.image_keys.searchsorted(detections.images[ranking.past_cap])
    lost = np.count_nonzero(objects[dropped_from] > ranking.cap)
    return Diagnosis(scores, Errors(judged), measure_boxes(judged), int(lost), judged, [], None)


def _beyond_repair(run: Diagnosis) -> list[Finding]:
    """The traces and the model's own faults. A cap that cost little comes last."""
    if mismatch := find_mismatch(run.judged, run.scores):
        return [mismatch]
    early, late = find_traces(run.judged, run.scores), list[Finding]()
    if cap := find_cap(run.judged, run.scores):
        costly = (cap.ap_after or 0) - (run.scores.ap or 0) >= WORTH_FIXING
        early, late = ([cap, *early], []) if costly else (early, [cap])
    # What was taken away looks missed, and the gain of that type would promise too much.
    taken_away = any(finding.cause != "score_order" for finding in early)
    skip = ["missed"] if taken_away else []
    return early + find_model_faults(run.errors, run.box_faults, skip) + late
