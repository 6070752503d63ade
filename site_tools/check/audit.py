"""Measure the gate: plant one fault at a time, and count how many a page's own checks name."""

import doctest
import random
import re
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

from sybil import Example, Region

from .blocks import Outcome, run_prompt
from .page import Fault, Page, Piece
from .run import Edition, fresh_namespace, run_together

TARGET = 0.98

# Places are found without the gate's scanner, so that its blind spots get faults too.
_UNREAD = (
    r"\A---\n(?s:.*?)\n---\n|<!--(?s:.*?)-->|\]\([^)\s]*\)|\{ ?#[\w-]+ ?\}|^ *\d+\. "
    r"|^ *```(?:python|sh)\n(?s:.*?)```|^ *(?:>>>|\.\.\.) .*"
)
_FLIPS = {"+": "-", "-": "+", "<": ">", ">": "<", r"\le": r"\ge", r"\ge": r"\le", "−": ""}


@dataclass(frozen=True)
class Plant:
    """One fault: `old`, at an offset of the page, becomes `new`."""

    page: Page
    at: int
    old: str
    new: str
    kind: str

    @property
    def spoiled(self) -> Page:
        text = self.page.text
        return Page(self.page.path, text[: self.at] + self.new + text[self.at + len(self.old) :])

    def __str__(self) -> str:
        before, after = self.page.text[: self.at], self.page.text[self.at + len(self.old) :]
        change = " ".join(f"{before[-40:]}[{self.old} → {self.new}]{after[:40]}".split())
        return str(self.page.fault(self.at, change))


def plants(page: Page) -> Iterator[Plant]:
    """Change each digit that a reader sees outside code by one, and flip each sign."""
    text = re.sub(_UNREAD, lambda unread: " " * len(unread[0]), page.text, flags=re.MULTILINE)
    areas = r"(?P<output>```pycon(?s:.*?)```)|(?P<formula>\$\$[^$]+\$\$|\$[^$\n]+\$)|[^$`]+|`"
    for area in re.finditer(areas, text):
        signs = r"[-+<>]|\\[lg]e\b" if area["formula"] else r"−(?=\d)"
        for place in re.compile(rf"\d|{signs}").finditer(text, *area.span()):
            old, line = place[0], page.text[: place.start()].rpartition("\n")[2]
            kind = area.lastgroup or ("table" if line.lstrip().startswith("|") else "prose")
            new = str(int(old) + 1 if old != "9" else 8) if old.isdigit() else _FLIPS[old]
            yield Plant(page, place.start(), old, new, kind if old.isdigit() else "sign")


def survivors(planted: list[Plant]) -> list[Plant]:
    """Which of one page's faults go unnamed. Its code runs once for all of them."""
    namespace = fresh_namespace()
    clean = Edition(replace(planted[0].page), namespace)
    spoiled = [_Spoiled(plant, namespace, clean) for plant in planted]
    run_together([clean, *spoiled])
    if clean.faults:
        raise RuntimeError(f"an audit needs a sound page, but {clean.faults[0]}")
    return [edition.plant for edition in spoiled if not edition.faults]


def audit(pages: list[Page], sample: int | None = None) -> bool:
    """Print each survivor and the counts. Return whether the gate meets its target."""
    # Copies, here and in `survivors`: a page that has been scanned cannot go between processes.
    planted = [plant for page in pages for plant in plants(replace(page))]
    if sample is not None and sample < len(planted):
        planted = [planted[k] for k in sorted(random.Random(0).sample(range(len(planted)), sample))]
    by_page = [list(group) for _, group in groupby(planted, key=lambda plant: plant.page)]
    with ProcessPoolExecutor(max_tasks_per_child=1) as pool:
        missed = [plant for found in pool.map(survivors, by_page) for plant in found]
    for plant in missed:
        print(f"survived: {plant}")
    totals, misses = (Counter(plant.kind for plant in group) for group in (planted, missed))
    for kind, total in sorted(totals.items()):
        print(f"{kind:<8}{total - misses[kind]:>6} of {total}")
    print(f"{'caught':<8}{len(planted) - len(missed):>6} of {len(planted)}")
    return bool(planted) and len(missed) <= (1 - TARGET) * len(planted)


class _Spoiled(Edition):
    """An edition with one fault in it. It skips only work that could not change the outcome."""

    def __init__(self, plant: Plant, namespace: dict[str, Any], clean: Edition) -> None:
        super().__init__(plant.spoiled, namespace)
        self.plant, self.clean = plant, clean

    def record(self, step: int, outcome: Outcome) -> None:
        """Hold a changed output against what the code printed on the sound page."""
        example, sound = self.code[step], self.clean.code[step].parsed
        if isinstance(sound, doctest.Example) and example.parsed.want != sound.want:
            replay = doctest.Example(f"print({sound.want!r}, end='')", example.parsed.want)
            region = Region(example.start, example.end, replay)
            outcome = run_prompt(Example(example.document, example.line, 0, region, {}))
            if outcome.problem:
                self.faults.append(Fault(self.page.path, example.line, outcome.problem))

    def check_prose(self, example: Example) -> None:
        piece: Piece = example.parsed
        may_bind_an_input = piece.kind == "math" and not piece.tag
        if not self.faults and (example.end > self.plant.at or may_bind_an_input):
            super().check_prose(example)
