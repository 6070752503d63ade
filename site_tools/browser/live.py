"""Judge a live figure as the reader has left it: every number, verdict and challenge.

A `scene` is what `check/movable.py` made of the page's variables. A `state` is what the reader
can change, and has the keys of `scene["start"]`. The page draws the `View` and computes nothing.
"""

from collections.abc import Sequence
from itertools import count
from typing import Any, NamedTuple

import numpy as np

import course_code
from course_code import (
    THRESHOLD,
    Detections,
    Truths,
    area,
    assign,
    convert,
    find_errors,
    giou,
    intersection,
    iou,
    pairwise_iou,
    precision_recall,
    union,
)

Plain = dict[str, Any]


class Card(NamedTuple):
    """What is said of one box. `role` is a key of `plots.style.ROLES`, or `false_positive`."""

    role: str
    label: str  # beside the box
    verdict: str
    lines: list[str]


class View(NamedTuple):
    cards: list[Card]
    headline: str
    met: dict[str, bool]  # for each challenge that this kind of scene can set
    missed: Sequence[int] = ()  # rows of the truths
    shared: Sequence[list[float]] = ()  # boxes to shade
    enclosing: Sequence[list[float]] = ()  # boxes to outline faintly
    pairs: Sequence[tuple[int, int]] = ()  # (box, truth)
    curve: Plain | None = None
    matrix: Sequence[list[tuple[str, str]]] = ()  # each entry's total, and its terms


def view(scene: Plain, state: Plain) -> View:
    judge = {"squares": _squares, "cups": _cups, "ranking": _ranking, "slots": _slots}
    return judge[scene["kind"]](scene, state, scene["words"])


def _squares(scene: Plain, state: Plain, words: dict[str, str]) -> View:
    truths, boxes = np.array(scene["truths"]), np.array(state["boxes"])
    shared, covered = intersection(truths, boxes), union(truths, boxes)
    overlap, general = iou(truths, boxes), giou(truths, boxes)
    shown, matches = [_beside(THRESHOLD, value) for value in overlap], overlap >= THRESHOLD
    cards = [
        Card(
            "correct" if matches[k] else "mislocated",
            f"IoU {shown[k]}",
            words["match" if matches[k] else "no_match"],
            [
                words["intersection"].format(area=round(shared[k], 2)),
                words["union"].format(area=round(covered[k], 2)),
                f"IoU {shown[k]}",
                f"GIoU {_number(general[k], 2)}",
            ],
        )
        for k in range(len(boxes))
    ]
    now, before = (convert(each["boxes"], "xyxy", "xywh") for each in (state, scene["start"]))
    same_sizes = np.array_equal(now[:, 2:], before[:, 2:])
    met = {
        "same_iou": same_sizes and len(set(shown)) == 1 and 0 < overlap.min() < 1,
        "cover": ((shared == area(truths)) & ~matches).any(),
    }
    lower, upper = np.minimum(truths, boxes), np.maximum(truths, boxes)
    return View(
        cards,
        words["matching"].format(threshold=THRESHOLD),
        met,
        shared=np.hstack([upper[:, :2], lower[:, 2:]])[shared > 0].tolist(),
        enclosing=np.hstack([lower[:, :2], upper[:, 2:]]).tolist(),
    )


def _cups(scene: Plain, state: Plain, words: dict[str, str]) -> View:
    start, scores, labels = scene["start"], state["scores"], state["labels"]
    truths = Truths(scene["truths"], scene["truth_labels"])
    errors = find_errors(truths, Detections(state["boxes"], scores, labels), state["threshold"])
    verdicts, missed = errors.verdicts, errors.cases("missed").truths.tolist()
    overlap = pairwise_iou(state["boxes"], truths.boxes).max(axis=1)
    partnered = errors.judged.reported[errors.judged.reported.partner >= 0]
    overlap[partnered.row] = partnered.iou  # the truth that the verdict is about, if there is one
    cards = [
        Card(
            verdict,
            f"{scene['names'][k]} · {words[verdict]}",
            words[verdict],
            [
                f"{scene['classes'][labels[k]]} {scores[k]:.2f}",
                f"IoU {_beside(state['threshold'], overlap[k])}",
            ],
        )
        for k, verdict in enumerate(verdicts)
    ]
    right = verdicts.count("correct")
    met = {"all_correct": right == len(verdicts) and state["threshold"] >= start["threshold"]}
    if scene["rivals"]:
        winner, loser = scene["rivals"]
        taken = state["boxes"] == start["boxes"] and verdicts[loser] == "correct"
        met["outrank"] = taken and verdicts[winner] == "duplicate"
        met["stricter"] = (
            taken and verdicts[winner] == "mislocated" and scores[loser] < scores[winner]
        )
    headline = words["tally"].format(right=right, wrong=len(verdicts) - right, missed=len(missed))
    return View(cards, headline, met, missed=missed)


def _ranking(scene: Plain, state: Plain, words: dict[str, str]) -> View:
    truths = Truths(scene["truths"], images=scene["truth_images"])
    curve = precision_recall(
        truths, Detections(state["boxes"], state["scores"], images=scene["images"])
    )
    ap, correct = curve.average_precision(), curve.correct[np.argsort(curve.rows)]
    cards = [
        Card(
            "correct" if hit else "false_positive",
            name,
            "TP" if hit else "FP",
            [f"{score:.2f}"],
        )
        for name, score, hit in zip(scene["names"], state["scores"], correct, strict=True)
    ]
    met = {
        "best_order": state["boxes"] == scene["start"]["boxes"]
        and np.isclose(ap, curve.recall[-1]),
        "perfect": np.isclose(ap, 1) and not correct.all(),
    }
    points = {name: getattr(curve, name) for name in ("rows", "precision", "recall", "envelope")}
    return View(cards, words["all_point_ap"].format(ap=ap), met, curve=points)


def _slots(scene: Plain, state: Plain, words: dict[str, str]) -> View:
    boxes, truths, labels = state["boxes"], scene["truths"], scene["truth_labels"]
    cost = getattr(course_code, scene["rule"])(scene["probabilities"], boxes, labels, truths)
    total = cost.total
    best = assign(total)
    partner, cards = dict(best.pairs), []
    for k, name in enumerate(scene["names"]):
        lesson = scene["classes"][labels[partner[k]]] if k in partner else words["no_object"]
        beliefs = zip(scene["classes"], scene["probabilities"][k], strict=False)
        cards.append(
            Card(
                "detection" if k in partner else "background",
                f"{name} → {lesson}",
                words["learns"].format(name=lesson),
                [" · ".join(f"{kind} {p:.2f}" for kind, p in beliefs)],
            )
        )
    terms = np.stack([cost.label, cost.distance, cost.overlap], axis=-1)  # (N, M, 3)
    matrix = [
        [(_number(entry, 4), _sum(parts)) for entry, parts in zip(*row, strict=True)]
        for row in zip(total, terms, strict=True)
    ]
    has_changed = [list(pair) for pair in best.pairs] != scene["pairs"]
    met = {
        "swap" if len(truths) > 1 else "take_over": has_changed,
        "pass_over": total[best.rows, best.columns].min() > total.min() + 1e-4,
        "far_off": not pairwise_iou(boxes, truths).any(),
    }
    headline = words["total"].format(total=_number(best.total, 4))
    return View(cards, headline, met, pairs=best.pairs, matrix=matrix)


def _number(value: float, digits: int) -> str:
    return f"{value:z.{digits}f}".replace("-", "−")


def _beside(threshold: float, overlap: float) -> str:
    """An IoU, with digits enough that one just short of the threshold does not seem to reach it."""
    texts = (_number(overlap, digits) for digits in count(2))
    return next(text for text in texts if (float(text) >= threshold) == (overlap >= threshold))


def _sum(terms: Sequence[float]) -> str:
    return " + ".join(_number(term, 2) for term in terms).replace("+ −", "− ")
