"""The Sybil parser and evaluators for code: doctests in chapters, and cells in labs."""

import ast
import doctest
import io
import traceback
from collections.abc import Iterator
from contextlib import redirect_stdout
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from sybil import Document, Example, Region
from sybil.evaluators.doctest import DocTestEvaluator, DocTestRunner
from sybil.parsers.abstract import DocTestStringParser

from .page import Page, Piece


@dataclass
class Outcome:
    """What running some code gave. A problem lies `line` lines below the code's first."""

    output: str = ""
    problem: str | None = None
    line: int = 0


def parse_blocks(page: Page, document: Document) -> Iterator[Region]:
    """Yield a region for each prompt and each cell, and one for whatever Sybil would skip."""
    for piece in page.pieces:
        if piece.kind != "block":
            continue
        start, end = piece.match.span("body")
        if ">>>" not in piece["body"]:
            yield Region(start, end, piece, run_cell)
            continue
        try:
            regions = list(DocTestStringParser()(piece["body"], page.path))
        except ValueError as error:
            yield Region(start, end, f"this is no doctest: {error}", _refuse)
            continue
        done = 0
        for region in [*regions, Region(end - start, end - start)]:
            if skipped := piece["body"][done : region.start].strip():
                at = start + piece["body"].index(skipped, done)
                message = f"the page says {skipped!r}, which follows no prompt and is never run"
                yield Region(at, at + 1, message, _refuse)
            if region.parsed:
                yield Region(start + region.start, start + region.end, region.parsed, run_prompt)
            done = region.end


def run_prompt(example: Example) -> Any:
    """Run one `>>>` statement with Sybil's doctest evaluator. The output must match exactly."""
    prompt: doctest.Example = example.parsed
    if prompt.options:
        return Outcome(problem="a doctest directive would loosen this check; remove it")
    if prompt.exc_msg:
        return Outcome(problem="a traceback would end the reader's script; catch the exception")
    evaluator = DocTestEvaluator()
    evaluator.runner = runner = _Recorder(doctest.DONT_ACCEPT_TRUE_FOR_1)
    evaluator(example)
    return runner.outcome


def run_cell(example: Example) -> Any:
    """Run a block without prompts as Jupyter would, showing the value of its last expression."""
    piece: Piece = example.parsed
    printed = io.StringIO()
    try:
        body = ast.parse(piece.source, "<cell>").body
        last = [body.pop()] if body and isinstance(body[-1], ast.Expr) else []
        with redirect_stdout(printed):
            exec(compile(ast.Module(body, []), "<cell>", "exec", optimize=0), example.namespace)
            exec(compile(ast.Interactive(last), "<cell>", "single"), example.namespace)
    except (Exception, SystemExit) as error:
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == "<cell>"]
        line = ((frames[0].lineno if frames else getattr(error, "lineno", 1)) or 1) - 1
        return Outcome(problem=_raised(piece.source.splitlines()[line], error), line=line)
    return Outcome(printed.getvalue())


def _refuse(example: Example) -> Any:
    return Outcome(problem=example.parsed)


def _raised(code: str, error: BaseException) -> str:
    return f"the page runs `{code.strip()}`, the code raises {type(error).__name__}: {error}"


class _Recorder(DocTestRunner):
    """Keeps a failure as an Outcome, where doctest would write a report."""

    outcome = Outcome()

    def report_failure(self, out: Any, test: Any, example: doctest.Example, got: str) -> None:
        rows = zip_longest(example.want.splitlines(), got.splitlines(), fillvalue="")
        differing = ((k, a, b) for k, (a, b) in enumerate(rows) if a.rstrip() != b.rstrip())
        row, says, gives = next(differing, (0, example.want, got))
        problem = f"the page says {says or 'nothing'}, the code gives {gives or 'nothing'}"
        line = example.source.count("\n") + min(row, example.want.count("\n") - 1)
        self.outcome = Outcome(got, problem, line)

    def report_unexpected_exception(
        self, out: Any, test: Any, example: doctest.Example, exc_info: Any
    ) -> None:
        self.outcome = Outcome(problem=_raised(example.source.splitlines()[0], exc_info[1]))
