"""Figures as a reader makes them: from their own names, in either language, saved as PNG."""

import io
import re
import warnings

import pytest

from course_code import Detections, Truths, find_errors, plots
from course_code.lessons.answers import Estimate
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
