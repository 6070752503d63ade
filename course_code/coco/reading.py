"""Turn the records of a COCO or LVIS file into rows."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from io import BytesIO
from os import PathLike
from pathlib import Path

import msgspec

from ..files import DataSet
from ..files.disk import refuse_too_large
from ..files.pairing import Options, pair
from ..files.rows import IdColumn, ResultRows, TruthRows
from ..listing import Id
from ..messages import say
from . import columns
from .decoding import decode, in_batches, read_json
from .records import Annotation, Image, Result, ResultsFile, TruthFile, TruthOutline


def read_coco(
    truth: str | PathLike[str],
    results: str | PathLike[str],
    *,
    truth_format: str | None = None,
    results_format: str | None = None,
    drop_unknown: bool = False,
) -> DataSet:
    """Read a COCO truth file and a results file. What is unsafe to read raises a ValueError.

    Boxes are `xywh` in pixels, and are refused if they plainly are not. Name a format to settle
    it: `xywh`, `xyxy` or `cxcywh`, with `-fraction` added for boxes on 0-1. `drop_unknown` leaves
    out records whose image or class the truth does not list.
    """
    options = Options(truth_format, results_format, drop_unknown)
    return pair(read_truth(Path(truth)), [read_results(Path(results))], options)[0]


def read_truth(path: Path) -> TruthRows:
    """A file that does not list its images or classes has those that it mentions."""
    data = read_json(path)
    with suppress(ValueError, RecursionError):  # only for speed, as in `read_results`
        outline = msgspec.json.decode(data, type=TruthOutline, strict=False)
        return _truth(path, in_batches(outline.annotations, list[Annotation]), outline)
    file: TruthFile = decode(path, data, TruthFile)
    return _truth(path, [file.annotations], file)


def _truth(
    path: Path, batches: Iterable[list[Annotation]], file: TruthFile | TruthOutline
) -> TruthRows:
    (rows, in_image, of_class), ids = columns.of_annotations(batches)
    images = file.images or []

    def place(row: int) -> str:
        key = "files.record" if ids[row] is None else "files.annotation"
        return say(key, path=path, row=row, id=repr(ids[row])[:80])

    is_lvis = any(image.neg_category_ids is not None for image in images)
    return TruthRows(
        path=path, boxes=rows["box"], box_format=None, images=in_image, classes=of_class,
        listed_images=_listed(path, [(image.id, _name(image)) for image in images])
        or dict.fromkeys(in_image.ids),
        listed_classes=_listed(path, [(each.id, each.name) for each in file.categories or []])
        or dict.fromkeys(of_class.ids),
        image_sizes={
            image.id: (image.width, image.height)
            for image in images
            if image.width and image.height and 0 < image.width < 1e9 and 0 < image.height < 1e9
        },
        areas=rows["area"], crowd=rows["crowd"], ignore=rows["ignore"], place=place,
        absent=_pairs(images, "neg_category_ids") if is_lvis else None,
        incomplete=_pairs(images, "not_exhaustive_category_ids") if is_lvis else (),
    )  # fmt: skip


def read_results(path: Path) -> ResultRows:
    """Results are a list of detections, or a whole COCO file whose annotations have scores."""
    refuse_too_large(path, [path])
    if path.is_file():  # only for speed: most files need no mending, and are never held whole
        with suppress(ValueError, RecursionError), path.open("rb") as stream:
            return _results(path, in_batches(stream, list[Result]), ResultsFile([]))
    data = read_json(path)
    with suppress(ValueError, RecursionError):
        return _results(path, in_batches(BytesIO(data), list[Result]), ResultsFile([]))
    whole = decode(path, data, list[Result] | ResultsFile)  # it is no plain list; this says why
    file = ResultsFile(whole) if isinstance(whole, list) else whole
    return _results(path, [file.annotations], file)


def _results(path: Path, batches: Iterable[list[Result]], file: ResultsFile) -> ResultRows:
    file_names: dict[Id, Id | None] = {image.id: _name(image) for image in file.images or []}
    own_ids: dict[Id, Id] = {}

    def by_file(batch: list[Result]) -> list[Result]:
        """Two files can have one id, as 7.jpg and 07.jpg do in Ultralytics. Keep them apart."""
        if batch and batch[0].file_name is not None:
            for record in batch:
                if record.file_name is not None:
                    own_ids[record.file_name] = record.image_id
                    record.image_id = file_names[record.file_name] = record.file_name
        return batch

    rows, images, classes = columns.of_results(map(by_file, batches))
    images = _named(images, file_names)
    return ResultRows(
        path=path, boxes=rows["box"], box_format=None, scores=rows["score"],
        images=replace(images, ids=[own_ids.get(key, key) for key in images.ids]),
        classes=_named(classes, {each.id: each.name for each in file.categories or []}),
        place=lambda row: say("files.record", path=path, row=row),
    )  # fmt: skip


def _named(column: IdColumn, names: dict[Id, Id | None]) -> IdColumn:
    return replace(column, names=[names.get(key) for key in column.ids]) if names else column


def _listed(path: Path, entries: list[tuple[Id, Id | None]]) -> dict[Id, Id | None]:
    names: dict[Id, Id | None] = {}
    for key, name in entries:
        if (first := names.setdefault(key, name)) != name:
            raise ValueError(say("files.shared_id", path=path, first=first, second=name, id=key))
    return names


def _name(image: Image) -> Id | None:
    if image.file_name is None and isinstance(image.coco_url, str):
        return image.coco_url.rpartition("/")[2]
    return image.file_name


def _pairs(images: Sequence[Image], key: str) -> list[tuple[Id, Id]]:
    return [(image.id, label) for image in images for label in getattr(image, key) or []]
