"""The Sybil parser and evaluators for prose. Each evaluator returns what is wrong, or None."""

import re
import tomllib
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

import numpy as np
from sybil import Document, Example, Region

import course_code

from .. import DOCS
from ..formulas.shown import Shown, agrees, describe
from ..formulas.tag import Sample, Tag, at
from .inputs import Inputs
from .maths import check_math
from .page import NAMES, Fault, Page, Piece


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
        self.given |= {"np": np, "quoted": quoted()}
        self.inputs = Inputs()

    def __call__(self, document: Document) -> Iterator[Region]:
        evaluators = {
            "number": self.number, "math": self.math, "statement": self.statement,
            "code": self.inline_code, "fence": self.fence, "stray": self.stray,
        }  # fmt: skip
        for piece in self.page.pieces:
            if piece.kind in evaluators:
                yield Region(*piece.match.span(), piece, evaluators[piece.kind])

    def number(self, example: Example) -> str | None:
        piece: Piece = example.parsed
        if not piece.tag:
            return f"the page says {piece['shown']}, and no <!--= code --> tag accounts for it"
        for value, _ in self._samples(example):
            if not agrees(Shown.read(piece["shown"]), value):
                return f"the page says {piece['shown']}, the code gives {describe(value)}"
        return None

    def statement(self, example: Example) -> str | None:
        for value, bound in self._samples(example):
            if value is not True and value is not np.True_:
                says = f"the page says that {example.parsed.tag}"
                return f"{says}, the code gives {np.asarray(value).tolist()}{at(bound)}"
        return None

    def math(self, example: Example) -> str | None:
        piece: Piece = example.parsed
        tex = " ".join((piece["display"] or piece["inline"]).split())
        problem = check_math(tex, piece, self._scope(example), self.inputs)
        return problem and f"the page says ${tex}$, {problem}"

    def inline_code(self, example: Example) -> str | None:
        if re.search(r"\d", re.sub("|".join(NAMES), "", example.parsed.text, flags=re.IGNORECASE)):
            return f"the page says {example.parsed.text}, and nothing accounts for its number"
        return None

    def fence(self, example: Example) -> str | None:
        return (
            None if example.parsed.language else "this fence names no language, so nothing runs it"
        )

    def stray(self, example: Example) -> str:
        return (
            f"the page says {' '.join(example.parsed.text.split())!r}, which nothing checks: "
            "it is no closed fence, $math$, drawn figure, or tag that follows a number"
        )

    def unused_inputs(self) -> list[Fault]:
        return [self.page.fault(piece.start, says) for piece, says in self.inputs.unused()]

    def _scope(self, example: Example) -> dict[str, Any]:
        return self.given | example.namespace | self.inputs.values

    def _samples(self, example: Example) -> list[Sample]:
        tag = Tag(example.parsed.tag)
        samples = tag.samples(self._scope(example))
        if example.parsed.kind != "statement":
            self.inputs.use_in_code(tag, samples)
        return samples
