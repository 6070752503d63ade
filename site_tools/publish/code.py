"""Show a page's blocks, with what the copy button and the Run button need.

| Attribute | Holds |
|---|---|
| `data-copy` | The whole program. Its first `data-setup` lines come from earlier on the page |
| `data-code` | The block's own code, if it can run in the browser |
| `data-no-run` | If not, the reason: `lab`, `library`, or a `build` without the browser's Python |
| `data-alone` | Present on a docstring's example, which shares no names with other blocks |
"""

import doctest
import html
import re
import sys
import textwrap

from ..check.copies import EXAMPLE, Program
from ..check.page import Page, Piece, scan
from ..check.programs import split
from .markup import inert
from .runtime import PACKAGES

_NOT_IN_BROWSER = {"plots", "labs"}  # the parts of course_code that need Matplotlib or autograd


class Blocks:
    """Writes one page's blocks, which must be asked for in order."""

    def __init__(self, page: Page, programs: dict[int, list[Program]], has_python: bool) -> None:
        self.programs = programs
        self.comment = "# 本页前面的代码\n" if page.is_chinese else "# From earlier on the page\n"
        self.no_run = "lab" if page.is_lab else "" if has_python else "build"

    def block(self, piece: Piece, cell: dict[str, str] | None) -> str:
        self.no_run = self._obstacle(piece)  # Run starts from the top, so it holds for later blocks
        attributes = self._attributes(piece, self.programs[piece.start][0], self.no_run)
        if cell:
            return f'<div class="highlight cell" {attributes}>{cell["html"]}</div>'
        return _fence(piece, attributes, runnable=not self.no_run)

    def examples(self, reference: Piece, markdown: str) -> str:
        """A reference tag's Markdown, in which each example begins with its own imports."""
        programs = iter(self.programs.get(reference.start, []))

        def example(fence: re.Match[str]) -> str:
            program = next(programs)
            (piece,) = scan(fence[0].replace("\n", f"\n{_prompted(program.setup)}", 1))
            no_run = self._obstacle(piece)
            attributes = self._attributes(piece, Program("", program.text()), no_run)
            return _fence(piece, f'{attributes} data-alone=""', runnable=not no_run)

        return EXAMPLE.sub(example, markdown)

    def _obstacle(self, piece: Piece) -> str:
        return self.no_run or ("" if _runs_in_browser(piece.source) else "library")

    def _attributes(self, piece: Piece, program: Program, no_run: str) -> str:
        text = program.text(self.comment)
        values = {"copy": text, "no-run": no_run}
        if not no_run:
            setup = text.count("\n") - program.body.count("\n")
            values = {"copy": text, "code": piece.source.rstrip(), "setup": str(setup)}
        return " ".join(f'data-{key}="{inert(html.escape(v))}"' for key, v in values.items())


def _fence(piece: Piece, attributes: str, runnable: bool) -> str:
    classes = (".pycon" if piece.prompts else ".python") + " .runnable" * runnable
    fence = piece["indent"] + piece["ticks"]
    body = re.sub(rf"(?m)^ *{doctest.BLANKLINE_MARKER}$", "", piece["body"])
    return f"{fence} {{ {classes} {attributes} }}\n{body}{fence}"


def _prompted(code: str) -> str:
    return "".join(
        ">>> " + textwrap.indent(each.source.strip("\n"), "... ")[4:] + "\n"
        for each in split(code, prompts=True)
    )


def _runs_in_browser(source: str) -> bool:
    for line in re.findall(r"(?m)^\s*(?:from|import) .*", source):
        _, package, *names = re.findall(r"\w+", line)
        if package not in {"course_code", *PACKAGES, *sys.stdlib_module_names}:
            return False
        if package == "course_code" and _NOT_IN_BROWSER & set(names):
            return False
    return True
