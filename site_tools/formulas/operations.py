"""What each sign, bracket and function of a formula does."""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from .mathml import NotationError

FUNCTIONS: dict[str, Callable[..., Any]] = {
    "log": math.log, "ln": math.log, "exp": math.exp, "min": min, "max": max, "sin": math.sin,
    "cos": math.cos, "tan": math.tan, "arctan": math.atan, "tanh": math.tanh,
}  # fmt: skip
OVER_RANGE: dict[str, Callable[..., Any]] = {"∑": sum, "∏": math.prod, "min": min, "max": max}
SUMS = {"+": operator.add, "−": operator.sub, "∪": operator.or_}
TERMS = {"/": operator.truediv, "÷": operator.truediv, "∩": operator.and_}
TERMS |= dict.fromkeys("⋅·×", operator.mul)
BRACKETS: dict[str, tuple[str, Callable[[Any], Any]]] = {
    "(": (")", lambda inside: inside),
    "[": ("]", lambda inside: inside),
    "{": ("}", lambda inside: set(np.ravel(inside))),
    "|": ("|", lambda inside: len(inside) if isinstance(inside, set) else abs(inside)),
    "⌊": ("⌋", math.floor),
    "⌈": ("⌉", math.ceil),
    "‖": ("‖", np.ravel),
}


def operand(value: Any) -> Any:
    return np.asarray(value) if isinstance(value, list | tuple) else value


def entry(array: Any, at: Any) -> Any:
    for index in map(whole, np.ravel(at)):
        if not 0 <= index < len(array):
            raise IndexError(f"there is no entry {index}: to count from 1, bind x=[0, *values]")
        array = array[index]
    return array


def whole(value: Any) -> int:
    if value != int(value):
        raise NotationError(f"{value} is not a whole number")
    return int(value)
