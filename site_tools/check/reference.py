"""Turn the docstrings that a `<!--reference ...-->` tag names into Markdown, and check them.

Each is checked as a page of its own. Its tags stand in `docs/docstrings`, so that the package's
source holds none.
"""

import inspect
import pkgutil
import re
import tomllib
from collections.abc import Iterator
from functools import cache
from typing import Any

from sybil import Document, Example, Region

from .. import DOCS
from .edition import Edition, fresh_namespace, run_together
from .evidence import Evidence
from .page import Page


class Reference:
    """The Sybil parser and evaluator.

    `written` maps each tag's offset to its Markdown, and `evidence` to the checked pieces of that.
    """

    def __init__(self, page: Page) -> None:
        self.page = page
        self.written: dict[int, str] = {}
        self.evidence: dict[int, list[Evidence]] = {}

    def __call__(self, document: Document) -> Iterator[Region]:
        for piece in self.page.pieces:
            if piece.kind == "reference":
                yield Region(*piece.match.span(), piece, self.write)

    def write(self, example: Example) -> str | None:
        markdown, pieces, problems = "", [], []
        for name in example.parsed.tag.split():
            for label, member in documented(name):
                text = fenced(inspect.getdoc(member) or "")
                found, evidence = _examine(label, text)
                if found:
                    problems.append(f"in the docstring of {label}, {'; '.join(found)}")
                markdown += "\n\n" * bool(markdown) + _head(label, member, top=label == name)
                at = len(markdown)
                pieces += [e | {"start": at + e["start"], "end": at + e["end"]} for e in evidence]
                markdown += text
        self.written[example.parsed.start], self.evidence[example.parsed.start] = markdown, pieces
        return ". And ".join(problems) or None


def documented(name: str) -> list[tuple[str, Any]]:
    """A thing in `course_code` and its documented members, each with its dotted name."""
    thing = pkgutil.resolve_name(f"course_code.{name}")
    return [(name, thing), *_members(name, thing)]


def with_tags(name: str, markdown: str) -> tuple[str, list[str]]:
    """A docstring with the tags that `docs/docstrings` gives it, and the words that it lacks."""
    problems = []
    for tagged in _excerpts().get(name, []):
        parts = re.split(r"(?s)(<!--.*?-->)", tagged)
        groups = [r"\s+".join(map(re.escape, re.split(r"\s+", words))) for words in parts[::2]]
        found = re.search("".join(f"({group})" for group in groups), markdown)
        if found:
            pairs = zip(found.groups(), [*parts[1::2], ""], strict=True)
            markdown = markdown.replace(found[0], "".join(map("".join, pairs)), 1)
        else:
            problems.append(f'docs/docstrings expects the words "{"".join(parts[::2])}"')
    return markdown, problems


def check(name: str, markdown: str) -> list[str]:
    """What is wrong with a docstring. Its examples start from the imports alone."""
    return _examine(name, markdown)[0]


def without_tags_at(tagged: str, offset: int) -> int:
    """Where a place in a tagged docstring is in the docstring itself."""
    return len(re.sub(r"(?s)<!--.*?-->", "", tagged[:offset]))


@cache
def _examine(name: str, markdown: str) -> tuple[list[str], list[Evidence]]:
    text, problems = with_tags(name, markdown)
    namespace = fresh_namespace()
    exec("from course_code import *", namespace)
    first, *rest = name.split(".")
    if rest and first not in namespace:
        exec(f"from course_code.{first} import {rest[0]}", namespace)
    edition = Edition(Page(name, text), namespace)
    thing = documented(name)[0][1]
    module = inspect.getmodule(getattr(thing, "fget", thing))
    edition.claims.given = getattr(module, "__dict__", {}) | edition.claims.given
    run_together([edition])
    problems += [fault.message.replace("the page", "it") for fault in sorted(edition.faults)]
    if any("tag" in problem or "<!--" in problem for problem in problems):
        problems.append("a docstring's tags go in docs/docstrings/*.toml")
    return problems, [
        found | {"start": without_tags_at(text, start), "end": without_tags_at(text, found["end"])}
        for start, found in sorted(edition.claims.evidence.items())
    ]


@cache
def _excerpts() -> dict[str, list[str]]:
    excerpts: dict[str, list[str]] = {}
    for path in sorted((DOCS / "docstrings").glob("*.toml")):
        for name, tagged in tomllib.loads(path.read_text(encoding="utf-8")).items():
            excerpts.setdefault(name, []).extend(tagged)
    return excerpts


def fenced(docstring: str) -> str:
    return re.sub(r"(?m)^>>>.*(?:\n.+)*", r"```pycon\n\g<0>\n```", docstring)


def _members(name: str, thing: Any) -> list[tuple[str, Any]]:
    members = vars(thing).items() if inspect.isclass(thing) else []
    return [(f"{name}.{key}", m) for key, m in members if key[0] != "_" and _is_documented(m)]


def _is_documented(member: Any) -> bool:
    return (inspect.isfunction(member) or isinstance(member, property)) and bool(member.__doc__)


def _head(name: str, thing: Any, top: bool) -> str:
    call = name
    if callable(thing):
        parameters = inspect.signature(thing).parameters.values()
        bare = [p.replace(annotation=p.empty) for p in parameters if p.name != "self"]
        call += re.sub(r"\(0\.5, 0\.55, [^)]*\)", "COCO_THRESHOLDS", str(inspect.Signature(bare)))
    heading = f"### {name} {{#{name}}}\n\n" if top else ""
    return f"{heading}`{call}`{{.signature}}\n\n"
