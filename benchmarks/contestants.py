"""One evaluator on one pair of files: `python -m benchmarks.contestants TOOL WORK TRUTH RESULTS`.

The last line printed is JSON: the CPU and wall seconds of the work alone, and the twelve numbers.
"""

import importlib
import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

Work = Callable[[], list[float]]


def ours(work: str, truth: str, results: str) -> Work:
    from course_code import Detections, Truths, evaluate
    from course_code.coco import read_coco

    def twelve(truths: Truths, detections: Detections) -> list[float]:
        return [-1 if v is None else v for v in vars(evaluate(truths, detections)).values()][:12]

    def from_files() -> list[float]:
        files = read_coco(truth, results)
        return twelve(files.truths, files.detections)

    if work == "files":
        return from_files
    t = _columns(_load(truth)["annotations"], "bbox", "category_id", "image_id", "iscrowd", "area")
    d = _columns(_load(results), "bbox", "score", "category_id", "image_id")
    return lambda: twelve(
        Truths(t[0], t[1], t[2], crowd=t[3], areas=t[4], box_format="xywh"),
        Detections(d[0], d[1], d[2], d[3], box_format="xywh", allow_inverted=True),
    )


def peer(tool: str, work: str, truth: str, results: str) -> Work:
    """From arrays, a peer gets its truth already loaded and its detections as one array."""
    modules = ["pycocotools.coco", "pycocotools.cocoeval"] if tool == "pycocotools" else [tool] * 2
    coco, cocoeval = map(importlib.import_module, modules)

    def run(truths: Any, detections: Any) -> list[float]:
        found = truths.loadRes(detections)
        evaluator = cocoeval.COCOeval(truths, found, "bbox")
        evaluator.evaluate()
        evaluator.accumulate()
        evaluator.summarize()
        if work == "command":
            views = ["tide_errors", "confusion_matrix", "calibration", "image_diagnostics"]
            for view in [*views, "f_scores"]:
                getattr(evaluator, view)()
            truths.healthcheck(found)
        return [float(value) for value in evaluator.stats]

    if work != "arrays":
        return lambda: run(coco.COCO(truth), results)
    loaded = coco.COCO(truth)
    table = np.column_stack(_columns(_load(results), "image_id", "bbox", "score", "category_id"))
    return lambda: run(loaded, table)


def _load(path: str) -> Any:
    return json.loads(Path(path).read_bytes())


def _columns(records: list[dict[str, Any]], *keys: str) -> list[Any]:
    return [np.array([record[key] for record in records]) for key in keys]


if __name__ == "__main__":
    tool, *task = sys.argv[1:]
    timed = ours(*task) if tool == "course_code" else peer(tool, *task)
    cpu, wall = time.process_time(), time.perf_counter()
    numbers = timed()
    cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
    print(json.dumps({"cpu": cpu, "wall": wall, "numbers": numbers}))
