"""Run the editions of one page as Sybil documents. `check` starts this in a process of its own."""

import json
import sys
import tempfile
from contextlib import chdir
from dataclasses import astuple
from functools import partial
from pathlib import Path
from typing import Any

from sybil import Document, Example
from sybil.example import SybilFailure

from .blocks import Outcome, parse_blocks
from .claims import Claims
from .figures import Figures
from .page import Fault, Page, Piece
from .reference import Reference


class Edition:
    """One page as a Sybil document, with what running it has given so far."""

    def __init__(self, page: Page, namespace: dict[str, Any]) -> None:
        self.page = page
        self.claims, self.figures, self.reference = Claims(page), Figures(page), Reference(page)
        self.faults: list[Fault] = []
        self.outputs: dict[int, str] = {}
        document = Document(page.text, page.path)
        document.namespace = namespace
        for parser in (partial(parse_blocks, page), self.claims, self.figures, self.reference):
            for region in parser(document):
                document.add(region)
        # Each step is a piece of code and the prose up to the next. The first has no code.
        self.code: list[Example] = []
        self.prose: list[list[Example]] = [[]]
        for example in document:
            if isinstance(example.parsed, Piece) and example.parsed.kind != "block":
                self.prose[-1].append(example)
            else:
                self.code.append(example)
                self.prose.append([])

    def record(self, step: int, outcome: Outcome) -> None:
        example = self.code[step]
        if outcome.problem:
            self.faults.append(Fault(self.page.path, example.line + outcome.line, outcome.problem))
        elif isinstance(example.parsed, Piece) and self.page.is_lab:
            self.outputs[example.parsed.start] = outcome.output
        elif outcome.output:
            problem = f"the page shows no output, the code gives {outcome.output.strip()!r}"
            self.faults.append(Fault(self.page.path, example.line, f"{problem}; use >>> prompts"))

    def check_prose(self, example: Example) -> None:
        try:
            example.evaluate()
            return
        except SybilFailure as failure:
            problem = failure.result
        except (Exception, SystemExit) as error:
            says = " ".join(example.parsed.text.split())
            problem = f"the page says {says}, but {type(error).__name__}: {error}"
        self.faults.append(Fault(self.page.path, example.line, problem))


def run(pages: list[Page]) -> list[Edition]:
    """Check pages that have the same code."""
    namespace = fresh_namespace()
    editions = [Edition(page, namespace) for page in pages]
    run_together(editions)
    for edition in editions:
        edition.faults += edition.claims.unused_inputs()
    return editions


def fresh_namespace() -> dict[str, Any]:
    return {"__name__": "__page__"}


def run_together(editions: list[Edition]) -> None:
    """Run the first edition's code once, in an empty folder, and check all of them as it goes."""
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for step, code in enumerate([None, *editions[0].code]):
            if code:
                evaluator: Any = code.region.evaluator
                outcome = evaluator(code)
            for edition in editions:
                if code:
                    edition.record(step - 1, outcome)
                for example in edition.prose[step]:
                    edition.check_prose(example)


def _report(edition: Edition) -> dict[str, Any]:
    """The faults, and what each piece made, by its offset in the page."""
    made: dict[int, Any] = {**edition.figures.drawn, **edition.reference.written}
    if edition.outputs and not edition.faults:
        from ..publish.cells import cells_as_html  # slow to import, and only labs need it

        made |= cells_as_html(edition.page, edition.outputs)
    return {"faults": [astuple(fault) for fault in edition.faults], "made": made}


if __name__ == "__main__":
    given = [Page(*fields) for fields in json.load(sys.stdin)]
    Path(sys.argv[1]).write_text(json.dumps([_report(edition) for edition in run(given)]))
