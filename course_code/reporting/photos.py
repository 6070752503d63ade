"""Crops of the photos in which the worst cases lie."""

import base64
import io
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..files import DataSet
from .values import Values

Window = tuple[float, float, float]
"""A square in the truth's pixels: its left edge, its top edge and its side."""

Crop = Callable[[Path, Window, tuple[float, float] | None], str | None]
"""The `data:` address of a picture of that window, or None. See `crop_with_pillow`."""

SIDE = 320
"""The width and height of a crop, in its own pixels."""

_LEAST_WINDOW = 64  # a tiny object is shown with what surrounds it
_SAME_SHAPE = 0.02
_FORMATS = ["JPEG", "PNG", "WEBP", "BMP", "TIFF", "JPEG2000"]  # others may start other programs


@dataclass(frozen=True)
class Album:
    """The photos of a data set that lie in one folder, and the way to crop them."""

    folder: Path
    files: DataSet
    crop: Crop

    def picture(self, case: Values) -> str | None:
        """The `window` of a case, or None if its photo cannot be had."""
        listing = self.files.listing
        image = listing.image_ids.index(case["image_id"])
        path = self.files.photos.get(image)
        if not path or not listing.in_pixels:
            return None
        if not Path(path).resolve().is_relative_to(self.folder.resolve()):  # by a link, say
            return None
        width, height = listing.image_sizes[image].tolist()
        return self.crop(Path(path), window(case), (width, height) if width * height > 0 else None)


def window(case: Values) -> Window:
    """A square around the boxes of a case, with a margin."""
    corners = np.reshape([box for box in (case["box"], case["true_box"]) if box], (-1, 2))
    low, high = corners.min(axis=0), corners.max(axis=0)
    side = max(1.4 * float((high - low).max()), _LEAST_WINDOW)
    left, top = ((low + high - side) / 2).tolist()
    return left, top, side


def extent(
    window: Window, size: tuple[float, float] | None, photo: tuple[float, float]
) -> tuple[float, float, float, float] | None:
    """The window's corners in the pixels of a photo of that width and height.

    `size` is the one that the truth gives the image, if any. A photo that was resized since still
    fits, and one of another shape gives None.
    """
    across, down = np.divide(photo, size or photo).tolist()
    if abs(across / down - 1) > _SAME_SHAPE:
        return None
    left, top, side = window
    return left * across, top * down, (left + side) * across, (top + side) * down


def crop_with_pillow(path: Path, window: Window, size: tuple[float, float] | None) -> str | None:
    """Turn the photo upright by its EXIF tag, and cut the window out. Beyond the photo is black.

    A file that is no photo gives None, and so does one in which the window has no `extent`.
    """
    from PIL import Image, ImageOps  # a browser has no Pillow, and brings a `Crop` of its own

    try:
        with Image.open(path, formats=_FORMATS) as stored:
            photo = ImageOps.exif_transpose(stored)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None
    corners = extent(window, size, photo.size)
    if corners is None:
        return None
    if photo.mode.startswith(("I", "F")):  # more than 8 bits, as from a thermal camera
        levels = np.nan_to_num(np.asarray(photo, dtype=np.float32))
        photo = Image.fromarray((levels - levels.min()) * 255 / (np.ptp(levels) or 1))
    twice = photo.convert("RGB").transform(  # and then halved, which smooths it
        (2 * SIDE, 2 * SIDE), Image.Transform.EXTENT, corners, Image.Resampling.BILINEAR
    )
    jpeg = io.BytesIO()
    Image.frombytes("RGB", (SIDE, SIDE), twice.reduce(2).tobytes()).save(jpeg, "JPEG", quality=80)
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg.getvalue()).decode()}"
