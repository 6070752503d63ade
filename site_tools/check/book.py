"""The gate: run every page in a fresh process, and gather all the faults."""

import json
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple, dataclass, field
from pathlib import Path
from typing import Any

from .. import DOCS, LANGUAGES, ROOT
from ..cache import remember
from .page import Fault, Page
from .parity import compare_editions

# Pages run side by side, so each gets one thread. Fixed hashes keep two builds byte for byte alike.
_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "PYTHONHASHSEED": "0"}
_PAGE_SUFFIXES = {".md", ".markdown", ".mdown", ".mkdn", ".mkd", ".ipynb", ".html", ".py"}


@dataclass
class Checked:
    """The faults, and for each page what its pieces made (figures, cells), by offset."""

    faults: list[Fault] = field(default_factory=list)
    made: dict[Page, dict[int, Any]] = field(default_factory=dict)
    evidence: dict[Page, dict[int, Any]] = field(default_factory=dict)


def check_book() -> Checked:
    """Check every page of both editions, and that the editions agree."""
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
    pages, faults = [], []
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
    checked = check_pages(pages)
    checked.faults = sorted(checked.faults + faults)
    return checked


def check_pages(pages: list[Page]) -> Checked:
    """Check each page's own math. Editions with the same code share one run of it."""
    groups: dict[tuple[str, ...], list[Page]] = defaultdict(list)
    for page in sorted(pages, key=lambda page: not page.is_lab):  # the slowest first
        groups[Path(page.path).name, *page.code].append(page)
    checked = Checked()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for group, reports in zip(groups.values(), pool.map(_run, groups.values()), strict=True):
            for page, report in zip(group, reports, strict=True):
                checked.faults += [Fault(*fields) for fields in report["faults"]]
                checked.made[page] = _by_offset(report["made"])
                checked.evidence[page] = _by_offset(report.get("evidence", {}))
    checked.faults.sort()
    return checked


def _by_offset(things: dict[str, Any]) -> dict[int, Any]:
    return {int(at): thing for at, thing in things.items()}


def _run(pages: list[Page]) -> list[dict[str, Any]]:
    request = json.dumps([astuple(page) for page in pages])

    def in_a_fresh_process() -> list[dict[str, Any]]:
        with tempfile.TemporaryDirectory() as folder:
            answer = Path(folder, "reports.json")
            process = subprocess.run(
                [sys.executable, "-m", "site_tools.check.run", answer],
                input=request, capture_output=True, encoding="utf-8", errors="replace",
                cwd=ROOT, env=os.environ | _ENVIRONMENT,
            )  # fmt: skip
            if answer.exists():
                return list(json.loads(answer.read_bytes()))
        problem = f"the check stopped with status {process.returncode}: {process.stderr[-1500:]}"
        return [{"faults": [astuple(page.fault(0, problem))], "made": {}} for page in pages]

    return remember([request], in_a_fresh_process, lambda rs: not any(r["faults"] for r in rs))
