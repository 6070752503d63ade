"""One-to-one assignment of rows to columns: greedy, and optimal by the Hungarian method."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints, as_finite

Move = Literal["start", "lower", "assign"]

_FLOAT_ERROR = 1e-12  # an entry this small is a zero, and lowering it is no move worth showing


@dataclass(frozen=True)
class Assignment:
    """Row `rows[k]` goes with column `columns[k]`, for a cost of `total`. Rows ascend."""

    rows: Ints
    columns: Ints
    total: float

    @property
    def pairs(self) -> list[tuple[int, int]]:
        """The `(row, column)` pairs."""
        return list(zip(self.rows.tolist(), self.columns.tolist(), strict=True))


@dataclass(frozen=True)
class HungarianStep:
    """The table after one `move`, made to find `row` a column.

    `reduced` is the cost less the price of each row and column. No entry is negative, and each
    of the `pairs` made so far sits on a zero.
    """

    move: Move
    row: int
    reduced: Floats
    row_prices: Floats
    column_prices: Floats
    pairs: list[tuple[int, int]]


def assign(cost: ArrayLike) -> Assignment:
    """The one-to-one assignment with the least total cost.

    The table may be rectangular. Everything on its shorter side is assigned.

    >>> best = assign([[1, 2], [2, 9]])
    >>> best.pairs, best.total
    ([(0, 1), (1, 0)], 4.0)
    """
    table = _as_table(cost)
    tall = table.shape[0] > table.shape[1]
    method = _Hungarian(np.ascontiguousarray(table.T) if tall else table)
    for _ in method.moves():
        pass
    rows, columns = np.arange(len(method.column_of)), method.column_of
    return _assignment(table, columns, rows) if tall else _assignment(table, rows, columns)


def assign_greedily(cost: ArrayLike) -> Assignment:
    """Take the cheapest free pair again and again. Simple, and not always the cheapest in all.

    >>> assign_greedily([[1, 2], [2, 9]]).total
    10.0
    """
    table = _as_table(cost)
    rows, columns = np.unravel_index(np.argsort(table, axis=None, kind="stable"), table.shape)
    column_of, used = dict[int, int](), set[int]()
    for row, column in zip(rows.tolist(), columns.tolist(), strict=True):
        if row not in column_of and column not in used:
            column_of[row] = column
            used.add(column)
            if len(used) == min(table.shape):
                break
    return _assignment(table, *np.array(list(column_of.items()), dtype=int).reshape(-1, 2).T)


def hungarian_steps(cost: ArrayLike) -> list[HungarianStep]:
    """Every move that `assign` makes on a table with no more rows than columns.

    `start` takes each row's minimum off the row, `lower` changes prices to make a new zero,
    and `assign` gives one more row a zero of its own.

    >>> [step.move for step in hungarian_steps([[1, 2], [2, 9]])]
    ['start', 'assign', 'lower', 'assign']
    """
    table = _as_table(cost)
    if table.shape[0] > table.shape[1]:
        raise ValueError("cost: more rows than columns; step through its transpose")
    method = _Hungarian(table)
    return [
        HungarianStep(
            move,
            row,
            table - method.row_price[:, None] - method.column_price,
            method.row_price.copy(),
            method.column_price.copy(),
            [(i, j) for i, j in enumerate(method.column_of.tolist()) if j >= 0],
        )
        for move, row in method.moves()
    ]


class _Hungarian:
    """Prices and pairs for a table with no more rows than columns.

    Taking a price off a whole row or column changes no ranking of complete assignments. The
    method adjusts prices, never making an entry negative, until each row has a zero to itself.
    """

    def __init__(self, cost: Floats) -> None:
        self.cost = cost
        self.row_price = cost.min(axis=1, initial=np.inf)
        self.column_price = np.zeros(cost.shape[1])
        self.column_of = np.full(cost.shape[0], -1)
        self.row_of = np.full(cost.shape[1], -1)

    def moves(self) -> Iterator[tuple[Move, int]]:
        yield "start", 0
        for row in range(len(self.cost)):
            yield from self._seat(row)

    def _seat(self, newcomer: int) -> Iterator[tuple[Move, int]]:
        """Follow zeros from `newcomer`, through the rows that hold them, to a free column."""
        rows, columns = [newcomer], list[int]()  # reached so far
        gap = np.full(len(self.row_of), np.inf)  # each column's least entry in a reached row
        via = np.full(len(self.row_of), -1)  # and the row of that entry
        unreached = np.ones(len(self.row_of), dtype=bool)
        while True:
            reduced = self.cost[rows[-1]] - self.row_price[rows[-1]] - self.column_price
            closer = unreached & (reduced < gap)
            gap[closer], via[closer] = reduced[closer], rows[-1]
            column = int(gap.argmin())
            if (step := gap[column]) > 0:  # no zero to follow, so make one
                self.row_price[rows] += step
                self.column_price[columns] -= step
                gap -= step
                if step > _FLOAT_ERROR:
                    yield "lower", newcomer
            if self.row_of[column] < 0:
                break
            rows.append(self.row_of[column])
            columns.append(column)
            unreached[column], gap[column] = False, np.inf

        while column >= 0:  # each row on the path moves over, leaving its column to the next
            row = via[column]
            self.row_of[column] = row
            self.column_of[row], column = column, self.column_of[row]
        yield "assign", newcomer


def _as_table(cost: ArrayLike) -> Floats:
    table = as_finite(cost, "cost")
    if table.ndim != 2:
        raise ValueError(f"cost: expected a table of rows and columns, got shape {table.shape}")
    return table


def _assignment(table: Floats, rows: Ints, columns: Ints) -> Assignment:
    order = np.argsort(rows)
    return Assignment(rows[order], columns[order], float(table[rows, columns].sum()))
