"""A formula is a chain of sides and relations. Check its links, and compare it with the code."""

import operator
from collections.abc import Mapping
from typing import Any

from .arithmetic import symbol, value_of
from .mathml import Token, tokens, walk
from .shown import Shown, agrees, describe

_ORDERS = {"<": operator.lt, ">": operator.gt, "≤": operator.lt, "≥": operator.gt}
_RELATIONS = {"=", "≈", "≠", *_ORDERS}


class Formula:
    def __init__(self, tex: str) -> None:
        row = tokens(tex)
        if row and row[-1].text in (".", ","):  # the sentence's own punctuation
            row.pop()
        self.sides: list[list[Token]] = [[]]
        self.relations: list[str] = []
        for token in row:
            if token.text in _RELATIONS:
                self.relations.append(token.text)
                self.sides.append([])
            else:
                self.sides[-1].append(token)
        self._all = walk(row)

    @property
    def names(self) -> set[str]:
        """The names that it may look up."""
        rows = [*self.sides, *(part for token in self._all for part in token.parts)]
        found = (symbol(row[k : k + n]) for row in rows for k in range(len(row)) for n in (1, 2))
        return {name for name in found if name}

    @property
    def is_mention(self) -> bool:
        """Symbols alone, such as `w` or `p_i(c_j)`: no digit and no operation, so no claim."""
        return all(t.kind in ("name", "_") or t.text in ("(", ")", ",") for t in self._all)

    @property
    def input_name(self) -> str | None:
        """The symbol, if this only gives one a constant: `w=10`."""
        if self.relations == ["="] and all(t.kind != "name" for t in walk(self.sides[1])):
            return symbol(self.sides[0])
        return None

    def values(self, scope: Mapping[str, Any]) -> list[Any]:
        return self._rounded([value_of(side, scope) for side in self.sides])

    def broken_link(self, values: list[Any]) -> str | None:
        for left, relation, right in zip(values, self.relations, values[1:], strict=False):
            if not _holds(left, relation, right):
                return f"but {describe(left)} {relation} {describe(right)} is false"
        return None

    def against(self, value: Any, scope: Mapping[str, Any], bound: set[str]) -> str | None:
        """What is wrong, if the code says that the formula comes to `value`.

        A lone symbol on the left only names that value, unless the tag has `bound` it.
        """
        first = self.sides[0]
        is_label = (
            bool(self.relations)
            and symbol(first) is not None
            and not {first[0].text, symbol(first)} & bound
            and all(token.kind != "number" for token in walk(first))
        )
        values = self._rounded(
            [value] * is_label + [value_of(side, scope) for side in self.sides[is_label:]]
        )
        equal = next((k for k, r in enumerate(self.relations) if r not in "=≈"), len(values) - 1)
        for k in range(is_label, equal + 1):
            # Arithmetic on rounded decimals answers to the next link, and not to the code.
            rounded = k < equal and any("." in token.text for token in walk(self.sides[k]))
            if not rounded and not agrees(values[k], value):
                return f"which is {describe(values[k])}, the code gives {describe(value)}"
        return self.broken_link(values)

    def _rounded(self, values: list[Any]) -> list[Any]:
        """After ≈, a whole number is a rounded one too."""
        for relation, value in zip(self.relations, values[1:], strict=True):
            if relation == "≈" and isinstance(value, Shown):
                value.slack = value.slack or 0.5
        return values


def _holds(left: Any, relation: str, right: Any) -> bool:
    if relation in "=≈":
        rounded_left = isinstance(left, Shown) and not isinstance(right, Shown)
        return agrees(left, right) if rounded_left else agrees(right, left)
    if agrees(float(left), float(right)):
        return relation in "≤≥"
    return relation == "≠" or bool(_ORDERS[relation](left, right))
