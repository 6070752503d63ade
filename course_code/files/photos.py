"""Find the photos of a data set, and read their sizes from their headers."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from ..listing import Id
from .disk import files_under, names_within
from .exif import is_on_its_side
from .ids import UNKNOWN, Directory
from .rows import TruthRows

ENDINGS = (
    ".avif", ".bmp", ".dng", ".heic", ".heif", ".jp2", ".jpeg", ".jpg", ".mpo", ".png", ".tif",
    ".tiff", ".webp",
)  # fmt: skip


def sizes_of(photos: Mapping[Id, str]) -> dict[Id, tuple[float, float]]:
    """Width and height, turned by the EXIF tag. Broken files have none."""
    if not photos:
        return {}
    import imagesize  # type: ignore[import-untyped]  # slow to import, and seldom needed

    sizes = {}
    for key, path in photos.items():
        # Bytes, since imagesize would fetch text that looks like an address.
        width, height = imagesize.get(os.fsencode(path))
        if min(width, height) > 0:
            sizes[key] = (height, width) if is_on_its_side(path) else (width, height)
    return sizes


def with_photos(truth: TruthRows, folder: Path) -> TruthRows:
    """Find each image in the folder by its name, and fill in the sizes that the truth lacks."""
    paths = files_under(folder, ENDINGS)
    there = Directory(dict(enumerate(names_within(folder, paths))), are_files=True)
    names = [key if name is None else name for key, name in truth.listed_images.items()]
    rows = zip(truth.listed_images, there.by_name(names).tolist(), strict=True)
    found = {key: paths[row] for key, row in rows if row != UNKNOWN}
    sizes = sizes_of({key: path for key, path in found.items() if key not in truth.image_sizes})
    return replace(
        truth, photos={**truth.photos, **found}, image_sizes={**truth.image_sizes, **sizes}
    )
