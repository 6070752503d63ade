"""Faults that lie between the pieces: beside a number, or in a word that its sentence checks.

The rules read an outline of the page, in which one mark stands for each piece.
"""

import re
from collections.abc import Iterator

from ..formulas.shown import Shown
from .page import Fault, Page, Piece
from .vocabulary import CHANGES, METRICS, NEEDS_TAG, NEGATION, VERDICTS, any_of, plain
from .words import holds

# Marks: a checked quantity, a statement, a list marker, and any other piece.
N, STATEMENT, ITEM, OTHER = "\ue000\ue001\ue002\ue003"

_NO_EMPHASIS = re.compile(r"(?:\s(?=\* )|-->(?=\*\d))(?P<star>\*)")  # a bullet, or a product
_SENTENCE = re.compile(
    rf"(?:(?![.?!;](?:[\s{STATEMENT}]|\Z)|\n\s*(?:\n|[-*] |{ITEM}))[^|。？！；])+"
    rf"[.?!;。？！；]?(?:\s*{STATEMENT})*"
)
_COMPARISON = re.compile(
    rf"(?P<negation>{NEGATION}\s*)?(?!less\s+the\b)"  # "A less the B" subtracts
    rf"(?P<word>{any_of({*NEEDS_TAG, *CHANGES} - VERDICTS.keys())})"
)
_FROM_TO = re.compile(rf"[^{N},，]{{0,40}}?\bfrom\s+({N})[^{N},，]{{0,20}}?\bto\s+({N})")
_FROM, _TO = re.compile(rf"[从由]\s*({N})[^{N}，]{{0,6}}\Z"), re.compile(rf"[了到至为]*\s*({N})")
_BOUND = re.compile(rf"(?:\s+than)?(?:\s+an?\s+\w+\s+of)?\s*{N}")
_OR_MORE = re.compile(rf"{N}[^{N},，]{{0,12}}?(?:\bor\s+|或)\Z")
_VERDICT = any_of(VERDICTS.keys() & NEEDS_TAG)
_IS_VERDICT = re.compile(
    rf"(?:\b(?:is|are|becomes?|as)\s+(?:still\s+)?(?:an?\s+|the\s+)?|是|成了|成为|变成|判为|算作?)"
    rf"(?P<word>{_VERDICT})|(?P<last>{_VERDICT})(?={STATEMENT})"
)
_RESULT_ROW = re.compile(rf"(?m)^ *\|.*(?<=\|) *{N} *\|.*")
_VERDICT_CELL = re.compile(rf"(?<=[|:：{OTHER}]) *(?P<word>{_VERDICT})(?= *[|:：{STATEMENT}])")
_OPERATOR = r"[+＋*÷/^=＝<>≤≥≈＜＞]|\s[-−–]\s|−|plus|minus|times|divided by|加上?|减去?|乘以?|除以"
_BESIDE = {
    rf"{N}\s*(?:[%％‰]|per\s?cent\b)|百分之\s*{N}": "put the % before the tag, and give the share",
    rf"{N}(?:\s*(?:hundred|thousand|[mb]illion|dozen)\b|[kKM]\b|\s*[百千万亿]|\s*成(?![为了]))"
    rf"|{N}[.,]?{N}|(?<![\w{N}{OTHER})])\.{N}|{N}\s*分之": "write the whole number before one tag",
    rf"(?<![{N}A-Za-z—])(?:[-−–—－‐‑‒﹣]|负\s*){N}|\b(?:minus|negative)\s+{N}": (
        "write a minus as − straight before the digits"
    ),
    rf"{N}\s*(?:{_OPERATOR})\s*{N}"
    rf"|{N}\s*[×x]\s*{N}\s*(?:=|is|equals|makes|gives|是|等于|得)\s*{N}": (
        "write arithmetic as $math$, where it is worked out"
    ),
}


class Outline:
    """A page's prose without emphasis. `offsets` leads from each character back to the page."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.pieces = {piece.start: piece for piece in page.pieces}
        characters: list[tuple[int, str]] = []
        done = 0
        for piece in page.pieces:
            characters += enumerate(page.text[done : piece.start], done)
            characters += [(piece.start, character) for character in _mark(piece)]
            done = piece.match.end()
        characters += enumerate(page.text[done:], done)
        stars = {found.start("star") for found in _NO_EMPHASIS.finditer(page.text)}
        kept = [(at, c) for at, c in characters if c not in "*[" or at in stars]
        self.offsets = [at for at, _ in kept]
        self.text = "".join(character for _, character in kept)

    def piece(self, place: int) -> Piece:
        return self.pieces[self.offsets[place]]

    def is_result(self, place: int) -> bool:
        """Whether this is a checked quantity, and more than a constant such as `THRESHOLD`."""
        return self.text[place] == N and not re.fullmatch(
            r"[A-Z_]{2,}(\[.*\])?", self.piece(place).tag
        )

    def fault(self, start: int, end: int, problem: str) -> Fault:
        """A fault that quotes these characters of the outline as the reader sees them."""
        seen = (
            self.piece(place).seen if character in (N, OTHER) else character
            for place, character in enumerate(self.text[start:end], start)
        )
        says = " ".join("".join(seen).split())
        return self.page.fault(self.offsets[start], f'the page says "{says}", {problem}')


def sentence_faults(page: Page) -> list[Fault]:
    outline = Outline(page)
    faults = [*_beside_numbers(outline), *_list_markers(page), *_verdicts_in_rows(outline)]
    for sentence in _SENTENCE.finditer(outline.text):
        if N in sentence[0] or STATEMENT in sentence[0]:
            faults += _comparisons(outline, *sentence.span())
            faults += _verdicts(outline, *sentence.span())
            faults += _metrics(outline, *sentence.span())
    return sorted(set(faults))


def _beside_numbers(outline: Outline) -> Iterator[Fault]:
    for pattern, advice in _BESIDE.items():
        for found in re.finditer(pattern, outline.text):
            yield outline.fault(*found.span(), f"which is not what was checked: {advice}")


def _list_markers(page: Page) -> Iterator[Fault]:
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


def _comparisons(outline: Outline, start: int, end: int) -> Iterator[Fault]:
    text = outline.text
    for found in _COMPARISON.finditer(text, start, end):
        is_change = plain(found["word"]) in CHANGES
        if is_change and (ends := _ends_of_change(outline, found, start, end)):
            if not holds(found["word"], ends[0], ends[1], negated=bool(found["negation"])):
                yield outline.fault(*found.span(), f"but it goes from {ends[0]:g} to {ends[1]:g}")
            continue
        if plain(found["word"]) not in NEEDS_TAG or _OR_MORE.search(text, start, found.start()):
            continue
        # "NUMBER or more" and a lone "below NUMBER" set a bound, and compare nothing on the page.
        bound = _BOUND.match(text, found.end(), end)
        results = [place for place in range(start, end) if outline.is_result(place)]
        if set(results) - {bound and bound.end() - 1} or STATEMENT in text[found.end() : end]:
            order = "before, after" if is_change else "this, that"
            yield outline.fault(
                *found.span(),
                f"a comparison beside checked values: put <!--= {order} --> straight after it, "
                "or if it compares none of them, give it a sentence of its own",
            )


def _ends_of_change(outline: Outline, word: re.Match[str], start: int, end: int) -> list[float]:
    """The two numbers of "falls from A to B" or 从 A 降到 B, if that is what the page says."""
    text, places = outline.text, []
    if found := _FROM_TO.match(text, word.end(), end):
        places = [found.start(1), found.start(2)]
    elif (a := _FROM.search(text, start, word.start())) and (b := _TO.match(text, word.end())):
        places = [a.start(1), b.start(1)]
    shown = [outline.piece(place)["shown"] for place in places]
    return [Shown.read(number) for number in shown] if all(shown) else []


def _verdicts(outline: Outline, start: int, end: int) -> Iterator[Fault]:
    if not any(map(outline.is_result, range(start, end))):
        end = outline.text.rfind(STATEMENT, start, end) + 1
    for found in _IS_VERDICT.finditer(outline.text, start, end):
        yield _untagged_verdict(outline, *found.span(found.lastgroup or 0))


def _verdicts_in_rows(outline: Outline) -> Iterator[Fault]:
    """A row's first cell names the row. A verdict in a later one is a result."""
    for row in _RESULT_ROW.finditer(outline.text):
        second = outline.text.index("|", outline.text.index("|", row.start()) + 1)
        for found in _VERDICT_CELL.finditer(outline.text, second, row.end()):
            yield _untagged_verdict(outline, *found.span("word"))


def _untagged_verdict(outline: Outline, start: int, end: int) -> Fault:
    advice = "put <!--= code --> straight after it, with code that gives the verdict"
    return outline.fault(start, end, f"a verdict that nothing checks: {advice}")


def _metrics(outline: Outline, start: int, end: int) -> Iterator[Fault]:
    """A sentence that names one metric must not show only the values of another."""
    text, pattern = outline.text, re.compile(any_of(METRICS) + r"(?!\d)")
    named = list(pattern.finditer(text, start, end))
    tags = " ".join(outline.piece(place).tag for place in range(start, end) if text[place] == N)
    computed = {name.upper() for name in pattern.findall(tags)}
    if named and computed and not computed & {name[0].upper() for name in named}:
        yield outline.fault(*named[0].span(), f"the code gives {', '.join(sorted(computed))}")


def _mark(piece: Piece) -> str:
    match piece.kind:
        case "number":
            return N
        case "math":
            return N if piece["math_sign"] == "=" and piece["inline"] else OTHER
        case "word":
            return N if piece.is_quantity else OTHER
        case "markup":
            return piece["name"] or " " * piece.text.startswith("<br")
        case "statement":
            return STATEMENT
        case "item":
            return ITEM
        case "code" | "stray":
            return OTHER
    return "\n\n"
