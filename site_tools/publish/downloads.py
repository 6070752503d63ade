"""Write a page as a script and as a notebook."""

import ast
import json
import re
import textwrap
from collections.abc import Iterator
from typing import Any

from ..check.page import Page, Piece, scan

_IMPORT_PLOTS = "from course_code import plots\n"


def script(page: Page) -> str:
    """The page's code under its headings."""
    parts = []
    for piece in scan(page.text):
        if piece.kind == "heading":
            parts.append(f"# {_without_attributes(piece['title'])}\n")
        elif piece.kind == "block":
            parts.append(_printing(piece).rstrip() + "\n")
    return "\n".join(parts)


def notebook(page: Page, frames: dict[int, Any]) -> str:
    """Prose as Markdown cells; blocks and figures as code cells, with no stored output."""
    cells: list[dict[str, Any]] = []
    for kind, source in _cells(page, frames):
        if source.strip():
            cell = {"cell_type": kind, "metadata": {}, "source": source.strip("\n")}
            cells.append(
                cell | ({"execution_count": None, "outputs": []} if kind == "code" else {})
            )
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    document = {"nbformat": 4, "nbformat_minor": 4, "metadata": {"kernelspec": kernel}}
    return json.dumps(document | {"cells": cells}, ensure_ascii=False, indent=1)


def _cells(page: Page, frames: dict[int, Any]) -> Iterator[tuple[str, str]]:
    header = re.match(r"(?s)---\n.*?\n---\n", page.text)
    prose, done, imports = "", header.end() if header else 0, _IMPORT_PLOTS
    for piece in scan(page.text, done):
        prose += page.text[done : piece.start]
        done = piece.match.end()
        if piece.kind not in ("block", "figure"):
            prose += piece.text if piece.kind == "fence" else without_tags(piece.text)
            continue
        yield "markdown", _for_jupyter(prose)
        prose = ""
        if piece.kind == "block":
            yield "code", _printing(piece)
        else:
            several = len(frames[piece.start]) > 1
            yield "code", imports + (f"display(*{piece.tag})" if several else piece.tag)
            imports = ""
    yield "markdown", _for_jupyter(prose + page.text[done:])


def without_tags(text: str) -> str:
    return re.sub(r"(?s)\s*<!--.*?-->", "", text)


def _printing(block: Piece) -> str:
    """A block's code. Where a prompt would show a value, the file prints it."""
    if not block.prompts:
        return block.source
    lines = []
    for prompt in block.prompts:
        statement = ast.parse(prompt.source).body[0]
        if (
            prompt.want
            and isinstance(statement, ast.Expr)
            and not prompt.source.startswith("print(")
        ):
            value = ast.get_source_segment(prompt.source, statement)
            lines.append(f"print({value})\n")
        else:
            lines.append(prompt.source)
    return "".join(lines)


def _for_jupyter(prose: str) -> str:
    """Jupyter has no admonitions, attribute lists or neighbouring pages."""
    prose = re.sub(r'(?m)^ *(?:!!!|\?\?\?\+?) \w+(?: "(.*)")?$', r"**\1**\n", prose)
    prose = re.sub(r"\[([^\]]*)\]\((?!https?:)[^)]*\)", r"\1", _without_attributes(prose))
    paragraphs = re.split(r"\n\s*\n", prose.replace("****\n", ""))
    return "\n\n".join(map(textwrap.dedent, paragraphs))


def _without_attributes(text: str) -> str:
    return re.sub(r" ?\{ ?[#.][\w .#-]+\}", "", text)
