"""The signs that join the sides of a formula, and when each holds."""

import operator
from collections.abc import Container
from typing import Any, NamedTuple

import numpy as np

from .mathml import Token
from .shown import Shown, agrees

_ORDERS = {"<": operator.lt, ">": operator.gt, "≤": operator.lt, "≥": operator.gt}
RELATIONS = {"=", "≈", "≠", "∈", *_ORDERS}


class Interval(NamedTuple):
    low: float
    high: float
    brackets: str

    def has(self, x: float) -> bool:
        lower, upper = ("≤" if bracket in "[]" else "<" for bracket in self.brackets)
        return holds(self.low, lower, x) and holds(x, upper, self.high)


def split(row: list[Token], signs: Container[str]) -> tuple[list[list[Token]], list[str]]:
    """The stretches between these signs, and the signs. An indicator keeps its condition."""
    sides: list[list[Token]] = [[]]
    found, in_indicator = [], False
    for token in row:
        if token.text in signs and not in_indicator:
            found.append(token.text)
            sides.append([])
        else:
            sides[-1].append(token)
            in_indicator = token.text == "𝟙" or (in_indicator and token.text != "]")
    return sides, found


def holds(left: Any, relation: str, right: Any) -> bool:
    if relation in "=≈":
        rounded_left = isinstance(left, Shown) and not isinstance(right, Shown)
        return agrees(left, right) if rounded_left else agrees(right, left)
    if relation == "∈":
        return all(
            right.has(x) if isinstance(right, Interval) else x in right for x in np.ravel(left)
        )
    if agrees(float(left), float(right)):
        return relation in "≤≥"
    return relation == "≠" or bool(_ORDERS[relation](left, right))
