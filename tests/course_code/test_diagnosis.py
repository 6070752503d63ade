"""What a diagnosis says of the model's own faults, and of causes that leave only a trace."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from course_code import Detections, Truths, diagnose, evaluate, find_box_faults, precision_recall
from course_code import make_detections as detector
from course_code import make_truths as scenes
from course_code.findings.repairs.sample import Sample
from course_code.messages import translate
from course_code.reading import read

TRUTHS = scenes(100, classes=6)
FOUND = detector(TRUTHS, background=2)
INPUTS = Path(__file__).parent / "inputs"


def causes(truths, found, **options):
    return [finding.cause for finding in diagnose(truths, found, **options).findings]


@pytest.mark.parametrize(
    ("faults", "first"),
    [
        ({"missed": 0.4}, "missed"),
        ({"wrong_class": 0.4}, "wrong_class"),
        ({"duplicates": 0.9}, "no_nms"),
        ({"background": 8}, "background"),
        ({"shift": (0, -4)}, "offset"),
        ({"factor": 0.83}, "scale"),
        ({"jitter": 0.1}, "jitter"),
        ({}, None),
    ],
)
def test_the_first_finding_is_the_planted_fault(faults, first):
    truths = scenes(100)
    diagnosis = diagnose(truths, detector(truths, **{"missed": 0, "background": 0} | faults))
    assert diagnosis.look_first == first
    assert translate(diagnosis.headline, "zh") != diagnosis.headline


@pytest.mark.parametrize(
    "folder",
    [p.parent for p in sorted(INPUTS.glob("*/expected.json")) if '"cause"' in p.read_text()],
    ids=lambda folder: folder.name,
)
def test_files_as_users_bring_them(folder):
    expected, files = (
        json.loads((folder / "expected.json").read_text()),
        read(folder / "gt.json", folder / "dt.json"),
    )
    first = diagnose(files.truths, files.detections).findings[0]
    assert first.cause in expected["cause"]
    assert (first.ap_after or 0) >= 0.95 * expected.get("ap_after", 0)


def test_runs_with_nothing_to_compare():
    box, far = [[0, 0, 9, 9]], [[50, 50, 59, 59]]
    assert "undefined" in diagnose(Truths([]), Detections(box, 1)).headline
    assert "no detections" in diagnose(Truths(box), Detections([], [])).headline
    assert "too few" in diagnose(Truths(box), Detections(far, 1)).headline


def test_no_finding_rests_on_a_handful_of_boxes():
    truths = scenes(1, objects=5)
    assert causes(truths, detector(truths, shift=4, missed=0.3, wrong_class=0.3)) == []


def test_finding_objects_comes_before_placing_them_however_loose_the_boxes():
    found = detector(TRUTHS, jitter=0.09, missed=0)
    unlabelled = np.random.default_rng(0).random(len(TRUTHS)) < 0.3
    assert causes(TRUTHS[~unlabelled], found) == ["background", "jitter"]


@pytest.mark.parametrize("paired", [0.3, 0.8])
def test_crowding_is_read_against_its_baseline(paired):
    truths = scenes(200, paired=paired)
    assert causes(truths, detector(truths, jitter=0.085, missed=0, background=0)) == ["jitter"]
    assert "crowding" in causes(truths, detector(truths, pull=0.3, missed=0))


def test_a_finding_says_where_and_a_name_cannot_steer_the_terminal():
    listing = replace(TRUTHS.listing, class_names=["\x1b[2J{0}", "山羊", *"cdef"])
    truths = Truths(TRUTHS.boxes, TRUTHS.labels, TRUTHS.images, listing=listing)
    found = detector(truths, missed=0)
    found.labels[np.flatnonzero(found.labels == 0)[::2]] = 1
    assert r"\x1b[2J{0}' taken for 山羊" in diagnose(truths, found).headline
    small = diagnose(truths, found[found.box_areas > 20**2]).headline
    assert "of small objects" in small


@pytest.mark.parametrize("run", [3, 20, 70])
def test_images_that_were_never_run_are_left_out_of_a_second_score(run):
    first = diagnose(TRUTHS, FOUND[FOUND.images < run]).findings[0]
    rest = evaluate(TRUTHS[TRUTHS.images < run], FOUND[FOUND.images < run]).ap
    assert (first.cause, first.ap_after) == ("missing_images", None)
    assert f"{100 - run} of the 100" in first.text and f"{rest:.3f}" in first.text


def test_images_left_empty_by_ordinary_misses_are_no_trace():
    truths = scenes(400, objects=1)
    assert causes(truths, detector(truths, missed=0.4, background=0)) == ["missed"]


def test_a_class_that_is_never_reported():
    first = diagnose(TRUTHS, FOUND[FOUND.labels != 4]).findings[0]
    rest = evaluate(TRUTHS[TRUTHS.labels != 4], FOUND).ap
    assert first.cause == "unreported_classes" and f"{rest:.3f}" in first.text


def test_a_cut_is_named_and_no_gain_is_promised_for_its_misses():
    findings = diagnose(TRUTHS, FOUND[FOUND.scores >= 0.6]).findings
    assert (findings[0].cause, findings[0].ap_after) == ("score_cut", None)
    assert "at 0.6" in findings[0].text
    assert "missed" not in [finding.cause for finding in findings]


def test_scores_that_are_all_alike():
    assert causes(TRUTHS, FOUND.replaced(scores=1))[0] == "score_order"
    assert causes(TRUTHS, Detections(TRUTHS.boxes, 1, TRUTHS.labels, TRUTHS.images)) == []


def test_results_for_other_images_are_a_mismatch():
    assert causes(TRUTHS, detector(scenes(100, classes=6, seed=5))) == ["mismatch"]


@pytest.mark.parametrize("images", [4, 10, 100])
def test_a_very_loose_detector_is_no_mismatch(images):
    truths = scenes(images)
    assert "mismatch" not in causes(truths, detector(truths, jitter=0.5))


def test_the_cap_is_priced_and_so_named_only_if_it_cost_something():
    truths = scenes(30, objects=12, classes=1)
    found = detector(truths)
    first = diagnose(truths, found, cap=5).findings[0]
    assert (first.cause, first.ap_after) == ("cap", evaluate(truths, found).ap)
    strays = Detections([[700, 0, 709, 9]] * 150, 0.01)
    assert "cap" not in causes(truths, Detections.join([found, strays]))


def test_a_limit_in_the_detector_itself_is_a_cap_too():
    truths = scenes(30, objects=12)
    found = detector(truths)
    found = found[np.argsort(-found.scores)]
    best = Detections.join([found[found.images == image][:5] for image in range(30)])
    assert causes(truths, best)[0] == "cap"


def test_the_cap_costs_something_only_on_images_with_more_objects_than_it():
    many = Detections([[0, 0, 9, 9]] * 150, 0.5)
    assert diagnose(Truths([[0, 0, 9, 9]] * 100), many).lost_to_cap == 0
    assert diagnose(Truths([[0, 0, 9, 9]] * 101), many).lost_to_cap == 50


def test_the_cap_reaches_every_part():
    truths = Truths([[0, 0, 9, 9], [20, 0, 29, 9]])
    found = Detections(truths.boxes, [0.9, 0.8])
    assert diagnose(truths, found, cap=1).scores.ar == 0.5
    assert find_box_faults(truths, found, cap=1).detections.tolist() == [0]
    assert precision_recall(truths, found, cap=1).rows.tolist() == [0]


def test_the_cap_loses_nothing_on_an_image_without_objects():
    found = Detections([[0, 0, 9, 9]] * 3, 0.5, images=2)
    assert diagnose(Truths([0, 0, 9, 9], images=1), found, cap=1).lost_to_cap == 0


@pytest.mark.parametrize("seed", range(3))
def test_a_few_full_images_do_not_hide_a_mismatch(seed):
    many = scenes(300, objects=12, sides=(90, 200), seed=seed)
    truths = many[(many.images < 30) | (np.arange(len(many)) % 12 == 0)]
    others = detector(scenes(300, objects=12, sides=(90, 200), seed=seed + 9))
    assert causes(truths, others) == ["mismatch"]
    sample = Sample.draw(truths, others)
    own, wrong = (each.best_overlaps().sum() for each in (sample, sample.dealt_wrongly))
    assert wrong == pytest.approx(own, rel=0.2)
