"""With no tag to say which values it is about, a general formula must hold for any."""

import random
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from .arithmetic import NoValueError
from .formula import Formula
from .mathml import FUNCTION_NAMES, spelling, symbol, walk
from .tag import at

_CURE = "a formula that does not hold for all values needs a <!--= code for ... --> tag"
_TRIALS = 20


def counterexample(formula: Formula, scope: dict[str, Any]) -> str | None:
    functions, tried = _functions(scope), False
    for problem, bound in trials(formula, scope):
        if problem:
            return f"{problem}{at(bound)}: {_CURE}"
        tried = True
    if not tried:
        _values(formula, functions, {}, random.Random(0).random)  # raises what stopped every trial
    called = _always_before_a_bracket(formula) - {*functions, *FUNCTION_NAMES, "pi"}
    return f"but {min(called)} may be a function: bind it in a tag" if called else None


def trials(
    formula: Formula, scope: dict[str, Any]
) -> Iterator[tuple[str | None, dict[str, float]]]:
    """What is wrong at zeros, ones, positive numbers and numbers of both signs, and the numbers."""
    functions, draw = _functions(scope), random.Random(0)

    def positive() -> float:
        return round(10 ** draw.uniform(-1, 1), 3)

    def signed() -> float:
        return draw.choice((-1, 1)) * positive()

    for number in [positive, signed] * _TRIALS + [lambda: 0.0, lambda: 1.0]:
        bound: dict[str, float] = {}
        with suppress(ArithmeticError, TypeError, ValueError):  # such as the log of a negative
            yield formula.broken_link(_values(formula, functions, bound, number)), bound


def _functions(scope: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in scope.items() if callable(value)}


def _values(
    formula: Formula,
    functions: dict[str, Any],
    bound: dict[str, float],
    number: Callable[[], float],
) -> list[Any]:
    """The value of each side. Each symbol that has no value gets a number, in `bound`."""
    while True:
        try:
            return formula.values(functions | bound)
        except NoValueError as missing:
            bound[missing.name] = number()


def _always_before_a_bracket(formula: Formula) -> set[str]:
    """The f of f(x), which would pass for a factor."""
    before, alone = set[str](), set[str]()
    for row in [formula.row, *(part for token in walk(formula.row) for part in token.parts)]:
        for k in range(len(row)):
            end = k + 2 if symbol(row[k : k + 2]) else k + 1
            if name := symbol(row[k:end]):
                (before if spelling(row[end : end + 1]) == "(" else alone).add(name)
    return before - alone
