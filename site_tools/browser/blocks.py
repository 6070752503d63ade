"""Run a page's blocks for the Run button, as Python's prompt would."""

import ast
import contextvars
import io
import linecache
import traceback
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from typing import Any, NamedTuple

OUTPUT_LIMIT = 20_000  # characters; an endless loop of prints must not freeze the page


class Error(NamedTuple):
    block: int  # the place in `blocks` of the one that failed
    traceback: str


class _Output(io.TextIOBase):
    """Passes text on until the limit, and then an ellipsis."""

    def __init__(self, send: Callable[[str], object]) -> None:
        self.send, self.room = send, OUTPUT_LIMIT

    def write(self, text: str) -> int:
        if self.room > 0:
            self.send(text[: self.room] + "…\n" * (len(text) >= self.room))
        self.room -= len(text)
        return len(text)


def run(blocks: list[tuple[str, str]], progress: Callable[[str], object]) -> Error | None:
    """Run each name's source in one fresh namespace. Only the last block's output is sent."""
    namespace: dict[str, Any] = {"__name__": "__main__"}
    context = contextvars.Context()  # NumPy keeps its print options and error handling here
    for place, (name, source) in enumerate(blocks):
        output = _Output(progress if place == len(blocks) - 1 else len)
        with redirect_stdout(output), redirect_stderr(output):
            if failure := context.run(_execute, name, source, namespace):
                return Error(place, failure)
    return None


def _execute(name: str, source: str, namespace: dict[str, Any]) -> str | None:
    linecache.cache[name] = len(source), None, source.splitlines(keepends=True), name
    try:
        exec(compile(ast.Interactive(ast.parse(source, name).body), name, "single"), namespace)
    except BaseException as error:
        frames = error.__traceback__
        shown = frames.tb_next if frames and not isinstance(error, SyntaxError) else None
        return "".join(traceback.format_exception(type(error), error, shown))[-OUTPUT_LIMIT:]
    return None
