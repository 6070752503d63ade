"""Render a lab's executed cells with mkdocs-jupyter.

Only the code cells go through it. The prose stays Markdown, so that MkDocs gives it the same
math, links and figures as a chapter.
"""

import json
import tempfile
from pathlib import Path

from bs4 import BeautifulSoup
from mkdocs_jupyter.nbconvert2 import nb2html

from ..cache import remember
from ..check.page import Page


def cells_as_html(page: Page, outputs: dict[int, str]) -> dict[int, str]:
    """Map each cell's offset to its highlighted code and its output, without Jupyter's styles."""
    cells = [
        (piece.source, outputs[piece.start]) for piece in page.pieces if piece.start in outputs
    ]
    rendered = remember(["cells", *map(repr, cells)], lambda: _convert(cells))
    return dict(zip(outputs, rendered, strict=True))


def _convert(cells: list[tuple[str, str]]) -> list[str]:
    notebook = {
        "nbformat": 4,
        "nbformat_minor": 4,
        "metadata": {},
        "cells": [
            {
                "cell_type": "code",
                "metadata": {},
                "execution_count": count,
                "source": source.rstrip(),
                "outputs": [{"output_type": "stream", "name": "stdout", "text": text}]
                if text
                else [],
            }
            for count, (source, text) in enumerate(cells, 1)
        ],
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "lab.ipynb")
        path.write_text(json.dumps(notebook))
        document = BeautifulSoup(nb2html(str(path), allow_errors=False), "html.parser")
    found = []
    for editor in document.select(".jp-InputArea-editor"):
        cell = editor.find_parent(class_="jp-CodeCell")
        code, *output = (
            cell.select(".highlight-ipynb pre, .jp-OutputArea-output pre") if cell else []
        )
        found.append(
            f"<pre><code>{code.decode_contents()}</code></pre>"
            + "".join(
                f'<pre class="output" tabindex="0">{o.decode_contents()}</pre>' for o in output
            )
        )
    return found
