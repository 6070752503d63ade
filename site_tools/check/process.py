"""Ask a module for an answer, in a fresh process."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from .. import ROOT

# Pages run side by side, so each gets one thread. Fixed hashes keep two builds byte for byte alike.
_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "PYTHONHASHSEED": "0"}


class Stopped(Exception):
    """The process ended without an answer."""


def ask(module: str, request: str) -> Any:
    """The module reads the request from its input, and writes JSON to the path that it is given."""
    with tempfile.TemporaryDirectory() as folder:
        answer = Path(folder, "answer.json")
        process = subprocess.run(
            [sys.executable, "-m", f"{__package__}.{module}", answer],
            input=request, capture_output=True, encoding="utf-8", errors="replace",
            cwd=ROOT, env=os.environ | _ENVIRONMENT,
        )  # fmt: skip
        if answer.exists():
            return json.loads(answer.read_bytes())
    raise Stopped(f"the check stopped with status {process.returncode}: {process.stderr[-1500:]}")
