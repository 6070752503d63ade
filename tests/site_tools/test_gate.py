"""Each kind of wrong page fails at the right line, and its corrected twin passes."""

import pytest

from site_tools.check.page import Page
from site_tools.check.parity import compare_editions
from site_tools.check.run import run

START = """# Title

```pycon
>>> from course_code import iou
>>> a, b = [0, 0, 2, 2], [1, 0, 3, 2]
>>> p, g = [[0.2, 0.8], [0.6, 0.4]], [1, -2]
```

"""
FIRST = START.count("\n") + 1


def faults(text, language="en", name="page"):
    (edition,) = run([Page(f"docs/{language}/{name}.md", f"{START}{text}\n")])
    return [(fault.line - FIRST, fault.message) for fault in sorted(edition.faults)]


# The page, with § for the part that varies; right; wrong; the fault's line and words.
TWINS = [
    ("```pycon\n>>> 1\n1\n>>> round(iou(a, b), 2)\n§\n```", "0.33", "0.5", 4, "says 0.5, the code gives 0.33"),
    ("```pycon\n>>> print('x\\ny')\nx\n§\n```", "y", "z", 3, "says z, the code gives y"),
    ("```pycon\n>>> round(9 / 11, 3)\n§\n```", "0.818", "0.8", 2, "gives 0.818"),
    ("```pycon\n>>> a < b\n§\n```", "True", "1", 2, "gives True"),
    ("```pycon\n>>> print('abc')\n§\n```", "abc", "a...", 2, "gives abc"),
    ("```pycon\n>>> c = §\n```", "a", "absent", 1, "NameError"),
    ("```python\nc = 1\nassert c == §\n```", "1", "2", 2, "AssertionError"),
    ("??? note\n\n    Text.\n\n    ```pycon\n    >>> 1 + 1\n    §\n    ```", "2", "3", 6, "gives 2"),
    ("Text.\nIt is §<!--= iou(a, b) -->.", "1/3", "1/2", 1, "says 1/2, the code gives 0.333"),
    ("It is §<!--= iou(a, b) -->.", "0.333", "0.334", 0, "says 0.334"),
    ("It is §<!--= shifted_iou(10, 1) -->.", "0.8", "0.9", 0, "gives 0.818"),
    ("It is **§**<!--= iou(a, b) -->.", "33%", "34%", 0, "says 34%"),
    ("It is §<!--= iou(a, b) + 4 -->.", "4.3", "4", 0, "says 4,"),
    ("It is §<!--= giou(a, [3, 0, 5, 2]) -->.", "−0.2", "0.2", 0, "gives -0.2"),
    ("It is §<!--= 1000 * area(a) -->.", "4,000", "5,000", 0, "gives 4000"),
    ("| Area |\n|---|\n| §<!--= area(a) --> |", "4", "5", 2, "says 5, the code gives 4"),
    ("!!! note\n\n    Area §<!--= area(a) -->.", "4", "5", 2, "says 5, the code gives 4"),
    ("面积为§<!--= area(a) -->的框。", "4", "5", 0, "says 5, the code gives 4"),
    ("Both are 4<!--= area(x) for x in (a, §) -->.", "b", "[0, 0, 1, 1]", 0, "gives 1"),
    ("The year is §<!--= quoted.tide.year -->.", "2020", "2021", 0, "gives 2020"),
    ("It matches.<!--? shifted_iou(2, 1) § shifted_iou(10, 1) -->", "<", ">", 0, "the code gives False"),
    ("It overlaps.<!--? iou(a, b)§ -->", " > 0", "", 0, "the code gives 0.33"),
    ("![Two boxes](two.svg)<!--figure plots.two_boxes(a, §) -->", "b", "[3, 0, 1, 2]", 0, "inverted"),
    ("<!--reference § -->", "iou", "absent", 0, "AttributeError"),
]  # fmt: skip


@pytest.mark.parametrize(("text", "right", "wrong", "line", "says"), TWINS)
def test_a_wrong_page_fails_and_its_twin_passes(text, right, wrong, line, says):
    assert faults(text.replace("§", right)) == []
    ((at, message),) = faults(text.replace("§", wrong))
    assert at == line and says in message


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("The intersection is 3.", "says 3, and no"),
        ("面积为4的框", "says 4, and no"),
        ("面积为４的框", "says ４, and no"),
        ("## Step 2 {#step}", "says 2, and no"),
        ("| 7 |", "says 7, and no"),
        ("AP55 is low.", "docs/names.toml"),
        ("See [figure 3](other.md).", "says 3, and no"),
        ("Set `cap=300`.", "nothing accounts"),
        ("Read `ap55` of `[x1, y1, x2, y2]`.", "`ap55`, and nothing accounts"),
        ("It is ½.", "nothing checks"),
        ("It is 3<!--= 3 -->.", "constant"),
        ("It is 3<!--= x for x in [] -->.", "loops over nothing"),
        ("It is 1<!--= a < b -->.", "gives True"),
        ("It is 0<!--= np.nan -->.", "gives nan"),
        ("It is big<!--= area(a) -->.", "docs/words.toml"),
        ("So IoU = (w-d)/(w+d).", "nothing checks"),
        ("![A picture](photo.png)", "nothing checks"),
        ("![IoU 0.5](x.svg)<!--figure plots.two_boxes(a, b) -->", "alt text"),
        ("![Boxes](x.svg)<!--figure a -->", "expected a figure"),
        ('--8<-- "other.md"', "nothing checks"),
    ],
)
def test_what_nothing_accounts_for_is_a_fault(text, says):
    ((at, message),) = faults(text)
    assert at == 0 and says in message


@pytest.mark.parametrize(
    "label",
    ["python", "pycon", "py", "python3", "", "text", "sh", 'python title="x"', 'pycon hl_lines="1"', "{.python}"],
)  # fmt: skip
@pytest.mark.parametrize("fence", ["```", "~~~", "````"])
def test_no_label_hides_a_prompt(fence, label):
    assert faults(f"{fence}{label}\n>>> 1 + 1\n3\n{fence}") == [
        (2, "the page says 3, the code gives 2")
    ]


@pytest.mark.parametrize(
    ("text", "line", "says"),
    [
        ("```pycon\n>>> 1 + 1  # doctest: +SKIP\n3\n```", 1, "directive"),
        ("```pycon\n>>> 9 / 11  # doctest: +ELLIPSIS\n0...\n```", 1, "directive"),
        ("```pycon\n>>> 9 / 11  # doctest: +NUMBER\n0.9\n```", 1, ""),
        ("<!--- skip: start --->\n\n```pycon\n>>> 1 + 1\n3\n```", 4, "the code gives 2"),
        ("<!-- skip: next -->", 0, "nothing checks"),
        ("```pycon\n>>> 1 + 1\n3", 0, "nothing checks"),
        ("```pycon\n>>>1 + 1\n3\n```", 1, "no doctest"),
        ("```pycon\n>>> 1\n1\n\nthe answer is 3\n```", 4, "never run"),
        ("```pycon\n>>> 1 / 0\nTraceback (most recent call last):\nZeroDivisionError: division by zero\n```", 1, "catch"),
        ("```py\nassert iou(a, b) == 0.5\n```", 1, "AssertionError"),
        ("```python\nprint(iou(a, b))\n```", 1, "use >>> prompts"),
        ("```python\nraise SystemExit(0)\n```", 1, "SystemExit"),
        ("```\nassert False\n```", 0, "names no language"),
        ("```text\nIoU is 0.5\n```", 1, "says 0.5"),
        ("    >>> 1 + 1", 0, "nothing checks"),
        ("> ```pycon\n> >>> True\n> False\n> ```", 1, "nothing checks"),
    ],
)  # fmt: skip
def test_nothing_is_skipped_in_silence(text, line, says):
    assert any(at == line and says in message for at, message in faults(text)), faults(text)


def test_all_faults_are_reported_in_one_run():
    text = "It is 3.\n\n```pycon\n>>> 1\n2\n```\n\nSo $1+1=3$.\nArea 5<!--= area(a) -->."
    assert [line for line, _ in faults(text)] == [0, 4, 7, 8]


def test_a_claim_sees_the_variables_as_they_are_at_its_place():
    text = "4<!--= area(a) -->\n\n```pycon\n>>> a = [0, 0, 1, 1]\n```\n\nNow 1<!--= area(a) -->"
    assert faults(f"First {text}") == []


def test_the_opening_words_see_the_first_block_and_no_more():
    text = f"It is 4<!--= area(a) -->.\n\n{START}```pycon\n>>> a = [0, 0, 1, 1]\n```\n"
    assert run([Page("page.md", text)])[0].faults == []


def test_a_lab_is_gated_like_a_chapter():
    text = "```python\nprint(a)\nassert not a\n```\n\nAccuracy is 98%."
    assert [line for line, _ in faults(text, name="labs/lab")] == [2, 5]


def test_each_checked_piece_leaves_evidence_at_its_offset():
    text = f"{START}It is 0.33<!--= iou(a, b) --> in 2020<!--= quoted.tide.year -->, or $1+1=2$."
    (edition,) = run([Page("docs/en/page.md", text)])
    found = {text[at : e["end"]][:4]: e for at, e in edition.claims.evidence.items()}
    assert list(found) == ["0.33", "2020", "$1+1"]
    assert found["0.33"]["code"] == "iou(a, b)"
    assert found["0.33"]["values"][0].startswith("0.33333333")
    assert found["0.33"]["sources"] == [] and "Bolya" in found["2020"]["sources"][0]


def test_a_fault_in_shared_code_is_named_in_each_edition():
    block = "```pycon\n>>> 1 + 1\n3\n```\n"
    editions = run([Page("en/p.md", block), Page("zh/p.md", f"字。\n\n{block}")])
    assert [(f.path, f.line) for e in editions for f in e.faults] == [
        ("en/p.md", 3),
        ("zh/p.md", 5),
    ]


def test_a_chinese_figure_needs_every_label_translated():
    figure = "![两个框](x.svg)<!--figure {} -->"
    assert faults(figure.format("plots.two_boxes(a, b)"), "zh") == []
    odd = "(f := plots.two_boxes(a, b), f.axes[0].set_title('odd words'))[0]"
    ((at, message),) = faults(figure.format(odd), "zh")
    assert at == 0 and "odd words" in message


ENGLISH = """# Title

## Part {#part}

Area 4<!--= area(a) --> and $1+1=2$.<!--? a < b --> AP50 is higher<!--= x, y --> at 8<!--= w --> pixels.

![Boxes](x.svg)<!--figure plots.two_boxes(a, b) -->

```pycon
>>> 1
1
```
"""
CHINESE = ENGLISH.replace("Title", "标题").replace("Part", "部分").replace("Boxes", "框")
CHINESE = CHINESE.replace("higher<!--= x, y -->", "更低<!--= y, x -->").replace("pixels", "个像素")


def differences(chinese):
    return compare_editions(Page("docs/en/p.md", ENGLISH), Page("docs/zh/p.md", chinese))


def test_editions_may_differ_in_words_and_their_order():
    assert differences(CHINESE.replace("Area 4<!--= area(a) --> and $1+1=2$", "$1+1=2$，4<!--= area(a) -->")) == []  # fmt: skip


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("#part", "#other", 3),
        ("4<!--= area(a) -->", "", 5),
        ("area(a)", "area(b)", 5),
        ("1+1=2", "1+2=3", 5),
        ("<!--? a < b -->", "", 5),
        ("AP50", "AP75", 5),
        ("<!--= y, x -->", "", 5),
        ("个像素", "秒", 5),
        ("two_boxes(a, b)", "two_boxes(b, a)", 7),
        (">>> 1", ">>> 1 ", 9),
    ],
)
def test_editions_that_differ_fail(old, new, line):
    found = differences(CHINESE.replace(old, new))
    assert ("docs/en/p.md", line) in [(fault.path, fault.line) for fault in found]
