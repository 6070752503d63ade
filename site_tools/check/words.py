"""The Sybil parser and evaluators for words and inline code that a tag holds to a value."""

import math
import re
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from sybil import Document, Example, Region

from ..formulas.shown import agrees, describe
from .claims import Claims
from .page import Piece
from .vocabulary import CHANGES, HEDGE, NAMES, RELATIONS, VERDICTS, amount, plain

NEARLY = 0.1
"""How far "about half" or "close to" may be off, as a share of the value."""

_NAME = re.compile("|".join(map(re.escape, NAMES)), re.IGNORECASE)
_HEDGED = re.compile(rf"{HEDGE}[\s*]*(?:an?\s+|是|为|有)?\Z")
_TESTS: dict[str, Callable[[Any, Any], Any]] = {
    "more": lambda a, b: (a > b) & ~_same(a, b),
    "less": lambda a, b: (a < b) & ~_same(a, b),
    "at_least": lambda a, b: (a > b) | _same(a, b),
    "at_most": lambda a, b: (a < b) | _same(a, b),
    "most": lambda a, b: (a >= b) & np.any(a > b),
    "least": lambda a, b: (a <= b) & np.any(a < b),
    "same": lambda a, b: np.all(_same(a, b)),
    "different": lambda a, b: not np.all(_same(a, b)),
    "close": lambda a, b: np.isclose(a, b, rtol=NEARLY, atol=0),
}


def holds(word: str, a: Any, b: Any, negated: bool = False) -> bool:
    """Whether a comparison word is true of two values, or of every pair from two arrays."""
    a, b = np.asarray(a), np.asarray(b)
    if not (a.size and b.size) or np.any(a != a) or np.any(b != b):
        return False  # nothing is true of no values, or of NaN
    return bool(np.all(np.not_equal(_TESTS[RELATIONS[plain(word)]](a, b), negated)))


class Words:
    """Each evaluator returns what is wrong, or None."""

    def __init__(self, claims: Claims) -> None:
        self.claims = claims

    def __call__(self, document: Document) -> Iterator[Region]:
        for piece in self.claims.page.pieces:
            if piece.kind in ("word", "code"):
                evaluator = self.word if piece.kind == "word" else self.inline_code
                yield Region(*piece.match.span(), piece, evaluator)

    def word(self, example: Example) -> str | None:
        piece: Piece = example.parsed
        says = f'the page says "{" ".join(piece["said"].split())}"'
        if not piece.tag:
            return (
                f"{says}, a fraction or multiple that no tag accounts for: "
                "put <!--= code --> straight after it"
            )
        judge = _comparison if piece["relation"] else _verdict if piece["verdict"] else _amount
        for value, _ in self.claims.samples(example):
            if problem := judge(piece, value):
                return f"{says}, {problem}"
        return None

    def inline_code(self, example: Example) -> str | None:
        """With a tag, the code in backticks is run too. Of `name=value`, the value is."""
        piece: Piece = example.parsed
        code = piece["ticked"]
        if not piece.tag:
            if not re.search(r"\d", _NAME.sub("", code)):
                return None
            return (
                f"the page says `{code}`, and nothing accounts for its number: follow it with "
                "<!--= code -->, or if it is a name, add it to docs/names.toml"
            )
        for value, bound in self.claims.samples(example):
            shown = code
            if not isinstance(value, str):
                scope = {"log": math.log} | self.claims.scope(example) | bound
                shown = eval(re.sub(r"^[\w-]+ ?=(?!=)", "", code), scope)
            if not (agrees(shown, value) or repr(shown) == repr(value)):
                return f"the page says `{code}`, the code gives {describe(value)}"
        return None


def _amount(piece: Piece, value: Any) -> str | None:
    meant = amount(piece["said"])
    is_hedged = _HEDGED.search(piece.match.string, max(piece.start - 20, 0), piece.start)
    if agrees(meant, value) or (is_hedged and holds("close to", value, meant)):
        return None
    return f"which is {describe(meant)}, the code gives {describe(value)}"


def _comparison(piece: Piece, value: Any) -> str | None:
    if not isinstance(value, tuple) or len(value) != 2:
        order = "before, after" if plain(piece["relation"]) in CHANGES else "this, that"
        return f"so its tag must give two values, as in <!--= {order} -->"
    if holds(piece["relation"], *value, negated=bool(piece["negation"])):
        return None
    return f"the code gives {describe(value[0])} and {describe(value[1])}"


def _verdict(piece: Piece, value: Any) -> str | None:
    meant = [str(meaning) for meaning in VERDICTS[plain(piece["verdict"])]]
    given = [str(one) for one in np.ravel(value)]
    return None if given and set(given) <= set(meant) else f"the code gives {', '.join(given)}"


def _same(a: Any, b: Any) -> Any:
    are_numbers = {a.dtype.kind, b.dtype.kind} <= set("iuf")
    return np.isclose(a, b, rtol=1e-9, atol=1e-12) if are_numbers else a == b
