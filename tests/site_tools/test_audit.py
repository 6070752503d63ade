import random

from site_tools import DOCS
from site_tools.check.audit import audit, plants, survivors
from site_tools.check.page import Page
from site_tools.check.run import run

# At d = 0 the sign of d makes no difference, so this page has a weak spot.
WEAK = """So $w-d$<!--= w for w in (1, 2) for d in [0] -->, or 12<!--= area([0, 0, 3, 4]) -->.

| 1<!--= area([0, 0, 1, 1]) --> |

```pycon
>>> 4 + 5
9
```
"""


def test_every_digit_and_sign_that_a_reader_sees_gets_a_fault():
    found = [(p.kind, p.old, p.new) for p in plants(Page("weak.md", WEAK))]
    assert found == [
        ("sign", "-", "+"), ("prose", "1", "2"), ("prose", "2", "3"),
        ("table", "1", "2"), ("output", "9", "8"),
    ]  # fmt: skip


def test_a_weak_check_fails_the_audit(capsys):
    assert not audit([Page("weak.md", WEAK)])
    assert "survived: weak.md:1: So $w[- → +]d$" in capsys.readouterr().out


def test_the_audits_short_cuts_agree_with_the_whole_gate():
    chapter = list(plants(Page.read(DOCS / "en" / "iou.md")))
    for planted in (random.Random(0).sample(chapter, 15), list(plants(Page("weak.md", WEAK)))):
        assert survivors(planted) == [p for p in planted if not run([p.spoiled])[0].faults]
