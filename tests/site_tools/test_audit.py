import random

from site_tools import DOCS
from site_tools.check.audit import audit, survivors
from site_tools.check.page import Page
from site_tools.check.plants import plants
from site_tools.check.run import run

# The value lies halfway between two roundings, so this page has a weak spot.
WEAK = """So $x=w-d$<!--= x = w - d for w in (3, 7) for d in (1, 5) -->, or 0.2<!--= area([0, 0, 1, 1]) / 4 --> pixels.
AP50 is half<!--= area([0, 0, 1, 1]) / 2 -->, so it is higher<!--= CAP, 1 -->. Try a larger input.

| TP<!--= CAP > 1 --> |

```pycon
>>> 4 + 5
9
```
"""


def test_each_kind_of_fault_is_planted():
    assert {(p.kind, p.old, p.new) for p in plants(Page("weak.md", WEAK))} == {
        ("left side", "x", "w"), ("variable", "w", "x"), ("variable", "d", "x"),
        ("operator", "-", "+"), ("digit", "0", "1"), ("digit", "2", "3"), ("digit", "5", "6"),
        ("digit", "9", "8"), ("sign", "", "–"), ("unit", "", "%"), ("unit", "pixels", "cells"),
        ("name", "AP50", "AP75"), ("number word", "half", "a third"), ("verdict", "TP", "FP"),
        ("comparison", "higher", "lower"), ("comparison, not promised", "larger", "smaller"),
    }  # fmt: skip


def test_a_weak_check_fails_the_audit(capsys):
    assert not audit([Page("weak.md", WEAK)])
    output = capsys.readouterr().out
    assert output.count("survived") == 1 and "or 0.[2 → 3] pixels" in output
    assert "1 of 1     verdict" in output and "0 of 1     comparison, not promised" in output


def test_a_seeded_sample_of_a_chapter_and_the_docstrings_is_caught(capsys):
    names = [f"{language}/{name}.md" for language in ("en", "zh") for name in ("iou", "reference")]
    assert audit([Page.read(DOCS / name) for name in names], sample=60), capsys.readouterr().out
    assert "in docstrings" in capsys.readouterr().out


def test_the_audits_short_cuts_agree_with_the_whole_gate():
    for page in (Page.read(DOCS / "en" / "iou.md"), Page("weak.md", WEAK)):
        planted = [plant for plant in plants(page) if not plant.needs_other_edition]
        planted = random.Random(0).sample(planted, 12)
        assert survivors(planted) == [p for p in planted if not run([p.spoiled])[0].faults]
