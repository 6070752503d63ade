"""Read a folder of PASCAL VOC's XML, and the development kit's results: a file for each class.

Both give a box as its first and last pixel, counted from 1. So 1 to 10 is COCO's 0 to 10.
"""

import re
from collections.abc import Collection, Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, fromstring

import numpy as np

from .files.checks import some
from .files.disk import files_under, names_within, read_text, refuse_too_large
from .files.formats import LARGEST_FRACTION, VOC
from .files.ids import as_number, stem
from .files.lines import Lines, are_numbers
from .files.rows import IdColumn, ResultRows, TruthRows
from .listing import Id
from .messages import say

CLASSES = (
    "aeroplane", "bicycle", "bird", "boat", "bottle", "bus", "car", "cat", "chair", "cow",
    "diningtable", "dog", "horse", "motorbike", "person", "pottedplant", "sheep", "sofa", "train",
    "tvmonitor",
)  # fmt: skip
_CORNERS = ("xmin", "ymin", "xmax", "ymax")
_SPLITS = ("val", "valid", "test", "train", "trainval")
_FLAGS = dict.fromkeys(["", "0", "0.0", "false", "no", "none", "unspecified"], False)
_FLAGS |= dict.fromkeys(["1", "1.0", "true", "yes"], True)
_KIT_PREFIX = re.compile(r"(.*_)?det_[^_]+_")  # as in comp4_det_test_cat.txt


def read_truth(folder: Path, split: str | None, wanted: Collection[Id], checked: bool) -> TruthRows:
    """`wanted` has the stems that the results name. `checked` doubts the counting from 1."""
    folder = folder / "Annotations" if (folder / "Annotations").is_dir() else folder
    paths = files_under(folder, ".xml")
    if not paths:
        raise ValueError(say("files.no_truth", path=folder))
    ids = [name[: -len(".xml")] for name in names_within(folder, paths)]
    files, notes = _of_split(dict(zip(ids, paths, strict=True)), folder, split, wanted)
    refuse_too_large(folder, list(files.values()))
    names: dict[Id, Id | None] = {}
    sizes: dict[Id, tuple[float, float]] = {}
    images, labels, boxes, difficult = [], [], [], []
    for key, path in files.items():
        root = _parse(path)
        names[key] = _photo(key, root.findtext("filename", "").strip(), wanted)
        if size := _size(root):
            sizes[key] = size
        for label, box, hard in _objects(path, root):
            images.append(key)
            labels.append(label)
            boxes.append(box)
            difficult.append(hard)
    corners = np.array(boxes, dtype=float).reshape(-1, 4)
    if checked and (at_zero := int((corners[:, :2] == 0).any(axis=1).sum())):
        notes.append(say("files.counts_from_0", count=at_zero))
    return TruthRows(
        path=folder, boxes=corners, box_format=VOC, notes=notes,
        sources=[*files.values(), *_class_lists(folder), *_split_lists(folder).glob("*.txt")],
        images=IdColumn.of(images), classes=IdColumn.of(labels),
        place=lambda row: _place(files[images[row]], row - images.index(images[row])),
        listed_images=names, listed_classes={name: name for name in _classes(folder, set(labels))},
        image_sizes=sizes, ignore=np.array(difficult, dtype=bool), lists_empty_classes=False,
    )  # fmt: skip


def are_results(lines: Lines) -> bool:
    """The kit's lines end in pixels, where YOLO's have fractions and a confidence."""
    sample = [line.split() for line in lines.text[:: len(lines.text) // 50 + 1]]
    ends = [words[-2:] for words in sample if len(words) >= 6 and are_numbers(words[-2:])]
    return sum(min(map(float, end)) > LARGEST_FRACTION for end in ends) > len(sample) / 2


def read_results(lines: Lines) -> ResultRows:
    """Each line has the image, the confidence and the four corners."""
    images = [line.rsplit(None, 5)[0] for line in lines.text]
    rest = [line[len(image) :] for line, image in zip(lines.text, images, strict=True)]
    values, counts = lines.numbers(rest, "files.bad_kit_line")
    lines.refuse(counts != 5, "files.bad_kit_line")
    table = values.reshape(-1, 5)
    filled, places = np.unique(lines.file, return_inverse=True)
    file_of: dict[Id, str] = {}
    for path in (lines.paths[file] for file in filled):
        name = _KIT_PREFIX.sub("", Path(path).stem, count=1)
        if file_of.setdefault(name, path) != path:
            raise ValueError(say("files.class_twice", first=file_of[name], second=path))
    return ResultRows(
        path=lines.folder, boxes=table[:, 1:], box_format=VOC, scores=table[:, 0],
        images=IdColumn.of(list(map(str.strip, images))), classes=IdColumn(list(file_of), places),
        place=lines.place, sources=lines.paths,
    )  # fmt: skip


def _of_split(
    files: dict[str, str], folder: Path, split: str | None, wanted: Collection[Id]
) -> tuple[dict[str, str], list[str]]:
    """A folder may hold all splits. Unless one is named, take the least that holds the results."""
    lists = _split_lists(folder)
    there = [name for name in (*_SPLITS, split) if name and (lists / f"{name}.txt").is_file()]
    members = {name: _names_in(lists / f"{name}.txt") for name in there} or _subfolders(files)
    if split is not None and split not in members:
        path, known = lists if there else folder, some(list(members))
        raise ValueError(say("files.no_such_split", path=path, split=split, known=known))
    if split is None and members:
        named = {key for key in files if as_number(stem(key)) in wanted}
        holding = [name for name in members if named and named.issubset(members[name])]
        split = min(holding, key=lambda name: len(members[name]), default=None)
    if split is None:
        return files, []
    chosen = {key: files[key] for key in members[split] if key in files}
    if lacking := [key for key in members[split] if key not in files]:
        raise ValueError(say("files.no_xml", path=lists / f"{split}.txt", names=some(lacking)))
    return chosen, [say("files.split_taken", split=split)] if len(chosen) < len(files) else []


def _subfolders(files: Collection[str]) -> dict[str, list[str]]:
    """The splits that have a folder each, as in Roboflow's exports."""
    within = {name: [key for key in files if key.startswith(f"{name}/")] for name in _SPLITS}
    return {name: keys for name, keys in within.items() if keys}


def _split_lists(folder: Path) -> Path:
    return folder.resolve().parent / "ImageSets" / "Main"


def _class_lists(folder: Path) -> list[Path]:
    paths = folder / "classes.txt", folder.resolve().parent / "classes.txt"
    return [path for path in paths if path.is_file()]


def _names_in(path: Path) -> list[str]:
    refuse_too_large(path, [path])
    return list(filter(None, map(str.strip, read_text(path).splitlines())))


def _classes(folder: Path, labels: set[str]) -> list[str]:
    """In the order in which a model counts them, as far as that can be known."""
    listed = next(map(_names_in, _class_lists(folder)), [])
    if not listed and labels <= set(CLASSES) and len(labels) > len(CLASSES) / 2:
        return list(CLASSES)
    return listed + sorted(labels - set(listed))


def _parse(path: str) -> Element:
    text = read_text(path)
    if "<!ENTITY" in text:
        raise ValueError(say("files.entities", path=path))
    try:
        root = fromstring(text.lstrip())
    except ParseError as error:
        line = error.position[0] + text[: len(text) - len(text.lstrip())].count("\n")
        place = say("files.line", path=path, line=line)
        problem = str(error).partition(": line")[0]
        raise ValueError(say("files.broken_xml", place=place, problem=problem)) from None
    if root.tag != "annotation":
        raise ValueError(say("files.not_voc", path=path, tag=root.tag[:80]))
    return root


def _photo(key: str, written: str, wanted: Collection[Id]) -> str:
    """The name inside a file is often stale. It counts if it agrees, or if the results use it."""
    own = key.rpartition("/")[2]
    if stem(written) == own:
        return key + written[written.rindex(own) + len(own) :]
    return written if as_number(stem(written)) in wanted and as_number(own) not in wanted else key


def _size(root: Element) -> tuple[float, float] | None:
    if (size := root.find("size")) is None:
        return None
    try:
        width, height = float(size.findtext("width", "")), float(size.findtext("height", ""))
    except ValueError:
        return None
    return (width, height) if 0 < width < 1e9 and 0 < height < 1e9 else None


def _objects(path: str, root: Element) -> Iterator[tuple[str, list[float], bool]]:
    """The class, box and `difficult` flag of each object. Parts, such as hands, are not read."""
    for number, element in enumerate(root.findall("object")):
        label, box = element.findtext("name", "").strip(), element.find("bndbox")
        flag = element.findtext("difficult", "").strip().lower()
        try:
            corners = [] if box is None else [float(box.findtext(tag, "")) for tag in _CORNERS]
        except ValueError:
            corners = []
        if not label or not corners:
            raise ValueError(say("files.bad_object", place=_place(path, number)))
        if flag not in _FLAGS:
            raise ValueError(say("files.bad_difficult", place=_place(path, number), text=flag[:80]))
        yield label, corners, _FLAGS[flag]


def _place(path: str, number: int) -> str:
    """The file and line of an object."""
    text = re.sub(r"(?s)<!--.*?-->", lambda comment: "\n" * comment[0].count("\n"), read_text(path))
    start = list(re.finditer(r"<object[\s/>]", text))[number].start()
    return say("files.line", path=path, line=text.count("\n", 0, start) + 1)
