"""The code of *Where Detectors Go Wrong*. Everything imported here needs NumPy alone.

Files are read by `course_code.reading`, figures drawn by `course_code.plots`, and the labs' models
trained by `course_code.labs`.
"""

from .boxes import area, convert, giou, intersection, iou, nms, pairwise_giou, pairwise_iou, union
from .dicts import from_dicts
from .engine.judged import BACKGROUND, ERROR_TYPES, Judged, judge
from .engine.matching import SIZES, THRESHOLD, Matches, match
from .engine.ranking import CAP
from .findings.box_faults import BoxErrors, BoxFaults, find_box_faults
from .findings.cases import Case, Cases
from .findings.changes import Changes, find_changes
from .findings.classes import ClassResult, by_class
from .findings.diagnosis import Diagnosis, diagnose
from .findings.errors import Errors, find_errors
from .findings.finding import Finding
from .findings.repairs.frames import Letterbox, Ratio, Stretch
from .findings.worst import ImageResult, suspects, worst_images
from .lessons.answers import AnswerScores, Estimate, score_answers
from .lessons.assignment import Assignment, HungarianStep, assign, assign_greedily, hungarian_steps
from .lessons.costs import Cost, detr_cost, teaching_cost
from .lessons.isotonic import Isotonic, fit_isotonic
from .lessons.scale import cell_centre, largest_shift, shifted_iou, stride_span
from .listing import Listing
from .metrics.bootstrap import Comparison, compare
from .metrics.calibration import Calibration, calibration
from .metrics.confusions import Confusions, confusions
from .metrics.curves import Curve, precision_recall
from .metrics.cuts import ChosenCut, OperatingPoint, best_cut, best_cuts, operating_point
from .metrics.scores import COCO_THRESHOLDS, Scores, evaluate
from .reporting.text import report
from .reporting.values import as_dict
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
    "Calibration",
    "Case",
    "Cases",
    "Changes",
    "ChosenCut",
    "ClassResult",
    "Comparison",
    "Confusions",
    "Cost",
    "Curve",
    "Detections",
    "Diagnosis",
    "Errors",
    "Estimate",
    "Finding",
    "HungarianStep",
    "ImageResult",
    "Isotonic",
    "Judged",
    "Letterbox",
    "Listing",
    "Matches",
    "OperatingPoint",
    "Ratio",
    "Scores",
    "Stretch",
    "Truths",
    "area",
    "as_dict",
    "assign",
    "assign_greedily",
    "best_cut",
    "best_cuts",
    "by_class",
    "calibration",
    "cell_centre",
    "compare",
    "confusions",
    "convert",
    "detr_cost",
    "diagnose",
    "evaluate",
    "find_box_faults",
    "find_changes",
    "find_errors",
    "fit_isotonic",
    "from_dicts",
    "giou",
    "hungarian_steps",
    "intersection",
    "iou",
    "judge",
    "largest_shift",
    "make_detections",
    "make_truths",
    "match",
    "nms",
    "operating_point",
    "pairwise_giou",
    "pairwise_iou",
    "precision_recall",
    "report",
    "score_answers",
    "shifted_iou",
    "stride_span",
    "suspects",
    "teaching_cost",
    "union",
    "worst_images",
]
