"""Gather what readers download: the wheel, and a Python that runs in the browser."""

import os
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

PYODIDE, NUMPY = "314.0.8", "2.6.0"
_NUMPY_BUILD = ["--python-version", "3.14", "--platform", "pyemscripten_2026_0_wasm32"]
_NEEDED = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "python_stdlib.zip",
    "pyodide-lock.json",
)


def build_wheel(folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    os.environ.setdefault("SOURCE_DATE_EPOCH", "1577836800")  # the same bytes from any checkout
    with chdir(ROOT):
        return folder / str(buildapi.build_wheel(str(folder)))


def browser_python() -> Path | None:
    """A folder with Pyodide and `numpy.whl`, fetched once. None if there is no npm to fetch it."""
    folder = CACHE / f"pyodide-{PYODIDE}-numpy-{NUMPY}"
    if folder.exists():
        return folder
    npm = shutil.which("npm")
    if not npm:
        print("npm was not found, so the site is built without its Run buttons.", file=sys.stderr)
        return None
    CACHE.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=CACHE) as name:
        work, ready = Path(name), Path(name, "ready")
        pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary", ":all:"]
        for command in (
            [npm, "pack", f"pyodide@{PYODIDE}"],
            [*pip, *_NUMPY_BUILD, f"numpy=={NUMPY}"],
        ):
            fetch = subprocess.run(command, cwd=work, capture_output=True, text=True)
            if fetch.returncode:
                sys.exit(f"Could not fetch {command[-1]} for the Run buttons:\n{fetch.stderr}")
        with tarfile.open(next(work.glob("pyodide-*.tgz"))) as archive:
            members = [archive.getmember(f"package/{file}") for file in _NEEDED]
            archive.extractall(work, members, filter="data")
        (work / "package").rename(ready)
        next(work.glob("numpy-*.whl")).rename(ready / "numpy.whl")
        ready.rename(folder)
    return folder
