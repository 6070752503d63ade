"""Read a truth and its results."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from typing import Any

from .coco import read_coco
from .files import DataSet


def read(truth: str | PathLike[str], results: str | PathLike[str], **options: Any) -> DataSet:
    """Read a truth and one run's results."""
    return read_each(truth, [results], **options)[0]


def read_each(
    truth: str | PathLike[str], runs: Sequence[str | PathLike[str]], **options: Any
) -> list[DataSet]:
    """Read several runs against one truth. All share the same `truths`."""
    shared = {name: options[name] for name in ("truth_format", "results_format", "drop_unknown") if name in options}  # fmt: skip
    sets = [read_coco(truth, run, **shared) for run in runs]
    return [replace(each, truths=sets[0].truths) for each in sets]
