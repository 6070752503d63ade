"""Check that each label of a figure says the same numbers and names in both languages."""

import os
import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from .. import DOCS, ROOT
from .page import Fault

LABELS = ROOT / "course_code" / "messages" / "figures"
"""The package's labels: each has an `en` and a `zh`, with fields for what the code fills in."""

EXAMPLE_NAMES = DOCS / "zh" / "labels"
"""The Chinese for the names that the book's examples give to a figure, such as "cup"."""

_FIELD = re.compile(r"\{[^{}]*\}")
_NAME = re.compile(r"(?a)\b[A-Za-z]+[A-Z\d][A-Za-z\d]*\b")  # AP50, IoU, L1
_NUMBER = re.compile(
    r"[-−]?\d+(?:[.,/]\d+)*%?|[%％二三四五六七八九十百千万两半倍](?![角维]|分[比位])"
)


def label_faults(labels: Path = LABELS, names: Path = EXAMPLE_NAMES) -> list[Fault]:
    """The faults in both folders, each at the line of its label."""
    faults = []
    for folder, check in (labels, _check_label), (names, _check_name):
        for path in sorted(folder.glob("*.toml")):
            text, shown = path.read_text(encoding="utf-8"), Path(os.path.relpath(path)).as_posix()
            try:
                entries = tomllib.loads(text)
            except tomllib.TOMLDecodeError as error:
                line = re.search(r"at line (\d+)", str(error))
                faults.append(Fault(shown, int(line[1]) if line else 1, str(error)))
                continue
            for key, entry in entries.items():
                faults += [Fault(shown, _line(text, key), problem) for problem in check(key, entry)]
    return faults


@cache
def example_names() -> dict[str, str]:
    entries: dict[str, str] = {}
    for path in sorted(EXAMPLE_NAMES.glob("*.toml")):
        for english, chinese in tomllib.loads(path.read_text(encoding="utf-8")).items():
            if entries.setdefault(english, chinese) != chinese:
                raise ValueError(f"{path.name} translates {english!r} in a second way")
    return entries


def has_words(text: str) -> bool:
    """Whether there is anything to translate, beside numbers, letters and names such as AP50."""
    return bool(re.search("[A-Za-z]{2}", _NAME.sub("", text)))


def _check_label(key: str, entry: object) -> Iterator[str]:
    match entry:
        case {"en": str(english), "zh": str(chinese)}:
            yield from _differences(english, chinese)
            for text in english, chinese:
                if typed := _numbers(text):
                    yield f"{text!r} types the number {typed[0]}; let the code fill in a {{field}}"
        case _:
            yield f"the label {key} needs an en and a zh"


def _check_name(english: str, chinese: object) -> Iterator[str]:
    yield from _differences(english, str(chinese))
    if _numbers(english) != _numbers(str(chinese)):
        yield f"{chinese!r} must have the numbers of {english!r}, in the same order"


def _differences(english: str, chinese: str) -> Iterator[str]:
    """Order counts too: nothing else could tell that two numbers have changed places."""
    if (fields := _FIELD.findall(english)) != _FIELD.findall(chinese):
        yield f"{chinese!r} must have the fields of {english!r}, in the same order: {fields}"
    names, kept = (_NAME.findall(_FIELD.sub(" ", text)) for text in (english, chinese))
    if names != kept:
        yield f"{chinese!r} names {kept}, where {english!r} names {names}"


def _numbers(text: str) -> list[str]:
    return _NUMBER.findall(_NAME.sub(" ", _FIELD.sub(" ", text)))


def _line(text: str, key: str) -> int:
    start = re.search(rf"""(?m)^[ \[]*["']?{re.escape(key)}["']? *[=\].]""", text)
    return text.count("\n", 0, start.start() if start else 0) + 1
