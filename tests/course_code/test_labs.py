"""The labs' scenes, models and figures. What full training shows is asserted on the labs' pages."""

import importlib
import subprocess
import sys

import numpy as np
import pytest
from scipy import special

from course_code import area, assign, convert, evaluate, plots
from course_code.labs.answerer import train_answerer
from course_code.labs.grid import NO_OBJECT, UNIT, cell_targets, train_grid
from course_code.labs.network import cross_entropy, forward, new_weights, train
from course_code.labs.quiz import QUESTIONS, draw_scenes, make_quiz
from course_code.labs.scenes import COLOURS, paint, pair_scenes, shape_scenes
from course_code.labs.scoring import ap_lead, ap_row
from course_code.labs.slots import train_slots


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize(("shape", "filled"), [(0, 1), (1, np.pi / 4), (2, 1 / 2)])
def test_a_shape_fills_its_share_of_its_box(shape, filled, rng):
    box = np.array([3.3, 8.6, 23.3, 28.6])
    pixels = paint(32, box[None, None], np.array([[shape]]), np.ones((1, 1, 1)), 0, rng)[0]
    assert pixels.sum() == pytest.approx(filled * area(box), rel=0.01)
    assert pixels[8:29, 3:24].sum() == pytest.approx(pixels.sum(), rel=0.001)


def test_pairs_are_stored_in_random_order_until_sorted(rng):
    def left_first(scenes):
        return np.mean(np.diff(scenes.boxes[..., ::2].sum(axis=2)) > 0)

    scenes = pair_scenes(400, rng)
    ordered = scenes.left_to_right()
    assert 0.4 < left_first(scenes) < 0.6
    assert left_first(ordered) == 1
    x, y = convert(ordered.truths.boxes, "xyxy", "cxcywh")[:, :2].astype(int).T
    red, _, blue = ordered.pixels[ordered.truths.images, y, x].T
    assert ((blue > red) == ordered.truths.labels).all()


def test_cell_targets_decode_to_the_truths(rng):
    scenes = shape_scenes(20, rng)
    labels, targets = cell_targets(scenes, 4)
    image, row, column = cells = np.nonzero(labels != NO_OBJECT)
    centre = 4 * np.column_stack([column, row]) + 2 + UNIT * targets[cells][:, :2]
    boxes = convert(np.hstack([centre, UNIT * np.exp(targets[cells][:, 2:])]), "cxcywh", "xyxy")
    same = np.abs(scenes.boxes[image] - boxes[:, None]).max(axis=2) < 1e-4
    assert len(boxes) == len(scenes.truths)
    assert scenes.labels[image][same].tolist() == labels[cells].tolist()


def test_cross_entropy_agrees_with_scipy_on_huge_logits(rng):
    logits, labels = rng.normal(0, 1000, (6, 3)), rng.integers(3, size=6)
    expected = -special.log_softmax(logits, axis=1)[np.arange(6), labels].mean()
    assert cross_entropy(logits, labels) == pytest.approx(expected)


def test_training_solves_xor_and_leaves_its_start_alone(rng):
    inputs, labels = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 0])
    start = new_weights([2, 16, 2], rng)
    first = start[0].copy()
    weights = train(start, lambda w: cross_entropy(forward(w, inputs), labels), 80, rate=0.05)
    assert forward(weights, inputs).argmax(axis=1).tolist() == labels.tolist()
    assert (start[0] == first).all()


def test_the_grid_detector_learns(rng):
    scenes = shape_scenes(10, rng, sides=(10, 16))
    found = train_grid(scenes, 8, seed=0, steps=120).detect(scenes)
    assert evaluate(scenes.truths, found).ap50 > 0.6


def test_only_matching_ignores_the_order_of_the_truths(rng):
    scenes = pair_scenes(40, rng)

    def moved(rule):
        a, b = (train_slots(s, rule, 0, steps=5) for s in (scenes, scenes.left_to_right()))
        return np.abs(a.detect(scenes).boxes - b.detect(scenes).boxes).max()

    assert moved(lambda cost: assign(cost).columns) < 1e-3
    assert moved(lambda cost: [0, 1]) > 0.1


def test_a_quiz_follows_its_skew_and_its_pixels(rng):
    quiz = make_quiz(1500, rng, {"red": 0.8})
    asked = quiz.questions == "colour"
    assert np.mean(quiz.answers[asked] == "red") == pytest.approx(0.8, abs=0.06)
    brightest = quiz.pixels[asked, :, :8].sum(axis=(1, 2)).argmax(axis=1)
    assert (np.array(list(COLOURS))[brightest] == quiz.answers[asked]).all()


def test_control_scenes_differ_only_in_the_stated_fact():
    facts = [(2, "red", "square"), (2, "blue", "square"), (3, "red", "square")]
    red, blue, three = draw_scenes(facts, seed=0)
    assert np.nonzero(red != blue)[1].max() <= 8
    assert np.nonzero(red != three)[1].min() >= 15


def test_the_blind_model_gives_the_usual_answers(rng):
    quiz = make_quiz(300, rng, {"3": 0.9, "blue": 0.9, "circle": 0.9})
    blind = train_answerer(quiz, 0, blind=True, steps=40)
    said = [set(blind.answer(quiz.pixels, question)) for question in QUESTIONS]
    assert said == [{"3"}, {"blue"}, {"circle"}]
    with pytest.raises(ValueError, match="questions, row 0: size is not in"):
        blind.answer(quiz.pixels, "size")


def test_ap_intervals_hold_the_evaluators_ap(rng):
    scenes = shape_scenes(30, rng)
    found = train_grid(scenes, 8, seed=0, steps=40).detect(scenes)
    row, scores = ap_row(scenes.truths, found), evaluate(scenes.truths, found)
    assert [each.value for each in row.values()] == pytest.approx([scores.ap50, scores.ap75])
    assert row["AP50"].low < scores.ap50 < row["AP50"].high
    assert ap_lead(scenes.truths, found[:0], over=found).value == pytest.approx(-scores.ap50)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda rng: shape_scenes(0, rng), "count"),
        (lambda rng: pair_scenes(0, rng), "count"),
        (lambda rng: make_quiz(0, rng), "count"),
        (lambda rng: shape_scenes(1, rng, sides=(4, 60)), "sides"),
        (lambda rng: train_grid(shape_scenes(1, rng), 5, 0), "stride"),
        (lambda rng: train_grid(shape_scenes(1, rng), 8, 0, steps=-1), "steps"),
        (lambda rng: train_slots(shape_scenes(9, rng), assign, 0), "pair_scenes"),
        (lambda rng: train_slots(pair_scenes(9, rng), lambda cost: [0], 0), "pairing"),
        (lambda rng: train_slots(pair_scenes(9, rng), lambda cost: [0, 2], 0), "pairing"),
        (lambda rng: train_slots(pair_scenes(9, rng), assign, 0), "pairing"),
        (lambda rng: make_quiz(3, rng, {"pink": 0.5}), "'pink' is not one of"),
        (lambda rng: make_quiz(3, rng, {"red": 0.8, "blue": 0.8}), "add up to 1"),
        (lambda rng: draw_scenes([(4, "red", "square")], 0), "facts, row 0"),
    ],
)
def test_bad_input_is_named(call, message, rng):
    with pytest.raises(ValueError, match=message):
        call(rng)


def test_control_answers_marks_the_wrong_ones():
    facts = [(2, "red", "square"), (1, "red", "circle")]
    said = {"blind": {"count": ["2", "2"], "colour": ["red", "red"], "shape": ["circle"] * 2}}
    figure = plots.control_answers(draw_scenes(facts, 0), facts, said)
    marked = [[t.get_text() for t in ax.texts if "✗" in t.get_text()] for ax in figure.axes[-2:]]
    assert marked == [["circle · ✗"], ["2 · ✗"]]


@pytest.mark.parametrize("model", ["grid", "slots", "answerer"])
def test_a_lab_without_its_extra_says_what_to_install(model, monkeypatch):
    for name in "gradients", "network", model:
        monkeypatch.delitem(sys.modules, f"course_code.labs.{name}")
    monkeypatch.setitem(sys.modules, "autograd", None)
    monkeypatch.delitem(sys.modules, "autograd.numpy")
    with pytest.raises(ModuleNotFoundError, match="pip install autograd"):
        importlib.import_module(f"course_code.labs.{model}")


def test_chosen_scenes_keep_their_truths():
    scenes = shape_scenes(5, np.random.default_rng(0))
    some = scenes[np.arange(5) > 2]
    assert np.array_equal(some.pixels, scenes.pixels[3:]) and set(some.truths.images) == {0, 1}
    assert np.array_equal(some.truths.boxes, scenes.truths.boxes[scenes.truths.images > 2])


def test_plots_need_no_autograd():
    code = "import sys, course_code.plots; sys.exit('autograd' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
