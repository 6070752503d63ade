"""The Sybil parser and evaluators for prose. Each evaluator returns what is wrong, or None."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pkgutil import resolve_name
from types import SimpleNamespace
from typing import Any

import numpy as np
from sybil import Document, Example, Region

import course_code

from .. import DOCS
from ..formulas.formula import Formula
from ..formulas.identity import trials
from ..formulas.shown import Shown, agrees, describe
from ..formulas.tag import Sample, Tag, at
from . import evidence
from .inputs import Inputs
from .maths import check_math, is_general
from .page import Fault, Page, Piece


@cache
def quoted() -> SimpleNamespace:
    """Figures that the build cannot compute. Each is in one file, with its source."""
    entries = tomllib.loads((DOCS / "quoted.toml").read_text(encoding="utf-8"))
    for name, entry in entries.items():
        if not entry.get("source"):
            raise ValueError(f"quoted.toml: [{name}] has no source")
    return SimpleNamespace(**{name: SimpleNamespace(**entry) for name, entry in entries.items()})


class Claims:
    """Checks one page's prose against the variables of its code and the inputs of its math."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.given = {name: getattr(course_code, name) for name in course_code.__all__}
        self.given |= {"np": np, "quoted": quoted(), "resolve_name": resolve_name}
        self.inputs = Inputs()
        self.evidence: dict[int, evidence.Evidence] = {}  # of each checked piece, by its offset

    def __call__(self, document: Document) -> Iterator[Region]:
        evaluators = {
            "number": self.number, "math": self.math, "statement": self.statement,
            "fence": self.fence, "stray": self.stray,
        }  # fmt: skip
        for piece in self.page.pieces:
            if piece.kind in evaluators:
                yield Region(*piece.match.span(), piece, evaluators[piece.kind])

    def number(self, example: Example) -> str | None:
        piece: Piece = example.parsed
        if not piece.tag:
            problem = f"the page says {piece['shown']}, and no <!--= code --> tag accounts for it"
            is_name = re.search(r"[A-Za-z]-?\Z", self.page.text[: piece.start][-2:])
            return problem + "; if it is part of a name, add that to docs/names.toml" * bool(
                is_name
            )
        for value, _ in self.samples(example):
            if not agrees(Shown.read(piece["shown"]), value):
                return f"the page says {piece['shown']}, the code gives {describe(value)}"
        return None

    def statement(self, example: Example) -> str | None:
        for value, bound in self.samples(example):
            if value is not True and value is not np.True_:
                says = f"the page says that {example.parsed.tag}"
                return f"{says}, the code gives {np.asarray(value).tolist()}{at(bound)}"
        return None

    def math(self, example: Example) -> str | None:
        piece: Piece = example.parsed
        tex = " ".join((piece["display"] or piece["inline"]).split())
        problem = check_math(tex, piece, self.scope(example), self.inputs)
        if problem:
            return f"the page says ${tex}$, {problem}"
        if piece.tag:
            self.samples(example)
        elif (formula := Formula.read(tex)).relations and not formula.input_name:
            found = evidence.untagged(piece, "arithmetic", 0)  # it was worked out as it stands
            if is_general(formula, piece):
                count = len({str(bound) for _, bound in trials(formula, self.scope(example))})
                found = evidence.untagged(piece, "identity", count)
            self.evidence[piece.start] = found
        return None

    def fence(self, example: Example) -> str | None:
        return (
            None if example.parsed.language else "this fence names no language, so nothing runs it"
        )

    def stray(self, example: Example) -> str:
        return (
            f"the page says {' '.join(example.parsed.text.split())!r}, which nothing checks: "
            "it is no closed fence, $math$, drawn figure, or tag that follows a number "
            "or a word of docs/words.toml"
        )

    def unused_inputs(self) -> list[Fault]:
        return [self.page.fault(piece.start, says) for piece, says in self.inputs.unused()]

    def scope(self, example: Example) -> dict[str, Any]:
        return self.given | example.namespace | self.inputs.values

    def samples(self, example: Example) -> list[Sample]:
        """Evaluate a piece's tag, and keep what it gave as evidence."""
        piece: Piece = example.parsed
        tag = Tag(piece.tag)
        samples = tag.samples(self.scope(example))
        if piece.is_quantity:  # a statement, comparison or verdict would pass a mistyped input
            self.inputs.use_in_code(tag, samples)
        self.evidence[piece.start] = evidence.of_tag(piece, samples, self.inputs.values, quoted())
        return samples
