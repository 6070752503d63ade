"""What the copy button gives for each block of a page: a program that has been run alone."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from .. import ROOT
from ..cache import remember
from .page import Page, Piece, scan
from .process import ask

EXAMPLE = re.compile(r"(?s)```pycon.*?```")
"""A docstring's example, in the Markdown that a reference tag makes."""

_SIGNATURE = re.compile(r"(?m)^`([\w.]+).*`\{\.signature\}$")


class Block(NamedTuple):
    source: str
    output: str = ""
    prompts: bool = True


class Program(NamedTuple):
    setup: str
    """The earlier statements that the block needs."""
    body: str
    """The block, printing what the page shows."""
    problem: str = ""

    def text(self, comment: str = "") -> str:
        return f"{comment}{self.setup}\n\n{self.body}" if self.setup else self.body


def programs_of(page: Page, made: dict[int, Any]) -> dict[int, list[Program]]:
    """By offset: the one program of each block, and those of each reference tag's examples."""
    sequences = [sequence for sequence in _sequences(page, made) if sequence]
    if not sequences:
        return {}
    request = json.dumps([[[block for _, block in each] for each in sequences], page.is_lab])
    answers = remember(["copies", request], lambda: ask("alone", request))
    found = defaultdict(list)
    for sequence, programs in zip(sequences, answers, strict=True):
        for (offset, _), fields in zip(sequence, programs, strict=True):
            if offset is not None:
                found[offset].append(Program(*fields))
    return dict(found)


def _sequences(page: Page, made: dict[int, Any]) -> Iterator[list[tuple[int | None, Block]]]:
    """Blocks that share their names: those of the page, and those of each docstring."""
    blocks = [piece for piece in page.pieces if piece.kind == "block"]
    yield [(piece.start, _block(piece, made.get(piece.start))) for piece in blocks]
    for piece in page.pieces:
        if piece.kind == "reference":
            _, *parts = _SIGNATURE.split(made[piece.start])
            for name, docstring in zip(parts[::2], parts[1::2], strict=True):
                examples = [_block(scan(fence)[0]) for fence in EXAMPLE.findall(docstring)]
                if examples:
                    yield [(None, _imports(name)), *((piece.start, e) for e in examples)]


def _imports(name: str) -> Block:
    """What a docstring's examples may assume: the package, and the thing that it describes."""
    first, *rest = name.split(".")
    is_module = rest and any(
        (ROOT / "course_code" / f"{first}{end}").exists() for end in ("", ".py")
    )
    own = f"from course_code.{first} import {rest[0]}\n" if is_module else ""
    return Block(f"from course_code import *\n{own}")


def _block(piece: Piece, cell: dict[str, str] | None = None) -> Block:
    shown = "".join(prompt.want for prompt in piece.prompts).replace("<BLANKLINE>", "")
    return Block(piece.source, cell["output"] if cell else shown, bool(piece.prompts))
