"""Put a diagnosis into words, or into plain values for JSON."""

import textwrap
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from ..findings.diagnosis import Diagnosis

_ADVICE = {
    "wrong_class": "Boxes find objects but name them wrongly. See which classes are confused. "
    "If nearly all are, check that both files number the classes alike.",
    "mislocated": "Boxes touch their objects but fall short of IoU 0.5. See whether those "
    "objects are small, thin or crowded.",
    "both": "Boxes are wrong in both place and class. Check the image ids and the coordinates.",
    "duplicate": "Objects are reported more than once. Check that NMS runs, and its threshold.",
    "background": "Confident boxes lie where nothing is labelled. Look at the most confident: "
    "some may be objects that the truth lacks.",
    "missed": "Objects get no box at all. Check that no confidence cut was applied, then see "
    "which sizes and classes are missed.",
    "offset": "Boxes sit {offset[0]:+z.1f} px in x and {offset[1]:+z.1f} px in y from their "
    "objects. Check how padding, crops and cell centres are undone.",
    "scale": "Boxes are {factor[0]:.2f} times as wide as their objects and {factor[1]:.2f} times "
    "as tall. Check how sizes are decoded, and how tightly each data set was labelled.",
    "jitter": "Boxes scatter around their objects, and no one shift or factor repairs them. "
    "If most loose boxes lie across a neighbour (see below), suspect crowding. Otherwise try a "
    "larger input or a finer stride, and check how well the labels agree.",
}


def report(diagnosis: Diagnosis, class_names: Sequence[str] | None = None) -> str:
    """The text that the command prints. `class_names[label]`, if given, names each class."""
    sections = [_verdict(diagnosis), _scores(diagnosis), _errors(diagnosis), _boxes(diagnosis)]
    per_class = diagnosis.scores.per_class
    if len(per_class) > 1:
        lowest = sorted(per_class, key=per_class.__getitem__)[:3]
        rows = [f"  {per_class[c]:.3f}  {_printable(_name(c, class_names))}" for c in lowest]
        sections.append(["Classes with the lowest AP", *rows])
    sections += [_wrapped(f"Note: {note}") for note in _notes(diagnosis)]
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


def as_dict(diagnosis: Diagnosis, class_names: Sequence[str] | None = None) -> dict[str, Any]:
    """The object that the command prints with `--json`."""
    errors, faults, scores = diagnosis.errors, diagnosis.box_faults, diagnosis.scores
    return {
        **{name: value for name, value in vars(scores).items() if name != "per_threshold"},
        "per_class": [
            {"class": _name(label, class_names), "ap": ap} for label, ap in scores.per_class.items()
        ],
        "errors": {
            kind: {"count": count, "ap50_gain": errors.gains[kind]}
            for kind, count in errors.counts.items()
        },
        "box_faults": {
            "main": faults.main,
            "offset": faults.offset,
            "factor": faults.factor,
            "by_size": {size: asdict(summary) for size, summary in faults.by_size.items()},
            "ap75_gains": faults.ap75_gains,
            "ap75_ceiling": faults.ap75_ceiling,
            "across_neighbour": faults.across_neighbour,
        },
        "look_first": diagnosis.look_first,
        "notes": _notes(diagnosis),
    }


def _verdict(diagnosis: Diagnosis) -> list[str]:
    first, faults, ap50 = diagnosis.look_first, diagnosis.box_faults, diagnosis.scores.ap50
    if ap50 is None:
        return ["The truth has no objects, so AP is undefined."]
    if not len(diagnosis.judged.ranking.detections):
        return ["Look first at: the results, which hold no detections."]
    if first is None:
        if ap50 < 0.5:
            return _wrapped(
                "Look first at: the files. Almost nothing matches, and no single fix helps. Check "
                "that both use the same image ids and the same pixel coordinates."
            )
        return ["No type of error costs much, and the boxes are tight."]
    name = f"loose boxes ({first})" if first == faults.main else first.replace("_", " ")
    advice = _ADVICE[first].format(offset=faults.offset, factor=faults.factor)
    return [f"Look first at: {name}", *_wrapped(advice, "  ")]


def _scores(diagnosis: Diagnosis) -> list[str]:
    s = diagnosis.scores
    rows = [
        {"AP": s.ap, "AP50": s.ap50, "AP75": s.ap75},
        {"AP small": s.ap_small, "AP medium": s.ap_medium, "AP large": s.ap_large},
        {"AR1": s.ar1, "AR10": s.ar10, "AR100": s.ar100},
        {"AR small": s.ar_small, "AR medium": s.ar_medium, "AR large": s.ar_large},
    ]
    lines = ["   ".join(f"{name:<10}{_metric(v)}" for name, v in row.items()) for row in rows]
    ranking = diagnosis.judged.ranking
    objects = len(ranking.truths) - ranking.truths.crowd.sum()
    title = f"Scores ({objects:,} objects, {len(ranking.detections):,} detections)"
    return [title, *(f"  {line}" for line in lines)]


def _errors(diagnosis: Diagnosis) -> list[str]:
    counts, gains = diagnosis.errors.counts, diagnosis.errors.gains
    return [f"{'Errors at IoU 0.5':<18}{'count':>10}   AP50 gain"] + [
        f"  {kind.replace('_', ' '):<16}{counts[kind]:>10,}{_metric(gains[kind]):>12}"
        for kind in sorted(counts, key=lambda kind: -(gains[kind] or 0))
    ]


def _boxes(diagnosis: Diagnosis) -> list[str]:
    faults = diagnosis.box_faults
    if not faults.by_size:
        return []
    lines = [f"{'Boxes (medians)':<18}{'count':>10}   centre x, y (px)   size x, y"]
    for size, errors in faults.by_size.items():
        (dx, dy), (fx, fy) = errors.offset, errors.factor
        lines.append(
            f"  {size:<16}{errors.count:>10,}{dx:>+z11.1f}{dy:>+z8.1f}{fx:>7.2f}{fy:>5.2f}"
        )
    gains = ", ".join(f"{fault} {gain:+z.3f}" for fault, gain in faults.ap75_gains.items())
    lines += [f"  Main fault: {faults.main or 'none'}", f"  AP75 gain: {gains}"]
    if faults.across_neighbour is not None:
        lines.append(f"  Loose boxes across a same-class neighbour: {faults.across_neighbour:.0%}")
    return lines


def _notes(diagnosis: Diagnosis) -> list[str]:
    if not diagnosis.lost_to_cap:
        return []
    return [
        f"The cap of {diagnosis.judged.ranking.cap} dropped {diagnosis.lost_to_cap:,} detections "
        "from images with more objects than that, which lowers AP. Raise it with --cap."
    ]


def _name(label: Any, class_names: Sequence[str] | None) -> str:
    return str(label if class_names is None else class_names[label])


def _printable(text: str) -> str:
    """A name from a file must not be able to steer the terminal."""
    return text if text.isprintable() else repr(text)


def _metric(value: float | None) -> str:
    return "  n/a" if value is None else f"{value:.3f}"


def _wrapped(text: str, indent: str = "") -> list[str]:
    return textwrap.wrap(text, 64, initial_indent=indent, subsequent_indent=indent)
