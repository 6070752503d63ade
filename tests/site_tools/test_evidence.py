"""What the gate records of each check, which readers are shown."""

import pytest

from site_tools.check.page import Page
from site_tools.check.run import run

START = "```pycon\n>>> a, b = [0, 0, 2, 2], [1, 0, 3, 2]\n```\n\n"


def evidence(text):
    (edition,) = run([Page("docs/en/page.md", START + text)])
    assert not edition.faults
    return list(edition.claims.evidence.values())


@pytest.mark.parametrize(
    ("text", "kind", "samples", "values"),
    [
        ("0.33<!--= iou(a, b) -->", "number", 1, [repr(1 / 3)]),
        ("123,456,789<!--= a[0] + 123456789 -->", "number", 1, ["123456789"]),
        ("2020<!--= quoted.tide.year -->", "quoted", 1, ["2020"]),
        ('7<!--= quoted.padilla_measured.inclusive["matches"] -->', "quoted", 1, ["7"]),
        ("2021<!--= quoted.tide.year + 1 -->", "number", 1, ["2021"]),
        ("It is half<!--= intersection(a, b) / area(a) -->.", "amount", 1, ["0.5"]),
        ("It is less<!--= np.ones(2), area(a) -->.", "comparison", 1, ["[1, 1], 4"]),
        ("They overlap.<!--? iou(a, box) > 0 for box in (a, b) -->", "statement", 2, []),
        ("$2w$<!--= area([0, 0, w, 2]) for w in (3, 5) -->", "formula", 2, ["w=3 → 6", "w=5 → 10"]),
        ("$4+4-2=6$", "arithmetic", 0, []),
        ("$x+y=y+x$", "identity", 42, []),
    ],
)
def test_a_record_says_what_was_checked(text, kind, samples, values):
    (found,) = evidence(text)
    assert (found["kind"], found["samples"], found["values"]) == (kind, samples, values)


def test_inputs_and_mentions_are_not_called_checked():
    (found,) = evidence("For $x$, with $w=10$ and $d=1$ it is 0.818<!--= shifted_iou(w, d) -->.")
    assert found["inputs"] == "d=1, w=10"
