"""Save outputs so that no input, and no earlier output, can be lost."""

import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from pathlib import Path

from .parts import words


def check_outputs(outputs: Sequence[Path], inputs: Sequence[Path | str]) -> None:
    """Refuse a place that cannot be written, or that is an input's or another output's."""
    for path in outputs:
        if not _real(path).parent.is_dir():
            raise ValueError(words("no_folder", folder=str(path.parent)))
        if path.exists() and not path.is_file():
            raise ValueError(words("not_a_file", path=str(path)))
        if path.exists() and any(_same(path, other) for other in _files(inputs, path)):
            raise ValueError(words("is_an_input", path=str(path)))
    for first, second in combinations(outputs, 2):
        if _same(first, second):
            raise ValueError(words("same_output", path=str(second)))


def save(contents: Mapping[Path, bytes]) -> None:
    """Write each file beside its place, and move them in only when all of them are whole."""
    drafts: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            place = _real(path)
            draft = place.with_name(f".{os.urandom(8).hex()}.part")
            drafts[draft] = place
            try:
                if place.exists():
                    place.open("ab").close()  # a file that is read-only stays as it is
                    draft.touch()
                    shutil.copymode(place, draft)
                draft.write_bytes(content)
            except OSError as error:
                raise OSError(error.errno, error.strerror, str(path)) from error
        for draft, place in drafts.items():
            draft.replace(place)
    finally:
        for draft in filter(Path.exists, drafts):
            draft.unlink()


def _files(inputs: Sequence[Path | str], output: Path) -> Iterator[Path]:
    """The inputs, and all that lies in those that are folders."""
    is_report = _real(output).suffix == ".html"  # no reader opens one, wherever it lies
    for path in map(Path, inputs):
        yield path
        if not is_report and path.is_dir():
            yield from path.rglob("*")


def _same(first: Path, second: Path) -> bool:
    if first.exists() and second.exists():
        return first.samefile(second)
    return str(_real(first)).casefold() == str(_real(second)).casefold()  # as some disks see it


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # unlike `resolve`, it bears a loop of links
