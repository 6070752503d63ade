"""The gate on the real pages, and the files that readers download."""

import re
import subprocess
import sys

import nbclient
import nbformat
import pytest

import course_code
from site_tools.check.audit import audit
from site_tools.check.book import check_book
from tests.book.contents import NAMES, source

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


@pytest.mark.parametrize("name", CHAPTERS)
def test_blocks_pasted_at_pythons_prompt_print_what_the_page_shows(name, tmp_path):
    blocks = [piece for piece in source(name).pieces if piece.kind == "block"]
    done = python(tmp_path, "-qi", input="\n".join(block.source for block in blocks))
    shown = "".join(prompt.want for block in blocks for prompt in block.prompts)
    assert re.sub(r">>>|\.\.\.|\s", "", done.stderr) == ""
    assert done.stdout.split() == shown.replace("<BLANKLINE>", "").split()


@pytest.mark.parametrize("name", [name for name in CHAPTERS if name != "index"])
def test_a_downloaded_script_runs(name, site, tmp_path):
    done = python(tmp_path, site / "zh" / name / f"{name}.py")
    assert done.returncode == 0, done.stderr
    shows_output = any(p.want for b in source(name).pieces if b.kind == "block" for p in b.prompts)
    assert bool(done.stdout) == shows_output


@pytest.mark.parametrize("path", ["zh/iou/iou.ipynb", "labs/questions/questions.ipynb"])
def test_a_downloaded_notebook_runs_in_jupyter_and_draws(path, site, tmp_path):
    notebook = nbformat.read(site / path, as_version=4)
    nbformat.validate(notebook)
    nbclient.execute(notebook, cwd=tmp_path)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("image/svg+xml" in output.get("data", {}) for output in outputs)
