"""Reuse results, under a key of everything that they depend on."""

import hashlib
import json
import shutil
import sys
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from . import DOCS, LANGUAGES, ROOT

CACHE = ROOT / ".cache"
_T = TypeVar("_T")


def remember(
    inputs: list[str], work: Callable[[], _T], keep: Callable[[_T], bool] = lambda result: True
) -> _T:
    """Return the stored result for these inputs, or do the work and store it as JSON."""
    path = _folder() / f"{_digest(inputs)}.json"
    if path.exists():
        stored: _T = json.loads(path.read_bytes())
        return stored
    result = work()
    if keep(result):
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as draft:
            json.dump(result, draft)
        Path(draft.name).replace(path)
    return result


def forget_stale() -> None:
    """Delete what was stored for other code or other libraries."""
    for folder in _folder().parent.glob("*"):
        if folder != _folder():
            shutil.rmtree(folder, ignore_errors=True)


@cache
def _folder() -> Path:
    """Named after all that a page can reach: both packages, data files and library versions."""
    files = [*(ROOT / "course_code").rglob("*"), *(ROOT / "site_tools").rglob("*")]
    files += filter(_is_data, DOCS.rglob("*"))
    contents = [
        (path.relative_to(ROOT).as_posix(), hashlib.sha256(path.read_bytes()).hexdigest())
        for path in sorted(files)
        if path.is_file() and "__pycache__" not in path.parts
    ]
    libraries = sorted({p.name for entry in sys.path for p in Path(entry).glob("*.dist-info")})
    return CACHE / "results" / _digest([contents, libraries, sys.version])


def _is_data(path: Path) -> bool:
    """Whether a file under docs/ is other than a page, the theme or an editor's hidden file."""
    parts = path.relative_to(DOCS).parts
    is_page = parts[0] in LANGUAGES and path.suffix == ".md"
    return not (is_page or parts[0] == "theme" or any(part[0] == "." for part in parts))


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:32]
