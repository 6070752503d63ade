"""Put the rows of a truth and of its results together as data sets."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..listing import Id
from ..messages import say
from ..metrics.scores import evaluate
from ..tables import Detections, Truths
from . import formats
from .checks import some
from .dataset import DataSet
from .photos import with_photos
from .rows import ResultRows, TruthRows
from .run import Run
from .truth import Truth
from .unknown import are_new_classes, may_be_empty, settle


@dataclass(frozen=True)
class Options:
    """See `reading.read`."""

    truth_format: str | None = None
    results_format: str | None = None
    drop_unknown: bool = False
    add_empty_images: bool = False
    renumber: bool = False
    images: Path | None = None

    def __post_init__(self) -> None:
        for name in (self.truth_format, self.results_format):
            if name is not None and name not in formats.FORMATS:
                known = ", ".join(formats.FORMATS)
                raise ValueError(say("files.unknown_format", name=name, known=known))


def pair(rows: TruthRows, results: Sequence[ResultRows], options: Options) -> list[DataSet]:
    """A data set for each of the results. All share one table of truths."""
    fractions = any(each.written(options.results_format).endswith("-fraction") for each in results)

    def read(rows: TruthRows) -> tuple[Truth, list[Run]]:
        rows = with_photos(rows, options.images) if options.images else rows
        truth = Truth(rows, options.truth_format, options.drop_unknown, fractions)
        return truth, [Run(truth, each, options.results_format) for each in results]

    truth, runs = read(rows)
    if (completed := _completed(rows, runs, options.add_empty_images)) is not rows:
        truth, runs = read(completed)
    known = truth.rows.photos
    photos = {row: known[key] for row, key in enumerate(truth.images.ids) if key in known}
    sets = []
    for run in runs:
        renumbered = settle(run.images, options.drop_unknown, options.renumber)
        if run.written.endswith("-fraction"):
            truth.require_sizes(run.images.taken.rows[~run.images.taken.unknown])
        run.check_formats(options.results_format is None, options.truth_format is None)
        renumbered += settle(run.classes, options.drop_unknown, options.renumber)
        detections = run.table(slice(None))
        notes = truth.notes + run.notes + _on_ignored(rows, truth.table, detections)
        files = rows.path, *rows.sources, *known.values(), run.rows.path, *run.rows.sources
        sources = list(map(str, files))
        sets.append(DataSet(truth.table, detections, notes, photos, renumbered, sources))
    return sets


def _completed(rows: TruthRows, runs: Sequence[Run], add_empty_images: bool) -> TruthRows:
    """Add the images and classes without objects that only the results can know of."""
    images: dict[Id, Id] = {}
    classes: dict[Id, Id] = {}
    for run in runs:
        unknown = run.images.unknown_keys()
        few = 2 * len(unknown) <= len(run.rows.images.ids)  # more would be another split
        are_empty = add_empty_images or (few and not rows.lists_empty_images)
        if unknown and are_empty and may_be_empty(run.images):
            images |= {key: key for key in unknown}
        if not rows.lists_empty_classes and are_new_classes(run.classes):
            classes |= {key: key for key in run.classes.unknown_keys()}
    if not images and not classes:
        return rows
    added = (("files.added_images", images), ("files.added_classes", classes))
    notes = [say(key, count=len(new), names=some(list(new))) for key, new in added if new]
    return replace(
        rows,
        listed_images={**rows.listed_images, **images},
        listed_classes={**rows.listed_classes, **classes},
        notes=[*rows.notes, *notes],
    )


def _on_ignored(rows: TruthRows, truths: Truths, detections: Detections) -> list[str]:
    """pycocotools overwrites a COCO file's `ignore` flags, so its AP is another."""
    if not (count := int(truths.ignore.sum())):
        return []
    if not rows.is_coco:
        return [say("files.difficult", count=count)]
    ap = evaluate(truths.replaced(ignore=False), detections).ap
    return [say("files.ignored", count=count, ap=-1 if ap is None else ap)]
