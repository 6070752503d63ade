"""Array types, and the input checks that every module shares."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]

CHUNK = 30_000
"""Pairs of boxes to compare at a time: this bounds memory and stays in the processor's cache."""


def as_floats(values: ArrayLike, name: str) -> Floats:
    """Convert to float64, in which no area of int16 or float16 boxes can overflow."""
    try:
        return np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name}{_odd_row(values)}: expected numbers, in equal rows") from error


def _odd_row(values: Any) -> str:
    """Point at the first row that is not numbers, or not as long as the first."""
    for row, value in enumerate(values if isinstance(values, list | tuple) else []):
        try:
            np.asarray([values[0], value], dtype=np.float64)
        except (TypeError, ValueError):
            return f", row {row}"
    return ""


def refuse(bad: Bools | np.bool_, values: NDArray[Any], name: str, problem: str) -> None:
    """Raise a ValueError that names the first row of `values` in which `bad` is true."""
    if bad.any():
        rows = np.atleast_1d(values)
        row = int(np.argwhere(np.atleast_1d(bad))[0, 0])
        raise ValueError(f"{name}, row {row}: {rows[row].tolist()} {problem}")


def as_finite(values: ArrayLike, name: str) -> Floats:
    """Convert to float64, refusing NaN and infinity."""
    numbers = as_floats(values, name)
    refuse(~np.isfinite(numbers), numbers, name, "is not finite (NaN or infinity)")
    return numbers


def one_each(values: ArrayLike, count: int, name: str) -> NDArray[Any]:
    """Return `count` values. A single value stands for all of them."""
    column = np.asarray(values)
    if column.shape not in [(), (count,)]:
        raise ValueError(f"{name}: expected {count} values, one a row, got shape {column.shape}")
    if column.dtype.kind == "f":
        as_finite(column, name)
    return np.broadcast_to(column, (count,))


def float_or_array(values: Floats) -> Any:
    """Return a Python float for a single value, and the array otherwise."""
    return float(values) if values.ndim == 0 else values


def run_starts(*columns: NDArray[Any]) -> Bools:
    """Mark the rows at which any of the sorted columns takes a new value."""
    starts = np.zeros(len(columns[0]), dtype=bool)
    starts[:1] = True
    for column in columns:
        starts[1:] |= column[1:] != column[:-1]
    return starts


def stable_order(values: Floats | Ints) -> Ints:
    """A stable argsort. For speed: NumPy's unstable sort is so fast that it pays to mend ties."""
    order = np.argsort(values)
    tie = np.cumsum(run_starts(values[order]), dtype=np.int64) * len(order)
    return (np.sort(tie + order) - tie).astype(np.intp, copy=False)
