"""Plant a fault, and see whether the diagnosis names and measures it."""

import numpy as np
import pytest

from course_code import (
    Detections,
    Truths,
    convert,
    evaluate,
    find_box_faults,
    iou,
    make_detections,
    make_truths,
)
from course_code.findings import box_faults
from course_code.plots import box_errors

TRUTHS = make_truths(300, sides=(10, 140))
BUSY = make_truths(300, paired=0.4)


def planted(truths=TRUTHS, **fault):
    return find_box_faults(truths, make_detections(truths, **fault))


@pytest.mark.parametrize("pixels", [2, -2, 3.5, -3.5, 6, -6])
@pytest.mark.parametrize("axes", [(1, 0), (0, 1), (1, 1), (1, -1)])
def test_an_offset_is_named_and_measured(pixels, axes):
    shift = pixels * np.array(axes)
    faults = planted(shift=shift)
    assert faults.main == "offset"
    assert faults.offset == pytest.approx(shift, abs=0.1)
    assert faults.factor == pytest.approx((1, 1), abs=0.01)


@pytest.mark.parametrize(
    "factor",
    [
        *[(k, k) for k in (0.6, 0.8, 0.87, 1.13, 1.15, 1.25, 1.6)],
        *[(k, 1) for k in (0.6, 0.75, 1.3, 1.8)],
        *[(1, k) for k in (0.6, 0.75, 1.3, 1.8)],
        (1.2, 0.8),
    ],
)
def test_a_scale_is_named_and_measured(factor):
    faults = planted(factor=factor)
    assert faults.main == "scale"
    assert faults.factor == pytest.approx(factor, rel=0.01)
    assert faults.offset == pytest.approx((0, 0), abs=0.1)


@pytest.mark.parametrize("jitter", [0.06, 0.085, 0.12, 0.2, 0.3])
def test_jitter_is_named_and_has_no_lean(jitter):
    faults = planted(jitter=jitter)
    assert faults.main == "jitter"
    assert faults.offset == pytest.approx((0, 0), abs=0.5)
    assert faults.factor == pytest.approx((1, 1), abs=0.05)


@pytest.mark.parametrize("axis", [0, 1])
def test_jitter_on_one_axis_shows_in_its_spread(axis):
    slip = np.zeros((len(TRUTHS), 2))
    slip[:, axis] = np.random.default_rng(0).normal(0, 4, len(TRUTHS))
    found = Detections(TRUTHS.boxes + np.tile(slip, 2), 0.9, TRUTHS.labels, TRUTHS.images)
    faults = find_box_faults(TRUTHS, found)
    assert faults.main == "jitter"
    assert faults.by_size["medium"].spread == pytest.approx(4 * np.eye(2)[axis], abs=0.5)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("jitter", [0.005, 0.015, 0.03])
def test_slight_jitter_is_not_blamed_for_boxes_scaled_to_the_threshold(seed, jitter):
    assert planted(factor=1.15, jitter=jitter, seed=seed).main == "scale"


@pytest.mark.parametrize("margin", [2, -1.5])
def test_a_margin_of_fixed_width_is_a_fault_of_scale(margin):
    found = make_detections(TRUTHS, background=0)
    found = Detections(
        found.boxes + margin * np.array([-1, -1, 1, 1]), found.scores, found.labels, found.images
    )
    faults = find_box_faults(TRUTHS, found)
    assert faults.main == "scale"
    assert abs(faults.by_size["small"].factor[0] - 1) > abs(faults.by_size["large"].factor[0] - 1)


@pytest.mark.parametrize("share", [0.14, -0.2])
def test_an_offset_that_grows_with_the_object_is_not_jitter(share):
    found = make_detections(TRUTHS, missed=0, background=0)
    slip = share * convert(TRUTHS.boxes, "xyxy", "xywh")[:, 2:3] * [1, 0, 1, 0]
    moved = Detections(found.boxes + slip, found.scores, found.labels, found.images)
    assert find_box_faults(TRUTHS, moved).main == "offset"


@pytest.mark.parametrize(
    "harmless",
    [
        {"jitter": 0},
        {"jitter": 0.03},
        {"shift": 0.3},
        {"factor": 1.04},
        {"missed": 0.6, "wrong_class": 0.2, "duplicates": 0.3, "background": 2},
    ],
)
def test_tight_boxes_have_no_fault(harmless):
    assert planted(**harmless).main is None


@pytest.mark.parametrize(
    ("mix", "dominant"),
    [
        ({"shift": (5, 0), "factor": 1.04, "jitter": 0.03}, "offset"),
        ({"shift": (0.7, 0), "factor": 1.2, "jitter": 0.04}, "scale"),
        ({"shift": (0.7, 0), "factor": 1.04, "jitter": 0.1}, "jitter"),
        ({"shift": (3, 0), "factor": 1.5, "jitter": 0.1}, "scale"),
        ({"shift": 9, "factor": 1.2}, "offset"),
    ],
)
def test_a_mix_names_the_dominant_fault(mix, dominant):
    assert planted(**mix).main == dominant


def test_gains_are_what_undoing_the_fitted_faults_gives():
    found = make_detections(TRUTHS, shift=(2, -1), factor=(1.1, 1.15), duplicates=0.2)
    before = found.boxes.copy()
    faults, now = find_box_faults(TRUTHS, found), evaluate(TRUTHS, found).ap75
    undone = {
        "offset": found.adjusted(shift=np.negative(faults.offset)),
        "scale": found.adjusted(factor=np.reciprocal(faults.factor)),
    }
    for fault, mended in undone.items():
        assert faults.ap75_gains[fault] == pytest.approx(evaluate(TRUTHS, mended).ap75 - now)
    assert now + max(faults.ap75_gains.values()) <= faults.ap75_ceiling
    assert np.array_equal(found.boxes, before)


def test_pairs_are_matches_or_else_mislocated_boxes():
    truths = Truths([[0, 0, 10, 10], [20, 0, 30, 10], [40, 0, 50, 10]])
    boxes = [[26, 0, 36, 10], [0, 0, 10, 10], [1, -1, 11, 11], [40, 0, 50, 10]]
    faults = find_box_faults(truths, Detections(boxes, [0.5, 0.6, 0.9, 0.9], [0, 0, 0, 1]))
    assert (faults.detections.tolist(), faults.truths.tolist()) == ([2, 0], [0, 1])
    assert faults.centre_errors.tolist() == [[1, 0], [6, 0]]
    assert faults.size_ratios.tolist() == [[1, 1.2], [1, 1]]


def in_images(boxes, images):
    return Truths(boxes * images, images=np.repeat(range(images), len(boxes)))


def test_each_size_is_measured_alone_and_never_from_a_handful():
    truths = in_images([[0, 0, 20, 20], [100, 0, 150, 50], [200, 0, 300, 100]], 11)
    slip = np.outer([1, 2, 3] * 11, [1, 0, 1, 0])
    found = Detections(truths.boxes + slip, 0.9, images=truths.images)
    by_size = find_box_faults(truths[:-1], found).by_size
    assert {size: (errors.count, errors.offset) for size, errors in by_size.items()} == {
        "small": (11, (1, 0)),
        "medium": (11, (2, 0)),
    }


def test_a_detector_that_plays_safe_shows_no_factor_to_undo():
    """It draws every size towards the usual one. By the truth's size, small boxes look huge."""
    truths, rng = make_truths(600, sides=(16, 64)), np.random.default_rng(0)
    true = convert(truths.boxes, "xyxy", "cxcywh")
    noisy = np.log(true[:, 2:] / 32) + rng.normal(0, 0.3, (len(true), 1))
    boxes = np.hstack([true[:, :2], 32 * np.exp(0.64 * noisy)])
    found = Detections(boxes, 0.9, truths.labels, truths.images, box_format="cxcywh")
    faults = find_box_faults(truths, found)
    assert np.median(faults.size_ratios[truths.areas[faults.truths] < 32**2]) > 1.1
    assert faults.by_size["small"].factor == pytest.approx((1, 1), abs=0.05)


@pytest.mark.parametrize("nudge", [0, 0.1, 1 / 3, 1000.7])
def test_the_jitter_gain_of_objects_of_one_size_owes_nothing_to_float_error(nudge):
    rng = np.random.default_rng(0)
    boxes = np.tile(rng.integers(0, 500, (300, 2)), 2) + [0, 0, 30, 30]
    truths = Truths(boxes + nudge * rng.random((300, 1)), images=np.arange(300))
    faults = planted(truths, jitter=0.1, missed=0, background=0)
    found = make_detections(truths, jitter=0.1, missed=0, background=0)
    now = evaluate(truths, found).ap75
    assert now + faults.ap75_gains["jitter"] == pytest.approx(faults.ap75_ceiling)


@pytest.mark.parametrize("shift", [1, 9])
def test_a_gain_is_exact_even_if_boxes_come_from_afar(shift):
    found = make_detections(TRUTHS, shift=shift)
    faults = find_box_faults(TRUTHS, found)
    undone = evaluate(TRUTHS, found.adjusted(np.negative(faults.offset))).ap75
    assert evaluate(TRUTHS, found).ap75 + faults.ap75_gains["offset"] == pytest.approx(undone)


def test_crowding_is_told_from_jitter_in_the_same_scenes():
    assert planted(BUSY, pull=0.3).across_neighbour > 0.98
    assert planted(BUSY, jitter=0.085).across_neighbour == pytest.approx(0.4, abs=0.08)
    assert planted(BUSY, pull=0.3).neighbour_baseline == pytest.approx(0.4, abs=0.08)
    assert planted(jitter=0.085).across_neighbour < 0.05


@pytest.mark.parametrize(
    ("neighbour", "share"),
    [
        ({}, 0.5),
        ({"labels": [0, 1, 0]}, 0),
        ({"images": [0, 1, 0]}, 0),
        ({"crowd": [0, 1, 0]}, 0),
    ],
)
def test_a_neighbour_is_an_object_of_the_same_class_and_image(neighbour, share):
    truths = Truths([[0, 0, 10, 10], [8, 0, 18, 10], [40, 0, 50, 10]], **neighbour)
    loose = Detections([[2, 0, 12, 10], [42, 0, 52, 10]], 0.9)
    assert find_box_faults(truths, loose).across_neighbour == share


def test_without_loose_boxes_there_is_no_share():
    assert planted(BUSY, jitter=0, background=0).across_neighbour is None


@pytest.mark.parametrize(
    ("truths", "found"),
    [
        (Truths([]), Detections([], [])),
        (Truths([]), Detections([0, 0, 9, 9], 0.9)),
        (Truths([0, 0, 9, 9]), Detections([], [])),
        (Truths([0, 0, 9, 9]), Detections([50, 0, 59, 9], 0.9)),
        (Truths([0, 0, 9, 9], crowd=True), Detections([0, 0, 9, 9], 0.9)),
        (Truths([0, 0, 0, 9]), Detections([0, 0, 0, 9], 0.9)),
        (Truths([0, 0, 9, 9]), Detections([9, 9, 0, 0], 0.9, allow_inverted=True)),
    ],
)
def test_without_pairs_nothing_is_measured(truths, found):
    faults = find_box_faults(truths, found)
    assert faults.main is faults.offset is faults.factor is faults.ap75_ceiling is None
    assert faults.by_size == faults.ap75_gains == {}
    assert faults.centre_errors.shape == faults.size_ratios.shape == (0, 2)
    assert "no matches" in box_errors({"run": faults}, truths)._repr_svg_()


@pytest.mark.parametrize("objects", [1, 30, 20_000])
def test_the_figure_is_light_for_any_number_of_pairs(objects):
    truths = make_truths(objects, objects=1)
    figure = box_errors({"run": planted(truths, shift=(2, 0), missed=0)}, truths)
    assert figure.axes[0].lines[0].get_ydata() == pytest.approx(2, abs=1.5)
    assert len(figure._repr_svg_()) < 30_000


def test_simulated_pairs_share_an_image_and_a_class():
    truths = make_truths(20, objects=3, paired=1)
    first, second = truths[0::3], truths[1::3]
    assert iou(first.boxes, second.boxes) == pytest.approx(0.25)
    assert np.array_equal(first.labels, second.labels)
    assert np.array_equal(first.images, second.images)


def test_nothing_is_simulated_for_no_truths():
    assert len(make_detections(make_truths(0))) == 0


@pytest.mark.parametrize("bad", [{"missed": 15}, {"pull": -1}, {"jitter": -1}, {"factor": 0}])
def test_a_fault_that_makes_no_sense_is_refused(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        make_detections(TRUTHS, **bad)


@pytest.mark.parametrize("bad", [{"sides": (0, 10)}, {"sides": (20, 10)}, {"paired": 2}])
def test_a_scene_that_makes_no_sense_is_refused(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        make_truths(**bad)


@pytest.mark.parametrize("factor", [0.8, 1.2])
def test_a_fault_that_is_a_line_in_size_holds_no_jitter(factor):
    true = convert(TRUTHS.boxes, "xyxy", "cxcywh")
    seen = true + np.tile(true[:, 2:], 2) * [0.1, -0.05, factor - 1, 0.1] + [2, -1, 1, -3]
    np.testing.assert_allclose(box_faults._without_jitter(true, seen), seen)
    alike = true[[0, 0, 0]]  # objects of one size show no slope
    steady = box_faults._without_jitter(alike, alike + [[1], [2], [6]])
    np.testing.assert_allclose(steady, alike + 2)


@pytest.mark.parametrize(
    ("gains", "lost", "suspects"),
    [
        ((0.5, 0.25, 0.24), 1, ["offset", "scale"]),
        ((0.25, 0, 0), 1, ["offset"]),
        ((0.24, 0, 0), 1, ["offset", "scale", "jitter"]),
    ],
)
def test_a_gain_rules_a_fault_out_only_beside_a_large_one(gains, lost, suspects):
    named = dict(zip(["offset", "scale", "jitter"], gains, strict=True))
    assert box_faults._suspects(named, lost) == suspects


def test_a_steady_offset_has_no_spread_and_a_size_on_a_boundary_is_in_both_ranges():
    truths = in_images([[0, 0, 32, 32]], 11)
    found = Detections(truths.boxes, 1, images=truths.images).adjusted(shift=2)
    by_size = find_box_faults(truths, found).by_size
    assert list(by_size) == ["small", "medium"]
    assert by_size["small"].spread == (0, 0)


def test_a_box_that_just_reaches_the_strict_threshold_is_not_loose():
    faults = find_box_faults(Truths([0, 0, 8, 8]), Detections([0, 0, 8, 6], 1))
    assert faults.across_neighbour is None


def test_a_wrong_class_exactly_on_the_threshold_is_no_pair():
    faults = find_box_faults(Truths([0, 0, 8, 8], "cup"), Detections([0, 0, 8, 4], 1, "vase"))
    assert faults.detections.tolist() == faults.truths.tolist() == []
