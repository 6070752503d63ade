"""The faults that the audit plants.

Places are found without the gate's scanner or vocabulary, so that its blind spots get faults too.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from .page import Page

UNPROMISED = ", not promised"
"""Ends the kinds that the gate does not promise to catch. The audit counts them all the same."""

_UNREAD = (
    r"\A---\n(?s:.*?)\n---\n|!\[[^\]]*|\]\([^)\s]*\)|\{ ?#[\w-]+ ?\}|^ *\d+\. "
    r"|^ *```(?:python|sh)\n(?s:.*?)```|^ *(?:>>>|\.\.\.) .*"
)
_AREAS = (
    r"(?P<output>```pycon(?s:.*?)```)|```|(?P<code>`[^`\n]+`)"
    r"|(?P<formula>\$\$[^$]+\$\$|\$[^$\n]+\$)|[^$`]+"
)
_SAID_OF = r"(?:\b(?:is|are|was|becomes?|as|into)\s+(?:\w+\s+)?|[是成了为算作于])\W*\Z"
_TAG = "\0"  # stands for each character of a tag


def _swaps(pairs: str) -> dict[str, str]:
    """From "a/b, c/d": each word of a pair takes the place of the other."""
    halves = [pair.strip().partition("/")[::2] for pair in pairs.split(",")]
    return {b: a for a, b in halves} | dict(halves)


_OPERATORS = _swaps(r"+/-, </>, \le/\ge, \max/\min, \sum/\prod") | {
    r"\times": "+", r"\cdot": "+", "/": r"\times ",
}  # fmt: skip
_LEFT_SIDES = _swaps("IoU/GIoU, AP/AR, p_k/r_k, C_{ij}/C_{ji}")
_WORDS = {
    "number word": _swaps(
        "half/a third, halves/doubles, halving/doubling, double the/triple the, twice as/half as, "
        "twice the/half the, a quarter/a fifth, a seventh/a sixth, a tenth/a ninth, "
        "a sixteenth/an eighth, four times/five times, ten times/nine times, 一半/三分之一, "
        "减半/加倍, 翻倍/减半, 一倍/三倍, 两倍/三倍, 四倍/五倍, 十倍/九倍, 分之一/分之二, 一成/两成"
    ),
    "count": _swaps("two/three, four/five, six/seven, twelve/eleven, 两/三, 四/五, 六/七"),
    "comparison": _swaps(
        "more/less, fewer/more, higher/lower, larger/smaller, better/worse, above/below, "
        "rises/falls, rise/fall, grows/shrinks, drops/rises, faster/slower, cheaper/dearer, "
        "at least/at most, ahead/behind, highest/lowest, largest/smallest, wider/narrower, "
        "更高/更低, 更多/更少, "
        "更大/更小, 更好/更差, 更快/更慢, 高于/低于, 大于/小于, 升到/降到, 上升/下降, 领先/落后"
    ),
    "verdict": _swaps(
        "TP/FP, correct/duplicate, mislocated/background, missed/correct, "
        "正确/重复, 框偏/背景, 漏检/错类"
    )
    | {"undefined": "zero", "无定义": "零"},
    "name": _swaps("AP50/AP75, AR1/AR10, AR100/AR10"),
}
_UNITS = _swaps("pixels/cells, seconds/milliseconds, KB/MB, 像素/格, 秒/毫秒")


@dataclass(frozen=True)
class Plant:
    """One fault: `old`, at an offset of the page, becomes `new`."""

    page: Page
    at: int
    old: str
    new: str
    kind: str
    area: str = "prose"

    @property
    def spoiled(self) -> Page:
        text = self.page.text
        return Page(self.page.path, text[: self.at] + self.new + text[self.at + len(self.old) :])

    @property
    def needs_other_edition(self) -> bool:
        """No code knows the word for a metric or a unit, so only the translation can tell."""
        return self.kind == "name" or self.old in _UNITS

    def __str__(self) -> str:
        before, after = self.page.text[: self.at], self.page.text[self.at + len(self.old) :]
        before, after = (re.sub(r"(?s)<!--.*?-->", "", text) for text in (before, after))
        change = " ".join(f"{before[-40:]}[{self.old} → {self.new}]{after[:40]}".split())
        return str(self.page.fault(self.at, change))


Change = tuple[int, str, str, str]  # where, the old text, the new, and the kind


def plants(page: Page) -> Iterator[Plant]:
    """Every fault that can be planted in what a reader sees, outside code."""
    text = re.sub(r"(?s)<!--.*?-->", lambda tag: _TAG * len(tag[0]), page.text)
    text = re.sub(_UNREAD, lambda unread: " " * len(unread[0]), text, flags=re.MULTILINE)
    for area in re.finditer(_AREAS, text):
        changes = list(_digits(text, *area.span()))
        if area["formula"]:
            changes += _in_formula(text, *area.span())
        elif not area.lastgroup:
            changes += [*_beside_numbers(text, *area.span()), *_words(text, *area.span())]
        for at, old, new, kind in changes:
            yield Plant(page, at, old, new, kind, area.lastgroup or "prose")


def _digits(text: str, start: int, end: int) -> Iterator[Change]:
    for digit in re.compile(r"\d").finditer(text, start, end):
        yield digit.start(), digit[0], str(int(digit[0]) + 1 if digit[0] != "9" else 8), "digit"


def _in_formula(text: str, start: int, end: int) -> Iterator[Change]:
    tex = text[start:end]
    for found in re.finditer(r"\\[a-zA-Z]+|[-+<>/]", tex):
        if found[0] in _OPERATORS:
            yield start + found.start(), found[0], _OPERATORS[found[0]], "operator"
    if not (re.search(r"[=<>]|\\[lg]e|\\approx", tex) or text[end : end + 2].strip()[:1] == _TAG):
        return  # a symbol that is only mentioned claims nothing
    bare = re.sub(r"\\(?:begin|end|mathrm|text)\{.*?\}|\\[a-zA-Z]+", lambda m: " " * len(m[0]), tex)
    letters = list(re.finditer("[A-Za-z]", bare))
    relation = re.search(r"=", bare)
    left = tex[: relation.start()] if relation else ""
    if found_left := re.search("|".join(map(re.escape, _LEFT_SIDES)), left):
        yield start + found_left.start(), found_left[0], _LEFT_SIDES[found_left[0]], "left side"
    for letter in letters:
        new = next(other for other in [*(m[0] for m in letters), *"tw"] if other != letter[0])
        kind = "left side" if letter.start() < len(left) else "variable"
        yield start + letter.start(), letter[0], new, kind


def _beside_numbers(text: str, start: int, end: int) -> Iterator[Change]:
    number = rf"(?<![\w.,/-])([-−]?)\d[\d.,/]*(%?){_TAG}+\s?({'|'.join(_UNITS)})?"
    for found in re.compile(number, re.ASCII).finditer(text, start, end):
        yield found.start(), found[1], "" if found[1] else "–", "sign"
        after = found.start() + found[0].rindex(_TAG) + 1
        yield (found.start(2), "%", "", "unit") if found[2] else (after, "", "%", "unit")
        if found[3]:
            yield found.start(3), found[3], _UNITS[found[3]], "unit"


def _words(text: str, start: int, end: int) -> Iterator[Change]:
    for kind, swaps in _WORDS.items():
        words = "|".join(sorted(swaps, key=len, reverse=True))
        for found in re.compile(rf"(?i)(?<![a-z])(?:{words})(?![a-z\d数])").finditer(
            text, start, end
        ):
            if new := swaps.get(found[0], swaps.get(found[0].lower())):
                is_promised = kind in ("number word", "name") or _is_result(text, found, kind)
                yield found.start(), found[0], new, kind + UNPROMISED * (not is_promised)


def _is_result(text: str, word: re.Match[str], kind: str) -> bool:
    """Whether the word speaks of something computed, as far as can be told from outside.

    A comparison does if its sentence holds any tag. A verdict must also be said of something, as
    in "is a duplicate". A count does only if it has a tag.
    """
    if kind == "count":
        return text[word.end()] == _TAG
    stop = r"[.?!;](?=[\s\0])|[。？！；|]|\n\n|\n- |\.\*\*"
    before = re.split(rf"(?:{stop})\s*\0*", text[: word.start()][-1500:])[-1]
    after = re.match(rf"(?s).*?(?:(?:{stop})\s?\0*|\Z)", text[word.end() :])
    if kind == "verdict" and not re.search(_SAID_OF, before) and text[word.end()] != _TAG:
        return False
    return _TAG in before + (after[0] if after else "")
