"""Check that the editions hold the same pages, anchors, code, claims, formulas and figures."""

import re
from collections import Counter, defaultdict

from .page import Fault, Page, Piece
from .vocabulary import METRICS, UNITS, any_of, plain

_WORD = "a word checked by "
_UNIT = re.compile(rf"[\s*]*({any_of(UNITS)})")


def compare_editions(english: Page, chinese: Page) -> list[Fault]:
    """Headings and code come in the same order. Between them, word order is free."""
    editions = [(page, _entries(page)) for page in (english, chinese)]
    outlines = [[key for _, key, is_outline in entries if is_outline] for _, entries in editions]
    in_step = outlines[0] == outlines[1]
    faults = []
    for (page, entries), (other, theirs) in (editions, editions[::-1]):
        spare = Counter(_placed(theirs, in_step))
        for (piece, key, _), place in zip(entries, _placed(entries, in_step), strict=True):
            spare[place] -= 1
            if spare[place] < 0:
                says = " ".join((piece.text if key.startswith(_WORD) else key).split())
                says = says if len(says) < 90 else f"{says[:87]}..."
                faults.append(
                    page.fault(piece.start, f"the page has {says}, {other.path} does not")
                )
    if not in_step and not faults:
        faults.append(chinese.fault(0, f"headings or code are not in the order of {english.path}"))
    return faults + _other_units(english, chinese)


def _other_units(english: Page, chinese: Page) -> list[Fault]:
    """Where both editions put a unit after the same number, it is the same unit."""
    ours, theirs = _units(english), _units(chinese)
    return [
        page.fault(piece.start, f"the page says {piece.seen} {unit}, {other.path} has another unit")
        for page, mine, other, yours in (
            (english, ours, chinese, theirs),
            (chinese, theirs, english, ours),
        )
        for claim in mine.keys() & yours.keys()
        for unit, piece in mine[claim].items()
        if unit not in yours[claim]
    ]


def _units(page: Page) -> dict[str, dict[str, Piece]]:
    """For each number or formula, the units that follow it."""
    units: dict[str, dict[str, Piece]] = defaultdict(dict)
    for piece in page.pieces:
        if piece.kind in ("number", "math") and (unit := _UNIT.match(page.text, piece.match.end())):
            units["".join(piece.text.split())][UNITS[plain(unit[1])]] = piece
    return units


def _entries(page: Page) -> list[tuple[Piece, str, bool]]:
    """What must be the same, each with whether it is part of the outline."""
    entries = []
    for piece in page.pieces:
        match piece.kind:
            case "heading":
                anchor = re.search(r"\{ ?(#[\w-]+)", piece["title"])
                name = anchor[1] if anchor else piece["title"] * (piece["level"] != "#")
                entries.append((piece, f"the heading {piece['level']} {name}", True))
            case "block" | "fence":
                entries.append((piece, piece["body"], True))
            case "figure":
                entries.append((piece, f"the figure {piece['file']} {piece.tag}", False))
            case "number":
                entries.append((piece, f"{piece['shown']}<!--= {piece.tag} -->", False))
            case "math":
                tex = "".join((piece["display"] or piece["inline"]).split()).rstrip(".,")
                entries.append((piece, f"${tex}$ {piece.tag}", False))
            case "word" | "code" if piece.tag:
                # Each edition's word is checked by itself, and may take its values in any order.
                terms = " ".join(sorted(re.findall(r"\w+", piece.tag)))
                entries.append((piece, f"{_WORD}{terms}", False))
            case "markup" if piece["name"] in METRICS:
                entries.append((piece, f"one more {piece.text} in this section", False))
            case "statement" | "reference" | "live":
                entries.append((piece, f"the {piece.kind} {piece.tag}", False))
    return entries


def _placed(entries: list[tuple[Piece, str, bool]], by_section: bool) -> list[tuple[int, str]]:
    section, placed = 0, []
    for _, key, is_outline in entries:
        section += is_outline and by_section
        placed.append((section, key))
    return placed
