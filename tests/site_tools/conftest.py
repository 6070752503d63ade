import os
import shutil
import subprocess
import sys

import pytest

from site_tools import ROOT

CHAPTER = """# Boxes

```pycon
>>> from course_code import iou
>>> a, b = [0, 0, 2, 2], [1, 0, 3, 2]
```

IoU is 1/3<!--= iou(a, b) -->, in 2020<!--= quoted.tide.year -->.

![Boxes](two.svg)<!--figure plots.two_boxes(a, b) -->
"""
LAB = """# Lab

```python
from course_code import stride_span
assert stride_span(16, 8) == 2
print("<b>trained</b>")
```
"""


class Project:
    """A copy of the real tools and package around a book of two small pages. It has no npm."""

    def __init__(self, root):
        self.root = root
        for name in ("course_code", "site_tools", "docs"):
            shutil.copytree(ROOT / name, root / name, ignore=shutil.ignore_patterns("*.md"))
        for name in ("pyproject.toml", "requirements.lock", "LICENSE"):
            shutil.copy(ROOT / name, root)
        self.write("README.md", "# A small book\n")
        for name in ("mkdocs.yml", "mkdocs.zh.yml"):
            text = (ROOT / name).read_text(encoding="utf-8")
            self.write(name, text[: text.index("\nnav:")] + text[text.index("\ntheme:") :])
        for language in ("en", "zh"):
            self.write(f"docs/{language}/index.md", CHAPTER)
            self.write(f"docs/{language}/labs/lab.md", LAB)

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text, encoding="utf-8")

    def edit(self, pattern, old, new):
        paths = list(self.root.glob(pattern))
        assert paths
        for path in paths:
            text = path.read_text(encoding="utf-8")
            assert old in text
            self.write(path, text.replace(old, new))

    def start(self, *command):
        return subprocess.Popen(
            [sys.executable, "-m", *command], cwd=self.root, env=os.environ | {"PATH": ""},
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8",
        )  # fmt: skip

    def run(self, *command):
        with self.start(*command) as process:
            output = process.communicate()[0]
        return process.returncode, output

    def site(self):
        files = [path for path in (self.root / "site").rglob("*") if path.is_file()]
        return {
            path.relative_to(self.root / "site").as_posix(): path.read_bytes() for path in files
        }


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture(scope="session")
def first_build(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("built"))
    status, project.output = project.run("mkdocs", "build")
    assert status == 0, project.output
    return project


@pytest.fixture
def built(first_build, project):
    """A project that has been built once, and so has a site and a cache."""
    shutil.copytree(first_build.root, project.root, dirs_exist_ok=True)
    return project
