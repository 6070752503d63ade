"""Measure the gate: plant one fault at a time, and count by kind how many are named."""

import copy
import inspect
import random
import re
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from sybil import Example

from . import reference
from .edition import Edition, fresh_namespace, run_together
from .page import Fault, Page, Piece
from .parity import compare_editions
from .plants import UNPROMISED, Plant, plants
from .training import train_once

TARGET = 0.98

_PARAGRAPH = re.compile(r"(?m)^ *```\w+\n(?s:.*?)```|(?:^(?! *```).+\n?)+")


def audit(pages: list[Page], sample: int | None = None) -> bool:
    """Print each survivor and the counts. Return whether every promised kind meets the target.

    A sample holds too few of each kind, so it is judged as a whole.
    """
    # Copies, here and below: a page that has been scanned cannot go between processes.
    twins = {page.path: _twin(page, pages) for page in pages}
    planted = [plant for page in pages for plant in plants(replace(page))]
    planted = [p for p in planted if twins[p.page.path] or not p.needs_other_edition]
    planted += _in_docstrings(pages)
    if sample is not None and sample < len(planted):
        planted = [planted[k] for k in sorted(random.Random(0).sample(range(len(planted)), sample))]
    on_pages = [plant for plant in planted if plant.area != "docstring"]
    groups = [list(group) for _, group in groupby(on_pages, key=lambda plant: plant.page)]
    with ProcessPoolExecutor(max_tasks_per_child=1) as pool:
        found = pool.map(survivors, groups, [twins[group[0].page.path] for group in groups])
        missed = [plant for group in found for plant in group]
    missed += [p for p in planted if p.area == "docstring" and _passes(p.spoiled)]
    totals, misses = _report(planted, missed)
    rows = ["in all"] if sample else [row for row in totals if not row.endswith(UNPROMISED)]
    return bool(totals["in all"]) and all(misses[r] <= (1 - TARGET) * totals[r] for r in rows)


def survivors(planted: list[Plant], twin: Page | None = None) -> list[Plant]:
    """Which of one page's faults go unnamed.

    Comparing the editions would catch any one-sided edit, so it counts only for the words that
    nothing else can check.
    """
    page = replace(planted[0].page)
    if page.is_lab:
        train_once()
    sound = _Sound(page, [plant for plant in planted if not plant.needs_other_edition])
    run_together([sound])
    sound.try_plants(before=len(page.text))
    if sound.faults:
        raise RuntimeError(f"an audit needs a sound page, but {sound.faults[0]}")
    # A mistyped input shows only further down, so math gets a second try, on the whole page.
    again = [plant for plant in sound.missed if plant.area == "formula"]
    namespace = fresh_namespace()
    whole = [Edition(plant.spoiled, namespace) for plant in again]
    if whole:
        run_together(whole)
    caught = [plant for plant, edition in zip(again, whole, strict=True) if edition.faults]
    left = {*sound.missed} - {*caught}
    if twin:
        unseen = [p for p in planted if p.needs_other_edition]
        left |= {p for p in unseen if not compare_editions(p.spoiled, twin)}
    return [plant for plant in planted if plant in left]


class _Sound(Edition):
    """The page as it is. On reaching a paragraph, it checks that alone with each of its faults."""

    def __init__(self, page: Page, planted: list[Plant]) -> None:
        self.namespace = fresh_namespace()
        super().__init__(page, self.namespace)
        self.planted, self.missed = planted, list[Plant]()
        self.paragraphs = [found.span() for found in _PARAGRAPH.finditer(page.text)]

    def check(self, example: Example) -> Fault | None:
        if example not in self.first_block and getattr(example.parsed, "kind", "") != "figure":
            self.try_plants(before=example.start + 1)
        return super().check(example)

    def try_plants(self, before: int) -> None:
        while self.paragraphs and self.paragraphs[0][0] < before:
            start, end = self.paragraphs.pop(0)
            part = Page(self.page.path, self.page.text[start:end])
            here = [plant for plant in self.planted if start <= plant.at < end]
            if here and self._is_named(Plant(part, 0, "", "", "none")):
                raise RuntimeError(f"{self.page.fault(start, 'this paragraph fails by itself')}")
            for plant in here:
                if not self._is_named(replace(plant, page=part, at=plant.at - start)):
                    self.missed.append(plant)

    def _is_named(self, plant: Plant) -> bool:
        edition = Edition(plant.spoiled, self.namespace)
        edition.claims.inputs = inputs = copy.copy(self.claims.inputs)
        vars(inputs).update({name: copy.copy(value) for name, value in vars(inputs).items()})
        if plant.area == "output":  # hold it against what the code printed on the sound page
            for example, sound in zip(edition.code, Edition(plant.page, {}).code, strict=True):
                example.parsed.source = (
                    f"print({sound.parsed.want.replace('<BLANKLINE>', '')!r}, end='')\n"
                )
                edition.check(example)
        for example in edition.prose[0]:
            piece: Piece = example.parsed
            could_differ = example.end >= plant.at or piece.kind == "math"
            if could_differ and piece.kind != "figure" and not edition.faults:
                edition.check(example)
        return bool(edition.faults)


def _twin(page: Page, pages: list[Page]) -> Page | None:
    """The same page in the other edition."""
    name = Path(page.path).name
    same = (p for p in pages if Path(p.path).name == name and p.is_chinese != page.is_chinese)
    return next((replace(twin) for twin in same), None)


def _in_docstrings(pages: list[Page]) -> list[Plant]:
    """The faults of each docstring, planted in the package's text, away from its tags."""
    tags = {piece.tag for page in pages for piece in page.pieces if piece.kind == "reference"}
    planted = []
    for name in sorted(" ".join(tags).split()):
        for label, thing in reference.documented(name):
            text = reference.fenced(inspect.getdoc(thing) or "")
            tagged = reference.with_tags(label, text)[0]
            for plant in plants(Page(label, tagged)):
                at = len(re.sub(r"(?s)<!--.*?-->", "", tagged[: plant.at]))
                if not plant.needs_other_edition:
                    planted.append(replace(plant, page=Page(label, text), at=at, area="docstring"))
    return planted


def _passes(docstring: Page) -> bool:
    return not reference.check(docstring.path, docstring.text)


def _report(planted: list[Plant], missed: list[Plant]) -> tuple[Counter[str], Counter[str]]:
    for plant in missed:
        if not plant.kind.endswith(UNPROMISED):
            print(f"survived: {plant} ({plant.kind})")
    totals, misses = (
        Counter(row for p in group for row in _rows(p)) for group in (planted, missed)
    )
    for row in sorted(totals, key=lambda row: (row.endswith(UNPROMISED), row[:3] == "in ", row)):
        print(f"{totals[row] - misses[row]:>6} of {totals[row]:<6}{row}")
    return totals, misses


def _rows(plant: Plant) -> list[str]:
    """A fault counts under its kind and, if that is promised, under its place."""
    if plant.kind.endswith(UNPROMISED):
        return [plant.kind]
    language = "Chinese" if plant.page.is_chinese else "English"
    return [plant.kind, f"in {'docstrings' if plant.area == 'docstring' else language}", "in all"]
