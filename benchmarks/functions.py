"""Time each public function on a tiny and a large input: `python -m benchmarks.functions`.

Each figure is the best CPU time of three tries. A peer is timed where one does the same work.
"""

import time
import timeit
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

import numpy as np
from pycocotools import mask
from scipy.optimize import linear_sum_assignment

import course_code as cc
from course_code.detr import load_run

from .workloads import tables

Call = Callable[[], object]
Case = tuple[str, str, Call] | tuple[str, str, Call, str, Call]
RNG = np.random.default_rng(11)


def boxes(count: int) -> cc.arrays.Floats:
    return cc.make_truths(count, objects=1, seed=int(RNG.integers(1000))).boxes


def row_by_row(count: int) -> Iterator[Case]:
    a, b, sides, size = boxes(count), boxes(count), RNG.uniform(4, 90, count), f"{count:,} rows"
    yield "convert", size, lambda: cc.convert(a, "xyxy", "cxcywh")
    yield "area", size, lambda: cc.area(a)
    yield "intersection", size, lambda: cc.intersection(a, b)
    yield "union", size, lambda: cc.union(a, b)
    yield "iou", size, lambda: cc.iou(a, b)
    yield "giou", size, lambda: cc.giou(a, b)
    yield "shifted_iou", size, lambda: cc.shifted_iou(sides, 1)
    yield "largest_shift", size, lambda: cc.largest_shift(sides, 0.5)
    yield "stride_span", size, lambda: cc.stride_span(sides, 8)
    yield "cell_centre", size, lambda: cc.cell_centre(sides, 8)
    kinds, answers, said = RNG.choice(["red", "green", "blue"], (3, count))
    runs = {"model": said, "blind": answers[::-1]}
    yield "score_answers", size, lambda: cc.score_answers(kinds, answers, runs)


def every_pair(rows: int, columns: int) -> Iterator[Case]:
    a, b, size = boxes(rows), boxes(columns), f"{rows:,} by {columns:,}"
    theirs = partial(mask.iou, *(cc.convert(x, "xyxy", "xywh") for x in (a, b)), [0] * columns)
    slots = RNG.dirichlet([1] * 80, rows), a / 640, RNG.integers(80, size=columns), b / 640
    cost = cc.detr_cost(*slots).total
    yield "pairwise_iou", size, lambda: cc.pairwise_iou(a, b), "pycocotools", theirs
    yield "pairwise_giou", size, lambda: cc.pairwise_giou(a, b)
    yield "teaching_cost", size, lambda: cc.teaching_cost(*slots)
    yield "detr_cost", size, lambda: cc.detr_cost(*slots)
    yield "assign", size, lambda: cc.assign(cost), "SciPy", lambda: linear_sum_assignment(cost)
    yield "assign_greedily", size, lambda: cc.assign_greedily(cost)


def suppression(count: int) -> Iterator[Case]:
    a, scores, labels = boxes(count), RNG.random(count), RNG.integers(80, size=count)
    yield "nms", f"{count:,} boxes", lambda: cc.nms(a, scores, 0.5)
    yield "nms, 80 classes", f"{count:,} boxes", lambda: cc.nms(a, scores, 0.5, labels)


def data_set(images: int) -> Iterator[Case]:
    truths, found = tables(images, 5, 20, 60, 200)
    other, size = found.adjusted(shift=0.5), f"{len(found):,} detections"
    one = truths[truths.labels == truths.labels[0]], found[found.labels == truths.labels[0]]
    diagnosis = cc.diagnose(truths, found)
    yield "match", size, lambda: cc.match(truths, found)
    yield "precision_recall", f"{len(one[1]):,} detections", lambda: cc.precision_recall(*one)
    yield "evaluate", size, lambda: cc.evaluate(truths, found)
    yield "find_errors", size, lambda: cc.find_errors(truths, found)
    yield "find_box_faults", size, lambda: cc.find_box_faults(truths, found)
    yield "diagnose", size, lambda: cc.diagnose(truths, found)
    yield "report, as_dict", size, lambda: (cc.report(diagnosis), cc.as_dict(diagnosis))
    judged = diagnosis.judged
    yield "judge", size, lambda: cc.judge(truths, found)
    yield "by_class", size, lambda: [result.curve for result in cc.by_class(diagnosis)]
    yield "confusions", size, lambda: cc.confusions(judged).pairs
    yield "operating_point", size, lambda: cc.operating_point(judged, 0.3)
    yield "best_cut", size, lambda: cc.best_cut(judged)
    yield "best_cuts", size, lambda: cc.best_cuts(judged)
    yield "calibration", size, lambda: cc.calibration(judged)
    yield "worst_images", size, lambda: cc.worst_images(judged, 0.3)
    yield "suspects", size, lambda: cc.suspects(judged)
    yield "find_changes", size, lambda: cc.find_changes(judged, cc.judge(truths, other))
    yield "compare", size, lambda: cc.compare(truths, found, other)
    yield "make_truths", f"{len(truths):,} objects", lambda: cc.make_truths(images, objects=5)
    yield "make_detections", f"{len(truths):,} objects", lambda: cc.make_detections(truths)


def one_image(count: int) -> Iterator[Case]:
    """Shapes that strain the search for overlaps. The pile is refused."""

    def evaluate(steps: list[float]) -> object:
        laid_out = np.arange(count)[:, None] * np.tile(steps, 2) + [0, 0, 10, 10]
        found = cc.Detections(laid_out + 1, RNG.random(count))
        with suppress(ValueError):
            return cc.evaluate(cc.Truths(laid_out), found, cap=count)
        return None

    for shape, steps in {"row": [12.0, 0], "column": [0, 12.0], "pile": [1e-5, 0]}.items():
        yield "evaluate", f"{count:,} in a {shape}", partial(evaluate, steps)


def cases() -> Iterator[Case]:
    yield from (case for count in (3, 1_000_000) for case in row_by_row(count))
    yield from (case for shape in ((3, 2), (100, 20), (2000, 1000)) for case in every_pair(*shape))
    yield from (case for count in (10, 20_000) for case in suppression(count))
    yield from (case for images in (2, 4000) for case in data_set(images))
    yield from one_image(20_000)
    ordered = np.add.outer(np.arange(1000), np.arange(1000))
    yield "assign_greedily", "1,000 by 1,000, ordered", lambda: cc.assign_greedily(ordered)
    table = RNG.random((30, 30))
    yield "hungarian_steps", "30 by 30", lambda: cc.hungarian_steps(table)
    yield "load_run", "one photo", lambda: load_run("coffee")


def milliseconds(call: Call) -> float:
    timer = timeit.Timer(call, timer=time.process_time)
    once = timer.timeit(1)
    number = max(1, int(0.05 / max(once, 1e-5)))
    return 1000 * min([once] + [t / number for t in timer.repeat(2 if once < 3 else 0, number)])


if __name__ == "__main__":
    for name, size, ours, *peer in cases():
        line = f"{name:<18}{size:<24}{milliseconds(ours):11.3f} ms"
        match peer:
            case [str(tool), theirs] if callable(theirs):
                line += f"{milliseconds(theirs):11.3f} ms  {tool}"
        print(line, flush=True)
