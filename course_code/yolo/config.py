"""What a `data.yaml` says: the classes, and where the images of each split are."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..files.disk import read_text
from ..messages import say

_LIMIT = 10**6  # bytes: enough to name tens of thousands of classes
_MOST_CLASSES = 10**5
_SPLITS = ("val", "valid", "validation", "test", "minival", "train")  # the likeliest first


@dataclass(frozen=True)
class Config:
    path: Path
    root: str  # the key `path`, which is often another machine's
    splits: dict[str, list[str]]  # for each split, its folders and lists of images
    names: list[str]
    keypoint_numbers: int  # how many numbers follow the box, in a data set of poses


def read_config(path: Path) -> Config:
    content = _load(path)
    splits = {}
    for name in _SPLITS:  # CVAT writes them with a capital
        for key, value in content.items():
            entries = value if isinstance(value, list) else [value]
            if str(key).lower() == name and (given := [e for e in map(_text, entries) if e]):
                splits[key] = given
    others = {key: [value] for key, value in content.items() if _text(value).endswith(".txt")}
    splits |= {key: entries for key, entries in others.items() if key not in (*splits, "names")}
    if not splits:
        raise ValueError(say("files.no_splits", path=path))
    shape = content.get("kpt_shape")
    points = [_count(each) for each in shape] if isinstance(shape, list) else []
    keypoint_numbers = points[0] * points[1] if len(points) == 2 and min(points) > 0 else 0
    return Config(path, _text(content.get("path")), splits, _names(path, content), keypoint_numbers)


def _load(path: Path) -> dict[str, Any]:
    """The base loader builds nothing but text, lists and dicts, and leaves a name like 007 be."""
    from ruamel.yaml import YAML  # only a YOLO data set pays for the import
    from ruamel.yaml.error import YAMLError

    if path.stat().st_size > _LIMIT:
        raise ValueError(say("files.too_large_yaml", path=path, limit=f"{_LIMIT / 1e6:g} MB"))
    try:
        content = YAML(typ="base", pure=True).load(read_text(path))
    except (YAMLError, RecursionError, ValueError, TypeError, AssertionError) as error:
        mark = getattr(error, "problem_mark", None)
        place = say("files.line", path=path, line=mark.line + 1) if mark else path
        problem = getattr(error, "problem", None) or type(error).__name__
        raise ValueError(say("files.broken_yaml", place=place, problem=problem[:200])) from None
    return content if isinstance(content, dict) else {}


def _names(path: Path, content: dict[str, Any]) -> list[str]:
    names, stated = content.get("names"), _count(content.get("nc"))
    if isinstance(names, list):
        numbered = dict(enumerate(names))
    elif isinstance(names, dict):
        numbered = {_count(key): name for key, name in names.items()}
    else:
        numbered = {number: str(number) for number in range(stated)}
    if not numbered or min(numbered) < 0 or not all(isinstance(n, str) for n in numbered.values()):
        raise ValueError(say("files.no_names", path=path))
    if sorted(numbered) != list(range(len(numbered))):
        raise ValueError(say("files.names_with_gaps", path=path, last=len(numbered) - 1))
    return [numbered[number] for number in sorted(numbered)]


def _text(value: object) -> str:
    return value if isinstance(value, str) and value not in ("null", "~") else ""


def _count(value: object) -> int:
    """A whole number that could count classes, or -1."""
    digits = re.fullmatch(r"([0-9]{1,6})(\.0*)?", _text(value))
    return int(digits[1]) if digits and int(digits[1]) <= _MOST_CLASSES else -1
