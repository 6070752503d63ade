"""The code of *Where Detectors Go Wrong*. Everything imported here needs NumPy alone.

Files are read by `course_code.coco`, figures drawn by `course_code.plots`, and the labs' models
trained by `course_code.labs`.
"""

from .boxes import (
    area,
    convert,
    giou,
    intersection,
    iou,
    nms,
    pairwise_giou,
    pairwise_iou,
    union,
)
from .engine.matching import SIZES, THRESHOLD, Matches, match
from .engine.ranking import CAP
from .findings.box_faults import BoxErrors, BoxFaults, find_box_faults
from .findings.diagnosis import Diagnosis, diagnose
from .findings.errors import BACKGROUND, ERROR_TYPES, Cases, Errors, find_errors
from .lessons.answers import AnswerScores, Estimate, score_answers
from .lessons.assignment import Assignment, HungarianStep, assign, assign_greedily, hungarian_steps
from .lessons.costs import Cost, detr_cost, teaching_cost
from .lessons.scale import cell_centre, largest_shift, shifted_iou, stride_span
from .metrics.bootstrap import Comparison, compare
from .metrics.curves import Curve, precision_recall
from .metrics.scores import COCO_THRESHOLDS, Scores, evaluate
from .reporting.text import as_dict, report
from .simulate import make_detections, make_truths
from .tables import Detections, Truths

__all__ = [
    "BACKGROUND",
    "CAP",
    "COCO_THRESHOLDS",
    "ERROR_TYPES",
    "SIZES",
    "THRESHOLD",
    "AnswerScores",
    "Assignment",
    "BoxErrors",
    "BoxFaults",
    "Cases",
    "Comparison",
    "Cost",
    "Curve",
    "Detections",
    "Diagnosis",
    "Errors",
    "Estimate",
    "HungarianStep",
    "Matches",
    "Scores",
    "Truths",
    "area",
    "as_dict",
    "assign",
    "assign_greedily",
    "cell_centre",
    "compare",
    "convert",
    "detr_cost",
    "diagnose",
    "evaluate",
    "find_box_faults",
    "find_errors",
    "giou",
    "hungarian_steps",
    "intersection",
    "iou",
    "largest_shift",
    "make_detections",
    "make_truths",
    "match",
    "nms",
    "pairwise_giou",
    "pairwise_iou",
    "precision_recall",
    "report",
    "score_answers",
    "shifted_iou",
    "stride_span",
    "teaching_cost",
    "union",
]
