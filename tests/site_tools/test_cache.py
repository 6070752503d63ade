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
    ("changed", "runs"),
    [
        ("docs/en/page.md", 2),
        ("course_code/scale.py", 2),
        ("course_code/data/new.json", 2),
        ("site_tools/formulas/shown.py", 2),
        ("docs/quoted.toml", 2),
        ("docs/zh/labels/common.toml", 2),
        ("numpy-99.0.dist-info/METADATA", 2),
        ("docs/data/boxes.csv", 2),
        ("docs/en/labs/scores.json", 2),
        ("docs/theme/assets/book.css", 1),
        ("docs/en/index.md", 1),
        ("README.md", 1),
    ],
)
def test_what_makes_a_page_run_again(project, changed, runs):
    project.write("docs/en/page.md", PAGE)
    first = runs_after_a_check(project)
    path = project.root / changed
    project.write(changed, (path.read_text(encoding="utf-8") if path.exists() else "") + "\n")
    assert first and runs_after_a_check(project) == runs * first


def test_a_failure_is_never_stored(project):
    project.write("docs/en/page.md", f"{PAGE}\nIt is 3.\n")
    assert [runs_after_a_check(project) for _ in range(2)] == [1, 2]
