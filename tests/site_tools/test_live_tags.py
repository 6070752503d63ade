"""The live tag, and the short cuts that a challenge must not accept."""

import json
import tomllib

import pytest

from site_tools import DOCS
from site_tools.browser.live import view
from site_tools.check.edition import Edition, fresh_namespace, run_together
from site_tools.check.live import Live
from site_tools.check.page import Page

CODE = """```pycon
>>> from course_code import Detections, Truths
>>> truths = Truths([[0, 0, 10, 10], [20, 0, 30, 10]], "cup")
>>> found = Detections([[2, 0, 12, 10], [1, 0, 11, 10]], [0.9, 0.5], "cup")
```

![A figure.](one.svg)<!--figure None -->"""
CUPS = 'movable.cups(truths, found, challenges=["outrank"])'
SQUARES = "movable.squares([10, 2], 1, challenges=[])"
RANKING = 'movable.ranking(truths, found, "AB", challenges=[])'


def made(tag, gap="", language="en"):
    """The scenes of a page with this tag, and the faults of the tag."""
    page = Page(f"docs/{language}/page.md", f"{CODE}{gap}<!--live {tag} -->\n")
    live = Live(page)
    edition = Edition(page, fresh_namespace(), live)
    edition.prose[-1] = [step for step in edition.prose[-1] if step.parsed.kind == "live"]
    run_together([edition])
    return [json.loads(text) for text in live.scenes.values()], [f.message for f in edition.faults]


def test_a_scene_starts_from_the_pages_variables_in_the_pages_language():
    (scene,), faults = made(CUPS, language="zh")
    assert not faults
    assert scene["start"]["boxes"] == [[2, 0, 12, 10], [1, 0, 11, 10]]
    cards = view(scene, scene["start"]).cards
    assert [card.label for card in cards] == ["A · 正确", "B · 重复"]
    assert cards[0].lines == ["杯子 0.90", "IoU 0.67"]
    assert "让 B 变成正确，A 变成重复" in scene["challenges"][0]["task"]


@pytest.mark.parametrize(
    ("arguments", "fault"),
    [
        ([CUPS.replace("found", "lost")], "NameError"),
        (["truths"], "expected a scene"),
        ([CUPS, " "], "straight after a figure's tag"),
        ([CUPS.replace("outrank", "cover")], "no challenge 'cover'"),
        ([CUPS.replace("found", "found[:1]")], "no challenge 'outrank'"),
        (['movable.squares([4, 4], 1, challenges=["same_iou"])'], "is met before"),
        ([CUPS.replace("truths", 'truths.replaced(labels="urn")'), "", "zh"], "no translation"),
    ],
)
def test_a_broken_tag_is_a_fault(arguments, fault):
    scenes, (message,) = made(*arguments)
    assert not scenes
    assert fault in message


@pytest.mark.parametrize(
    ("tag", "challenge", "change"),
    [
        (SQUARES, "same_iou", {"boxes": [[0, 0, 10, 10], [17, 4, 19, 6]]}),  # both perfect
        (SQUARES, "same_iou", {"boxes": [[10, 0, 20, 10], [19, 4, 21, 6]]}),  # both clear
        (SQUARES, "same_iou", {"boxes": [[0, 0, 5, 10], [17, 4, 18, 6]]}),  # resized
        (SQUARES, "cover", {"boxes": [[0, 0, 20, 10], [18, 4, 20, 6]]}),  # just matches
        (CUPS, "outrank", {"threshold": 0.75}),
        (CUPS, "outrank", {"boxes": [[0, 0, 10, 10]] * 2, "scores": [0.1, 0.5]}),
        (CUPS, "stricter", {"threshold": 0.75, "scores": [0.1, 0.5]}),
        (CUPS, "all_correct", {"boxes": [[0, 0, 10, 10], [25, 0, 35, 10]], "threshold": 0.3}),
        (RANKING, "best_order", {"boxes": [[0, 0, 10, 10], [20, 0, 30, 10]]}),
        (RANKING, "perfect", {"boxes": [[0, 0, 10, 10], [20, 0, 30, 10]]}),  # nothing false
    ],
)
def test_a_short_cut_does_not_meet_a_challenge(tag, challenge, change):
    (scene,), _ = made(tag)
    assert not view(scene, scene["start"] | change).met[challenge]


def test_an_iou_just_short_of_the_threshold_is_not_rounded_up_to_it():
    (scene,), _ = made(SQUARES)
    card, _ = view(scene, {"boxes": [[0, 0, 16.75, 12], [17, 4, 19, 6]]}).cards
    assert (card.label, card.verdict) == ("IoU 0.498", "no match")


def test_every_word_is_in_both_languages():
    words = tomllib.loads((DOCS / "live.toml").read_text(encoding="utf-8"))
    challenges = words.pop("challenges").values()
    assert all(parts.keys() == {"task", "lesson"} for parts in challenges)
    for table in *words.values(), *challenges:
        assert all(text.keys() == {"en", "zh"} for text in table.values())
