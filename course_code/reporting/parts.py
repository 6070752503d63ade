"""The parts that a report is put together from, whether it is shown as text or as HTML."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..messages import Language, say, translate


@dataclass(frozen=True)
class Table:
    """Rows of cells under a `head`. `align` has a letter for each column: `l` or `r`."""

    head: Sequence[str]
    align: str
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Section:
    """A `title`, then a `lead`, a `table`, and `remarks` on it. Its `name` says what it is about.

    In a text report the table stops after `brief` rows, and the section is left out if that is 0.
    """

    name: str
    title: str
    lead: str = ""
    table: Table | None = None
    remarks: Sequence[str] = ()
    brief: int | None = None


def words(name: str, /, **values: Any) -> str:
    """A message of the report."""
    return say(f"report.{name}", **values)


def term(name: str) -> str:
    """What the figures call a type of error or a box fault."""
    return say(f"figures/terms.{name}")


def head(*names: str) -> list[str]:
    """The titles of columns."""
    return [words(f"column_{name}") for name in names]


def metric(value: float | None) -> str:
    return words("undefined") if value is None else f"{value:.3f}"


def shown(text: str, language: Language) -> str:
    """Text as the reader sees it. A name from a file cannot steer the terminal, or hide."""
    text = translate(text, language)
    if text.isprintable():
        return str(text)
    return "".join(
        c if c.isprintable() or unicodedata.category(c) == "Zs" else ascii(c)[1:-1] for c in text
    )
