"""The EXIF rotation of PNG and WebP photos, which OpenCV applies and imagesize does not read."""

import struct
from collections.abc import Iterator
from contextlib import suppress
from os import SEEK_CUR
from pathlib import Path
from typing import BinaryIO

_ORIENTATION = 274  # the number of that tag
_ON_ITS_SIDE = (5, 6, 7, 8)
_LONGEST = 2**16  # bytes of EXIF that are looked through


def is_on_its_side(path: str) -> bool:
    """Whether this is such a photo, and is stored with its width and height swapped."""
    if not path.lower().endswith((".png", ".webp")):
        return False
    with Path(path).open("rb") as photo, suppress(struct.error):  # the file may end first
        for name, length in _chunks(photo):
            if name.upper() == b"EXIF":
                return _orientation(photo.read(min(length, _LONGEST))) in _ON_ITS_SIDE
    return False


def _chunks(photo: BinaryIO) -> Iterator[tuple[bytes, int]]:
    """The name and length of each chunk, with the file at the start of its content."""
    signature = photo.read(8)
    if signature.startswith(b"\x89PNG"):
        while (head := struct.unpack(">I4s", photo.read(8)))[1] != b"IDAT":  # the pixels come last
            yield head[1], head[0]
            photo.seek(head[0] + 4, SEEK_CUR)  # past a checksum
    elif signature.startswith(b"RIFF") and photo.read(4) == b"WEBP":
        while True:
            name, length = struct.unpack("<4sI", photo.read(8))
            yield name, length
            photo.seek(length + length % 2, SEEK_CUR)


def _orientation(exif: bytes) -> int | None:
    exif = exif.removeprefix(b"Exif\0\0")
    order = "<" if exif.startswith(b"II") else ">"
    (start,) = struct.unpack_from(f"{order}I", exif, 4)
    (count,) = struct.unpack_from(f"{order}H", exif, start)
    entries = exif[start + 2 : start + 2 + 12 * count]  # each a tag, a type, a count and a value
    return dict(struct.iter_unpack(f"{order}H6xH2x", entries)).get(_ORIENTATION)
