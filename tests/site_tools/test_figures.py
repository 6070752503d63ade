"""What the build asks of a figure: right labels in both languages, legible on a phone."""

from pathlib import Path

import pytest

from site_tools.check import figures
from site_tools.check.labels import label_faults
from site_tools.check.page import Page
from site_tools.check.run import run

ENGLISH = "AP50 {ap:.2f} at rank {rank}"


def faults_of(tmp_path, folder, line):
    (tmp_path / folder).mkdir()
    (tmp_path / folder / "topic.toml").write_text(f"# A topic\n\n{line}\n", encoding="utf-8")
    found = label_faults(tmp_path / "labels", tmp_path / "names")
    assert all((Path(fault.path).name, fault.line) == ("topic.toml", 3) for fault in found)
    return " ".join(fault.message for fault in found)


def test_the_books_labels_are_right():
    assert label_faults() == []


@pytest.mark.parametrize(
    ("english", "chinese", "says"),
    [
        (ENGLISH, "AP50 {ap:.2f}，第 {rank} 名", ""),
        ("triangle", "三角形", ""),
        (ENGLISH, "AP50 {ap:.2f}", "must have the fields"),
        (ENGLISH, "AP50 {rank}，第 {ap:.2f} 名", "in the same order"),
        (ENGLISH, "AP50 {ap:.0%}，第 {rank} 名", "must have the fields"),
        (ENGLISH, "AP50 {ap:.2f}%，第 {rank} 名", "types the number %"),
        (ENGLISH, "AP50 {ap:.2f}，第 3 名", "types the number 3"),
        (ENGLISH, "AP50 {ap:.2f}，第 {rank} 名的两倍", "types the number 两"),
        (ENGLISH, "AP75 {ap:.2f}，第 {rank} 名", "names ['AP75']"),
        (ENGLISH, "平均AP{ap:.2f}，第 {rank} 名", "names ['AP']"),
        ("lowest IoU", "最低 GIoU", "names ['GIoU']"),
        ("IoU 0.5", "IoU 0.5", "types the number 0.5"),
        ("a", 'b", zh = "c', "Duplicate"),
    ],
)
def test_a_label_is_checked_at_its_line(tmp_path, english, chinese, says):
    found = faults_of(tmp_path, "labels", f'ap = {{ en = "{english}", zh = "{chinese}" }}')
    assert says in found if says else not found


def test_a_label_needs_both_languages(tmp_path):
    assert "needs an en and a zh" in faults_of(tmp_path, "labels", '[ap]\nen = "AP"')


@pytest.mark.parametrize(
    "line",
    ['"stride 8" = "步长 4"', '"4 to 8" = "8 到 4"', '"by AP50" = "按 AP"', 'wide = "宽两倍"'],
)
def test_an_examples_name_keeps_its_numbers_and_names(tmp_path, line):
    assert faults_of(tmp_path, "names", line)


def editions(call):
    text = f"# Title\n\n![Boxes](x.svg)<!--figure {call} -->"
    return run([Page(f"docs/{language}/page.md", text) for language in ("en", "zh")])


def test_one_drawing_serves_both_editions(monkeypatch):
    stored, drawn = {}, []

    def remember(inputs, work):
        if str(inputs) not in stored:
            stored[str(inputs)] = work()
            drawn.append(inputs)
        return stored[str(inputs)]

    monkeypatch.setattr(figures, "remember", remember)
    both = editions('plots.loose_boxes([0, 0, 2, 2], {"cup · vase": [1, 0, 3, 2]})')
    both += editions("plots.two_boxes([0, 0, 2, 2], [1, 0, 3, 2])")
    svgs = [frames[0] for edition in both for frames in edition.figures.drawn.values()]
    expected = "cup · vase", "杯子 · 花瓶", "truth · area 4", "真值 · 面积 4"
    assert all(f">{text}<" in svg for text, svg in zip(expected, svgs, strict=True))
    assert len(drawn) == 2


@pytest.mark.parametrize("change", ["f.axes[0].set_title('AP', size=9)", "f.set_figwidth(4.7)"])
def test_a_label_too_small_for_a_phone_is_a_fault(change):
    for edition in editions(f"(f := plots.class_terms(), {change})[0]"):
        (fault,) = edition.faults
        assert fault.line == 3 and "under 10 px" in fault.message
