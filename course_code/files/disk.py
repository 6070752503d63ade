"""Find files and read them, within limits.

Paths within a folder are plain strings: making a `Path` takes longer than reading a label file.
"""
# ruff: noqa: PTH118

import json
import os
from collections.abc import Sequence
from pathlib import Path

from ..messages import say

SIZE_LIMIT = 4 * 10**9
"""Bytes in one file, or in the files of one folder: about 40 million detections without masks."""

FILE_LIMIT = 2 * 10**6
"""Files in one folder, with those of its subfolders."""

_READ_BYTES = os.O_RDONLY | getattr(os, "O_BINARY", 0)  # Windows has a text mode


def as_text(data: bytes) -> str:
    """Bytes that are not Unicode are spelled out, so that names stay distinct."""
    return data.decode(json.detect_encoding(data), "backslashreplace")


def read_text(path: str | Path) -> str:
    """For speed, this goes without a file object, which costs as much as a small file's content."""
    file, parts = os.open(path, _READ_BYTES), []
    try:
        while part := os.read(file, 2**16):
            parts.append(part)
    finally:
        os.close(file)
    return as_text(b"".join(parts))


def refuse_too_large(name: Path, paths: Sequence[str | Path]) -> None:
    if sum(map(os.path.getsize, paths)) > SIZE_LIMIT:
        raise ValueError(say("files.too_large", path=name, limit=f"{SIZE_LIMIT / 1e9:g} GB"))


def files_under(folder: str | Path, endings: str | tuple[str, ...] = "") -> list[str]:
    """The files with such an ending, in any case and at any depth. Hidden ones are left out."""
    found, count, visited, waiting = [], 0, set(), [str(folder)]
    while waiting:
        inner = waiting.pop()
        if (real := os.path.realpath(inner)) in visited:  # links can lead in a circle
            continue
        visited.add(real)
        with os.scandir(inner) as entries:
            for entry in entries:
                if (count := count + 1) > FILE_LIMIT:
                    raise ValueError(say("files.too_many", path=folder, limit=FILE_LIMIT))
                if entry.name.startswith("."):
                    continue
                if entry.is_dir():
                    waiting.append(entry.path)
                elif entry.name.lower().endswith(endings) and entry.is_file():
                    found.append(entry.path)
    return sorted(found)


def names_within(folder: str | Path, paths: Sequence[str]) -> list[str]:
    """The part of each path after the folder, with forward slashes."""
    start = len(os.path.join(folder, ""))
    return [path[start:].replace(os.sep, "/") for path in paths]
