"""Find the photos and label files of a split, wherever the data set has been moved to."""
# ruff: noqa: PTH112, PTH113, PTH118, PTH120

import os
import re
from collections.abc import Collection, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ..files.checks import some
from ..files.disk import files_under, names_within, read_text, refuse_too_large
from ..files.ids import as_number, stem
from ..files.lines import box_files
from ..files.photos import ENDINGS
from ..listing import Id
from ..messages import say
from .config import Config

_A_SPLIT = re.compile(r"(train|val|test).*", re.IGNORECASE)


class Image(NamedTuple):
    """Without its photo or its label file, an image has None for that."""

    name: str
    photo: str | None
    labels: str | None
    listed_in: str | None = None


def find_images(
    config: Config, split: str | None, photos: Path | None, wanted: Collection[Id]
) -> tuple[list[Image], list[str]]:
    """The images of a split, and notes. `wanted` has the stems that the results name.

    Unless a split is named, it is the likeliest one that holds most of those.
    """
    if split is not None and split not in config.splits:
        known = some(list(config.splits))
        raise ValueError(say("files.no_such_split", path=config.path, split=split, known=known))
    tried = {}
    for name in config.splits if split is None else [split]:
        tried[name] = images, _ = _images(config, config.splits[name])
        if images and 2 * among(images, wanted) >= len(wanted):
            break
    else:
        name = next(iter(tried))
    images, lost = tried[name]
    notes: list[str] = [] if name == next(iter(tried)) else [say("files.split_taken", split=name)]
    if not images and (folder := _last_resort(config, photos)):
        notes.append(
            say("files.labels_elsewhere", lost=some(lost), folder=Path(_labels_of(folder)).name)
        )
        images, lost = _in_folder(folder), []
    if lost or not any(image.labels for image in images):
        entries = some(lost or config.splits[name])
        raise ValueError(say("files.no_labels", path=config.path, split=name, entries=entries))
    return images, notes


def rival_splits(config: Config, wanted: Collection[Id]) -> list[str]:
    """The splits for testing that each hold all the stems, as where each counts from 1.jpg."""
    tests = {
        tuple(at): name for name, at in reversed(config.splits.items()) if name.lower() != "train"
    }
    if len(tests) < 2 or not wanted:
        return []
    held = {name: _images(config, list(at))[0] for at, name in tests.items()}
    labelled = [name for name in config.splits if any(i.labels for i in held.get(name, []))]
    return [name for name in labelled if among(held[name], wanted) >= len(wanted)]


def among(images: list[Image], wanted: Collection[Id]) -> int:
    """How many of the images the results name."""
    return sum(as_number(stem(image.name)) in wanted for image in images) if wanted else 0


def _images(config: Config, entries: list[str]) -> tuple[list[Image], list[str]]:
    """The images in these folders and lists, and the paths that lead nowhere."""
    here = str(config.path.parent.absolute())
    images: list[Image] = []
    lost: list[str] = []
    for entry in entries:
        places = _places(here, config.root, entry)
        if entry.lower().endswith(".txt"):
            if listed := next(filter(os.path.isfile, places), None):
                images += _in_list(listed, here, lost)
                continue
            places = _places(here, "", f"images/{stem(entry)}")  # what such a list mostly holds
        if folder := next(filter(_is_there, places), None):
            images += _in_folder(folder)
        else:
            lost.append(entry)
    return list({image[:3]: image for image in images}.values()), lost  # each image once


def _last_resort(config: Config, photos: Path | None) -> str | None:
    """A folder whose labels can only be one split's, as when just those were copied."""
    here = config.path.parent.absolute()
    for folder in map(str, filter(None, (photos and photos.absolute(), here / "images", here))):
        labels = _labels_of(folder)
        paths = box_files(labels) if os.path.isdir(labels) else []
        if paths and all(os.path.dirname(path) == labels for path in paths):
            return folder
    return None


def _places(here: str, root: str, entry: str) -> Iterator[str]:
    """Where a path may lead: as it is written, and then ever shorter ends of it, from `here`."""
    whole = os.path.join(root.replace("\\", "/"), entry.replace("\\", "/")).replace("\0", "")
    yield os.path.normpath(os.path.join(here, whole))
    parts = [part for part in re.split(r"[/\\]", whole) if part not in ("", ".", "..")][-20:]
    for start in range(len(parts)):
        if parts[start:] == ["images"] and start and _A_SPLIT.fullmatch(parts[start - 1]):
            break  # of valid/images, "images" alone would be those of every split
        yield os.path.join(here, *parts[start:])
    if root:  # a data.yaml beside its data set or among settings, or a path from where one works
        for base in (os.path.dirname(here), str(Path.cwd())):
            yield os.path.join(base, *parts)
            yield os.path.join(base, "datasets", *parts)


def _labels_of(folder: str) -> str:
    """Labels are where the last `images` in the path is `labels`, or else beside the photos."""
    before, found, after = (folder + os.sep).rpartition(f"{os.sep}images{os.sep}")
    twin = os.path.normpath(f"{before}{os.sep}labels{os.sep}{after}")
    return twin if found and os.path.isdir(twin) else folder


def _is_there(folder: str) -> bool:
    return os.path.isdir(_labels_of(folder))


def _in_folder(folder: str) -> list[Image]:
    photos = files_under(folder, ENDINGS) if os.path.isdir(folder) else []
    label_folder = _labels_of(folder)
    paths = box_files(label_folder)
    names = names_within(label_folder, paths)
    label_file = {_bare(name): path for name, path in zip(names, paths, strict=True)}
    images = [
        Image(name, photo, label_file.get(_bare(name)))
        for name, photo in zip(names_within(folder, photos), photos, strict=True)
    ]
    used = {image.labels for image in images}
    rest = zip(names, paths, strict=True)
    return images + [Image(name, None, path) for name, path in rest if path not in used]


def _in_list(path: str, here: str, lost: list[str]) -> list[Image]:
    """Folders that are not found are added to `lost`."""

    @cache
    def folders(written: str) -> tuple[str, str] | None:
        places = (*_places(os.path.dirname(path), "", written), *_places(here, "", written))
        if folder := next(filter(_is_there, places), None):
            return folder, _labels_of(folder)
        lost.append(written)
        return None

    refuse_too_large(Path(path), [path])
    images = []
    for line in map(str.strip, read_text(path).splitlines()):
        written, _, name = line.replace("\\", "/").rpartition("/")
        if name.lower().endswith(ENDINGS) and (found := folders(written)):
            paths = os.path.join(found[0], name), os.path.join(found[1], f"{_bare(name)}.txt")
            photo, labels = (each if os.path.isfile(each) else None for each in paths)
            images.append(Image(name, photo, labels, path))
    return images


def _bare(name: str) -> str:
    return name.rpartition(".")[0]
