"""One run's results beside the truth: read their ids, and make `Detections` of them."""

import numpy as np

from ..arrays import Ints
from ..listing import Id
from ..messages import say
from ..tables import Detections
from . import formats, readings
from .checks import refuse_not_finite, some
from .ids import UNKNOWN, Directory
from .landing import best_scoring, landing, objects_in
from .readings import Reading
from .rows import IdColumn, ResultRows
from .truth import Truth


class Run:
    """The `images` and `classes` of the results, each with the reading that was taken."""

    def __init__(self, truth: Truth, rows: ResultRows, box_format: str | None) -> None:
        self.truth, self.rows, self.notes = truth, rows, list(rows.notes)
        self.written = rows.written(box_format)
        refuse_not_finite(rows, rows.boxes, "bbox", "files.diverged")
        refuse_not_finite(rows, rows.scores, "score", "files.diverged")
        if len(rows.scores) and not truth.in_pixels and not self.written.endswith("-fraction"):
            lacking = truth.lacking_sizes()
            raise ValueError(say("files.needs_photos", path=rows.path, lacking=lacking))
        self.confident = best_scoring(rows.scores)
        self.images = Side(self, rows.images, truth.images, readings.of_images(truth, rows))
        self.classes = Side(self, rows.classes, truth.classes, readings.of_classes(truth, rows))
        self.images.choose()
        self.classes.choose()

    def table(
        self, chosen: Ints | slice, images: Ints | None = None, classes: Ints | None = None
    ) -> Detections:
        """The chosen rows, less the unknown. Either column can be tried under another reading."""
        rows, frames = self.rows, self.truth.frames
        images = (self.images.taken.rows if images is None else images)[rows.images.places[chosen]]
        classes = self.classes.taken.rows if classes is None else classes
        labels = classes[rows.classes.places[chosen]]
        columns = rows.boxes[chosen], rows.scores[chosen], labels, images
        known = (images != UNKNOWN) & (labels != UNKNOWN)
        if self.written.endswith("-fraction"):
            known[known] = ~np.isnan(frames[images[known], 0])
        boxes, scores, labels, images = columns if known.all() else (c[known] for c in columns)
        boxes, box_format = formats.in_pixels(boxes, self.written, frames, images)
        return Detections(boxes, scores, labels, images, box_format=box_format, allow_inverted=True)

    def check_formats(self, of_results: bool, of_truth: bool) -> None:
        """Refuse boxes that are plainly not written as their format has it."""
        rows, truth = self.rows, self.truth
        images = self.images.taken.rows[rows.images.places[self.confident]]
        chosen = self.confident[images != UNKNOWN]
        found = self.table(chosen, classes=np.zeros(len(rows.classes.ids), dtype=int))
        if not len(found):
            return
        objects = objects_in(truth.table, found.images)
        as_given = landing(objects, found)
        if of_results and rows.is_coco:
            beside = found.images, truth.frames[found.images], objects, as_given
            suspicion = formats.suspect_results(rows.boxes[chosen], *beside)
            formats.refuse(rows.path, suspicion, "results")
        elif of_results:
            rivals = self._rivals(chosen)
            name = formats.suspect_lines(rivals, found.images, truth.frames, objects, as_given)
            if name:
                key = "files.other_lines" if name in formats.FORMATS else f"files.{name}"
                raise ValueError(say(key, path=rows.path, likely=name))
        if of_truth and truth.rows.is_coco:
            suspicion = formats.suspect_truth_beside(objects, found, as_given)
            formats.refuse(truth.rows.path, suspicion, "truth")

    def _rivals(self, chosen: Ints) -> dict[str, formats.Rival]:
        """How scripts miswrite text files, each by the name of its format or of its message."""
        boxes, leading = self.rows.boxes[chosen], self.rows.leading
        if leading is None:
            return {name: (boxes, name) for name in ("xywh", "cxcywh")}
        numbers = leading[chosen]
        return {
            "score_first": (numbers[:, 1:], formats.YOLO),
            "poses": (numbers[:, :4], formats.YOLO),
            **{name: (boxes, name) for name in ("xyxy-fraction", "xywh-fraction")},
        }


class Side:
    """The images or the classes of a run. The reading that is `taken` may leave ids unknown."""

    def __init__(self, run: Run, column: IdColumn, directory: Directory, ways: list[Reading]):
        self.run, self.column, self.directory, self.ways = run, column, directory, ways
        self.taken = min(ways, key=lambda reading: reading.unknown.sum())  # until `choose`

    @property
    def what(self) -> str:
        return say("files.images" if self.directory.are_files else "files.classes")

    @property
    def is_voc_numbered(self) -> bool:
        """Whether these are class numbers, beside a truth that has only names."""
        return self.run.truth.rows.box_format == formats.VOC and self.taken.way.startswith("from")

    def choose(self) -> None:
        notes, directory = self.run.notes, self.directory
        self.taken, rival = readings.choose(self.ways, self.fit)
        if directory.has_names and any(name is not None for name in self.column.names):
            self._go_by_own_names()
        elif rival:
            taken, other = say(f"files.{self.taken.way}"), say(f"files.{rival.way}")
            notes.append(say("files.two_ways", what=self.what, taken=taken, other=other))
        if self.is_voc_numbered and self.column.ids:
            order = some([directory.names[row] for row in directory.as_listed])
            notes.append(
                say("files.class_order", taken=say(f"files.{self.taken.way}"), names=order)
            )

    def unknown_keys(self) -> list[Id]:
        """The ids that are unknown, or their names if the reading goes by those."""
        ids = self.column.ids
        names = self.column.names if self.taken.way == "as_own_names" else ids
        return [names[place] or ids[place] for place in np.flatnonzero(self.taken.unknown).tolist()]

    def fit(self, rows: Ints) -> float:
        """How well the most confident detections fit the truth, if the ids mean these rows."""
        found = self._table(self.run.confident, rows)
        objects, size = (
            objects_in(self.run.truth.table, found.images),
            len(self.run.truth.classes.ids),
        )
        groups = [each.images.astype(np.int64) * size + each.labels for each in (found, objects)]
        # A class that is in the image counts a little: that tells even where the boxes are off.
        present = float(np.isin(groups[0], groups[1]).sum())
        return landing(objects, found, any_class=self.directory.are_files) + present / 4

    def lands(self, rows: Ints) -> bool:
        """Whether the boxes bear out that the ids mean these rows. UNKNOWN ones are not tried."""
        found = self.best_of(rows)
        objects = objects_in(self.run.truth.table, found.images)
        if not self.directory.are_files:
            objects = objects[np.isin(objects.labels, rows)]
        needed = max(min(len(found), len(objects)), 1) / 4
        return landing(objects, found, any_class=self.directory.are_files) >= needed

    def best_of(self, rows: Ints) -> Detections:
        """The most confident detections among those whose ids have a row."""
        among = np.flatnonzero(rows[self.column.places] != UNKNOWN)
        return self._table(among[best_scoring(self.run.rows.scores[among])], rows)

    def _table(self, chosen: Ints, rows: Ints) -> Detections:
        if self.directory.are_files:  # the classes are not settled yet, so none is left out
            return self.run.table(chosen, rows, np.maximum(self.run.classes.taken.rows, 0))
        return self.run.table(chosen, classes=rows)

    def _go_by_own_names(self) -> None:
        """A file that names its images or classes may have numbered them afresh: its names rule.

        An id stands in for an unknown name only if the ids agree with all the known names, and
        if its detections then land on objects.
        """
        by_ids = self.taken.rows
        self.taken = Reading("as_own_names", self.directory.by_name(self.column.names))
        unknown = self.taken.unknown
        agreed = (by_ids == self.taken.rows)[~unknown].all()
        if unknown.any() and agreed and self.lands(np.where(unknown, by_ids, UNKNOWN)):
            names = some(self.unknown_keys())
            self.run.notes.append(say("files.despite_names", what=self.what, names=names))
            self.taken = Reading("as_ids", by_ids)
