"""The figures about pipeline bugs draw the numbers that can be worked out by hand."""

import pytest

from course_code import Detections, Truths, make_truths, plots


def texts(ax):
    return [text.get_text() for text in ax.texts]


def test_each_run_shows_its_boxes_on_one_image_and_its_ap_on_all():
    truths = make_truths(2, objects=1, classes=1)
    perfect = Detections(truths.boxes, 1, truths.labels, truths.images)
    runs = {"both": perfect, "other": perfect[0], "this": perfect[1]}
    axes = plots.runs_on_image(truths, runs, 1).axes
    titles = ["both · AP 1.00", "other · AP 0.50", "this · AP 0.50", ""]
    assert [ax.get_title("left") for ax in axes] == titles
    assert [texts(ax) for ax in axes] == [["0"], [], ["0"], []]
    with pytest.raises(ValueError, match="listing"):
        plots.runs_on_image(Truths(truths.boxes), runs, 0)


def test_the_letterbox_gives_the_corner_in_both_frames():
    (ax,) = plots.letterbox_trip([100, 40, 200, 140], 800, 400, 400).axes
    assert {"(100, 40)", "(50, 120)", "padding 100", "there: × 0.5, then y + 100"} <= set(texts(ax))


def test_the_peak_of_the_votes_is_named():
    assert texts(plots.size_votes([100, 318, 320, 323, 640, 640]).axes[0]) == ["most votes: 320"]


def test_a_wrong_ratio_loses_the_object_beyond_the_line_and_not_one_that_was_missed():
    truths = Truths([[0, 90, 20, 110], [0, 380, 20, 400], [50, 0, 70, 20]])
    kept, lost, limit = (
        plots.lost_to_ratio(truths, Detections(truths.boxes[:2], 1), 0.03).axes[0].lines
    )
    assert kept.get_xydata().tolist() == [[20, 100]]
    assert lost.get_xydata().tolist() == [[20, 390]]
    assert limit.get_xydata()[1] == pytest.approx([3 * 0.03 * 400, 400])
