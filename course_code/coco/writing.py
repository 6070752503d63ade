"""Save detections as a COCO results file."""

from os import PathLike
from pathlib import Path

import msgspec
import numpy as np

from ..listing import Listing
from ..messages import say
from ..tables import Detections
from .records import Result

_BATCH = 1000  # records made at a time, which bounds memory
_DECIMALS = 10  # enough to keep every box, and few enough to lose the noise of x + w - x


def write_results(path: str | PathLike[str], detections: Detections, listing: Listing) -> None:
    """Write a COCO results file, with the truth's own ids and with boxes as `xywh` in pixels."""
    Path(path).write_bytes(encode_results(detections, listing))


def encode_results(detections: Detections, listing: Listing) -> bytes:
    """The content of that file."""
    if not listing.in_pixels:
        raise ValueError(say("files.cannot_write"))
    corners = detections.boxes
    boxes = np.hstack([corners[:, :2], corners[:, 2:] - corners[:, :2]]).round(_DECIMALS)
    columns = detections.images, detections.labels, boxes, detections.scores

    def encoded(start: int) -> bytes:
        rows = zip(*(column[start : start + _BATCH].tolist() for column in columns), strict=True)
        records = [
            Result(listing.image_ids[image], listing.class_ids[label], box, score)
            for image, label, box, score in rows
        ]
        return msgspec.json.encode(records)[1:-1]  # without the list's brackets

    return b"[%b]" % b",".join(map(encoded, range(0, len(detections), _BATCH)))
