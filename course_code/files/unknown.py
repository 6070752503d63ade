"""Results for images or classes that the truth does not list: renumber, drop or refuse them."""

import numpy as np

from ..findings.finding import Finding
from ..findings.repairs.numbering import Renumbering, renumberings
from ..listing import Id
from ..messages import Message, say
from .checks import some, unknown_ids
from .formats import VOC
from .ids import UNKNOWN, stem
from .landing import landing, objects_in
from .readings import Reading
from .run import Side


def settle(side: Side, drop: bool, renumber: bool) -> list[Finding]:
    """Return the renumbering, if one was applied."""
    if not side.taken.unknown.any():
        return []
    notes = side.run.notes
    by_name = side.taken.way.endswith("names") or isinstance(side.unknown_keys()[0], str)
    problem, dropped = unknown_ids(
        side.run.rows, side.column, side.taken.rows, side.directory, by_name
    )
    if fitting := _renumbering(side):
        text = say("files.numbered", what=side.what, how=fitting.text)
        if renumber:
            side.taken = Reading("renumbered", fitting.rows)
            notes.append(say("files.then", first=text, second=say("files.renumbered")))
            return [Finding("image_ids" if side.directory.are_files else "classes", text)]
        cause = say("files.then", first=text, second=say("files.renumber"))
    elif (
        side.is_voc_numbered and not by_name
    ):  # a class that no file mentions shifts all the later ones
        cause = say("files.unnumbered_classes")
    elif twice := _named_twice(side):
        cause = say("files.named_twice", names=some(twice))
    elif side.taken.unknown.all():
        cause = _cause(side)
    else:
        cause = say("files.then", first=_cause(side), second=say("files.or_drop"))
    if not drop:
        raise ValueError(say("files.then", first=problem, second=cause))
    notes.append(dropped)
    notes += [cause] if fitting else []
    return []


def are_new_classes(side: Side) -> bool:
    """Unknown names are new classes, unless they lie on objects of a class that is not reported."""
    unknown, truths = side.taken.unknown, side.run.truth.table
    if not side.taken.way.endswith("names") or unknown.all():
        return False
    unreported = truths[~np.isin(truths.labels, side.taken.rows)]
    for place in np.flatnonzero(unknown) if len(unreported) else []:
        found = side.best_of(np.where(np.arange(len(unknown)) == place, 0, UNKNOWN))
        needed = max(min(len(found), len(unreported)) / 4, 1)
        if landing(objects_in(unreported, found.images), found) >= needed:
            return False
    return True


def may_be_empty(side: Side) -> bool:
    """Unknown images are not empty ones if they are the truth's under other ids or names."""
    return not _named_twice(side) and not _renumbering(side)


def _named_twice(side: Side) -> list[Id]:
    """Two names in the results for one image of the truth, as where a folder holds two runs."""
    names, rows = side.directory.names, side.taken.rows.tolist()
    if not side.directory.are_files or any("/" in name for name in names):
        return []
    pairs = zip(side.column.ids, rows, strict=True)
    known = {stem(str(key)): key for key, row in pairs if row != UNKNOWN and isinstance(key, str)}
    twice = ([known[name], key] for key in side.unknown_keys() if (name := stem(str(key))) in known)
    return next(twice, [])


def _renumbering(side: Side) -> Renumbering | None:
    """The renumbering that leaves no id unknown and fits best, if the boxes bear it out."""
    if side.taken.way == "as_own_names":
        return None
    ways = renumberings(side.column.ids, side.directory.ids)
    listed = side.directory.as_listed
    if (np.diff(listed) < 0).any():  # a position may also count in the order of the file
        for way in renumberings(side.column.ids, [side.directory.ids[row] for row in listed]):
            ways.append(Renumbering(np.where(way.rows < 0, UNKNOWN, listed[way.rows]), way.text))
    fits = [(side.fit(way.rows), way) for way in ways if UNKNOWN not in way.rows]
    if not fits:
        return None
    fit, best = max(fits, key=lambda entry: entry[0])
    changed = np.where(best.rows == side.taken.rows, UNKNOWN, best.rows)
    return best if fit >= side.fit(side.taken.rows) and side.lands(changed) else None


def _cause(side: Side) -> Message:
    """The likeliest reason for ids that no renumbering explains."""
    from difflib import get_close_matches  # only a refusal pays for the import

    directory, keys, truth = side.directory, side.unknown_keys(), side.run.truth
    first = keys[0]
    unused = np.setdiff1d(np.arange(len(directory.ids)), side.taken.rows)
    spare = [directory.names[row] for row in unused[:1000]]
    close = get_close_matches(first[:200], spare, 1) if isinstance(first, str) else []
    if not directory.are_files:
        if isinstance(first, str):
            return say("files.renamed", name=close[0]) if close else say("files.other_names")
        return say("files.other_classes")
    if len(alike := [name for name in directory.names if stem(name) == stem(str(first))]) > 1:
        return say("files.same_name", names=some(alike))
    if side.taken.unknown.all():
        are_classes = (truth.classes.by_name(keys) != UNKNOWN).mean() > 0.5
        is_kit = side.run.rows.box_format == VOC
        return say("files.class_first" if is_kit and are_classes else "files.other_split")
    if isinstance(first, str) and len(spare) == len(keys):
        return say("files.renamed", name=(close or spare)[0])
    all_filled = len(np.unique(truth.table.images)) == len(directory.ids)
    return say("files.empty_left_out" if all_filled else "files.other_split")
