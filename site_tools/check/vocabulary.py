"""The names and words of `docs/names.toml` and `docs/words.toml`: their patterns and meanings."""

import re
import tomllib
from collections.abc import Iterable
from typing import Any

from .. import DOCS

_NAMES, _WORDS = (
    tomllib.loads((DOCS / name).read_text(encoding="utf-8"))
    for name in ("names.toml", "words.toml")
)


def any_of(words: Iterable[str]) -> str:
    """A pattern for these words, longest first. An English word must stand whole."""
    spelled = [r"\s+".join(map(re.escape, w.split())) for w in sorted(words, key=len, reverse=True)]
    english = "|".join(word for word in spelled if word.isascii()) or "(?!)"
    chinese = "|".join(word for word in spelled if not word.isascii()) or "(?!)"
    return rf"(?:(?<![A-Za-z])(?i:{english})(?![A-Za-z])|{chinese})"


def plain(words: str) -> str:
    return " ".join(words.lower().split())


def _meanings(table: str) -> dict[str, Any]:
    return {plain(w): value for words, value in _WORDS[table].items() for w in words.split("|")}


def _groups(table: str) -> dict[str, str]:
    return {plain(w): group for group, words in _WORDS[table].items() for w in words.split("|")}


METRICS: list[str] = _NAMES["metrics"]
NAMES: list[str] = sorted([*METRICS, *_NAMES["others"]], key=len, reverse=True)
UNITS = _groups("units")
VERDICTS = _meanings("verdicts") | _meanings("loose_verdicts")
CHANGES = _groups("changes") | _groups("loose_changes")
RELATIONS = _groups("comparisons") | _groups("loose_comparisons") | CHANGES
NEEDS_TAG = {*_groups("comparisons"), *_groups("changes"), *_meanings("verdicts")}
HEDGE = any_of(_WORDS["hedges"].split("|"))
IDIOM = any_of(_WORDS["idioms"].split("|"))
NEGATION = any_of(_WORDS["negations"].split("|"))

_AMOUNTS, _COUNTS, _PARTS = _meanings("amounts"), _meanings("counts"), _meanings("parts")
_NUMERAL = "|".join(sorted(_COUNTS, key=len, reverse=True))
_ENGLISH = "|".join(w for w in _COUNTS if w.isascii() and w not in {"once", "twice", "single"})
_COUNT = rf"(?:{_ENGLISH})(?:[\s-](?:{_ENGLISH}))*"
_HAN = f"[{''.join(word for word in _COUNTS if not word.isascii())}]+"
_PART = "|".join(_PARTS)
# "A third box" and "labelled twice" are no amounts; "a third of" and "twice as" are.
_OF_SOMETHING = (
    r"(?=\**<!--|\s+(?:of|as|the|that|its|their|what|an?|or|more|less|[a-z]+er\s+than)\b|\s+[$\d])"
)

AMOUNT = (
    rf"(?<![A-Za-z])(?i:(?:{_COUNT}|an?)[\s-](?:(?:{_PART})s|quarter|half(?!-))"
    rf"|(?:{_COUNT}|an?)[\s-](?:{_PART})(?:{_OF_SOMETHING}|(?=[.,;:)]))|twice{_OF_SOMETHING}"
    rf"|{_COUNT}(?:\s+times|-?fold|\s+per\s?cent|\s+(?:in|out\s+of)\s+{_COUNT}))(?![A-Za-z])"
    rf"|{_HAN}分之{_HAN}|{_HAN}倍|零点{_HAN}"
    rf"|(?<![统唯单同这那每]){_HAN}成(?![不功本为了绩员像立])|(?<![多大])半(?=[个格张步<])"
    rf"|{any_of(_AMOUNTS)}"
)
"""A fraction or a multiple."""

COUNT = rf"(?<![A-Za-z])(?i:{_COUNT}|once|twice|single|(?:every\s+)?(?:{_PART})s?)|{_HAN}"


def amount(words: str) -> float:
    """The value of what `AMOUNT` or `COUNT` matched."""
    words = plain(words)
    if words in _AMOUNTS or words == "半":
        return float(_AMOUNTS.get(words, 0.5))
    if found := re.fullmatch(rf"(.*?)[ -]?(half|{_PART})s?", words):
        return _count(found[1]) / int(_PARTS.get(found[2], 2))
    if found := re.fullmatch("(.+) (?:in|out of) (.+)", words):
        return _count(found[1]) / _count(found[2])
    if found := re.fullmatch("(.+)分之(.+)", words):
        return _count(found[2]) / _count(found[1])
    if words.startswith("零点"):
        return float("0." + "".join(str(_COUNTS[digit]) for digit in words[2:]))
    return _count(words) / (100 if words.endswith("cent") else 10 if words.endswith("成") else 1)


def _count(words: str) -> int:
    """Add up numerals, as in "two hundred five" or 二百零五. With none, as in "a", it is one."""
    values: list[int] = []
    for numeral in re.findall(_NUMERAL, words):
        value = _COUNTS[numeral]
        if value >= 100 or numeral == "十":  # it multiplies the smaller ones before it
            smaller = sum(v for v in values if v < value)
            values = [v for v in values if v >= value]
            value *= smaller or 1
        values.append(value)
    return sum(values) if values else 1
