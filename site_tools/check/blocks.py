"""The Sybil parser and evaluators for code: doctests in chapters, and cells in labs."""

import ast
import doctest
import io
import tokenize
import traceback
from collections.abc import Iterator
from contextlib import redirect_stdout, suppress
from itertools import zip_longest
from typing import Any

from sybil import Document, Example, Region
from sybil.evaluators.doctest import DocTestEvaluator, DocTestRunner
from sybil.parsers.abstract import DocTestStringParser

from .page import Fault, Page, Piece, scan


class CodeFault(Exception):
    """What is wrong with some code, `line` lines below its first."""

    def __init__(self, problem: str, line: int = 0) -> None:
        super().__init__(problem)
        self.line = line


class Blocks:
    """The parser. `printed` maps each cell's offset to what it printed."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.printed: dict[int, str] = {}

    def __call__(self, document: Document) -> Iterator[Region]:
        for piece in self.page.pieces:
            if piece.kind == "block" and ">>>" in piece["body"]:
                yield from _prompts(piece, self.page.path)
            elif piece.kind == "block":
                yield Region(*piece.match.span("body"), piece, self.run_cell)

    def run_cell(self, example: Example) -> str | None:
        """Run a block without prompts as Jupyter would, showing its last expression's value."""
        piece: Piece = example.parsed
        printed = io.StringIO()
        try:
            body = ast.parse(piece.source, "<cell>").body
            last = [body.pop()] if body and isinstance(body[-1], ast.Expr) else []
            with redirect_stdout(printed):
                exec(compile(ast.Module(body, []), "<cell>", "exec", optimize=0), example.namespace)
                exec(compile(ast.Interactive(last), "<cell>", "single"), example.namespace)
        except (Exception, SystemExit) as error:
            frames = [
                f for f in traceback.extract_tb(error.__traceback__) if f.filename == "<cell>"
            ]
            line = ((frames[0].lineno if frames else getattr(error, "lineno", 1)) or 1) - 1
            raise CodeFault(_raised(piece.source.splitlines()[line], error), line) from error
        output = self.printed[piece.start] = printed.getvalue()
        if output and not self.page.is_lab:
            return f"the page shows no output, the code gives {output.strip()!r}; use >>> prompts"
        return None


def comment_faults(page: Page) -> Iterator[Fault]:
    """Nothing runs a comment, so it may hold no number."""
    for piece in page.pieces:
        if piece.kind != "block" or "#" not in piece["body"]:
            continue
        with suppress(ValueError, SyntaxError, tokenize.TokenError):  # running it reports these
            for token in tokenize.generate_tokens(io.StringIO(piece.source).readline):
                claims = scan(token.string[1:]) if token.type == tokenize.COMMENT else []
                if any(claim.kind in ("number", "item", "word", "math") for claim in claims):
                    yield page.fault(
                        piece.start + piece.text.index(token.string),
                        f"the comment says {token.string!r}, and nothing checks its number: "
                        "show it as output, or say it in the prose",
                    )


def _prompts(block: Piece, path: str) -> Iterator[Region]:
    """Yield a region for each prompt, and one for whatever Sybil would skip."""
    start, end = block.match.span("body")
    try:
        regions = list(DocTestStringParser()(block["body"], path))
    except ValueError as error:
        yield Region(start, end, f"this is no doctest: {error}", _refuse)
        return
    done = 0
    for region in [*regions, Region(end - start, end - start)]:
        if skipped := block["body"][done : region.start].strip():
            at = start + block["body"].index(skipped, done)
            message = f"the page says {skipped!r}, which follows no prompt and is never run"
            yield Region(at, at + 1, message, _refuse)
        if region.parsed:
            yield Region(start + region.start, start + region.end, region.parsed, _run_prompt)
        done = region.end


def _run_prompt(example: Example) -> str | None:
    """Run one `>>>` statement with Sybil's doctest evaluator. The output must match exactly."""
    prompt: doctest.Example = example.parsed
    if prompt.options:
        return "a doctest directive would loosen this check; remove it"
    if prompt.exc_msg:
        return "a traceback would end the reader's script; catch the exception"
    evaluator = DocTestEvaluator()
    evaluator.runner = _Runner(doctest.DONT_ACCEPT_TRUE_FOR_1)
    return evaluator(example)


def _refuse(example: Example) -> str:
    return str(example.parsed)


def _raised(code: str, error: BaseException) -> str:
    return f"the page runs `{code.strip()}`, the code raises {type(error).__name__}: {error}"


class _Runner(DocTestRunner):
    """Raises a fault with its line, where doctest would write a report."""

    def report_failure(self, out: Any, test: Any, example: doctest.Example, got: str) -> None:
        rows = zip_longest(example.want.splitlines(), got.splitlines(), fillvalue="")
        differing = ((k, a, b) for k, (a, b) in enumerate(rows) if a.rstrip() != b.rstrip())
        row, says, gives = next(differing, (0, example.want, got))
        problem = f"the page says {says or 'nothing'}, the code gives {gives or 'nothing'}"
        line = example.source.count("\n") + min(row, example.want.count("\n") - 1)
        raise CodeFault(problem, line)

    def report_unexpected_exception(
        self, out: Any, test: Any, example: doctest.Example, exc_info: Any
    ) -> None:
        raise CodeFault(_raised(example.source.splitlines()[0], exc_info[1]))
