"""Check that the editions hold the same pages, anchors, code, claims, formulas and figures."""

import re
from collections import Counter

from .page import Fault, Page, Piece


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
                says = " ".join(key.split())
                says = says if len(says) < 90 else f"{says[:87]}..."
                faults.append(
                    page.fault(piece.start, f"the page has {says}, {other.path} does not")
                )
    if not in_step and not faults:
        faults.append(chinese.fault(0, f"headings or code are not in the order of {english.path}"))
    return faults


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
            case "statement" | "reference":
                entries.append((piece, f"the {piece.kind} {piece.tag}", False))
    return entries


def _placed(entries: list[tuple[Piece, str, bool]], by_section: bool) -> list[tuple[int, str]]:
    section, placed = 0, []
    for _, key, is_outline in entries:
        section += is_outline and by_section
        placed.append((section, key))
    return placed
