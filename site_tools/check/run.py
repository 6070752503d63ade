"""Run the editions of one page. `check` starts this in a process of its own."""

import json
import sys
from dataclasses import astuple
from pathlib import Path
from typing import Any

from .edition import Edition, fresh_namespace, run_together
from .live import Live
from .page import Page
from .reference import Reference
from .training import train_once


class BookPage(Edition):
    """An edition that may show docstrings and live figures."""

    def __init__(self, page: Page, namespace: dict[str, Any]) -> None:
        self.reference, self.live = Reference(page), Live(page)
        super().__init__(page, namespace, self.reference, self.live)


def run(pages: list[Page]) -> list[BookPage]:
    """Check pages that have the same code."""
    namespace = fresh_namespace()
    editions = [BookPage(page, namespace) for page in pages]
    run_together(editions)
    return editions


def _report(edition: BookPage, printed: list[str]) -> dict[str, Any]:
    """The faults; and by offset in the page, what each piece made and what it was checked by."""
    page = edition.page
    made: dict[int, Any] = {**edition.figures.drawn, **edition.reference.written}
    made |= edition.live.scenes
    if page.is_lab and printed and not edition.faults:
        from ..publish.cells import cells_as_html  # slow to import, and only labs need it

        cells = [p.start for p in page.pieces if p.kind == "block" and not p.prompts]
        made |= cells_as_html(page, dict(zip(cells, printed, strict=True)))
    faults = [astuple(fault) for fault in edition.faults]
    evidence = {**edition.claims.evidence, **edition.reference.evidence}
    return {"faults": faults, "made": made, "evidence": evidence}


if __name__ == "__main__":
    given = [Page(*fields) for fields in json.load(sys.stdin)]
    if given[0].is_lab:
        train_once()
    done = run(given)
    outputs = list(done[0].blocks.printed.values())
    Path(sys.argv[1]).write_text(json.dumps([_report(edition, outputs) for edition in done]))
