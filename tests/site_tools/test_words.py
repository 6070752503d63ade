"""Words, what stands beside a number, and numbers outside the pages."""

import re

import pytest

from site_tools import ROOT
from site_tools.check import reference
from site_tools.check.page import Page
from site_tools.check.run import run
from site_tools.check.vocabulary import AMOUNT, amount
from tests.site_tools.test_gate import faults

THIRD, FOUR, SIX = "0.33<!--= iou(a, b) -->", "4<!--= area(a) -->", "6<!--= union(a, b) -->"
HALF, VERDICT = "<!--= intersection(a, b) / area(a) -->", "<!--= v for v in ['correct'] -->"

# The text, with § for the part that varies; right; wrong; words of the fault.
TWINS = [
    (f"It covers §{HALF} of the truth.", "half", "a third", "which is 0.33333333, the code gives 0.5"),
    (f"它盖住了真值的§{HALF}。", "一半", "三分之二", "the code gives 0.5"),
    ("It is §<!--= area(a) / 2 --> as large.", "twice", "three times", "which is 3"),
    ("面积是它的§<!--= area(a) / 2 -->。", "两倍", "四倍", "which is 4"),
    ("There are **§**<!--= area(a) --> corners.", "four", "five", "the code gives 4"),
    ("It is § a third<!--= iou(a, b) + 0.01 -->.", "about", "just", "the code gives 0.34"),
    ("It covers § of the truth.", "most", "a third", "no tag accounts"),
    ("面积是它的§。", "平方", "两倍", "no tag accounts"),
    (f"It § from {FOUR} to {SIX}.", "rises", "falls", "goes from 4 to 6"),
    (f"That § the area from {FOUR} up to {SIX}.", "raises", "lowers", "goes from 4 to 6"),
    (f"面积从 {FOUR} §到 {SIX}。", "升", "降", "goes from 4 to 6"),
    (f"It goes from {FOUR} § to {SIX}.", "up", "down", "is false"),
    (f"So {FOUR} is § {SIX}.", "less than", "at least", "is false"),
    (f"所以 {FOUR} § {SIX}。", "小于", "等于", "is false"),
    (f"面积 {FOUR} §。", f"与并集 {SIX} 无关", f"比并集 {SIX} 大", "a comparison"),
    ("The union is §<!--= union(a, b), area(a) -->.", "larger", "smaller", "gives 6 and 4"),
    ("It is §<!--= area(a), area(b) -->.", "no larger", "larger", "gives 4 and 4"),
    ("It §<!--= area(a), union(a, b) -->.", "grows", "never grows", "gives 4 and 6"),
    ("并集§<!--= union(a, b), area(a) -->。", "更大", "不大于", "gives 6 and 4"),
    ("It is the §<!--= g[0], g -->.", "highest", "lowest", "gives 1 and [1, -2]"),
    ("It is more<!--= § -->.", "area(a), 1", "area(a)", "two values"),
    ("It is no more<!--= §, 1 -->.", "iou(a, b)", "np.nan", "gives nan"),
    ("Small loses §.<!--? shifted_iou(2, 1) < shifted_iou(10, 1) -->", "out", "less", "a comparison"),
    (f"It is {FOUR}, § {SIX}.", "against", "more than", "a comparison"),
    (f"它是 {FOUR}，§ {SIX}。", "另一个是", "高于", "a comparison"),
    (f"| A | {THIRD} | §{VERDICT} |", "TP", "FP", "the code gives correct"),
    (f"| A | {THIRD} | §{VERDICT} |", "正确", "重复", "the code gives correct"),
    (f"| A | {THIRD} | TP§ |", VERDICT, "<!--? a < b -->", "a verdict"),
    ("B is §.<!--? a < b -->", "second", "a duplicate", "a verdict"),
    ("§ is 1<!--= evaluate(Truths(a), Detections(a, 1)).ap50 -->.", "AP50", "AP75", "gives AP50"),
    ("Pass `cap=§`<!--= CAP -->.", "100", "300", "the code gives 100"),
    ("It is `§ * w`<!--= area([0, 0, w, 2]) for w in (1, 3) -->.", "2", "3", "the code gives 2"),
    *[(f"It is {THIRD}§.", "", unit, "put the %") for unit in ("%", " %", "％", " percent")],
    (f"It is **{THIRD}**§.", "", "%", "put the %"),
    *[(f"It is {FOUR}§.", "", more, "whole number") for more in (" million", "k", " 万")],
    *[(f"It is §{FOUR}.", "", sign, "write a minus") for sign in ("–", "－", "minus ", "负")],
    *[(f"So {FOUR}§{SIX}.", " and ", sign, "as $math$") for sign in ("+", "=", " > ", " - ", "*")],
    (f"So {FOUR} × {FOUR}§.", "", f" is {SIX}", "as $math$"),
]  # fmt: skip


@pytest.mark.parametrize(("text", "right", "wrong", "says"), TWINS)
def test_a_wrong_sentence_fails_and_its_twin_passes(text, right, wrong, says):
    assert faults("Text.\n" + text.replace("§", right)) == []
    ((line, message),) = faults("Text.\n" + text.replace("§", wrong))
    assert line == 1 and says in message


@pytest.mark.parametrize(
    "text",
    [
        "Try a larger input, or a lower threshold.",
        f"It is {FOUR}. A larger input may help.",
        "Keep the highest scores above 0.5<!--= THRESHOLD -->.",
        f"Keep areas of {FOUR} or more.",
        "Add a third box, and label it twice. A fourth case follows.",
        "那多半是同一倍数，十分常见，统一成一种即可。",
        f"From {FOUR}–{SIX}, or {FOUR} × {SIX} pixels.",
        "There are 4,000<!--= 1000 * area(a) --> for YOLOv8.",
        "Steps:\n\n1. Sort.\n2. Match,\n   then count.\n3. Add.",
        "1. Sort.\n1. Match.\n\n    More.\n\n3. Add.",
        f"It is {FOUR}, as shown below, in the second half of a half-open range.",
        f"- {FOUR}\n- {SIX}",
        f"| Background | {FOUR} |",
        "```python\nc = a  # (N, K) corners, as x1, y1, x2, y2\n```",
    ],
)
def test_right_prose_needs_no_more_tags(text):
    assert faults(text) == []


@pytest.mark.parametrize(
    ("text", "line", "says"),
    [
        ("The IoU of the two is\n1. So they match.", 1, "says 1, and no tag"),
        ("1. The area is\n7. So it is large.", 1, "says 7, and no tag"),
        ("```pycon\n>>> c = a\n>>> c = b  # its area is 5\n```", 2, "the comment says"),
        ("```python\n# half of the truth\nc = '# 3'\n```", 1, "the comment says"),
    ],
)
def test_a_number_cannot_hide(text, line, says):
    ((at, message),) = faults(text)
    assert at == line and says in message


@pytest.mark.parametrize(
    ("words", "value"),
    {
        "two thirds": 2 / 3, "three-quarters": 0.75, "one half": 0.5, "a hundredfold": 100,
        "hundredfold": 100, "twenty-five times": 25, "nine in ten": 0.9, "ten percent": 0.1,
        "two hundred times": 200, "Doubles": 2, "百分之二十五": 0.25, "十六分之一": 1 / 16,
        "一百二十倍": 120, "三成": 0.3, "零点七五": 0.75, "减半": 0.5,
    }.items(),
)  # fmt: skip
def test_what_an_amount_means(words, value):
    assert re.search(AMOUNT, words) and amount(words) == pytest.approx(value)


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("costs -3", "costs -7", "says -7, and no"),
        ("5 * L1", "4 * L1", "nothing accounts for its number"),
        ("A perfect", "It is twice as fast. A perfect", "a fraction or multiple"),
        ("[[-3.0]]", "[[-2.0]]", "the code gives [[-3.0]]"),
    ],
)
def test_a_wrong_docstring_fails_at_its_tag(monkeypatch, old, new, says):
    ((_, function),) = reference.documented("detr_cost")
    assert faults("Text.\n<!--reference detr_cost -->") == []
    monkeypatch.setattr(function, "__doc__", function.__doc__.replace(old, new))
    ((line, message),) = faults("Text.\n<!--reference detr_cost -->")
    assert line == 1 and "docstring of detr_cost" in message and says in message


def test_a_docstring_cannot_lean_on_another_or_on_the_page(monkeypatch):
    for name, text in {"area": ">>> kept = 1", "union": ">>> kept, a"}.items():
        monkeypatch.setattr(reference.documented(name)[0][1], "__doc__", text)
    ((_, message),) = faults("<!--reference area union -->")
    assert "docstring of union" in message and "NameError" in message


README = (ROOT / "README.md").read_text(encoding="utf-8")


def test_the_readmes_figures_are_checked():
    assert run([Page("README.md", README)])[0].faults == []
    (fault,) = run([Page("README.md", f"{README}\nIt takes 3 s.\n")])[0].faults
    assert fault.line == README.count("\n") + 2


def test_the_readmes_wrong_page_gives_the_faults_that_it_shows():
    ((page, shown),) = re.findall(r"(?s)```markdown\n(.*?)```.*?```text\n(.*?)```", README)
    found = sorted(run([Page("page.md", page)])[0].faults)
    assert [str(fault) for fault in found] == shown.splitlines()
