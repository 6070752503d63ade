"""Run a page's statements in order, and note which earlier ones each of them relies on.

A statement relies on the last one to bind or change each name that it reads, and on those that
wrote the files that it opens. Changes are seen and not guessed: `draw(rng)` changes `rng`.
"""

import ast
import dis
import io
import os
import random
import sys
from collections.abc import Iterator
from contextlib import redirect_stdout
from pathlib import Path
from types import CodeType
from typing import Any

import numpy as np

from .fingerprint import fingerprint
from .programs import Statement

_SETTINGS = "<settings>"  # stands for what libraries keep to themselves, such as print options


class _Namespace(dict[str, Any]):
    """Notes the names that code binds, and those that it reads before binding them."""

    def __init__(self) -> None:
        super().__init__(__name__="__main__")
        self.read: set[str] = set()
        self.bound: set[str] = set()

    def __getitem__(self, name: str) -> Any:
        if name not in self.bound:
            self.read.add(name)
        return super().__getitem__(name)

    def __setitem__(self, name: str, value: Any) -> None:
        self.bound.add(name)
        super().__setitem__(name, value)


class Tracer:
    """Runs statements in the current folder. It listens to the process for good, so give it one."""

    def __init__(self) -> None:
        self.folder, self.namespace = Path.cwd(), _Namespace()
        self.writers: dict[str | Path, int] = {}  # who last bound or changed each name and file
        self.contents: dict[str, str] = {}
        self.opened: set[Path] = set()
        self.emptied: set[Path] = set()
        self.count = 0
        sys.addaudithook(self._hear)

    def run(self, statement: Statement) -> None:
        space = self.namespace
        before, files, settings = dict(space.items()), self._files(), _settings()
        for notes in (space.read, space.bound, self.opened, self.emptied):
            notes.clear()
        code = self._execute(statement)
        opened = set(self.opened)

        # A function may be called later than it is defined, so what its body names counts too.
        read = (space.read | set(_loaded(code)) - space.bound) & set(self.contents)
        after = dict(space.items())
        kept = {name for name in before if name in after and after[name] is before[name]}
        bound = (before.keys() | after.keys()) - kept | space.bound
        changed = self._changed(read & kept, after)
        if changed or read - kept:  # other names may hold the same object, or a part of it
            changed |= self._changed((kept & self.contents.keys()) - read, after, certain=True)
        self.contents |= {name: fingerprint(after.get(name)) for name in bound}

        related = {path for path in files if any(_nested(path, other) for other in opened)}
        needed: set[str | Path] = {*read, *changed, *(related - self.emptied), _SETTINGS}
        statement.needs = {(self.writers[key], str(key)) for key in needed & self.writers.keys()}
        written = {path for path, _ in files.items() ^ self._files().items()} | self.emptied
        if settings != _settings():
            changed.add(_SETTINGS)
        self.writers.update(dict.fromkeys([*bound, *changed, *written], self.count))
        self.count += 1

    def _execute(self, statement: Statement) -> CodeType:
        def display(value: Any) -> None:
            if value is not None:
                line = sys._getframe(1).f_lineno
                plain = statement.values.get(line, True) and str(value) == repr(value)
                statement.values[line] = plain

        code = compile(ast.Interactive(ast.parse(statement.source).body), "<page>", "single")
        sys.displayhook = display
        with redirect_stdout(io.StringIO()) as printed:
            exec(code, self.namespace)
        statement.prints = bool(printed.getvalue() or (statement.echoes and statement.values))
        return code

    def _changed(self, names: set[str], values: dict[str, Any], certain: bool = False) -> set[str]:
        """What cannot be read, such as a generator, counts as changed unless `certain` is asked."""
        now = {name: fingerprint(values[name]) for name in names}
        changed = {name for name in names if now[name] != self.contents[name]}
        self.contents |= now
        return {name for name in changed if not certain or now[name] == fingerprint(values[name])}

    def _files(self) -> dict[Path, bytes | None]:
        return {p: p.read_bytes() if p.is_file() else None for p in self.folder.rglob("*")}

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        about_files = event == "open" or event.startswith(("os.", "shutil."))
        if about_files and arguments and isinstance(arguments[0], str | os.PathLike):
            path = self.folder / arguments[0]
            if event == "open" and arguments[2] & os.O_TRUNC and path not in self.opened:
                self.emptied.add(path)
            if path.is_relative_to(self.folder):
                self.opened.add(path)


def _loaded(code: CodeType) -> Iterator[str]:
    for instruction in dis.get_instructions(code):
        if instruction.opname in ("LOAD_NAME", "LOAD_GLOBAL", "DELETE_NAME"):
            yield instruction.argval
        elif isinstance(instruction.argval, CodeType):
            yield from _loaded(instruction.argval)


def _nested(a: Path, b: Path) -> bool:
    return a.is_relative_to(b) or b.is_relative_to(a)


def _settings() -> str:
    legacy = np.random.get_state()  # noqa: NPY002
    return fingerprint([np.get_printoptions(), np.geterr(), legacy, random.getstate()])
