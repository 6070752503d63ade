"""The whole diagnosis of one run: its scores, its errors, its box faults and what to fix first."""

from dataclasses import dataclass

import numpy as np

from ..engine.judged import Judged, judge
from ..metrics.scores import COCO_THRESHOLDS, Scores, score
from ..tables import Detections, Truths
from .box_faults import BoxFaults, measure_boxes
from .errors import Errors

_WORTH_FIXING = 0.005  # of AP


@dataclass(frozen=True)
class Diagnosis:
    """What `evaluate`, `find_errors` at IoU 0.5 and `find_box_faults` give.

    `lost_to_cap` counts the detections that the cap dropped from images with more objects than
    the cap. If there are any, a perfect detector could score under 1.
    """

    scores: Scores
    errors: Errors
    box_faults: BoxFaults
    lost_to_cap: int
    judged: Judged

    @property
    def look_first(self) -> str | None:
        """The error type or box fault that costs the most, or None if nothing costs much.

        Loose boxes come first if AP75 is further below AP50 than any one fix would raise AP50.
        """
        gains = {kind: gain or 0 for kind, gain in self.errors.gains.items()}
        worst = max(gains, key=gains.__getitem__)
        looseness = (self.scores.ap50 or 0) - (self.scores.ap75 or 0)
        if self.box_faults.main and (looseness > gains[worst] or worst == "mislocated"):
            return self.box_faults.main
        if gains[worst] >= _WORTH_FIXING:
            return worst
        return None


def diagnose(truths: Truths, detections: Detections, *, cap: int | None = None) -> Diagnosis:
    """Run all three analyses, sharing the work. `report` puts the result into words.

    >>> truths = Truths([[0, 0, 10, 10], [20, 0, 32, 12]])
    >>> diagnose(truths, Detections(truths.boxes, 0.9).adjusted(factor=1.2)).look_first
    'scale'
    """
    judged = judge(truths, detections, cap=cap)
    ranking, scores = judged.ranking, score(judged.matching(COCO_THRESHOLDS))

    objects = np.bincount(ranking.truth_image[truths.to_find], minlength=len(ranking.image_keys))
    dropped_from = ranking.image_keys.searchsorted(detections.images[ranking.past_cap])
    lost = np.count_nonzero(objects[dropped_from] > ranking.cap)
    return Diagnosis(scores, Errors(judged), measure_boxes(judged), int(lost), judged)
