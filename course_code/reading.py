"""Read a truth and its results, each as COCO, YOLO or PASCAL VOC."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from . import voc, yolo
from .coco import reading as coco
from .files import DataSet
from .files.checks import some
from .files.disk import files_under
from .files.ids import as_number, stem
from .files.lines import Lines, box_files
from .files.pairing import Options, pair
from .files.rows import ResultRows
from .listing import Id
from .messages import say
from .metrics.scores import evaluate

_YAML = (".yaml", ".yml")


def read(
    truth: str | PathLike[str],
    results: str | PathLike[str],
    *,
    truth_format: str | None = None,
    results_format: str | None = None,
    drop_unknown: bool = False,
    add_empty_images: bool = False,
    renumber: bool = False,
    split: str | None = None,
    images: str | PathLike[str] | None = None,
) -> DataSet:
    """Read a truth and one run's results. What is unsafe to read raises a ValueError.

    `truth` is a COCO or LVIS file, a YOLO `data.yaml`, or a folder of VOC XML. `results` is a COCO
    results file, a folder of YOLO text files, or a folder of VOC result files. `split` chooses
    among the splits of a YOLO or VOC data set, and `images` is a folder to find its photos in.

    The two formats overrule how boxes are written: `xywh`, `xyxy` or `cxcywh`, with `-fraction`
    added for shares of the image's size.

    Results for an image or class that the truth does not list are refused. `drop_unknown` leaves
    them out, `add_empty_images` counts such images as empty, and `renumber` applies a renumbering
    that the boxes bear out.
    """
    return read_each(
        truth, [results], truth_format=truth_format, results_format=results_format,
        drop_unknown=drop_unknown, add_empty_images=add_empty_images, renumber=renumber,
        split=split, images=images,
    )[0]  # fmt: skip


def read_each(
    truth: str | PathLike[str],
    runs: Sequence[str | PathLike[str]],
    *,
    split: str | None = None,
    images: str | PathLike[str] | None = None,
    **more: Any,
) -> list[DataSet]:
    """Read the results of several runs, with the options of `read`. All share the same `truths`."""
    options = Options(images=None if images is None else Path(images), **more)
    path = _truth_within(Path(truth))
    config = yolo.read_config(path) if path.suffix.lower() in _YAML and path.is_file() else None
    rows = None if config or path.is_dir() else coco.read_truth(path)
    keypoint_numbers = config.keypoint_numbers if config else 0
    results = [_results(Path(run), keypoint_numbers, options) for run in runs]
    if rows is not None:
        if split is not None:
            raise ValueError(say("files.one_split", path=path))
        return pair(rows, results, options)
    named = (key for each in results for key in each.images.names or each.images.ids)
    wanted = {as_number(stem(str(key))) for key in named}
    if config is None:
        rows = voc.read_truth(path, split, wanted, options.truth_format is None)
        return pair(rows, results, options)
    return _beside_yolo(config, split, wanted, results, options)


def _beside_yolo(
    config: yolo.Config,
    split: str | None,
    wanted: set[Id],
    results: list[ResultRows],
    options: Options,
) -> list[DataSet]:
    """Where the names of the images fit several splits, the boxes decide."""

    def paired(name: str | None) -> list[DataSet]:
        rows = yolo.read_truth(config, name, options.images, wanted, options.truth_format is None)
        return pair(rows, results, options)

    rivals = [] if split else yolo.rival_splits(config, wanted)
    if len(rivals) < 2:
        return paired(split)
    tried = {name: paired(name) for name in rivals}
    best = max(tried, key=lambda n: evaluate(tried[n][0].truths, tried[n][0].detections).ap50 or 0)
    note = say("files.split_by_boxes", splits=some(rivals), split=best)
    return [replace(each, notes=[note, *each.notes]) for each in tried[best]]


def _truth_within(path: Path) -> Path:
    """A folder stands for its data.yaml, and one XML file for the wrong thing to give."""
    if path.suffix.lower() == ".xml" and path.is_file():
        raise ValueError(say("files.one_xml", path=path))
    if not path.is_dir():
        return path
    configs = [each for ending in _YAML for each in path.glob(f"data*{ending}")]
    return configs[0] if len(configs) == 1 else path


def _results(path: Path, keypoint_numbers: int, options: Options) -> ResultRows:
    if path.suffix.lower() in _YAML and path.is_file():
        raise ValueError(say("files.yaml_as_results", path=path))
    if not path.is_dir():
        return coco.read_results(path)
    if (path / "predictions.json").is_file():  # the folder of a run of Ultralytics
        return coco.read_results(path / "predictions.json")
    lines = Lines(path, box_files(path))
    if not lines.paths and files_under(path):
        raise ValueError(say("files.no_results", path=path))
    if voc.are_results(lines):
        return voc.read_results(lines)
    rows = yolo.read_results(lines, keypoint_numbers, options.results_format is None)
    return rows if lines.text else replace(rows, notes=[say("files.no_lines", path=path)])
