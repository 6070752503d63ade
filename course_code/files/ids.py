"""Look up the truth's images or classes by id, by name or by position."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import count, repeat
from typing import Any

import numpy as np

from ..arrays import Ints
from ..listing import Id

UNKNOWN = -1

_NUMBER = re.compile(r"\s*(-?[0-9]{1,30})(\.0*)?\s*")
_ENDING = re.compile(r"\.[A-Za-z][A-Za-z0-9]{2,3}\Z")
_NUMBERED_FILE = re.compile(rf"(?:.*[/\\])?([0-9]{{1,30}})(?:{_ENDING.pattern})?")


class Directory:
    """The truth's images or classes, numbered from 0 in the order of their ids.

    Each look-up gives a row for each key, or UNKNOWN. Of two classes with one name, the name
    means the one that has objects: Roboflow repeats a class as its own parent.
    """

    def __init__(self, listed: Mapping[Id, Id | None], are_files: bool) -> None:
        self.are_files = are_files
        self.ids = sorted(listed, key=None if _are_numbers(listed) else _numbers_first)
        self.names = [str(key if (name := listed[key]) is None else name) for key in self.ids]
        self.has_names = any(name is not None for name in listed.values())
        self._row = dict(zip(self.ids, count()))
        self.with_objects: Collection[int] = ()
        self._listed = listed

    @property
    def as_listed(self) -> Ints:
        """The rows in the order of the truth's files."""
        return self.by_id(list(self._listed))

    def by_id(self, keys: Sequence[Id]) -> Ints:
        """An id is the same whether it is written 7, 7.0, "7" or "007"."""
        rows = _rows(self._row, keys)
        if UNKNOWN in rows:
            loose = _rows(self._index(map(as_number, self.ids)), map(as_number, keys))
            rows = np.where(rows == UNKNOWN, loose, rows)
        return rows

    def by_name(self, names: Sequence[Id | None]) -> Ints:
        """Try ever looser spellings. None of them may give two files the same image."""
        if self.are_files and _are_numbers(names):  # only a stem can be a number
            stems = list(map(_NUMBERED_FILE.fullmatch, self.names))
            numbers = [int(digits[1]) if digits else "" for digits in stems] if any(stems) else []
            return _rows(self._index(numbers), names)
        rows = np.full(len(names), UNKNOWN, dtype=np.int32)
        waiting = {place: str(name) for place, name in enumerate(names) if name is not None}
        for theirs, ours in _FILE_SPELLINGS if self.are_files else _CLASS_SPELLINGS:
            if not waiting:
                break
            index = self._index(map(ours, self.names))
            found = {place: index.get(theirs(name), UNKNOWN) for place, name in waiting.items()}
            owner = {row: str(names[place]) for place, row in enumerate(rows.tolist())}
            for place, row in found.items():
                name = waiting[place]
                if row != UNKNOWN and (not self.are_files or owner.setdefault(row, name) == name):
                    rows[place] = row
                    del waiting[place]
        return rows

    def by_position(self, keys: Sequence[Id], numbers: Iterable[int], order: Ints) -> Ints:
        """The rows in `order` go by these numbers."""
        return _rows(dict(zip(numbers, order.tolist(), strict=False)), map(as_number, keys))

    def _index(self, spellings: Iterable[Id]) -> dict[Id, int]:
        """The row of each spelling, which is UNKNOWN if several rows share it."""
        index: dict[Id, int] = {}
        shared: dict[Id, list[int]] = {}
        for row, spelling in enumerate(spellings):
            if (first := index.setdefault(spelling, row)) != row:
                shared.setdefault(spelling, [first]).append(row)
        for spelling, rows in shared.items():
            filled = [row for row in rows if row in self.with_objects]
            index[spelling] = filled[0] if len(filled) == 1 else UNKNOWN
        return index


def _rows(index: Mapping[Any, int], keys: Iterable[Id | None]) -> Ints:
    return np.fromiter(map(index.get, keys, repeat(UNKNOWN)), np.int32)


def as_number(key: Id) -> Id:
    """The whole number that a text spells, or else the key itself."""
    if not isinstance(key, str):
        return key
    digits = _NUMBER.fullmatch(key)
    return int(digits[1]) if digits else key


def without_ending(name: str) -> str:
    return _ENDING.sub("", name)


def stem(name: str) -> str:
    return without_ending(_file(name))


def _path(name: str) -> str:
    return name.replace("\\", "/")


def _file(name: str) -> str:
    return _path(name).rpartition("/")[2]


def _tail(parts: int) -> Callable[[str], str]:
    return lambda name: "/".join(without_ending(_path(name)).split("/")[-parts:])


def _loose_stem(name: str) -> Id:
    return as_number(stem(name).casefold())


def _words(name: str) -> str:
    return " ".join(name.casefold().replace("_", " ").replace("-", " ").split())


def _are_numbers(keys: Iterable[Id | None]) -> bool:
    return set(map(type, keys)) <= {int, float}


def _numbers_first(key: Id) -> tuple[bool, Id]:
    number = as_number(key)
    return isinstance(number, str), number


_Spellings = list[tuple[Callable[[str], Id], Callable[[str], Id]]]  # of their name, and of ours
_CLASS_SPELLINGS: _Spellings = [(str, str), (_words, _words)]
_FILE_SPELLINGS: _Spellings = [
    (_path, _path),
    (_path, without_ending),
    (_tail(3), _tail(3)),
    (_tail(2), _tail(2)),
    (_file, _file),
    (_file, stem),
    (_loose_stem, _loose_stem),
]
