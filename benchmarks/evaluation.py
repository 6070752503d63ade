"""Time evaluation beside its peers: `python -m benchmarks.evaluation [WORKLOAD | FOLDER ...]`.

A folder holds a real pair of COCO files, `gt.json` and `dt.json`. The command is timed with
`--json`, which makes every view, against hotcoco's AP and its six analyses.

Each figure is the best of five fresh processes. CPU time is on one thread; wall time lets the
Rust peers use every core. All contestants must give the same twelve numbers. Linux or macOS only.
"""

import compileall
import json
import os
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .workloads import WORKLOADS, files

ONE_THREAD = {"RAYON_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
PEERS = {
    "files": ["hotcoco", "ultrafast_pycocotools", "pycocotools"],
    "arrays": ["hotcoco", "ultrafast_pycocotools"],
    "command": ["hotcoco"],
}


@dataclass(frozen=True)
class Run:
    cpu: float
    wall: float
    megabytes: float
    numbers: list[float]


def measure(tool: str, work: str, paths: list[str], environment: dict[str, str]) -> Run:
    """The command is timed as a whole process; the other work from inside, after the imports."""
    is_ours = (tool, work) == ("course_code", "command")
    module = ["course_code", "--json"] if is_ours else ["benchmarks.contestants", tool, work]
    start = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, "-m", *module, *paths],
        stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=os.environ | environment, text=True,
    ) as process:  # fmt: skip
        output = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{tool} failed on {work}")
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    if work == "command":
        return Run(usage.ru_utime + usage.ru_stime, time.perf_counter() - start, megabytes, [])
    return Run(megabytes=megabytes, **json.loads(output.splitlines()[-1]))


def main(names: list[str]) -> None:
    compileall.compile_dir("course_code", quiet=1)  # as pip has done for the peers
    print(f"{'workload':<13}{'work':<9}{'tool':<23}{'CPU s':>8}{'× ours':>8}{'wall s':>8}{'MB':>7}")
    for given in names:
        name, paths = Path(given).name[:12], [f"{given}/gt.json", f"{given}/dt.json"]
        if given in WORKLOADS:
            with ProcessPoolExecutor(1) as pool:  # a child's peak memory starts at its parent's
                paths = list(map(str, pool.submit(files, given).result()))
        for work, peers in PEERS.items():
            runs: dict[str, Run] = {}
            for tool in ["course_code", *peers]:
                slow = tool == "pycocotools"
                if slow and given in WORKLOADS.keys() - {"tiny", "standard"}:
                    continue
                tries = [measure(tool, work, paths, ONE_THREAD) for _ in range(1 if slow else 5)]
                run = runs[tool] = min(tries, key=lambda run: run.cpu)
                wall = run.wall if slow else min(measure(tool, work, paths, {}).wall for _ in tries)
                ours = runs["course_code"]
                np.testing.assert_allclose(run.numbers, ours.numbers, atol=1e-9, err_msg=tool)
                memory = "" if work == "arrays" else f"{run.megabytes:7.0f}"
                figures = f"{run.cpu:8.3f}{run.cpu / ours.cpu:8.2f}{wall:8.3f}{memory}"
                print(f"{name:<13}{work:<9}{tool:<23}{figures}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or list(WORKLOADS))
