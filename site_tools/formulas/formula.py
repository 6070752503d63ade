"""A formula is a chain of sides and relations. Check its links, and compare it with the code."""

from collections.abc import Mapping
from typing import Any, Self

from .arithmetic import values_of
from .mathml import FUNCTION_NAMES, NotationError, Token, spelling, symbol, tokens, walk
from .relations import RELATIONS, holds, split
from .shown import Shown, agrees, describe
from .tag import Tag

_VALUE = [Token("name", "the value of the tag")]


class Formula:
    def __init__(self, row: list[Token]) -> None:
        self.row = row
        self.sides, self.relations = split(row, RELATIONS)
        # How many sides, from the left, are said to be equal.
        self.equal = next(k for k, r in enumerate([*self.relations, "<"], 1) if r not in "=≈")

    @classmethod
    def read(cls, tex: str) -> Self:
        row = tokens(tex)
        formula = cls(row[:-1] if row and row[-1].text in (".", ",") else row)  # the sentence's own
        for side in formula.sides[1:-1]:
            if {token.text for token in side} & {*",([{"} == {","}:
                raise NotationError("a comma parts two formulas: put each formula in its own $")
        return formula

    @property
    def is_general(self) -> bool:
        """No side is plain numbers, so it speaks of any values, and not of one example."""
        return not any(map(is_constant, self.sides))

    @property
    def is_mention(self) -> bool:
        """Symbols with no operation, such as `x_1` or `p_i(c_j)`, which claim nothing."""
        shape = "".join(
            "n" if t.kind == "name" and t.text not in FUNCTION_NAMES else t.text or t.kind
            for t in self.row
        )
        return set(shape) <= set("n_(),") and "nn" not in shape.replace("_", "")

    @property
    def squared(self) -> str | None:
        """The symbol, if this is only its square."""
        return symbol(self.row[:-1]) if spelling(self.row[-1:]) == "^{2}" else None

    @property
    def input_name(self) -> str | None:
        """The symbol, if this only gives one a constant or a range: `w=10`, `p∈[0,1]`."""
        if self.relations in (["="], ["∈"]) and is_constant(self.sides[1]):
            return symbol(self.sides[0])
        return None

    def labels(self, tag: Tag, bound: Mapping[str, Any]) -> list[int]:
        """The sides that only name the tag's value. Every other side is evaluated."""
        return [
            k
            for k, side in enumerate(self.sides[: self.equal])
            if self.relations
            and is_label(side)
            and (tag.symbol or not {side[0].text, symbol(side[:2])} & bound.keys())
            and tag.is_called(side[0].text, spelling(side[1:]))
        ]

    def values(self, scope: Mapping[str, Any]) -> list[Any]:
        values = values_of(self.sides, self.relations, scope)
        for relation, value in zip(self.relations, values[1:], strict=True):
            if relation == "≈" and isinstance(value, Shown):  # a whole number is a rounded one too
                value.slack = value.slack or 0.5
        return values

    def broken_link(self, values: list[Any]) -> str | None:
        for left, relation, right in zip(values, self.relations, values[1:], strict=False):
            if not holds(left, relation, right):
                return f"but {describe(left)} {relation} {describe(right)} is false"
        return None

    def against(self, value: Any, scope: dict[str, Any], labels: list[int]) -> str | None:
        """What is wrong, if the code says that the formula and its `labels` come to `value`."""
        labelled = Formula(self.row)
        labelled.sides = [_VALUE if k in labels else side for k, side in enumerate(self.sides)]
        scope[_VALUE[0].text] = value
        values = labelled.values(scope)
        for k in range(self.equal):
            # Arithmetic on rounded decimals answers to the next link, and not to the code.
            rounded = k + 1 < self.equal and any("." in t.text for t in walk(self.sides[k]))
            if not rounded and not agrees(values[k], value):
                return f"which is {describe(values[k])}, the code gives {describe(value)}"
        return self.broken_link(values)


def is_constant(row: list[Token]) -> bool:
    return all(token.kind != "name" or token.text in FUNCTION_NAMES for token in walk(row))


def is_label(side: list[Token]) -> bool:
    """One symbol, perhaps with an index and arguments: `IoU`, `C_{ij}`, `FL(p)`."""
    rest = side[2:] if side[1:] and side[1].kind == "_" else side[1:]
    closed = [k for k, token in enumerate(rest) if token.text == ")"] == [len(rest) - 1]
    is_name = bool(side) and side[0].kind == "name" and side[0].text not in FUNCTION_NAMES
    return is_name and (not rest or (rest[0].text == "(" and closed))
