"""What stands beside a checked number, and would make a reader see another."""

import re
from collections.abc import Iterator

from .outline import OTHER, N, Outline
from .page import Fault, Page

_OPERATOR = r"[+＋*÷/^=＝<>≤≥≈＜＞]|\s[-−–]\s|−|plus|minus|times|divided by|加上?|减去?|乘以?|除以"
_BESIDE = {
    rf"{N}\s*(?:[%％‰]|per\s?cent\b)|百分之\s*{N}": "put the % before the tag, and give the share",
    rf"{N}(?:\s*(?:hundred|thousand|[mb]illion|dozen)\b|[kKM]\b|\s*[百千万亿]|\s*成(?![为了]))"
    rf"|{N}[.,]?{N}|(?<![\w{N}{OTHER})])\.{N}|{N}\s*分之": "write the whole number before one tag",
    rf"(?<![{N}A-Za-z—])(?:[-−–—－‐‑‒﹣]|负\s*|&minus;|&ndash;){N}|\b(?:minus|negative)\s+{N}": (
        "write a minus as − straight before the digits"
    ),
    rf"{N}(?!\s*\n *[-*+] )\s*(?:{_OPERATOR})\s*{N}"
    rf"|{N}\s*[×x]\s*{N}\s*(?:=|is|equals|makes|gives|是|等于|得)\s*{N}": (
        "write arithmetic as $math$, where it is worked out"
    ),
}


def beside_numbers(outline: Outline) -> Iterator[Fault]:
    for pattern, advice in _BESIDE.items():
        for found in re.finditer(pattern, outline.text):
            yield outline.fault(*found.span(), f"which is not what was checked: {advice}")


def list_markers(page: Page) -> Iterator[Fault]:
    """Markdown starts a list only after an empty line. Elsewhere "1. " is a number."""
    for piece in page.pieces:
        if piece.kind == "item":
            above = re.split(
                r"\n *\n|^ *(?:#|!!!|\?\?\?).*\n", page.text[: piece.start], flags=re.M
            )
            earlier = re.findall(r"(?m)^ *(\d+)\. ", above[-1])
            number = int(piece.text.strip(". "))
            is_next = earlier and number in (1, int(earlier[-1]) + 1)
            follows_an_item = above[-1].startswith("    ") and number > 1 and not earlier
            if above[-1].strip() and not is_next and not follows_an_item:
                yield page.fault(
                    piece.start,
                    f"the page says {number}, and no tag accounts for it: "
                    "tag it, or if it starts a list, put an empty line above it",
                )
