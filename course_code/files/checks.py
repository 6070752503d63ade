"""Checks of single rows, and the wording that refusals and notes share."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats, Ints
from ..listing import Id
from ..messages import say
from .ids import UNKNOWN, Directory
from .rows import IdColumn, Rows

_ENDLESS = 1e100  # a coordinate past this would overflow an area


def refuse_not_finite(rows: Rows, values: Floats, key: str, cause: str) -> None:
    columns = np.atleast_2d(values.T)  # NumPy is far faster down a column than along a short row
    if len(values) and not all(np.abs(column).max() < _ENDLESS for column in columns):
        place = rows.place(int(np.argwhere(~(np.abs(values) < _ENDLESS))[0, 0]))
        raise ValueError(say("files.not_finite", place=place, key=key, cause=say(cause)))


def unknown_ids(
    rows: Rows, column: IdColumn, found: Ints, directory: Directory, by_name: bool = False
) -> tuple[str, str]:
    """Which ids the truth does not list, worded for a refusal and for a note that they are dropped.

    `found` has the row of each id.
    """
    bad = np.flatnonzero(found[column.places] == UNKNOWN)
    written = [name or key for key, name in zip(column.ids, column.names, strict=False)]
    keys = written if by_name and written else column.ids
    key, word = ("image_id", "image") if directory.are_files else ("category_id", "class")
    facts = {
        "count": len(bad),
        "total": len(column.places),
        "what": say(f"files.{key if rows.is_coco and not (by_name and written) else word}"),
        "ids": some([keys[place] for place in np.unique(column.places[bad])]),
    }
    place = say("files.row", row=int(bad[0])) if rows.is_coco else rows.place(int(bad[0]))
    listed = some(directory.names if by_name else directory.ids)
    return (
        say("files.unknown", path=rows.path, place=place, listed=listed, **facts),
        say("files.dropped", name=rows.path.name, **facts),
    )


def some(ids: Sequence[Id]) -> str:
    """A few of the ids, to stand for all."""
    if len(ids) > 4:
        return f"{some(ids[:2])}, ..., {some(ids[-1:])}"
    return ", ".join(repr(key)[:80] for key in ids) or "[]"
