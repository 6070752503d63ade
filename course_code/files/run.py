"""One run's results beside the truth: read their ids, and make `Detections` of them."""

from difflib import get_close_matches

import numpy as np

from ..arrays import Ints
from ..findings.repairs.numbering import Renumbering, find_renumbering
from ..listing import Id
from ..messages import say
from ..tables import Detections
from . import formats, readings
from .checks import refuse_not_finite, some, unknown_ids
from .ids import UNKNOWN, Directory, stem
from .landing import best_scoring, landing, objects_in
from .readings import Reading
from .rows import IdColumn, ResultRows
from .truth import Truth


class Run:
    """`images` and `classes` are the readings that were taken, which may leave ids unknown."""

    def __init__(self, truth: Truth, rows: ResultRows, box_format: str | None) -> None:
        self.truth, self.rows, self.notes = truth, rows, list(rows.notes)
        self.written = box_format or rows.box_format or "xywh"
        self.renumberings: list[Renumbering] = []
        refuse_not_finite(rows, rows.boxes, "bbox", "files.diverged")
        refuse_not_finite(rows, rows.scores, "score", "files.diverged")
        if len(rows.scores) and not truth.in_pixels and not self.written.endswith("-fraction"):
            lacking = truth.lacking_sizes()
            raise ValueError(say("files.needs_photos", path=rows.path, lacking=lacking))
        self.confident = best_scoring(rows.scores)
        of_classes = readings.of_classes(truth, rows)
        self.classes = min(of_classes, key=lambda reading: reading.unknown.sum())  # for a start
        self.images = self._read(rows.images, truth.images, readings.of_images(truth, rows))
        self.classes = self._read(rows.classes, truth.classes, of_classes)

    def detections(self, drop_unknown: bool, renumber: bool) -> Detections:
        """Unknown ids are renumbered, dropped or refused."""
        rows, truth = self.rows, self.truth
        self.images = self._settled(rows.images, truth.images, self.images, drop_unknown, renumber)
        self.classes = self._settled(
            rows.classes, truth.classes, self.classes, drop_unknown, renumber
        )
        if self.written.endswith("-fraction"):
            truth.require_sizes(self.images.rows[~self.images.unknown])
        return self.table(slice(None), self.images.rows, self.classes.rows)

    def check_format(self) -> None:
        """Refuse boxes that are plainly not written as their format has it."""
        rows, truth = self.rows, self.truth
        images = self.images.rows[rows.images.places[self.confident]]
        chosen, images = self.confident[images != UNKNOWN], images[images != UNKNOWN]
        boxes, sizes = rows.boxes[chosen], truth.frames[images]
        if not len(chosen):
            return
        if rows.box_format is None:
            suspicion = formats.suspect_results(boxes, images, sizes, truth.table)
            formats.refuse(rows.path, suspicion, "results")
        elif rows.box_format == formats.YOLO:
            numbers = np.column_stack([boxes, rows.scores[chosen]])
            if formats.has_score_first(numbers, images, sizes, truth.table):
                raise ValueError(say("files.score_first", path=rows.path))

    def table(self, chosen: Ints | slice, image_rows: Ints, class_rows: Ints) -> Detections:
        """The chosen rows under a reading of each column, less those that it leaves unknown."""
        rows, frames = self.rows, self.truth.frames
        images = image_rows[rows.images.places[chosen]]
        labels = class_rows[rows.classes.places[chosen]]
        boxes, scores = rows.boxes[chosen], rows.scores[chosen]
        known = (images != UNKNOWN) & (labels != UNKNOWN)
        if self.written.endswith("-fraction"):
            known[known] = ~np.isnan(frames[images[known], 0])
        if not known.all():
            boxes, scores, images, labels = (
                boxes[known],
                scores[known],
                images[known],
                labels[known],
            )
        boxes, box_format = formats.in_pixels(boxes, self.written, frames, images)
        return Detections(boxes, scores, labels, images, box_format=box_format, allow_inverted=True)

    def keys(self, column: IdColumn, reading: Reading) -> list[Id]:
        """The ids or names that a reading leaves unknown."""
        names = column.names if reading.way == "as_own_names" else column.ids
        return [names[place] or column.ids[place] for place in np.flatnonzero(reading.unknown)]

    def _read(self, column: IdColumn, directory: Directory, ways: list[Reading]) -> Reading:
        def table(chosen: Ints, rows: Ints) -> Detections:
            if directory.are_files:  # the classes are not settled yet, so none is left out
                return self.table(chosen, rows, np.maximum(self.classes.rows, 0))
            return self.table(chosen, self.images.rows, rows)

        def fit(rows: Ints) -> float:
            found = table(self.confident, rows)
            objects, size = objects_in(self.truth.table, found.images), len(self.truth.classes.ids)
            groups = [each.images.astype(int) * size + each.labels for each in (found, objects)]
            # A class that is in the image counts a little: it tells even if the boxes are off.
            present = np.isin(groups[0], groups[1]).sum()
            return landing(objects, found, directory.are_files) + float(present) / 4

        def lands(rows: Ints) -> bool:
            among = np.flatnonzero(rows[column.places] != UNKNOWN)
            found = table(among[best_scoring(self.rows.scores[among])], rows)
            objects = objects_in(self.truth.table, found.images)
            objects = objects if directory.are_files else objects[np.isin(objects.labels, rows)]
            needed = max(min(len(found), len(objects)), 1) / 4
            return landing(objects, found, directory.are_files) >= needed

        what = "files.images" if directory.are_files else "files.classes"
        taken, rival = readings.choose(ways, fit)
        if directory.has_names and any(name is not None for name in column.names):
            taken = readings.by_own_names(column, directory, taken, lands)
            if taken.way == "despite_names":
                names = some(
                    self.keys(column, Reading("as_own_names", directory.by_name(column.names)))
                )
                self.notes.append(say("files.despite_names", what=say(what), names=names))
        elif rival:
            taken_way, other_way = say(f"files.{taken.way}"), say(f"files.{rival.way}")
            self.notes.append(
                say("files.two_ways", what=say(what), taken=taken_way, other=other_way)
            )
        if taken.way.startswith("from") and not self.truth.rows.lists_empty_classes and column.ids:
            order = some([directory.names[row] for row in directory.as_listed])
            self.notes.append(
                say("files.class_order", taken=say(f"files.{taken.way}"), names=order)
            )
        return taken

    def _settled(
        self, column: IdColumn, directory: Directory, reading: Reading, drop: bool, renumber: bool
    ) -> Reading:
        if not reading.unknown.any():
            return reading
        keys = self.keys(column, reading)
        by_name = reading.way.endswith("names") or isinstance(keys[0], str)
        problem = unknown_ids(self.rows, column, reading.rows, directory, by_name)
        fitting = None if reading.way == "as_own_names" else self._renumbering(column, directory)
        if fitting and renumber:
            self.renumberings.append(fitting)
            self.notes.append(fitting.text)
            return Reading("renumbered", fitting.rows)
        if drop:
            self.notes.append(say("files.then", first=problem, second=say("files.dropped")))
            self.notes += [say("files.renumber", fitting=fitting.text)] if fitting else []
            return reading
        if fitting:
            cause = say("files.renumber", fitting=fitting.text)
        else:
            cause = self._cause(keys, reading, directory)
            if np.mean(reading.unknown[column.places]) < 1:
                cause = say("files.then", first=cause, second=say("files.or_drop"))
        raise ValueError(say("files.then", first=problem, second=cause))

    def _renumbering(self, column: IdColumn, directory: Directory) -> Renumbering | None:
        own = np.arange(len(column.ids))
        if not directory.are_files:
            found = self.table(slice(None), self.images.rows, own)
        elif self.written.endswith("-fraction"):  # there are no pixels until the image is known
            return None
        else:
            found = self.table(slice(None), own, np.zeros(len(self.rows.classes.ids), dtype=int))
        name = "images" if directory.are_files else "labels"
        return find_renumbering(self.truth.table, found, name, column.ids, directory.as_listed)

    def _cause(self, keys: list[Id], reading: Reading, directory: Directory) -> str:
        """The likeliest reason for ids that no renumbering explains."""
        spare = np.setdiff1d(np.arange(len(directory.ids)), reading.rows)
        names = [directory.names[row] for row in spare]
        if not directory.are_files:
            if not isinstance(keys[0], str):
                listed = self.truth.rows.lists_empty_classes
                return say("files.other_classes" if listed else "files.unnumbered_classes")
            close = get_close_matches(keys[0], names, 1)
            return say("files.renamed", name=close[0]) if close else say("files.other_names")
        alike = [name for name in directory.names if stem(name) == stem(str(keys[0]))]
        if len(alike) > 1:
            return say("files.same_name", names=some(alike))
        if reading.unknown.all():
            return say("files.other_split")
        if len(names) == len(keys) and isinstance(keys[0], str):
            return say(
                "files.renamed", name=(get_close_matches(keys[0], names[:1000], 1) or names)[0]
            )
        all_filled = len(np.unique(self.truth.table.images)) == len(directory.ids)
        return say("files.empty_left_out" if all_filled else "files.other_split")
