"""The parts of a COCO file that are read. All other keys, polygons too, are skipped."""

import msgspec

from ..listing import Id


class Image(msgspec.Struct, gc=False):
    id: Id
    file_name: Id | None = None
    width: float | None = None
    height: float | None = None
    coco_url: object = None  # LVIS has this for a name, and the two lists below
    neg_category_ids: list[Id] | None = None
    not_exhaustive_category_ids: list[Id] | None = None


class Category(msgspec.Struct, gc=False):
    id: Id
    name: Id | None = None


class Annotation(msgspec.Struct, gc=False):
    image_id: Id
    category_id: Id
    bbox: tuple[float, float, float, float]
    area: float | None = None
    iscrowd: bool | float | None = None
    ignore: bool | float | None = None
    id: object = None  # only to name the record in a message


class Result(msgspec.Struct, gc=False, omit_defaults=True):
    image_id: Id
    category_id: Id
    bbox: tuple[float, float, float, float]
    score: float
    file_name: Id | None = None  # Ultralytics adds this, and makes up its own image_id


class TruthFile(msgspec.Struct):
    annotations: list[Annotation]
    images: list[Image] | None = None
    categories: list[Category] | None = None


class TruthOutline(msgspec.Struct):
    """The same with its annotations left as they are written, to be decoded in batches."""

    annotations: msgspec.Raw
    images: list[Image] | None = None
    categories: list[Category] | None = None


class ResultsFile(msgspec.Struct):
    annotations: list[Result]
    images: list[Image] | None = None
    categories: list[Category] | None = None
