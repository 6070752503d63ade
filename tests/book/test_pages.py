"""The gate on the real pages, and the files that readers download."""

import re
import subprocess
import sys

import nbclient
import nbformat
import pytest
from bs4 import BeautifulSoup

import course_code
from site_tools.check.audit import audit
from site_tools.check.book import check_book
from tests.book.contents import NAMES, source, url

pytestmark = pytest.mark.xdist_group("pages")

CHAPTERS = [n for n in NAMES if source(n).code and not source(n).is_lab]


def python(folder, *arguments, **settings):
    command = [sys.executable, "-W", "error::RuntimeWarning", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, **settings)


def test_the_book_has_no_faults():
    checked = check_book()
    assert not checked.faults, "\n".join(map(str, checked.faults))
    assert len(checked.made) == 2 * len(NAMES) > 0


def test_a_seeded_sample_of_planted_faults_is_caught():
    assert audit([source(n, language) for n in CHAPTERS for language in ("en", "zh")], sample=300)


def test_the_reference_covers_the_package():
    listed = {name for piece in source("reference").pieces for name in piece.tag.split()}
    public = {name for name in course_code.__all__ if callable(getattr(course_code, name))}
    assert public - listed == set()


def shown(blocks):
    return [line.get_text().rstrip() for block in blocks for line in block.select(".go")]


def blocks_of(site, name, language="en"):
    page = (site / url(name, language) / "index.html").read_text(encoding="utf-8")
    return BeautifulSoup(page, "html.parser").select("[data-copy]")


def lines(text):
    return [line.rstrip() for line in text.splitlines() if line.strip()]


@pytest.mark.parametrize("name", ["iou", "your-results", "reference"])
def test_a_copy_prints_what_the_page_shows_in_a_real_file_and_at_a_real_prompt(
    name, site, tmp_path
):
    """The gate runs every copy in a fork. This holds a few to Python as readers start it."""
    block = max(
        blocks_of(site, name, "zh"),
        key=lambda block: len(block["data-copy"]) * bool(shown([block])),
    )
    for way, arguments in (("file", "-"), ("prompt", "-qi")):
        (tmp_path / way).mkdir()
        done = python(tmp_path / way, arguments, input=block["data-copy"] + "\n\n")
        assert re.sub(r">>>|\.\.\.|\s", "", done.stderr) == ""
        assert lines(done.stdout) == lines("\n".join(shown([block]))) != []


def test_a_copy_prints_what_the_page_shows_in_a_notebook_cell(site, tmp_path):
    blocks = [block for block in blocks_of(site, "iou") if shown([block])]
    sources = [cell for block in blocks for cell in ("%reset -f", block["data-copy"])]
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, sources)])
    nbclient.execute(notebook, cwd=tmp_path)
    printed = "".join(output["text"] for cell in notebook.cells for output in cell.outputs)
    assert lines(printed) == lines("\n".join(shown(blocks))) != []


def test_each_example_on_the_reference_page_stands_alone(site):
    examples = [block for block in blocks_of(site, "reference") if block.has_attr("data-alone")]
    assert len(examples) >= 30
    for example in examples:
        assert "import *" not in example["data-copy"]
        assert "from course_code" in example.get_text() and "import" in example["data-copy"]


@pytest.mark.parametrize("name", sorted({*CHAPTERS, "reference"} - {"index"}))
def test_a_downloaded_script_prints_what_the_page_shows(name, site, tmp_path):
    done = python(tmp_path, site / "zh" / name / f"{name}.py")
    assert done.returncode == 0, done.stderr
    assert lines(done.stdout) == lines("\n".join(shown(blocks_of(site, name))))


def test_notebooks_are_complete(site):
    (wheel,) = site.glob("downloads/*.whl")
    assert wheel.name in (site / "install/install.ipynb").read_text(encoding="utf-8")
    cells = nbformat.read(site / "reference/reference.ipynb", as_version=4).cells
    code = [cell.source for cell in cells if cell.cell_type == "code"]
    assert code == [block["data-copy"] for block in blocks_of(site, "reference")]


@pytest.mark.parametrize("path", ["zh/iou/iou.ipynb", "labs/questions/questions.ipynb"])
def test_a_downloaded_notebook_runs_in_jupyter_and_draws(path, site, tmp_path):
    notebook = nbformat.read(site / path, as_version=4)
    nbformat.validate(notebook)
    nbclient.execute(notebook, cwd=tmp_path)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("image/svg+xml" in output.get("data", {}) for output in outputs)
