"""A steady offset, and a steady error of size."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...arrays import Floats
from ...messages import say
from ...tables import Detections, Truths
from ..names import pixels
from .frames import Frame
from .repair import BoxRepair, corners


@dataclass(frozen=True)
class Offset(Frame):
    """Every box sits `x` pixels too far right and `y` too far down."""

    cause = "offset"
    x: float
    y: float

    def mapping(self, width: Any, height: Any) -> tuple[Any, Any, Any, Any]:
        return 1, 1, self.x, self.y

    @classmethod
    def votes(cls, seen: Floats, true: Floats, sizes: Floats) -> list[Floats]:
        error = seen - true
        return list((error[:, :2] + error[:, 2:]).T / 2)

    def describe(self, truths: Truths, detections: Detections) -> str:
        x, y = pixels(truths, self.x), pixels(truths, self.y)
        if abs(self.x) < abs(self.y) / 20:
            return say("findings.offset_along", length=y, axis="y")
        if abs(self.y) < abs(self.x) / 20:
            return say("findings.offset_along", length=x, axis="x")
        return say("findings.offset", x=x, y=y)


@dataclass(frozen=True)
class Factor(BoxRepair):
    """Every box is `x` times too wide and `y` times too tall, about its own centre."""

    cause = "scale"
    x: float
    y: float

    def forward(self, boxes: Floats, sizes: Floats) -> Floats:
        x1, y1, x2, y2 = boxes.T
        wider, taller = (x2 - x1) * (self.x - 1) / 2, (y2 - y1) * (self.y - 1) / 2
        return corners(x1 - wider, y1 - taller, x2 + wider, y2 + taller)

    def back(self, boxes: Floats, sizes: Floats) -> Floats:
        return Factor(1 / self.x, 1 / self.y).forward(boxes, sizes)

    @classmethod
    def votes(cls, seen: Floats, true: Floats, sizes: Floats) -> list[Floats]:
        ratio = (seen[:, 2:] - seen[:, :2]) / (true[:, 2:] - true[:, :2])
        return list(np.where(ratio > 0, ratio, np.nan).T)

    def describe(self, truths: Truths, detections: Detections) -> str:
        return say("findings.scale", x=self.x, y=self.y)
