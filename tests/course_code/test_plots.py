"""Figures as a reader makes them: from their own names, in either language, saved as PNG."""

import io
import re
import warnings
from itertools import combinations

import numpy as np
import pytest

from course_code import Detections, Truths, diagnose, find_errors, plots
from course_code.lessons.answers import Estimate
from course_code.listing import Listing
from course_code.plots import drawing

TRUTHS = Truths([[0, 0, 10, 10], [20, 0, 30, 10]], ["missed", "cup"])
FOUND = Detections([[0, 0, 10, 10], [40, 0, 50, 10]], [0.9, 0.8], ["missed", "cup"])
needs_font = pytest.mark.skipif(not drawing.chinese_fonts(), reason="no Chinese font")


def shown(figure):
    return re.findall(r"<text[^>]*>([^<]+)</text>", figure._repr_svg_())


def png(figure):
    saved = io.BytesIO()
    with warnings.catch_warnings(action="error"):  # such as one about a missing glyph
        figure.savefig(saved, format="png", dpi=40)
    return saved.getvalue()


@needs_font
def test_a_figure_goes_into_chinese_and_back():
    figure = plots.error_gains(find_errors(TRUTHS, FOUND))
    english = shown(figure)
    chinese = shown(figure.translate("zh"))
    assert "漏检" in chinese and not re.search("[a-z]", "".join(chinese))
    assert re.findall(r"[\d.]+", str(chinese)) == re.findall(r"[\d.]+", str(english))
    assert png(figure).startswith(b"\x89PNG")
    assert shown(figure.translate("en")) == english


@needs_font
def test_a_name_that_is_also_a_label_is_not_translated():
    assert {"missed 0.90", "漏检"} <= set(shown(plots.cup_scene(TRUTHS, FOUND).translate("zh")))
    table = {"missed": {"recall": Estimate(0.5, 0.4, 0.6)}}
    assert {"missed", "recall"} <= set(shown(plots.intervals(table).translate("zh")))


@pytest.mark.parametrize(
    "name", [r"$\nonsense$", "$5 or $10", "{score}", pytest.param("杯子", marks=needs_font)]
)
def test_a_name_stays_text(name):
    table = {row: {name: Estimate(0.5, 0.4, 0.6)} for row in ("first", name)}
    figure = plots.intervals(table)
    assert png(figure) and shown(figure).count(name) == 2
    assert f"{name} 0.90" in shown(plots.cup_scene(TRUTHS, Detections(FOUND.boxes, 0.9, name)))


def test_chinese_without_a_font_says_what_to_install(monkeypatch):
    monkeypatch.setattr(drawing, "chinese_fonts", list)
    with pytest.raises(ValueError, match=r"no Chinese font.*Noto Sans CJK SC"):
        plots.class_terms().translate("zh")


def test_an_unknown_language_is_refused():
    with pytest.raises(ValueError, match=r"^language: .*'cn'"):
        plots.class_terms().translate("cn")


def gallery(names, box=(500, 300, 520, 320), **listed):
    """One object in each of three images, called by the wrong class, and the photos by id."""
    files = [f"folder/of/photos/{names[0]}_{k}.jpg" for k in range(3)]
    listing = Listing([70, 80, 90], files, np.full((3, 2), np.nan), [5, 6], names, **listed)
    truths = Truths([box] * 3, 0, [0, 1, 2], listing=listing)
    errors = find_errors(truths, Detections([box] * 3, [0.7, 0.9, 0.8], 1, [0, 1, 2]))
    photos = {key: np.full((480, 640, 3), key, np.uint8) for key in listing.image_ids}
    return plots.worst_cases(errors, photos)


def test_the_gallery_names_classes_and_files_and_shows_their_photos():
    figure = gallery(["cup", "vase"])
    true, reported, file = (text.get_text() for text in figure.axes[0].texts)
    assert (true, reported) == ("cup", "vase 0.90") and file.endswith("/cup_1.jpg")
    assert [ax.images[0].get_array().max() for ax in figure.axes] == [80, 90, 70]


def test_long_names_in_the_gallery_neither_overlap_nor_leave_it():
    figure = gallery(["W" * 500, "a\nvery long name of a class"])
    figure.draw_without_rendering()
    places = [text.get_window_extent() for ax in figure.axes for text in ax.texts]
    assert len(places) == 9 and not any(a.overlaps(b) for a, b in combinations(places, 2))
    assert all(figure.bbox.contains(*corner) for place in places for corner in place.corners())


@pytest.mark.parametrize(
    ("box", "in_pixels", "drawn"),
    [
        ([630, 470, 640, 480], True, [630, 470, 640, 480]),
        ([900, -90, 950, -40], True, [900, -90, 950, -40]),
        ([0.25, 0.5, 0.5, 0.75], False, [160, 240, 320, 360]),
    ],
)
def test_the_gallery_closes_in_on_a_box_wherever_it_is(box, in_pixels, drawn):
    ax = gallery(["cup", "vase"], box, in_pixels=in_pixels).axes[0]
    assert ax.patches[-1].get_bbox().extents.tolist() == drawn
    (left, right), (bottom, top) = ax.get_xlim(), ax.get_ylim()
    assert left <= drawn[0] < drawn[2] <= right < left + 240
    assert top <= drawn[1] < drawn[3] <= bottom


def test_boxes_that_are_not_in_pixels_are_not_said_to_be():
    listing = Listing([1], ["a.jpg"], np.full((1, 2), np.nan), [1], ["cup"], in_pixels=False)
    box = [0.2, 0.2, 0.6, 0.6]
    words = shown(plots.overview(diagnose(Truths(box, listing=listing), Detections(box, 0.9))))
    assert "centre error (relative)" in words and "px" not in str(words)


def test_every_part_of_a_bar_of_gains_is_named():
    figure = plots.stacked_gains(TRUTHS, {"run": FOUND.replaced(labels=["cup", "missed"])}, 0.5)
    (legend,) = figure.legends
    keys = {key.get_facecolor() for key in legend.get_patches()}
    bars = {bar.get_facecolor() for bar in figure.axes[0].patches if bar.get_width()}
    assert bars and bars <= keys and "wrong class" in shown(figure)
