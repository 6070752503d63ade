"""Where the marks of the HTML report's drawings go. The template turns them into SVG."""

from itertools import groupby

import numpy as np

from .parts import term, words
from .photos import window
from .values import Values

MATRIX_CLASSES = 12
"""A matrix shows at most this many classes. The others share a row and a column."""


def staircase(curve: list[float]) -> str:
    """An SVG path around the area under a curve, on a grid 101 wide and 50 high.

    >>> staircase([1.0] * 51 + [0.0] * 50)
    'M0 50V0h51V50h50V50z'
    """
    depths = [round(50 * (1 - precision)) for precision in curve]
    return f"M0 50{''.join(f'V{y}h{len(list(run))}' for y, run in groupby(depths))}V50z"


def matrix(sparse: Values) -> Values:
    """The `names` and the `rows` of cells to show, with the most confused classes kept apart."""
    names, count = sparse["classes"][:-1], np.array(sparse["count"], dtype=int)
    reported, true = (np.array(sparse[side], dtype=int) for side in ("reported", "true"))
    confused = (reported != true) & (np.maximum(reported, true) < len(names))
    weight = np.zeros((2, len(names) + 1))  # by class: its boxes, and those in a confused pair
    for side in (reported, true):
        np.add.at(weight.T, side, np.column_stack([count, count * confused]))
    order = np.lexsort(-weight[:, :-1])
    kept = np.sort(order[:MATRIX_CLASSES]).tolist()

    labels = [names[c] for c in kept] + [words("other_classes")] * (len(kept) < len(names))
    place = np.full(len(names) + 1, len(kept))
    place[kept], place[-1] = range(len(kept)), len(labels)
    cells = np.zeros((len(labels) + 1,) * 2, dtype=int)
    np.add.at(cells, (place[reported], place[true]), count)
    shade = (cells / np.maximum(cells.sum(axis=0), 1)).round(2)  # its share of the true class
    return {
        "merged": len(kept) < len(names),
        "names": [*labels, term("background")],
        "rows": [
            list(zip(*row, strict=True)) for row in zip(cells.tolist(), shade.tolist(), strict=True)
        ],
    }


def outlines(case: Values) -> dict[str, list[float]]:
    """The boxes of a case as x, y, width and height, in hundredths of its window."""
    left, top, side = window(case)
    found = {}
    for name in filter(case.get, ("true_box", "box")):
        low, high = np.sort(np.reshape(case[name], (2, 2)), axis=0)  # its size may be negative
        found[name] = (np.append(low - (left, top), high - low) * 100 / side).round(1).tolist()
    return found
