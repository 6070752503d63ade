"""Causes that leave a trace in the files, though no repair can bring back what they took."""

from collections.abc import Iterator

import numpy as np

from ..arrays import Bools
from ..engine.judged import Judged
from ..messages import say
from ..metrics.scores import Scores, evaluate
from .finding import HANDFUL, SURE, WORTH_FIXING, Finding
from .names import some_names
from .repairs.sample import Sample

HIGH_CUT = 0.08
"""Validation runs keep scores lower than this. A lowest score above it may be a confidence cut."""

_RAISED_CAP = 10  # times the cap, to see what it cost
_MANY = 30  # boxes, to tell a poor detector from one that matches by luck
_RARE = 0.01  # a chance this small is no longer luck

Weighed = Iterator[tuple[float, Finding]]  # with about how many objects each cause has taken


def find_traces(judged: Judged, scores: Scores) -> list[Finding]:
    """The traces in a run, first those that account for the most objects."""
    weighed = [
        *_missing_images(judged),
        *_unreported_classes(judged, scores),
        *_score_cut(judged),
        *_own_cap(judged),
        *_equal_scores(judged),
    ]
    return [finding for _, finding in sorted(weighed, key=lambda each: -each[0])]


def find_mismatch(judged: Judged, scores: Scores) -> Finding | None:
    """Boxes that fit the objects of their own image no better than those of another."""
    if (scores.ap50 or 0) > 0.2:
        return None
    sample = Sample.draw(judged.truths, judged.detections)
    own, other = (each.best_overlaps() for each in (sample, sample.dealt_wrongly))
    cases = len(own) or min(len(sample.truths), len(judged.detections))  # no image may be in both
    luck = np.sqrt(2 * np.square(other).sum())
    if cases < _MANY or own.sum() > 1.1 * other.sum() + SURE * luck:
        return None
    return Finding("mismatch", say("findings.mismatch", ap50=scores.ap50))


def find_cap(judged: Judged, scores: Scores) -> Finding | None:
    """What the cap of this evaluation cost, if anything."""
    ranking, raised = judged.ranking, _RAISED_CAP * judged.ranking.cap
    if not len(ranking.past_cap):
        return None
    before, after = scores.ap or 0.0, evaluate(judged.truths, judged.detections, cap=raised).ap
    if after is None or round(after, 3) <= round(before, 3):
        return None
    values = {"cap": ranking.cap, "count": len(ranking.past_cap), "raised": raised}
    return Finding("cap", say("findings.cap", before=before, after=after, **values), after)


def _missing_images(judged: Judged) -> Weighed:
    """An image is empty by chance if each of its objects is missed, or its one detection is."""
    ranking, objects = judged.ranking, _to_find(judged)
    held = np.bincount(judged.objects.images[objects], minlength=len(ranking.image_keys))
    reported = np.bincount(judged.reported.images, minlength=len(held))[held > 0]
    keys, held = ranking.image_keys[held > 0], held[held > 0]
    empty = reported == 0
    if empty.sum() <= HANDFUL or empty.all():
        return
    run = np.isin(judged.truths.images, keys[~empty])
    missed = (judged.objects.are("missed")[run].sum() + 1) / (objects[run].sum() + 2)
    expected = max((missed**held).sum(), np.count_nonzero(reported == 1) / 2)
    if empty.sum() > 2 * expected + SURE * np.sqrt(expected + 1):
        rest = judged.truths[~np.isin(judged.truths.images, keys[empty])]
        text = say(
            "findings.missing_images", count=int(empty.sum()), total=len(held),
            examples=some_names(judged.truths, "images", keys[empty]),
            ap=evaluate(rest, judged.detections, cap=ranking.cap).ap,
        )  # fmt: skip
        yield held[empty].sum(), Finding("missing_images", text)


def _unreported_classes(judged: Judged, scores: Scores) -> Weighed:
    """A class goes unreported by chance if it does in each of its images, as the others may."""
    ranking, objects = judged.ranking, judged.objects[_to_find(judged)]
    held = np.bincount(objects.classes, minlength=len(ranking.labels))
    silent = (held > 0) & (np.diff(ranking.class_starts) == 0)
    if not silent.any() or not (held[~silent] > 0).any():
        return
    visits = np.unique(objects.images.astype(np.int64) * len(held) + objects.classes)
    said = judged.reported.images.astype(np.int64) * len(held) + judged.reported.classes
    others = visits[~silent[visits % len(held)]]  # each image with each other class that it holds
    passed_over = (np.count_nonzero(~np.isin(others, said)) + 1) / (len(others) + 2)
    common = silent & (held > HANDFUL)
    images = np.count_nonzero(common[visits % len(held)])
    if images > HANDFUL and passed_over**images < _RARE:
        labels = ranking.labels[silent][np.argsort(-held[silent], kind="stable")].tolist()
        rest = [ap for label, ap in scores.per_class.items() if label not in labels]
        text = say(
            "findings.unreported_classes", examples=some_names(judged.truths, "labels", labels),
            objects=int(held[silent].sum()), ap=np.mean(rest), whole=scores.ap,
        )  # fmt: skip
        yield held[common].sum(), Finding("unreported_classes", text)


def _score_cut(judged: Judged) -> Weighed:
    """Scores that stop short at a high value, while the lowest of them still find objects."""
    scores, missed = judged.detections.scores, np.count_nonzero(judged.objects.are("missed"))
    if len(scores) <= 2 * HANDFUL or missed <= HANDFUL or not HIGH_CUT < scores.min() < 1:
        return
    lowest, middle = scores.min(), np.median(scores)
    at_edge = np.count_nonzero(scores <= lowest + (middle - lowest) / 4)
    counted = judged.reported[~judged.reported.are("ignored")]
    low, correct = counted.score < middle, counted.are("correct")
    if scores.max() > 1 or at_edge < len(scores) / 25 or not low.any() or low.all():
        return  # these are no probabilities, or they tail off of their own accord
    found = np.count_nonzero(correct & low)
    if correct[low].mean() < correct[~low].mean() and found > correct.sum() / 50:
        text = say("findings.score_cut", lowest=np.floor(lowest * 1000) / 1000, missed=missed)
        yield lowest * missed, Finding("score_cut", text)


def _own_cap(judged: Judged) -> Weighed:
    """Many images stop at the same number of detections, and hold more objects than that."""
    keys, images = judged.ranking.image_keys, judged.detections.images
    held = np.bincount(judged.objects.images[_to_find(judged)], minlength=len(keys))
    if held.max() < np.bincount(judged.reported.images).max():
        return
    reported = np.bincount(keys.searchsorted(images), minlength=len(keys))
    most = int(reported.max())
    full, beyond = reported == most, np.maximum(held - most, 0)
    piled_up = full.sum() > max(HANDFUL, 2 * np.count_nonzero(reported == most - 1))
    if piled_up and beyond[full].sum() > max(HANDFUL, 2 * WORTH_FIXING * held.sum()):
        values = {"most": most, "count": int(full.sum()), "beyond": int(beyond[full].sum())}
        yield beyond[full].sum(), Finding("cap", say("findings.own_cap", **values))


def _equal_scores(judged: Judged) -> Weighed:
    """Without an order, false positives stand among the true ones."""
    scores, wrong = judged.detections.scores, ~judged.reported.are("correct", "ignored")
    if wrong.sum() > max(HANDFUL, len(scores) / 20) and scores.min() == scores.max():
        text = say("findings.equal_scores", score=scores[0], wrong=int(wrong.sum()))
        yield np.inf, Finding("score_order", text)


def _to_find(judged: Judged) -> Bools:
    return ~judged.objects.are("ignored")
