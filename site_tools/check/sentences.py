"""Comparisons, verdicts and names of metrics that their sentence makes into claims."""

import re
from collections.abc import Iterator

from ..formulas.shown import Shown
from .beside import beside_numbers, list_markers
from .outline import ITEM, OTHER, STATEMENT, N, Outline
from .page import Fault, Page
from .vocabulary import CHANGES, METRICS, NEEDS_TAG, NEGATION, RELATIONS, VERDICTS, any_of, plain
from .words import holds

Pair = tuple[float, float]

# A sentence also ends with its paragraph, list item or cell. It keeps the statements after it.
_SENTENCE = re.compile(
    rf"(?:(?![.?!;](?:[\s{STATEMENT}]|\Z)|\n\s*(?:\n|[-*] |{ITEM}))[^|。？！；])+"
    rf"[.?!;。？！；]?(?:\s*{STATEMENT})*"
)
_COMPARISON = re.compile(
    rf"(?P<negation>{NEGATION}\s*)?(?!less\s+the\b)"  # "A less the B" subtracts
    rf"(?P<word>{any_of({*NEEDS_TAG, *CHANGES} - VERDICTS.keys())})"
)
# Comparisons that show both their numbers: "falls from A to B", 从 A 降到 B, "A is less than B".
_FROM_TO = re.compile(rf"[^{N},，]{{0,40}}?\bfrom\s+({N})[^{N},，]{{0,20}}?\bto\s+({N})")
_FROM, _TO = re.compile(rf"[从由]\s*({N})[^{N}，]{{0,6}}\Z"), re.compile(rf"[了到至为]*\s*({N})")
_UP_TO = re.compile(rf"\bfrom\s+(?P<a>{N})\s+(?P<word>up|down)\s+to\s+(?P<b>{N})")
_BETWEEN = re.compile(
    rf"(?P<a>{N})\s*(?:is\s+|(?=equals|exceeds|beats|[不大小高低多少等超]))(?:the\s+)?"
    rf"(?P<negation>{NEGATION}\s*)?(?P<word>{any_of(RELATIONS.keys() - CHANGES.keys())})"
    rf"(?<=[a-z于过])\s*(?:(?:than|as|to)\s+)?(?P<b>{N})"
)
# 比 … 高, where 比 is no part of a word such as 交并比 or 比例.
_THAN = re.compile(
    rf"(?<![并寸对分之])比(?![例较如值率])[^，：{OTHER}]{{1,12}}?"
    r"([高低大小多少快慢])(?![小约概多少])"
)
# What stands after and before a word that only sets a bound.
_BOUND = re.compile(rf"(?:\s+than)?(?:\s+an?\s+\w+\s+of)?\s*{N}")
_OR_MORE = re.compile(rf"{N}[^{N},，]{{0,12}}?(?:\bor\s+|或)\Z")
_VERDICT = any_of(VERDICTS.keys() & NEEDS_TAG)
_IS_VERDICT = re.compile(
    rf"(?:\b(?:is|are|becomes?|as)\s+(?:still\s+)?(?:an?\s+|the\s+)?|是|成了|成为|变成|判为|算作?)"
    rf"(?P<word>{_VERDICT})|(?P<last>{_VERDICT})(?={STATEMENT})"
)
_RESULT_ROW = re.compile(rf"(?m)^ *\|.*(?<=\|) *{N} *\|.*")
_VERDICT_CELL = re.compile(rf"(?<=[|:：{OTHER}]) *(?P<word>{_VERDICT})(?= *[|:：{STATEMENT}])")


def sentence_faults(page: Page) -> list[Fault]:
    outline = Outline(page)
    faults = [*beside_numbers(outline), *list_markers(page), *_verdicts_in_rows(outline)]
    for sentence in _SENTENCE.finditer(outline.text):
        if N in sentence[0] or STATEMENT in sentence[0]:
            faults += _comparisons(outline, *sentence.span())
            faults += _verdicts(outline, *sentence.span())
            faults += _metrics(outline, *sentence.span())
    return sorted(set(faults))


def _comparisons(outline: Outline, start: int, end: int) -> Iterator[Fault]:
    text = outline.text
    results = {place for place in range(start, end) if outline.is_result(place)}
    settled = set()
    for found in (*_BETWEEN.finditer(text, start, end), *_UP_TO.finditer(text, start, end)):
        if values := _shown(outline, found.start("a"), found.start("b")):
            settled.add(found.end("word"))
            if not holds(found["word"], *values, bool(found.groupdict().get("negation"))):
                yield outline.fault(*found.span(), "which is false")
    for found in _THAN.finditer(text, start, end) if len(results) > 1 else ():
        yield _untagged_comparison(outline, *found.span(1), "this, that")
    for found in _COMPARISON.finditer(text, start, end):
        if found.end() in settled:
            continue
        is_change = plain(found["word"]) in CHANGES
        if is_change and (ends := _ends_of_change(outline, found, start, end)):
            if not holds(found["word"], *ends, bool(found["negation"])):
                yield outline.fault(*found.span(), f"but it goes from {ends[0]:g} to {ends[1]:g}")
            continue
        if plain(found["word"]) not in NEEDS_TAG or _OR_MORE.search(text, start, found.start()):
            continue
        # "NUMBER or more" and a lone "below NUMBER" set a bound, and compare nothing on the page.
        bound = _BOUND.match(text, found.end(), end)
        if results - {bound and bound.end() - 1} or STATEMENT in text[found.end() : end]:
            order = "before, after" if is_change else "this, that"
            yield _untagged_comparison(outline, *found.span(), order)


def _untagged_comparison(outline: Outline, start: int, end: int, order: str) -> Fault:
    return outline.fault(
        start,
        end,
        f"a comparison beside checked values: put <!--= {order} --> straight after it, "
        "or if it compares none of them, give it a sentence of its own",
    )


def _ends_of_change(outline: Outline, word: re.Match[str], start: int, end: int) -> Pair | None:
    """The two numbers of "falls from A to B" or 从 A 降到 B, if that is what the page says."""
    text = outline.text
    if found := _FROM_TO.match(text, word.end(), end):
        return _shown(outline, found.start(1), found.start(2))
    if (a := _FROM.search(text, start, word.start())) and (b := _TO.match(text, word.end())):
        return _shown(outline, a.start(1), b.start(1))
    return None


def _shown(outline: Outline, first: int, second: int) -> Pair | None:
    """The values at two places, if both are written in digits."""
    a, b = (outline.piece(place)["shown"] for place in (first, second))
    return (Shown.read(a), Shown.read(b)) if a and b else None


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
