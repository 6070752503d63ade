"""Mix-ups with nothing to fit: two things were swapped, or a step was undone in the wrong way."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from ...arrays import Floats
from ...messages import say
from ...tables import Detections, Truths
from .frames import Frame, Letterbox
from .repair import BoxRepair, corners


@dataclass(frozen=True)
class Mixup(BoxRepair):
    """A bug that always reads the same: its `message`."""

    message: ClassVar[str]

    def describe(self, truths: Truths, detections: Detections) -> str:
        return say(f"findings.{self.message}")


class SwappedAxes(Mixup):
    message, check = "swapped_axes", "box_format"

    def forward(self, boxes: Floats, sizes: Floats) -> Floats:
        return boxes[:, [1, 0, 3, 2]]


class SwappedSides(Mixup):
    message, check = "swapped_sides", "box_format"

    def forward(self, boxes: Floats, sizes: Floats) -> Floats:
        x1, y1, x2, y2 = boxes.T
        return corners(x1, y1, x1 + y2 - y1, y1 + x2 - x1)


class SwappedSidesAboutCentre(Mixup):
    message, check = "swapped_sides", "box_format"

    def forward(self, boxes: Floats, sizes: Floats) -> Floats:
        x1, y1, x2, y2 = boxes.T
        return boxes + np.outer((x2 - x1) - (y2 - y1), [0.5, -0.5, -0.5, 0.5])


class Mirrored(Mixup):
    message, check = "mirrored", "flip"

    def forward(self, boxes: Floats, sizes: Floats) -> Floats:
        (x1, y1, x2, y2), width = boxes.T, sizes[:, 0]
        return corners(width - x2, y1, width - x1, y2)


class UpsideDown(Mixup):
    message, check = "upside_down", "flip"

    def forward(self, boxes: Floats, sizes: Floats) -> Floats:
        (x1, y1, x2, y2), height = boxes.T, sizes[:, 1]
        return corners(x1, height - y2, x2, height - y1)


class CentreAsCorner(Mixup):
    message, check = "centre_as_corner", "box_format"

    def forward(self, boxes: Floats, sizes: Floats) -> Floats:
        return boxes + np.tile(boxes[:, 2:] - boxes[:, :2], 2) / 2

    def back(self, boxes: Floats, sizes: Floats) -> Floats:
        return 2 * boxes - self.forward(boxes, sizes)


class SwappedImageSides(Mixup, Frame):
    message = "swapped_image_sides"

    def mapping(self, width: Any, height: Any) -> tuple[Any, Any, Any, Any]:
        return height / width, width / height, 0, 0


class PaddingLeftIn(Mixup, Frame):
    """A square letterbox whose resizing was undone. Its size no longer matters."""

    message = "padding_left_in"

    def mapping(self, width: Any, height: Any) -> tuple[Any, Any, Any, Any]:
        return Letterbox(np.maximum(width, height)).mapping(width, height)

    @classmethod
    def complexity(cls) -> int:
        return 1  # where no image needed resizing, the letterbox itself says more


class PaddingNeverAdded(Mixup, Frame):
    message = "padding_never_added"

    def mapping(self, width: Any, height: Any) -> tuple[Any, Any, Any, Any]:
        _, _, left, top = PaddingLeftIn().mapping(width, height)
        return 1, 1, -left, -top


class LetterboxAsStretch(Mixup, Frame):
    message = "letterbox_as_stretch"

    def mapping(self, width: Any, height: Any) -> tuple[Any, Any, Any, Any]:
        ratio, _, left, top = Letterbox(1).mapping(width, height)
        return ratio * width, ratio * height, left * width, top * height


class StretchAsLetterbox(Mixup, Frame):
    message = "stretch_as_letterbox"

    def mapping(self, width: Any, height: Any) -> tuple[Any, Any, Any, Any]:
        x, y, left, top = LetterboxAsStretch().mapping(width, height)
        return 1 / x, 1 / y, -left / x, -top / y
