"""Make each block's program and run it alone. `copies` starts this in a process of its own.

Each run gets an empty folder and a fork of this process, which has imported the libraries but has
run no page's code.
"""

import code
import io
import json
import multiprocessing
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir, redirect_stdout
from itertools import zip_longest
from pathlib import Path
from typing import Any, TypeVar

import course_code  # noqa: F401  # once, for all the forks

from . import programs
from .copies import Block, Program
from .programs import Statement
from .trace import Tracer
from .training import train_once

_T = TypeVar("_T")
_START = "fork" if sys.platform == "linux" else "spawn"  # elsewhere, a fork is absent or unsafe


def make_programs(blocks: list[Block], trains: bool) -> list[Program]:
    """A program for each of these blocks, which follow one another on a page."""
    statements: list[Statement] = []
    spans = []
    for block in blocks:
        own = programs.split(block.source, block.prompts)
        spans.append(range(len(statements), len(statements) + len(own)))
        statements += own
    statements = _apart(_trace, statements, trains)
    made = []
    for block, span in zip(blocks, spans, strict=True):
        program = Program(programs.setup(statements, span), programs.body(statements, span))
        output = _apart(_paste, program.text(), trains)
        made.append(program._replace(problem=_difference(block.output, output)))
    return made


def _trace(statements: list[Statement]) -> list[Statement]:
    tracer = Tracer()
    for statement in statements:
        tracer.run(statement)
    return statements


def _paste(program: str) -> str:
    """Type the program at a prompt that shows no values, as a file or a notebook would not.

    If it parses both ways and no value is left to show, all three print the same.
    """

    def refuse(value: Any) -> None:
        if value is not None:
            print(f"{value!r} at a prompt, but not in a file")

    console = code.InteractiveConsole({"__name__": "__main__"})
    sys.displayhook = refuse
    sys.excepthook = lambda kind, error, _: print(f"{kind.__name__}: {error}")
    compile(program, "<copy>", "exec")
    with redirect_stdout(io.StringIO()) as printed:
        for line in [*program.splitlines(), ""]:
            console.push(line)
    return printed.getvalue()


def _difference(shown: str, printed: str) -> str:
    for says, gives in zip_longest(shown.splitlines(), printed.splitlines(), fillvalue=""):
        if says.rstrip() != gives.rstrip():
            return (
                f"the page says {says or 'nothing'}, the block copied alone gives "
                f"{gives or 'nothing'}; pass what it needs through a name or a file that it opens"
            )
    return ""


def _apart(work: Callable[[Any], _T], argument: Any, trains: bool) -> _T:
    with ProcessPoolExecutor(1, multiprocessing.get_context(_START)) as process:
        return process.submit(_in_an_empty_folder, work, argument, trains).result()


def _in_an_empty_folder(work: Callable[[Any], _T], argument: Any, trains: bool) -> _T:
    if trains:
        train_once()
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        return work(argument)


if __name__ == "__main__":
    sequences, is_lab = json.load(sys.stdin)
    answer = [make_programs([Block(*fields) for fields in each], is_lab) for each in sequences]
    Path(sys.argv[1]).write_text(json.dumps(answer))
