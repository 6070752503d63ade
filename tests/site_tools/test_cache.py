"""A stored result is reused until anything that it depends on changes."""

import pytest

# The page leaves a mark each time that its code really runs.
PAGE = """```python
import course_code, pathlib
marks = pathlib.Path(course_code.__file__).parent.parent / "marks"
marks.mkdir(exist_ok=True)
(marks / str(len(list(marks.iterdir())))).touch()
```
"""


def runs_after_a_check(project):
    project.run("site_tools", "check", "docs/en/page.md")
    return len(list((project.root / "marks").iterdir()))


@pytest.mark.parametrize(
    ("changed", "again"),
    [
        ("docs/en/page.md", True),
        ("course_code/boxes.py", True),
        ("course_code/data/new.json", True),
        ("site_tools/formulas/shown.py", True),
        ("docs/quoted.toml", True),
        ("docs/zh/labels/common.toml", True),
        ("numpy-99.0.dist-info/METADATA", True),
        ("docs/data/boxes.csv", True),
        ("docs/en/labs/scores.json", True),
        ("docs/theme/assets/book.css", False),
        ("docs/en/index.md", False),
        ("README.md", False),
    ],
)
def test_what_makes_a_page_run_again(project, changed, again):
    project.write("docs/en/page.md", PAGE)
    first = runs_after_a_check(project)
    path = project.root / changed
    project.write(changed, (path.read_text(encoding="utf-8") if path.exists() else "") + "\n")
    assert first and (runs_after_a_check(project) > first) == again


def test_a_failure_is_never_stored(project):
    project.write("docs/en/page.md", f"{PAGE}\nIt is 3.\n")
    assert [runs_after_a_check(project) for _ in range(2)] == [1, 2]
