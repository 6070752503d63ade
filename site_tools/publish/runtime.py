"""Gather what readers download: the wheel, and a Python that runs in the browser."""

import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from contextlib import chdir
from pathlib import Path

from flit_core import buildapi

from .. import ROOT
from ..cache import CACHE

PYODIDE = "314.0.8"
PACKAGES = {
    "numpy": "numpy",
    "msgspec": "msgspec",
    "minijinja": "minijinja",
    "imagesize": "imagesize",
    "ruamel": "ruamel-yaml",
}
"""The libraries of the browser's Python, by the name that code imports. Each is `NAME.whl`."""

_PLATFORM = ["--python-version", "3.14", "--platform", "pyemscripten_2026_0_wasm32"]
_NEEDED = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "python_stdlib.zip",
    "pyodide-lock.json",
)


def build_wheel(folder: Path) -> Path:
    """The wheel knows the site's address, if there is one, so that reports can link to the book."""
    folder.mkdir(parents=True, exist_ok=True)
    os.environ.setdefault("SOURCE_DATE_EPOCH", "1577836800")  # the same bytes from any checkout
    with tempfile.TemporaryDirectory() as copy, chdir(copy):
        for name in ("pyproject.toml", "README.md", "LICENSE"):
            shutil.copy(ROOT / name, name)
        compiled = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / "course_code", "course_code", ignore=compiled)
        if address := os.environ.get("SITE_URL"):
            Path("course_code/reporting/site.txt").write_text(f"{address.rstrip('/')}/", "utf-8")
        return folder / str(buildapi.build_wheel(str(folder)))


def browser_python() -> Path | None:
    """A folder with Pyodide and the wheels, fetched once. None if there is no npm to fetch it."""
    # Of a library's several lines in the lock file, the last is for the newest Python.
    locked = dict(re.findall(r"(?m)^(\S+)==(\S+)", (ROOT / "requirements.lock").read_text()))
    versions = {name: locked[project] for name, project in PACKAGES.items()}
    folder = CACHE / "-".join(["pyodide", PYODIDE, *versions.values()])
    if folder.exists():
        return folder
    npm = shutil.which("npm")
    if not npm:
        print("npm was not found, so the site is built without its Run buttons.", file=sys.stderr)
        return None
    CACHE.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=CACHE) as work:
        ready = _fetch(npm, versions, Path(work))
        try:
            ready.rename(folder)
        except OSError:
            if not folder.exists():  # otherwise a build beside this one got there first
                raise
    return folder


def _fetch(npm: str, versions: dict[str, str], work: Path) -> Path:
    pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary", ":all:"]
    pins = [f"{PACKAGES[name]}=={version}" for name, version in versions.items()]
    for command in ([npm, "pack", f"pyodide@{PYODIDE}"], [*pip, *_PLATFORM, *pins]):
        fetch = subprocess.run(command, cwd=work, capture_output=True, text=True)
        if fetch.returncode:
            sys.exit(f"Could not fetch Python for the Run buttons:\n{fetch.stderr}")
    with tarfile.open(next(work.glob("pyodide-*.tgz"))) as archive:
        members = [archive.getmember(f"package/{file}") for file in _NEEDED]
        archive.extractall(work, members, filter="data")
    for name in PACKAGES:
        next(work.glob(f"{name}*.whl")).rename(work / "package" / f"{name}.whl")
    return work / "package"
