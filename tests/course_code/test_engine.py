"""The fast evaluator against the plain one, and on the shapes of input that strain it."""

import numpy as np
import pytest
from pytest import approx

from course_code import (
    Detections,
    Truths,
    evaluate,
    find_errors,
    iou,
    make_detections,
    make_truths,
    match,
)
from course_code.engine import overlaps
from course_code.lessons.plain_ap import match_in_turn, plain_ap
from tests.course_code.scenes import random_coco, tables


@pytest.mark.parametrize("seed", range(8))
def test_the_fast_evaluator_equals_the_plain_one(seed):
    truths, found = tables(*random_coco(seed, 7))
    upright = found[(found.boxes[:, 2:] > found.boxes[:, :2]).all(axis=1)]
    truths, found = (t.replaced(boxes=t.boxes) for t in (truths[~truths.crowd], upright))
    assert evaluate(truths, found).ap == approx(plain_ap(truths, found), abs=1e-12)


def test_the_plain_evaluator_keeps_the_cap():
    boxes = [[30, 0, 39, 9]] * 99 + [[0, 0, 9, 9], [10, 0, 19, 9]]
    truths, found = Truths(boxes[-2:]), Detections(boxes, 0.5)
    assert plain_ap(truths, found) == approx(evaluate(truths, found).ap) == approx(0.51 / 101)


@pytest.mark.parametrize("shape", ["pile", "chain"])
def test_tangles_that_stall_the_rounds_match_as_the_plain_loop_does(shape):
    step = np.arange(60)[:, None] * {"pile": 0.01, "chain": 4}[shape] * [1, 0, 1, 0]
    truths = Truths(step + [0, 0, 20, 20])
    found = Detections(step + [-2.5, 0, 17.5, 20], np.linspace(1, 0.1, 60))
    for threshold in (0.5, 0.78):
        expected = match_in_turn(truths, found, threshold)
        assert match(truths, found, threshold).correct.tolist() == expected


def test_a_column_of_boxes_matches_as_a_row_does():
    rng = np.random.default_rng(0)
    row = np.arange(300)[:, None] * [7, 0, 7, 0] + [0, 0, 10, 10]
    seen, scores = row + rng.normal(0, 1, row.shape), rng.random(300)
    results = [
        evaluate(Truths(row[:, axes]), Detections(seen[:, axes], scores), cap=300)
        for axes in ([0, 1, 2, 3], [1, 0, 3, 2])
    ]
    assert results[0] == results[1] and 0.2 < results[0].ap < 0.9


def test_a_pile_past_the_limit_is_refused_by_name(monkeypatch):
    monkeypatch.setattr(overlaps, "PAIR_LIMIT", 1000)
    truths = Truths([[0, 0, 9, 9]] * 100, images="heap.jpg")
    with pytest.raises(ValueError, match=r"more than 1,000 pairs.*heap\.jpg"):
        evaluate(truths, Detections(truths.boxes, 0.5, images="heap.jpg"))


def test_thresholds_may_come_in_any_order():
    data = tables(*random_coco(2, 30))
    shuffled = evaluate(*data, [0.9, 0.5, 0.9, 0.7]).per_threshold[2]
    assert shuffled == [evaluate(*data, t).per_class[2] for t in (0.9, 0.5, 0.9, 0.7)]


@pytest.mark.parametrize("seed", range(10))
def test_with_tied_scores_the_wrong_class_gain_is_what_relabelling_gives(seed):
    truths = make_truths(30, objects=1, seed=seed)
    found = make_detections(truths, wrong_class=0.4, background=1, seed=seed)
    found.scores = found.scores.round(seed % 2)
    errors = find_errors(truths, found)
    cases, relabelled = errors.cases("wrong_class"), found[:]
    relabelled.labels[cases.detections] = truths.labels[cases.truths]
    assert errors.gains["wrong_class"] == approx(evaluate(truths, relabelled).ap50 - errors.ap)


@pytest.mark.parametrize("box_format", ["xyxy", "cxcywh"])
def test_at_the_threshold_match_agrees_with_iou(box_format):
    rng = np.random.default_rng(0)
    given = rng.uniform(1, 50, (500, 4)) + [0, 0, 50, 50]
    truths = Truths(given, images=range(500), box_format=box_format)
    found = Detections(truths.boxes, 1, images=range(500)).adjusted(factor=(0.5, 1))
    passes = iou(found.boxes, truths.boxes) >= 0.5
    assert match(truths, found).correct.tolist() == passes.tolist()
    assert 0 < passes.mean() < 1


def test_an_ignored_truth_need_not_be_found_and_excuses_one_detection():
    truths = Truths([[0, 0, 9, 9], [20, 0, 29, 9], [40, 0, 49, 9]], ignore=[0, 1, 1])
    found = Detections(truths.boxes[[1, 0, 1]], [0.9, 0.8, 0.7])
    assert find_errors(truths, found).verdicts == ["ignored", "correct", "background"]
    assert evaluate(truths, found).ap == 1
