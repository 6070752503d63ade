"""Time an author's loop on a copy of the book: `python -m benchmarks.authoring`.

These are wall seconds. The browser's Python is not fetched again: that times the network.
"""

import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from site_tools import ROOT

CHAPTERS = [
    "iou", "errors", "average-precision", "loose-boxes", "your-results", "set-matching",
    "real-detr", "stride", "pipeline", "threshold",
]  # fmt: skip
EDITS = {  # what to find, and what to put in its place; new code redraws every figure below it
    "prose": (r"\n## ", r"\nOne more sentence.\n\g<0>"),
    "code": (r"\n *>>> ", r"\g<0>pass\g<0>"),
}


def seconds(book: Path, *command: str) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", *command], cwd=book, check=True, capture_output=True)
    return time.perf_counter() - start


def edit(book: Path, name: str, kind: str) -> None:
    for page in book.glob(f"docs/*/{name}.md"):
        text = page.read_text(encoding="utf-8")
        page.write_text(re.sub(*EDITS[kind], text, count=1), encoding="utf-8")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        book = Path(folder, "book")
        skipped = shutil.ignore_patterns(".venv", ".git", "site", "results", "workloads", "mutants")
        shutil.copytree(ROOT, book, ignore=skipped)
        print(f"Build with nothing cached: {seconds(book, 'mkdocs', 'build'):.1f}")
        print(f"{'After editing':<26}{'check':>8}{'rebuild':>9}")
        for kind in EDITS:
            for name in CHAPTERS:
                edit(book, name, kind)
                check = seconds(book, "site_tools", "check", f"docs/en/{name}.md")
                edit(book, name, kind)
                rebuild = seconds(book, "mkdocs", "build")
                print(f"{kind:<6}{name:<20}{check:8.2f}{rebuild:9.2f}", flush=True)
