"""Every view of a diagnosis as plain values. The JSON, the text and the HTML are made of these."""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from ..arrays import Floats
from ..engine.judged import ERROR_TYPES, Judged
from ..findings.cases import Case, cases_of
from ..findings.changes import Changes
from ..findings.classes import ClassResult, by_class
from ..findings.diagnosis import Diagnosis
from ..findings.names import ClassName
from ..findings.worst import suspects, worst_images
from ..messages import Language, Message, say, translate
from ..metrics.bootstrap import Comparison
from ..metrics.calibration import calibration
from ..metrics.confusions import confusions
from ..metrics.cuts import ChosenCut, OperatingPoint, best_cut, best_cuts

Values = dict[str, Any]

LISTED = 10
"""How many of the worst images, of the suspects, and of the cases of each type are given."""


def as_dict(
    diagnosis: Diagnosis,
    class_names: Sequence[str] | None = None,
    *,
    language: Language = "en",
    precision: float | None = None,
    recall: float | None = None,
    changes: Changes | None = None,
    notes: Sequence[str] = (),
) -> Values:
    """The object that the command prints with `--json`.

    `class_names[label]`, if given, names each class. The cuts are those with the best F1, unless
    you require a `precision` or a `recall`. `changes` compares this run, as the second, with
    another. `notes` are passed on to the reader.
    """
    if class_names is not None:
        diagnosis = _named(diagnosis, class_names)
    judged, errors, classes = diagnosis.judged, diagnosis.errors, by_class(diagnosis)
    in_pixels, gains = judged.ranking.listing.in_pixels, errors.gains
    chosen = best_cut(judged, precision=precision, recall=recall)
    cuts = best_cuts(judged, precision=precision, recall=recall)
    point = _chosen(chosen, judged.reported.score)
    cut = point["short_cut"] if point else -np.inf

    def cases(some: Iterable[Case]) -> list[Values]:
        return [_case(case, in_pixels) for case in some]

    return {
        "look_first": diagnosis.look_first,
        "headline": str(translate(diagnosis.headline, language)),
        "findings": [
            vars(finding) | {"text": str(translate(finding.text, language))}
            for finding in diagnosis.findings
        ],
        "notes": [str(translate(note, language)) for note in notes],
        "images": judged.ranking.image_count,
        "objects": sum(result.objects for result in classes),
        "detections": len(judged.detections),
        "in_pixels": in_pixels,
        **{name: v for name, v in vars(diagnosis.scores).items() if not name.startswith("per_")},
        "errors": {k: {"count": n, "ap50_gain": gains[k]} for k, n in errors.counts.items()},
        "box_faults": _box_faults(diagnosis, in_pixels),
        "required": {"precision": precision, "recall": recall},
        "operating_point": point,
        "calibration": _calibration(judged, cut),
        "per_class": [_class(result, cuts[result.label]) for result in classes],
        **_confusions(judged, cut),
        "worst_images": [asdict(image) for image in worst_images(judged, cut, LISTED)],
        "worst_cases": {kind: cases(cases_of(judged, kind, LISTED)) for kind in ERROR_TYPES},
        "suspects": cases(suspects(judged, LISTED)),
        "comparison": changes and _changes(changes, classes),
    }


def short_cut(cut: float, scores: Floats) -> float:
    """The cut, rounded down as far as it can be while it keeps the very same detections.

    >>> short_cut(0.45678, np.array([0.45678, 0.3])), short_cut(0.45678, np.array([0.4561]))
    (0.456, 0.4567)
    """
    next_lower = np.where(scores < cut, scores, -np.inf).max(initial=-np.inf)
    for digits in range(3, 16):
        nearest = round(cut, digits)
        short = nearest if nearest <= cut else round(nearest - 10**-digits, digits)
        if next_lower < short <= cut:
            return short
    return cut


def _named(diagnosis: Diagnosis, class_names: Sequence[str]) -> Diagnosis:
    """The same diagnosis under other class names. A label without one keeps the name it has."""
    given = class_names if isinstance(class_names, Mapping) else dict(enumerate(class_names))
    ranking = copy(diagnosis.judged.ranking)
    now = zip(ranking.labels.tolist(), ranking.listing.class_names, strict=True)
    names = [str(given.get(label, name)) for label, name in now]
    ranking.listing = replace(ranking.listing, class_names=names)

    def renamed(part: Any) -> Any:
        if isinstance(part, Message):
            return say(part.key, **{name: renamed(value) for name, value in part.values.items()})
        return str(given.get(part.label, part)) if isinstance(part, ClassName) else part

    findings = [replace(finding, text=renamed(finding.text)) for finding in diagnosis.findings]
    return replace(diagnosis, judged=replace(diagnosis.judged, ranking=ranking), findings=findings)


def _box_faults(diagnosis: Diagnosis, in_pixels: bool) -> Values:
    faults = diagnosis.box_faults
    return {
        "main": faults.main,
        "pairs": len(faults.truths),
        "offset": faults.offset if in_pixels else None,
        "factor": faults.factor,
        "by_size": {size: asdict(each) for size, each in faults.by_size.items() if in_pixels},
        "ap75_gains": faults.ap75_gains,
        "ap75_ceiling": faults.ap75_ceiling,
        "across_neighbour": faults.across_neighbour,
        "neighbour_baseline": faults.neighbour_baseline,
    }


def _class(result: ClassResult, cut: ChosenCut | None) -> Values:
    curve = result.curve
    reached = curve.recall.searchsorted(np.linspace(0, 1, 101))
    fields = "objects", "detections", "ap", "ap50", "ap75", "too_few", "costliest"
    return {
        "class": result.name,
        **{name: getattr(result, name) for name in fields},
        "ap50_gain": result.gain,
        "operating_point": _chosen(cut, curve.scores),
        "curve": np.append(curve.envelope, 0)[reached].round(4).tolist(),  # its mean is the AP50
    }


def _chosen(chosen: ChosenCut | None, scores: Floats) -> Values | None:
    def achieved(point: OperatingPoint) -> Values:
        fields = "precision", "recall", "f1", "false_per_image", "found", "false"
        return {name: getattr(point, name) for name in fields}

    if chosen is None:
        return None
    return {
        "cut": chosen.cut,
        "short_cut": short_cut(chosen.cut, scores),
        **achieved(chosen),
        "held_out": chosen.held_out and achieved(chosen.held_out),
    }


def _calibration(judged: Judged, cut: float) -> Values | None:
    whole = calibration(judged)
    if whole is None:
        return None
    columns = {name: column.tolist() for name, column in vars(whole).items()}
    rows = zip(*columns.values(), strict=True)
    return {
        "error": whole.error,
        "error_at_cut": (calibration(judged, cut) or whole).error,
        "bins": [dict(zip(columns, row, strict=True)) for row in rows],
    }


def _confusions(judged: Judged, cut: float) -> Values:
    """The pairs among all detections, and the cells of the matrix at the cut that are not empty."""
    at_cut = confusions(judged, cut)
    reported, true = at_cut.matrix.nonzero()
    return {
        "confusions": [dict(vars(pair)) for pair in confusions(judged).pairs],
        "confusion_matrix": {
            "classes": [*at_cut.names, None],  # the last stands for "no partner"
            "reported": reported.tolist(),
            "true": true.tolist(),
            "count": at_cut.matrix[reported, true].tolist(),
        },
    }


def _case(case: Case, in_pixels: bool) -> Values:
    return asdict(case) | ({} if in_pixels else {"box": None, "true_box": None})


def _changes(changes: Changes, classes: list[ClassResult]) -> Values:
    def plain(change: Comparison) -> Values:
        interval = {name: getattr(change, name) for name in ("difference", "low", "high")}
        return {"against": change.first, "results": change.second, **interval}

    return {
        **{name: plain(getattr(changes, name)) for name in ("ap", "ap50", "ap75")},
        "errors": {kind: plain(change) for kind, change in changes.errors.items()},
        "per_class": [
            {"class": each.name, "too_few": each.too_few, **plain(changes.per_class[each.label])}
            for each in classes
        ],
    }
