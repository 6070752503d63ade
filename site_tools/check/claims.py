"""The Sybil parser and evaluators for prose. Each evaluator returns what is wrong, or None."""

import ast
import re
import tomllib
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

import numpy as np
from sybil import Document, Example, Region

import course_code

from .. import DOCS
from ..formulas.formula import Formula
from ..formulas.shown import Shown, agrees, describe
from .page import NAMES, Fault, Page, Piece

Sample = tuple[Any, dict[str, Any]]  # a tag's value, and the names that the tag bound for it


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
        self.inputs: dict[str, Any] = {}
        self.input_at: dict[str, Piece] = {}
        self.unused: list[Piece] = []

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
                return f"{says}, the code gives {np.asarray(value).tolist()}{_at(bound)}"
        return None

    def math(self, example: Example) -> str | None:
        piece: Piece = example.parsed
        tex = " ".join((piece["display"] or piece["inline"]).split())
        formula = Formula(tex)
        if piece.tag:
            problem = self._tagged(formula, example)
        elif name := formula.input_name:
            value = np.array(formula.values({name: None})[1])
            self.inputs[name] = (value if (value % 1).any() else value.astype(int)).tolist()
            self.input_at[name] = piece
            self.unused.append(piece)
            return None
        elif formula.relations:
            self._use(formula.names)
            problem = formula.broken_link(formula.values(self._scope(example)))
        else:
            problem = None if formula.is_mention else "and no <!--= code --> tag accounts for it"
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
        message = "the page says {}, and no result or formula uses that input"
        return [self.page.fault(p.start, message.format(p.text)) for p in self.unused]

    def _tagged(self, formula: Formula, example: Example) -> str | None:
        samples, scope = self._samples(example), self._scope(example)
        self._use(formula.names - samples[0][1].keys())
        is_condition = example.parsed["math_sign"] == "?"
        for value, bound in samples:
            if not is_condition:
                problem = formula.against(value, scope | bound, set(bound))
            elif (formula.broken_link(formula.values(scope | bound)) is None) != value:
                problem = f"which is {not value} where the code gives {value}"
            else:
                problem = None
            if problem:
                return problem + _at(bound)
        if is_condition and not (formula.relations and any(value for value, _ in samples)):
            return "which the code never finds true"
        return None

    def _scope(self, example: Example) -> dict[str, Any]:
        return self.given | example.namespace | self.inputs

    def _use(self, names: set[str]) -> None:
        used = [self.input_at[name] for name in names & self.inputs.keys()]
        self.unused = [piece for piece in self.unused if piece not in used]

    def _samples(self, example: Example) -> list[Sample]:
        """Evaluate a tag of the form `value [for ...] [where name=value, ...]`."""
        piece: Piece = example.parsed
        code, _, where = piece.tag.partition(" where ")
        tree = ast.parse(f"[{code}]", mode="eval").body
        if isinstance(tree, ast.ListComp):
            value, loops = ast.unparse(tree.elt), tree.generators
        else:
            value, loops = code, []
        looped = set().union(*(_names(loop.target) for loop in loops))
        if not _names(ast.parse(value)):
            raise ValueError("its tag is a constant, which checks nothing")
        if piece.kind != "statement":
            self._use((_names(tree) | _names(ast.parse(f"_({where})"))) - looped)
        pairs = ", ".join(f"{name!r}: {name}" for name in sorted(looped))
        clauses = "".join(map(ast.unparse, loops))
        program = f"[(({value}), dict({{{pairs}}}, {where})) {clauses}]"
        samples: list[Sample] = eval(program, self._scope(example))
        if not samples:
            raise ValueError("its tag loops over nothing")
        return samples


def _names(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def _at(bound: dict[str, Any]) -> str:
    numbers = [f"{k}={describe(v)}" for k, v in bound.items() if isinstance(v, int | float)]
    return f" at {', '.join(numbers)}" if numbers else ""
