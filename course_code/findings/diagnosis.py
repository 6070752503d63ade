"""The whole diagnosis of one run: its scores, its errors, its box faults and what to fix first."""

from dataclasses import dataclass

import numpy as np

from ..engine.matching import THRESHOLD
from ..engine.overlaps import overlaps
from ..engine.ranking import CAP, Ranking
from ..metrics.scores import COCO_THRESHOLDS, Scores, score
from ..tables import Detections, Truths
from .box_faults import BoxFaults, measure_boxes
from .errors import BACKGROUND, Errors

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


def diagnose(truths: Truths, detections: Detections, *, cap: int = CAP) -> Diagnosis:
    """Run all three analyses, sharing the work. `report` puts the result into words.

    >>> truths = Truths([[0, 0, 10, 10], [20, 0, 32, 12]])
    >>> diagnose(truths, Detections(truths.boxes, 0.9).adjusted(factor=1.2)).look_first
    'scale'
    """
    ranking = Ranking(truths, detections, cap)
    near = overlaps(ranking, BACKGROUND, any_class=True)
    errors = Errors(ranking, near, THRESHOLD, BACKGROUND)
    scores = score(ranking, errors.own_class, np.array(COCO_THRESHOLDS))

    objects = np.bincount(ranking.truth_image[~truths.crowd], minlength=len(ranking.image_ids))
    lost = np.count_nonzero(objects[ranking.dropped_from] > cap)
    return Diagnosis(scores, errors, measure_boxes(errors), int(lost))
