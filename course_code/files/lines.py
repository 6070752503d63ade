"""Folders of text files with a box on each line, as YOLO and VOC have them."""

import os
import re
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..messages import say
from .disk import files_under, read_text, refuse_too_large

_NO_BOXES = re.compile(r"(classes|readme.*)\.txt", re.IGNORECASE)


def box_files(folder: str | Path) -> list[str]:
    """The text files in a folder, but for the notes that labelling tools leave among them."""
    paths = files_under(folder, ".txt")
    return [path for path in paths if not _NO_BOXES.fullmatch(path.rpartition(os.sep)[2])]


class Lines:
    """The lines of many files that are not blank. `file` has each line's place in `paths`."""

    def __init__(self, folder: Path, paths: Sequence[str]) -> None:
        refuse_too_large(folder, paths)
        each = [list(filter(str.strip, read_text(path).splitlines())) for path in paths]
        self.folder, self.paths = folder, paths
        self.text: list[str] = list(chain.from_iterable(each))
        self.file: Ints = np.repeat(np.arange(len(paths)), list(map(len, each)) or 0)

    def place(self, row: int) -> str:
        """The file and line that a row came from."""
        path, earlier = self.paths[self.file[row]], row - np.searchsorted(self.file, self.file[row])
        numbers = [n for n, line in enumerate(read_text(path).splitlines(), 1) if line.strip()]
        return say("files.line", path=path, line=numbers[earlier])

    def refuse(self, bad: Bools, problem: str) -> None:
        """Refuse the first line that is `bad`, with the message of that key."""
        if bad.any():
            row = int(bad.argmax())
            raise ValueError(say(problem, place=self.place(row), text=self.text[row].strip()[:80]))

    def numbers(self, parts: Sequence[str], problem: str) -> tuple[Floats, Ints]:
        """All the numbers in `parts`, which has a part of each line, and how many each part has."""
        words = chain.from_iterable(map(str.split, parts))
        try:
            values = np.fromiter(map(float, words), float)
        except ValueError:
            self.refuse(np.array([not are_numbers(part.split()) for part in parts]), problem)
        return values, np.fromiter(map(len, map(str.split, parts)), int, len(parts))


def are_numbers(words: Sequence[str]) -> bool:
    try:
        list(map(float, words))
    except ValueError:
        return False
    return True
