"""Write a page as a script and as a notebook."""

import re
import textwrap
from collections.abc import Iterator
from typing import Any

from ..cache import remember
from ..check.copies import EXAMPLE, Program
from ..check.page import Page, scan

_IMPORT_PLOTS = "from course_code import plots\n"
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}

Cell = tuple[str, str]
"""A kind and its source. The kinds are `heading`, `prose`, `code` and `figure`."""


def cells(page: Page, made: dict[int, Any], programs: dict[int, list[Program]]) -> Iterator[Cell]:
    """The page in order. A heading is also part of the prose that it stands in."""
    header = re.match(r"(?s)---\n.*?\n---\n", page.text)
    prose, done, imports = "", header.end() if header else 0, _IMPORT_PLOTS
    for piece in scan(page.text):
        if piece.start < done:
            continue
        prose += page.text[done : piece.start]
        done = piece.match.end()
        if piece.kind == "heading":
            yield "heading", _without_attributes(without_tags(piece["title"]))
        if piece.kind not in ("block", "figure", "reference"):
            prose += piece.text if piece.kind == "fence" else without_tags(piece.text)
            continue
        yield "prose", prose
        prose = ""
        if piece.kind == "block":
            yield "code", programs[piece.start][0].body
        elif piece.kind == "reference":
            yield from _docstrings(made[piece.start], programs.get(piece.start, []))
        else:
            several = len(made[piece.start]) > 1
            yield "figure", imports + (f"display(*{piece.tag})" if several else piece.tag)
            imports = ""
    yield "prose", prose + page.text[done:]


def _docstrings(markdown: str, programs: list[Program]) -> Iterator[Cell]:
    for prose, program in zip(EXAMPLE.split(markdown), [*programs, None], strict=True):
        yield "prose", prose
        if program:
            yield from (("heading", name) for name in re.findall(r"(?m)^### (\S+)", prose)[-1:])
            yield "code", program.text()


def script(contents: list[Cell]) -> str:
    """The code under its headings."""
    parts = {"heading": "# {}\n", "code": "{}\n"}
    return "\n".join(parts[kind].format(source) for kind, source in contents if kind in parts)


def notebook(contents: list[Cell]) -> str:
    """Prose as Markdown cells; blocks and figures as code cells, with no stored output."""

    def write() -> str:
        import nbformat  # slow to import, and most builds find the notebook in the cache

        document = nbformat.v4.new_notebook(metadata={"kernelspec": _KERNEL})
        for kind, source in contents:
            name = f"cell-{len(document.cells)}"  # a random id would differ from build to build
            if kind == "prose" and source.strip():
                prose = _for_jupyter(source).strip("\n")
                document.cells.append(nbformat.v4.new_markdown_cell(prose, id=name))
            elif kind in ("code", "figure"):
                document.cells.append(nbformat.v4.new_code_cell(source.strip("\n"), id=name))
        return str(nbformat.writes(document))

    return remember(["notebook", *map(repr, contents)], write)


def without_tags(text: str) -> str:
    return re.sub(r"(?s)\s*<!--.*?-->", "", text)


def _for_jupyter(prose: str) -> str:
    """Jupyter has no admonitions, attribute lists or neighbouring pages."""
    prose = re.sub(r'(?m)^ *(?:!!!|\?\?\?\+?) \w+(?: "(.*)")?$', r"**\1**\n", prose)
    prose = re.sub(r"\[([^\]]*)\]\((?!https?:)[^)]*\)", r"\1", _without_attributes(prose))
    paragraphs = re.split(r"\n\s*\n", prose.replace("****\n", ""))
    return "\n\n".join(map(textwrap.dedent, paragraphs))


def _without_attributes(text: str) -> str:
    return re.sub(r" ?\{ ?[#.][\w .#-]+\}", "", text)
