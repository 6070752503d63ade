"""The ways in which two files come to number the same images or classes differently."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Ints
from ...listing import Id
from ...messages import say

# The ids of COCO's 80 classes, which leave gaps between 1 and 90.
COCO_IDS = [k for k in range(1, 91) if k not in (12, 26, 29, 30, 45, 66, 68, 69, 71, 83)]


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
    own = {key: row for row, key in enumerate(map(_whole, listed))}
    row_of = {key: row for key, row in own.items() if isinstance(key, int)}
    as_given = np.array([own.get(key, -1) for key in numbers])
    ways = [
        Renumbering(np.array([meaning.get(key, -1) for key in numbers]), text)
        for text, meaning in _meanings(
            {key for key in numbers if isinstance(key, int)}, row_of, listed
        )
    ]
    for by in (-1, 1, -2, 2, -3, 3) if (as_given >= 0).all() and len(listed) else ():
        text = say("findings.late" if by > 0 else "findings.early", by=abs(by))
        ways.append(Renumbering((as_given - by) % len(listed), text))
    distinct: dict[bytes, Renumbering | None]
    distinct = {as_given.tobytes(): None, np.full_like(as_given, -1).tobytes(): None}
    return [way for way in ways if distinct.setdefault(way.rows.tobytes(), way) is way]


def _meanings(
    used: set[int], row_of: dict[int, int], listed: Sequence[Id]
) -> Iterator[tuple[str, dict[Id, int]]]:
    """Each way's phrase, with the position that each id would stand for."""

    def shifted(by: int) -> tuple[str, dict[Id, int]]:
        text = say("findings.too_high" if by > 0 else "findings.too_low", by=abs(by))
        return text, {key + by: row for key, row in row_of.items()}

    yield from map(shifted, (-1, 1))
    for first in (0, 1):
        yield say("findings.by_position", first=first), {first + k: k for k in range(len(listed))}
    yield from map(shifted, (-2, 2, -3, 3))
    if used and row_of:
        yield from map(shifted, (min(used) - min(row_of), max(used) - max(row_of)))
    if len(listed) == len(COCO_IDS):
        yield say("findings.with_coco_gaps"), {key: row for row, key in enumerate(COCO_IDS)}
    # COCO's unused ids may be listed too.
    if len(listed) <= max(COCO_IDS) + 1 and set(COCO_IDS) <= set(row_of):
        yield say("findings.without_coco_gaps"), dict(enumerate(map(row_of.__getitem__, COCO_IDS)))


def _whole(key: Id) -> Id:
    """The whole number that an id spells, or else the id."""
    if isinstance(key, str):
        return int(key) if key.isdecimal() and len(key) < 30 else key
    return int(key) if isinstance(key, float) and key.is_integer() else key
