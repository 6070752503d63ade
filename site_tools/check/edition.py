"""A page as a Sybil document, and running the editions of one page side by side."""

import tempfile
from collections.abc import Sequence
from contextlib import chdir
from dataclasses import replace
from typing import Any

from sybil import Document, Example
from sybil.example import SybilFailure
from sybil.typing import Parser

from .blocks import Blocks, CodeFault, comment_faults
from .claims import Claims
from .figures import Figures
from .page import Fault, Page, Piece
from .sentences import sentence_faults
from .words import Words


class Edition:
    """One page, with what running it has given so far."""

    def __init__(self, page: Page, namespace: dict[str, Any], *parsers: Parser) -> None:
        self.page = page
        self.blocks, self.claims, self.figures = Blocks(page), Claims(page), Figures(page)
        self.faults = [*sentence_faults(page), *comment_faults(page)]
        document = Document(page.text, page.path)
        document.namespace = namespace
        parsers += (self.blocks, self.claims, Words(self.claims), self.figures)
        for parser in parsers:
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
        # The opening words come before any code, so their tags wait for the first block.
        first_end = next((p.match.end() for p in page.pieces if p.kind == "block"), 0)
        self.first_block = [example for example in self.code if example.start < first_end]
        opening = self.prose[0]
        self.prose[0] = [example for example in opening if example.parsed.kind == "figure"]
        self.prose[len(self.first_block)][:0] = [e for e in opening if e.parsed.kind != "figure"]

    def check(self, example: Example) -> Fault | None:
        """Have Sybil evaluate an example, and keep its fault."""
        line = example.line
        try:
            example.evaluate()
            return None
        except SybilFailure as failure:
            problem = failure.result
        except CodeFault as failure:
            problem, line = str(failure), line + failure.line
        except (Exception, SystemExit) as error:
            says = " ".join(self.page.text[example.start : example.end].split())
            problem = f"the page says {says}, but {type(error).__name__}: {error}"
        self.faults.append(Fault(self.page.path, line, problem))
        return self.faults[-1]


def fresh_namespace() -> dict[str, Any]:
    return {"__name__": "__page__"}


def run_together(editions: Sequence[Edition]) -> None:
    """Run the first edition's code once, in an empty folder, and check all of them as it goes."""
    first, *others = editions
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for step, code in enumerate([None, *first.code]):
            if code and (fault := first.check(code)):
                for other in others:
                    line = other.code[step - 1].line + fault.line - code.line
                    other.faults.append(replace(fault, path=other.page.path, line=line))
            for edition in editions:
                for example in edition.prose[step]:
                    edition.check(example)
    for edition in editions:
        edition.faults += edition.claims.unused_inputs()
