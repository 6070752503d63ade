"""The figures about cuts draw the numbers that the views give, on awkward runs too."""

from itertools import combinations

import numpy as np
import pytest

from course_code import Detections, Truths, by_class, calibration, diagnose, judge, plots

TRUTHS = Truths([[0, 0, 10, 10], [20, 0, 30, 10]])
BOXES = [[0, 0, 10, 10], [40, 0, 50, 10], [20, 0, 30, 10]]
FOUND = Detections(BOXES, [0.9, 0.6, 0.3])


def test_the_tradeoff_draws_precision_recall_and_f1_at_each_cut():
    (ax,) = plots.cut_tradeoff(judge(TRUTHS, FOUND)).axes
    for cut, expected in {0.1: [2 / 3, 1, 0.8], 0.5: [0.5, 0.5, 0.5], 0.8: [1, 0.5, 2 / 3]}.items():
        assert [np.interp(cut, *line.get_data()) for line in ax.lines[:3]] == pytest.approx(
            expected
        )
    assert ax.get_title("left") == "best F1 0.80, at a cut of 0.3"


@pytest.mark.parametrize(
    "found",
    [
        Detections(TRUTHS.boxes, 1),
        Detections(BOXES, [7, -2, -5]),
        Detections([BOXES[0], *[BOXES[1]] * 99], 0.5),
    ],
)
def test_the_names_of_the_lines_stay_apart_and_every_score_is_in_view(found):
    figure = plots.cut_tradeoff(judge(TRUTHS, found))
    figure.draw_without_rendering()
    (ax,) = figure.axes
    names = [text.get_window_extent() for text in ax.texts]
    assert len(names) == 3 and not any(a.overlaps(b) for a, b in combinations(names, 2))
    assert ax.get_xlim()[0] <= found.scores.min() and found.scores.max() <= ax.get_xlim()[1]


@pytest.mark.parametrize("found", [FOUND[:0], FOUND[1]])
def test_a_run_that_finds_nothing_is_drawn_as_such(found):
    assert "no true positive" in plots.cut_tradeoff(judge(TRUTHS, found)).axes[0].get_title("left")
    (result,) = by_class(diagnose(TRUTHS, found))
    assert plots.class_curve(result).axes[0].get_title("left") == "0 · AP50 0.00"


def test_a_class_is_drawn_with_its_curve_and_a_name_that_fits():
    name = r"$\odd$ " * 40
    (result,) = by_class(diagnose(TRUTHS.replaced(labels=name), FOUND.replaced(labels=name)))
    figure = plots.class_curve(result)
    figure.draw_without_rendering()
    assert figure.axes[0].lines[0].get_xydata().tolist() == [[0.5, 1], [0.5, 0.5], [1, 2 / 3]]
    assert figure.get_tightbbox().x1 <= figure.get_figwidth()


def test_the_reliability_diagram_has_a_dot_and_a_bar_for_each_bin():
    above, below = plots.reliability(calibration(judge(TRUTHS, FOUND), bins=2)).axes
    assert above.lines[1].get_xydata().tolist() == [[0.3, 1], [0.75, 0.5]]
    assert [bar.get_height() for bar in below.patches] == [1, 2]
    with pytest.raises(ValueError, match="not probabilities"):
        plots.reliability(calibration(judge(TRUTHS, Detections(BOXES, 7))))


def test_a_scene_shows_only_what_passes_the_cut():
    (ax,) = plots.cut_scene(TRUTHS, FOUND, "ABC", 0.6).axes
    assert [text.get_text() for text in ax.texts] == ["A 0.9 ✓", "B 0.6 ✗", "FN"]
