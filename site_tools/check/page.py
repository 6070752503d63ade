"""Cut a page into the pieces that can be wrong: code, numbers, math, statements and figures.

One pattern reads the page from left to right, so every digit lands in exactly one piece.
"""

import doctest
import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from .vocabulary import AMOUNT, COUNT, IDIOM, NAMES, NEGATION, RELATIONS, VERDICTS, any_of

PYTHON = {"python", "python3", "py", "pycon"}
COMMANDS = {"sh", "bash", "bat"}

_TAG = r"(?:<!--(?P<{0}_sign>[{1}])(?P<{0}_tag>(?s:.*?))-->)"
_KINDS = {
    "header": r"\A---\n(?:jupyter:\n(?: .*\n)+)?",
    "fence": r"^(?P<indent>[ ]*)(?P<ticks>`{3,}|~{3,})(?P<info>.*)\n"
    r"(?P<body>(?:.*\n)*?)(?P=indent)(?P=ticks)[ ]*$",
    "heading": r"^(?P<level>\#+)[ ](?=(?P<title>.*))",
    "figure": r"!\[(?P<alt>[^\]]*)\]\((?P<file>[^)]*)\)<!--figure(?P<figure_tag>(?s:.*?))-->",
    "live": r"<!--live(?P<live_tag>(?s:.*?))-->",
    "math": r"(?:\$\$(?P<display>[^$]+)\$\$(?:\s*(?=<!--[=?]))?|\$(?P<inline>[^$\n]+)\$)"
    + _TAG.format("math", "=?")
    + "?",
    "statement": _TAG.format("statement", "?"),
    "reference": r"<!--reference(?P<reference_tag>(?s:.*?))-->",
    "markup": r"\]\([^)\s]*\)|\{[ ]?[#.][\w .#-]+\}|</?[a-z][^<>\d]*>"
    rf"|(?<![0-9A-Za-z])(?P<name>{'|'.join(map(re.escape, NAMES))})(?!\.?\d)"
    rf"|{IDIOM}",
    "item": r"^[ ]*\d+\.[ ]",
    "number": r"(?P<tick>`)?(?P<shown>(?:(?<![0-9A-Za-z])[-−])?"
    r"\d+(?:,\d{3})*(?:\.\d+)?(?:/\d+)?%?)(?(tick)`)(?:\*{0,2}" + _TAG.format("number", "=") + ")?",
    "code": r"`(?P<ticked>[^`\n]+)`" + _TAG.format("code", "=") + "?",
    # A fraction or multiple is always a piece. Other words of the vocabulary are if tagged.
    "word": r"(?<![A-Za-z](?=[A-Za-z]))(?=[^\W\d])(?P<said>(?=[^<\n]{1,30}(?:\n[^<\n]{1,20})?<!--=)"
    rf"(?:(?P<negation>{NEGATION}\s*)?(?P<relation>{any_of(RELATIONS)})"
    rf"|(?P<verdict>{any_of(VERDICTS)})|{AMOUNT}|{COUNT})(?=\*{{0,2}}<!--=)|{AMOUNT})"
    + rf"(?:\*{{0,2}}{_TAG.format('word', '=')})?",
    "stray": r"<!--(?s:.*?)-->|<!--|>>>.*|```.*|~~~.*|-+8<-+.*|!\[|\$|\\[a-zA-Z(\[]+"
    r"|=[ ]*[(A-Za-z]|(?<=-->)[ ]*[<>=≤≥≈][ ](?!\d)|[²³¹¼-¾⁰-₉⅐-⅞]",
}
_PIECE = re.compile("|".join(f"(?P<{kind}>{rule})" for kind, rule in _KINDS.items()), re.MULTILINE)
# The README shows a page that is wrong on purpose, and its faults. A test holds one to the other.
_README_EXAMPLE = re.compile(r"markdown|textpage\.md:")


@dataclass(frozen=True, order=True)
class Fault:
    path: str
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.message}"


@dataclass(frozen=True)
class Piece:
    match: re.Match[str]

    def __getitem__(self, group: str) -> str:
        return self.match[group] or ""

    @property
    def kind(self) -> str:
        """A key of `_KINDS`, except that a fence of Python is a `block`."""
        if self["fence"] and (self.language in PYTHON or ">>>" in self["body"]):
            return "block"
        return str(self.match.lastgroup)

    @property
    def text(self) -> str:
        return self.match[0]

    @property
    def is_quantity(self) -> bool:
        is_amount = self.kind == "word" and not (self["relation"] or self["verdict"])
        return is_amount or self.kind in ("number", "math")

    @property
    def seen(self) -> str:
        """The text without its tag."""
        return self.text.partition("<!--")[0].rstrip()

    @property
    def start(self) -> int:
        return self.match.start()

    @property
    def tag(self) -> str:
        """The Python inside the piece's comment, on one line."""
        return " ".join((self.match.groupdict().get(f"{self.kind}_tag") or "").split())

    @property
    def language(self) -> str:
        return next(iter(re.findall(r"\w+", self["info"].lower())), "")

    @property
    def prompts(self) -> list[doctest.Example]:
        return doctest.DocTestParser().get_examples(self["body"])

    @property
    def source(self) -> str:
        """A block's code, without prompts or output: what the copy button gives."""
        statements = [prompt.source for prompt in self.prompts]
        # Python's own prompt wants a blank line after an indented suite.
        code = "".join(s + "\n" * bool(re.search(r":[ ]*(#.*)?\n", s)) for s in statements)
        return code or textwrap.dedent(self["body"])


@lru_cache(maxsize=128)
def scan(text: str, start: int = 0, end: int | None = None) -> list[Piece]:
    return [Piece(m) for m in _PIECE.finditer(text, start, len(text) if end is None else end)]


@dataclass(frozen=True)
class Page:
    path: str
    text: str

    @classmethod
    def read(cls, path: Path) -> "Page":
        return cls(path.as_posix(), path.read_text(encoding="utf-8-sig"))

    @property
    def is_chinese(self) -> bool:
        return "zh" in Path(self.path).parts[-3:]

    @property
    def is_lab(self) -> bool:
        return Path(self.path).parent.name == "labs"

    @property
    def is_readme(self) -> bool:
        return Path(self.path).name == "README.md"

    @cached_property
    def pieces(self) -> list[Piece]:
        """Every piece. What a fence holds, unless it is Python or commands, is read as prose."""
        return list(self._open(scan(self.text)))

    @property
    def code(self) -> list[str]:
        return [piece.text for piece in self.pieces if piece.kind == "block"]

    def fault(self, offset: int, message: str) -> Fault:
        return Fault(self.path, self.text.count("\n", 0, offset) + 1, message)

    def _open(self, pieces: list[Piece]) -> Iterator[Piece]:
        for piece in pieces:
            if self.is_readme and piece.text == "![":
                continue  # nothing draws the README's pictures: they are files
            is_example = self.is_readme and _README_EXAMPLE.match(piece["info"] + piece["body"])
            if piece.kind == "fence" and piece.language not in {"", *COMMANDS} and not is_example:
                yield from self._open(scan(self.text, *piece.match.span("body")))
            else:
                yield piece
