"""The ways in which two files come to number the same images or classes differently."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Ints
from ...listing import Id
from ...messages import say

# The ids of COCO's 80 classes, which leave gaps between 1 and 90.
_COCO_IDS = [k for k in range(1, 91) if k not in (12, 26, 29, 30, 45, 66, 68, 69, 71, 83)]


@dataclass(frozen=True)
class Renumbering:
    """`rows` has each used id's position among the listed ones, or -1. `text` is a phrase."""

    rows: Ints
    text: str


def renumberings(used: Sequence[Id], listed: Sequence[Id]) -> list[Renumbering]:
    """What the ids that results use could mean, other than themselves. The simplest is first.

    >>> [(way.text, way.rows.tolist()) for way in renumberings([0, 1], [1, 5])][:2]
    [('1 too low', [0, -1]), ('numbered by position, from 0', [0, 1])]
    """
    numbers = [_whole(key) for key in used]
    row_of = {key: row for row, key in enumerate(map(_whole, listed)) if key is not None}
    tried = [[-1] * len(used), [row_of.get(key, -1) for key in numbers if key is not None]]
    ways = []
    for text, meaning in _meanings({key for key in numbers if key is not None}, row_of, listed):
        rows = [-1 if key is None else meaning.get(key, -1) for key in numbers]
        if rows not in tried:
            tried.append(rows)
            ways.append(Renumbering(np.array(rows), text))
    return ways


def _meanings(
    used: set[int], row_of: dict[int, int], listed: Sequence[Id]
) -> Iterator[tuple[str, dict[int, int]]]:
    """Each way's phrase, with the position that each id would stand for."""

    def shifted(by: int) -> tuple[str, dict[int, int]]:
        text = say("findings.too_high" if by > 0 else "findings.too_low", by=abs(by))
        return text, {key + by: row for key, row in row_of.items()}

    yield from map(shifted, (-1, 1))
    for first in (0, 1):
        yield say("findings.by_position", first=first), {first + k: k for k in range(len(listed))}
    yield from map(shifted, (-2, 2, -3, 3))
    if used and row_of:
        yield from map(shifted, (min(used) - min(row_of), max(used) - max(row_of)))
    if len(listed) == len(_COCO_IDS):
        yield say("findings.with_coco_gaps"), {key: row for row, key in enumerate(_COCO_IDS)}
    if set(_COCO_IDS) <= set(row_of):  # the truth may list the unused ids too
        yield say("findings.without_coco_gaps"), dict(enumerate(map(row_of.__getitem__, _COCO_IDS)))


def _whole(key: Id) -> int | None:
    """The whole number that an id spells, if any."""
    if isinstance(key, str):
        return int(key) if key.isdecimal() and len(key) < 30 else None
    return int(key) if float(key).is_integer() else None
