"""Matching, curves and the twelve numbers, against pycocotools."""

import subprocess
import sys

import numpy as np
import pytest
from pytest import approx

from course_code import (
    Detections,
    Truths,
    evaluate,
    match,
    pairwise_iou,
    precision_recall,
)
from course_code.engine import overlaps
from course_code.engine.ranking import Ranking
from tests.course_code.scenes import pycocotools, random_boxes, random_coco, tables, twelve


@pytest.mark.parametrize(
    ("seed", "most"), [(seed, 9) for seed in range(40)] + [(40, 260), (41, 260)]
)
def test_the_twelve_numbers_equal_pycocotools(seed, most):
    data = random_coco(seed, most)
    assert twelve(evaluate(*tables(*data))) == approx(pycocotools(*data).stats, abs=1e-12)


def test_the_random_cases_are_as_awkward_as_claimed():
    truths, found = tables(*random_coco(40, 260))
    assert np.bincount(truths.images[truths.labels == 2]).max() > 100
    assert truths.crowd.any() and (found.box_areas < 0).any()
    assert set(found.labels) > set(truths.labels) and len(set(found.scores)) < len(found)


@pytest.mark.parametrize(("thresholds", "cap"), [([0.3], 3), ([0.1, 0.62], 300), ([1], 10)])
@pytest.mark.parametrize("seed", range(3))
def test_any_thresholds_and_cap_per_class(seed, thresholds, cap):
    data = random_coco(seed, 30)
    theirs = pycocotools(*data, iouThrs=np.array(thresholds), maxDets=[1, 2, cap])
    precision = theirs.eval["precision"][:, :, :, 0, -1].mean(axis=(0, 1))
    expected = {c: ap for c, ap in zip(theirs.params.catIds, precision, strict=True) if ap >= 0}
    recall = theirs.eval["recall"][:, :, 0, -1]
    scores = evaluate(*tables(*data), thresholds, cap=cap)
    assert scores.per_class == approx(expected, abs=1e-12)
    assert scores.ap == approx(np.mean(list(expected.values())), abs=1e-12)
    assert scores.ar == approx(recall[recall >= 0].mean(), abs=1e-12)
    assert (scores.ap50, scores.ap75) == (None, None)
    assert (scores.ar10 is None, scores.ar100 is None) == (cap < 10, cap < 100)


@pytest.mark.parametrize("seed", range(8))
def test_each_match_equals_pycocotools(seed):
    data = random_coco(seed, 20)
    theirs = pycocotools(*data, maxDets=[1, 2, 12])
    truth, ignored = np.full(len(data[1]), -1), np.ones(len(data[1]), dtype=bool)
    for image in theirs.evalImgs:
        if image and image["aRng"] == [0, 1e10]:
            rows = np.array(image["dtIds"], dtype=int) - 1
            ignored[rows] = image["dtIgnore"][0]
            truth[rows] = np.where(ignored[rows], 0, image["dtMatches"][0]) - 1
    ours = match(*tables(*data), cap=12)
    assert (ours.truth.tolist(), ours.ignored.tolist()) == (truth.tolist(), ignored.tolist())
    assert ours.correct.tolist() == (truth >= 0).tolist()


@pytest.mark.parametrize("seed", range(8))
def test_curves_equal_their_definitions(seed):
    truths, found = tables(*random_coco(seed, 14))
    truths, found = truths[truths.labels == 2], found[found.labels == 2]
    curve, matches = precision_recall(truths, found), match(truths, found)
    ranked = sorted(
        np.flatnonzero(~matches.ignored), key=lambda row: (-found.scores[row], found.images[row])
    )
    hits, objects = np.cumsum(matches.correct[ranked]), (~truths.crowd).sum()
    assert (curve.rows.tolist(), curve.scores.tolist()) == (ranked, found.scores[ranked].tolist())
    assert curve.correct.tolist() == matches.correct[ranked].tolist()
    assert curve.precision == approx(hits / np.arange(1, len(hits) + 1))
    assert curve.recall == approx(hits / objects)
    assert curve.envelope == approx([curve.precision[k:].max() for k in range(len(hits))])
    assert curve.average_precision() == approx(curve.envelope[curve.correct].sum() / objects)
    eleven = [curve.precision[hits * 10 >= k * objects].max(initial=0) for k in range(11)]
    assert curve.average_precision(11) == approx(np.mean(eleven))
    assert curve.average_precision(101) == approx(evaluate(truths, found).ap50)


@pytest.mark.parametrize(
    "rename", [lambda i: i - 40, lambda i: i * 10**12, lambda i: i / 4, lambda i: f"{i:03}"]
)
def test_ids_may_be_any_numbers_or_text(rename):
    truth_file, results = random_coco(3)
    expected = twelve(evaluate(*tables(truth_file, results)))
    for record in truth_file["annotations"] + results:
        record.update({key: rename(record[key]) for key in ("image_id", "category_id")})
    assert twelve(evaluate(*tables(truth_file, results))) == expected


def test_hundreds_of_classes_and_images_do_not_overflow_their_numbers():
    ids = np.arange(600)
    truths = Truths([[0, 0, 10, 10]] * 600, ids % 255, ids)
    found = Detections(truths.boxes, 0.9, ids % 255, np.where(ids % 255 < 51, ids, ids + 1))
    assert evaluate(truths, found).per_class == {c: approx(float(c < 51)) for c in range(255)}


def test_the_size_of_a_chunk_changes_nothing(monkeypatch):
    data = tables(*random_coco(5, 40))
    expected = evaluate(*data)
    monkeypatch.setattr(overlaps, "CHUNK", 7)
    assert evaluate(*data) == expected


def test_empty_tables():
    truths, found = Truths([[0, 0, 9, 9]], "cup", "a"), Detections([[0, 0, 9, 9]], 0.5, "cup", "a")
    assert twelve(evaluate(truths, Detections([], []))) == [0, 0, 0, 0, -1, -1, 0, 0, 0, 0, -1, -1]
    assert twelve(evaluate(Truths([]), found)) == [-1] * 12
    assert twelve(evaluate(Truths([]), Detections([], []))) == [-1] * 12
    assert precision_recall(truths, Detections([], [])).average_precision() == 0


def test_a_threshold_of_one_forgives_float_error():
    box = [[0.1, 0.7, 0.2, 0.1]]
    found = Detections(box, 0.5, box_format="xywh")
    assert match(Truths(box, box_format="xywh"), found, 1).correct.all()


@pytest.mark.parametrize(
    ("call", "says"),
    [
        (lambda t, d: evaluate(t, d, [0.5, 1.5]), "^threshold: expected an IoU .* got 1.5"),
        (lambda t, d: evaluate(t, d, []), "^thresholds: expected at least one"),
        (lambda t, d: match(t, d, 0), "^threshold"),
        (lambda t, d: evaluate(t, d, cap=0), "^cap"),
        (lambda t, d: evaluate(t, d, cap=1.5), "^cap"),
        (lambda t, d: precision_recall(t, d), "one class, but there are 2"),
        (lambda t, d: precision_recall(t[:0], d), "no object"),
        (lambda t, d: precision_recall(t[0], d).average_precision(40), "^points"),
    ],
)
def test_bad_settings_are_refused(call, says):
    with pytest.raises(ValueError, match=says):
        call(Truths([[0, 0, 9, 9]] * 2, [0, 1]), Detections([[0, 0, 9, 9]], 0.5))


def test_the_core_imports_numpy_alone():
    code = (
        "import sys, numpy.random; before = set(sys.modules); import course_code;"
        "print({m.split('.')[0] for m in set(sys.modules) - before} - sys.stdlib_module_names)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert eval(loaded) - {"numpy"} == {"course_code"}


@pytest.mark.parametrize("origin", [(0, 0), (-900, 40), (40, -900), (5000, 0), (0, 5000)])
@pytest.mark.parametrize(("images", "classes"), [(3, 1), (40, 30)])
def test_overlaps_are_those_of_trying_every_pair(origin, images, classes):
    """Some detections reach far past every truth, on both sides."""
    rng = np.random.default_rng(0)
    boxes = random_boxes(rng, 1200) * 40 + np.tile(origin, 2)
    boxes[-200:] += [-30_000, 0, 30_000, 0]
    labels, image_ids = rng.integers(classes, size=1200), rng.integers(images, size=1200)
    truths = Truths(boxes[:500], labels[:500], image_ids[:500])
    found = Detections(boxes[500:], 1, labels[500:], image_ids[500:])
    ranking = Ranking(truths, found, cap=700)
    pairs = overlaps.overlaps(ranking, 1e-9)
    alike = (found.labels[:, None] == truths.labels) & (found.images[:, None] == truths.images)
    expected = np.argwhere(alike & (pairwise_iou(found.boxes, truths.boxes) >= 1e-9)).tolist()
    assert sorted(np.column_stack([ranking.rows[pairs.position], pairs.truth]).tolist()) == expected
    assert expected
