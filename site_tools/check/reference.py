"""Turn the docstrings that a `<!--reference ...-->` tag names into Markdown, and run them."""

import inspect
import pkgutil
import re
from collections.abc import Iterator
from typing import Any

from sybil import Document, Example, Region
from sybil.parsers.abstract import DocTestStringParser

from .blocks import run_prompt
from .page import Page


class Reference:
    """The Sybil parser and evaluator. `written` maps each tag's offset to its Markdown."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.written: dict[int, str] = {}

    def __call__(self, document: Document) -> Iterator[Region]:
        for piece in self.page.pieces:
            if piece.kind == "reference":
                yield Region(*piece.match.span(), piece, self.write)

    def write(self, example: Example) -> str | None:
        entries = []
        for name in example.parsed.tag.split():
            thing = pkgutil.resolve_name(f"course_code.{name}")
            for label, member in [(name, thing), *_members(name, thing)]:
                text = inspect.getdoc(member) or ""
                for region in DocTestStringParser()(text, label):
                    prompt = Example(example.document, example.line, 0, region, example.namespace)
                    if problem := run_prompt(prompt).problem:
                        return f"in the docstring of {label}, {problem}"
                entries.append(_entry(label, member, text, top=member is thing))
        self.written[example.parsed.start] = "\n\n".join(entries)
        return None


def _members(name: str, thing: Any) -> list[tuple[str, Any]]:
    members = vars(thing).items() if inspect.isclass(thing) else []
    return [(f"{name}.{key}", m) for key, m in members if key[0] != "_" and _is_documented(m)]


def _is_documented(member: Any) -> bool:
    return (inspect.isfunction(member) or isinstance(member, property)) and bool(member.__doc__)


def _entry(name: str, thing: Any, docstring: str, top: bool) -> str:
    call = name
    if callable(thing):
        parameters = inspect.signature(thing).parameters.values()
        bare = [p.replace(annotation=p.empty) for p in parameters if p.name != "self"]
        call += re.sub(r"\(0\.5, 0\.55, [^)]*\)", "COCO_THRESHOLDS", str(inspect.Signature(bare)))
    heading = f"### {name} {{#{name}}}\n\n" if top else ""
    examples = re.sub(r"(?m)^>>>.*(?:\n.+)*", r"```pycon\n\g<0>\n```", docstring)
    return f"{heading}`{call}`{{.signature}}\n\n{examples}"
