"""When does a number on the page agree with a value from the code?"""

import math
from numbers import Real
from typing import Any, Self

import numpy as np


class Shown(float):
    """A number as printed. `slack` is how far the true value may be: half its last digit."""

    slack = 0.0

    @classmethod
    def read(cls, text: str) -> Self:
        """Decimals and percentages may be rounded; integers and fractions are exact."""
        digits, _, denominator = text.replace("−", "-").replace(",", "").rstrip("%").partition("/")
        unit = 0.01 if text.endswith("%") else 1
        number = cls(float(digits) / float(denominator or 1) * unit)
        if not denominator and ("." in digits or unit != 1):
            number.slack = 0.5 * unit * 10 ** -len(digits.partition(".")[2])
        return number

    def __neg__(self) -> "Shown":
        negative = Shown(-float(self))
        negative.slack = self.slack
        return negative


def agrees(shown: Any, value: Any) -> bool:
    """Compare two numbers, or two vectors or matrices entry by entry."""
    if np.ndim(shown) or np.ndim(value):
        return np.shape(shown) == np.shape(value) and all(map(agrees, shown, value))
    if not isinstance(shown, Real) or not isinstance(value, Real) or isinstance(value, bool):
        return False
    a, b = float(shown), float(value)
    return math.isclose(a, b, rel_tol=1e-9, abs_tol=getattr(shown, "slack", 0) + 1e-12)


def describe(value: Any) -> str:
    if isinstance(value, Real) and not isinstance(value, bool):
        return f"{float(value):.8g}"
    if isinstance(value, list | tuple | np.ndarray) and np.ndim(value):
        return f"[{', '.join(map(describe, value))}]"
    return repr(value)
