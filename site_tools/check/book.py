"""The gate: run every page in a fresh process, and gather all the faults."""

import json
import os
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple, dataclass, field
from pathlib import Path
from typing import Any

from .. import DOCS, LANGUAGES, ROOT
from ..cache import remember
from .copies import Program, programs_of
from .labels import label_faults
from .page import Fault, Page
from .parity import compare_editions
from .process import Stopped, ask

_PAGE_SUFFIXES = {".md", ".markdown", ".mdown", ".mkdn", ".mkd", ".ipynb", ".html", ".py"}


@dataclass
class Checked:
    """The faults, and for each page what its pieces gave, by offset."""

    faults: list[Fault] = field(default_factory=list)
    made: dict[Page, dict[int, Any]] = field(default_factory=dict)
    """Figures, cells and the reference's Markdown."""
    programs: dict[Page, dict[int, list[Program]]] = field(default_factory=dict)
    evidence: dict[Page, dict[int, Any]] = field(default_factory=dict)


def check_book() -> Checked:
    """Check every page of both editions, that the editions agree, and the README."""
    found = [
        {
            path.relative_to(DOCS / language): Path(os.path.relpath(path))
            for path in sorted((DOCS / language).rglob("*"))
            if path.suffix in _PAGE_SUFFIXES and ".ipynb_checkpoints" not in path.parts
        }
        for language in LANGUAGES
    ]
    if not any(found):
        return Checked([Fault(DOCS.as_posix(), 1, "there are no pages to check")])
    pages, faults = [], label_faults()
    for name in sorted(found[0].keys() | found[1].keys()):
        editions = [Page.read(paths[name]) for paths in found if name in paths]
        if name.suffix != ".md":
            faults += [page.fault(0, "only .md pages can be checked") for page in editions]
            continue
        pages += editions
        if len(editions) == 2:
            faults += compare_editions(*editions)
        else:
            lacking = "en" if editions[0].is_chinese else "zh"
            faults.append(editions[0].fault(0, f"docs/{lacking}/{name.as_posix()} is missing"))
    readme = Page.read(Path(os.path.relpath(ROOT / "README.md")))
    checked = check_pages([*pages, readme])
    del checked.made[readme]  # it is checked, and not published
    checked.faults = sorted(checked.faults + faults)
    return checked


def check_pages(pages: list[Page]) -> Checked:
    """Check each page's own math. Editions with the same code share one run of it."""
    groups: dict[tuple[str, ...], list[Page]] = defaultdict(list)
    for page in sorted(pages, key=lambda page: not page.is_lab):  # the slowest first
        groups[Path(page.path).name, *page.code].append(page)
    checked = Checked()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for part in pool.map(_check_group, groups.values()):
            checked.faults += part.faults
            checked.made |= part.made
            checked.programs |= part.programs
            checked.evidence |= part.evidence
    checked.faults.sort()
    return checked


def _check_group(pages: list[Page]) -> Checked:
    checked = Checked(made={page: {} for page in pages})
    request = json.dumps([astuple(page) for page in pages])
    try:
        reports = remember(
            [request], lambda: ask("run", request), lambda rs: not any(r["faults"] for r in rs)
        )
        for page, report in zip(pages, reports, strict=True):
            checked.faults += [Fault(*fields) for fields in report["faults"]]
            checked.made[page] = _by_offset(report["made"])
            checked.evidence[page] = _by_offset(report["evidence"])
        if not checked.faults:  # code that fails on its page would only fail again alone
            checked.programs = {page: programs_of(page, checked.made[page]) for page in pages}
    except Stopped as error:
        checked.faults += [page.fault(0, str(error)) for page in pages]
    for page, pieces in checked.programs.items():
        for offset, programs in pieces.items():
            checked.faults += [page.fault(offset, p.problem) for p in programs if p.problem]
    return checked


def _by_offset(things: dict[str, Any]) -> dict[int, Any]:
    return {int(at): thing for at, thing in things.items()}
