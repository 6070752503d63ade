"""Render a lab's executed cells with mkdocs-jupyter.

Only the code cells go through it. The prose stays Markdown, so that MkDocs gives it the same
math, links and figures as a chapter.
"""

import tempfile
from pathlib import Path

from ..cache import remember
from ..check.page import Page


def cells_as_html(page: Page, outputs: dict[int, str]) -> dict[int, dict[str, str]]:
    """Map each cell's offset to its `output`, and to its code and output as `html`."""
    cells = [
        (piece.source, outputs[piece.start]) for piece in page.pieces if piece.start in outputs
    ]
    rendered = remember(["cells", *map(repr, cells)], lambda: _convert(cells))
    return {
        offset: {"output": output, "html": html}
        for (offset, output), html in zip(outputs.items(), rendered, strict=True)
    }


def _convert(cells: list[tuple[str, str]]) -> list[str]:
    # These are slow to import, and most builds find the cells in the cache.
    import nbformat
    from bs4 import BeautifulSoup
    from mkdocs_jupyter.nbconvert2 import nb2html

    notebook = nbformat.v4.new_notebook()
    for count, (source, text) in enumerate(cells, 1):
        outputs = [nbformat.v4.new_output("stream", text=text)] if text else []
        notebook.cells.append(
            nbformat.v4.new_code_cell(source.rstrip(), execution_count=count, outputs=outputs)
        )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "lab.ipynb")
        nbformat.write(notebook, path)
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
