"""The report as plain text, with columns that line up in English and in Chinese."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

from ..findings.diagnosis import Diagnosis
from ..messages import Language
from .parts import Section, Table, shown, words
from .sections import findings, views
from .values import Values, as_dict

WIDTH = 64
_INDENT = "  "
_HAN = "\u3000-\u9fff\uff00-\uffef"
# Where a line may end: after a word or a Chinese character, with the punctuation that clings to it.
_UNBROKEN = re.compile(f" *[（“]*(?:[{_HAN}]|[^ “{_HAN}]+|“)[，。、；：？！）”]*")


def report(
    diagnosis: Diagnosis,
    class_names: Sequence[str] | None = None,
    *,
    language: Language = "en",
    **options: Any,
) -> str:
    """The text that the command prints. `class_names[label]`, if given, names each class.

    `language` is `en` or `zh`. The other options are those of `as_dict`.
    """
    return as_text(as_dict(diagnosis, class_names, language=language, **options), language)


def as_text(values: Values, language: Language) -> str:
    """Lay out what `as_dict` gave."""
    notes = [Section("note", words("note"), note) for note in values["notes"]]
    sections = [*findings(values), *notes, *views(values)]
    return "\n\n".join("\n".join(_lines(s, language)) for s in sections if s.brief != 0)


def columns(text: str) -> int:
    """How wide a terminal shows it: a Chinese character takes two columns, and an accent none."""
    return sum(
        0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF")
        for c in text
    )


def _lines(section: Section, language: Language) -> list[str]:
    body = _wrapped(shown(section.lead, language))
    if section.table:
        body += _table(section.table, section.brief, language)
    for remark in section.remarks:
        body += _wrapped(shown(remark, language))
    return [shown(section.title, language), *(_INDENT + line for line in body)]


def _table(table: Table, brief: int | None, language: Language) -> list[str]:
    rows = [table.head, *table.rows[:brief]]
    cells = [[shown(cell, language) for cell in row] for row in rows if row]
    widths = [max(map(columns, column)) for column in zip(*cells, strict=True)]

    def padded(cell: str, width: int, side: str) -> str:
        space = " " * (width - columns(cell))
        return cell + space if side == "l" else space + cell

    lines = ["  ".join(map(padded, row, widths, table.align)).rstrip() for row in cells]
    if brief and len(table.rows) > brief:
        lines.append(shown(words("more_elsewhere"), language))
    return lines


def _wrapped(text: str) -> list[str]:
    lines: list[str] = []
    for piece in _UNBROKEN.findall(text):
        if lines and columns(_INDENT + lines[-1] + piece) <= WIDTH:
            lines[-1] += piece
        else:
            lines.append(piece.lstrip())
    return lines
