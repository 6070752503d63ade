"""Boxes in another frame: the image was resized or padded, and that was not undone."""

from abc import abstractmethod
from dataclasses import astuple, dataclass
from typing import Any, Self

import numpy as np

from ...arrays import Floats
from ...messages import say
from ...tables import Detections, Truths
from ..names import pixels
from .repair import BoxRepair, corners
from .sample import Sample, image_sizes

_STRIDE = 32  # most networks take sides that are multiples of this
_LONGEST = 5 / 3  # the usual limit of the long side, over the short: 1333 to 800, 1000 to 600


@dataclass(frozen=True)
class Frame(BoxRepair):
    """Each coordinate was multiplied by a ratio, and then padding was added."""

    @abstractmethod
    def mapping(self, width: Any, height: Any) -> tuple[Any, Any, Any, Any]:
        """For an image of this size: the ratios in x and y, then the padding left and above."""

    def forward(self, boxes: Floats, sizes: Floats) -> Floats:
        (x1, y1, x2, y2), (rx, ry, left, top) = boxes.T, self.mapping(*sizes.T)
        return corners(x1 * rx + left, y1 * ry + top, x2 * rx + left, y2 * ry + top)

    def back(self, boxes: Floats, sizes: Floats) -> Floats:
        (x1, y1, x2, y2), (rx, ry, left, top) = boxes.T, self.mapping(*sizes.T)
        return corners((x1 - left) / rx, (y1 - top) / ry, (x2 - left) / rx, (y2 - top) / ry)


@dataclass(frozen=True)
class Input(Frame):
    """The frame of the network's input. Its fields are lengths, in pixels of that input."""

    @classmethod
    def votes(cls, seen: Floats, true: Floats, sizes: Floats) -> list[Floats]:
        """An input twice as large has every coordinate twice as large."""
        return [_ratio(seen, cls(*[1.0]).forward(true, sizes))]

    @classmethod
    def fit_sample(cls, sample: Sample) -> Self | None:
        return super().fit_sample(sample) if cls._stands_out(sample.sizes) else None

    @staticmethod
    def _stands_out(sizes: Floats) -> bool:
        """On images of one size, all ways of resizing look alike. `Ratio` speaks for them."""
        return _one_size(sizes) is None

    def rounded(self) -> Self:
        return type(self)(*map(_usual_length, astuple(self)))


@dataclass(frozen=True)
class Letterbox(Input):
    """The image was resized to fit a square of side `size`, and centred in it with padding.

    >>> from course_code import make_detections, make_truths
    >>> truths = make_truths()
    >>> left_in = Letterbox(416).plant(truths, make_detections(truths))
    >>> Letterbox.fit(truths, left_in)
    Letterbox(size=416)
    """

    size: float

    def mapping(self, width: Any, height: Any) -> tuple[Any, Any, Any, Any]:
        return OblongLetterbox(self.size, self.size).mapping(width, height)

    @staticmethod
    def _stands_out(sizes: Floats) -> bool:
        size = _one_size(sizes)
        return size is None or size[0] != size[1]

    def describe(self, truths: Truths, detections: Detections) -> str:
        return say("findings.letterbox", width=self.size, height=self.size)


@dataclass(frozen=True)
class OblongLetterbox(Input):
    """A letterbox whose sides differ."""

    width: float
    height: float

    def mapping(self, width: Any, height: Any) -> tuple[Any, Any, Any, Any]:
        ratio = np.minimum(self.width / width, self.height / height)
        return ratio, ratio, (self.width - ratio * width) / 2, (self.height - ratio * height) / 2

    @classmethod
    def votes(cls, seen: Floats, true: Floats, sizes: Floats) -> list[Floats]:
        """The axis without padding gives the ratio. The padding is what remains on the other."""
        ratio = np.minimum(*Ratio.votes(seen, true, sizes))[:, None]
        rest = seen - ratio * true
        return list((ratio * sizes + rest[:, :2] + rest[:, 2:]).T)

    @classmethod
    def complexity(cls) -> int:
        return 3  # on images of one size it can mimic an offset or a ratio, which are likelier

    @staticmethod
    def _stands_out(sizes: Floats) -> bool:
        return True

    def describe(self, truths: Truths, detections: Detections) -> str:
        return say("findings.letterbox", width=self.width, height=self.height)


@dataclass(frozen=True)
class LongSide(Input):
    """The long side was resized to `size`. Any padding went to the right and below."""

    size: float

    def mapping(self, width: Any, height: Any) -> tuple[Any, Any, Any, Any]:
        ratio = self.size / np.maximum(width, height)
        return ratio, ratio, 0, 0

    def describe(self, truths: Truths, detections: Detections) -> str:
        return say("findings.long_side", size=self.size)


@dataclass(frozen=True)
class TightLetterbox(LongSide):
    """The short side was then padded, on both ends, only to the next multiple of the stride."""

    def mapping(self, width: Any, height: Any) -> tuple[Any, Any, Any, Any]:
        ratio = super().mapping(width, height)[0]
        left, top = (-np.round(ratio * side) % _STRIDE / 2 for side in (width, height))
        return ratio, ratio, left, top

    @classmethod
    def votes(cls, seen: Floats, true: Floats, sizes: Floats) -> list[Floats]:
        across, down = Stretch.votes(seen, true, sizes)
        return [_STRIDE * np.round(np.where(sizes[:, 0] > sizes[:, 1], across, down) / _STRIDE)]

    @classmethod
    def complexity(cls) -> int:
        return 2

    def describe(self, truths: Truths, detections: Detections) -> str:
        return say("findings.tight_letterbox", size=self.size, stride=_STRIDE)


@dataclass(frozen=True)
class ShortSide(Input):
    """The short side was resized to `size`."""

    size: float

    def mapping(self, width: Any, height: Any) -> tuple[Any, Any, Any, Any]:
        ratio = self.size / np.minimum(width, height)
        return ratio, ratio, 0, 0

    def describe(self, truths: Truths, detections: Detections) -> str:
        return say("findings.short_side", size=self.size)


@dataclass(frozen=True)
class LimitedShortSide(ShortSide):
    """The same, unless that made the long side too long."""

    def mapping(self, width: Any, height: Any) -> tuple[Any, Any, Any, Any]:
        limit = LongSide(_LONGEST * self.size).mapping(width, height)[0]
        ratio = np.minimum(super().mapping(width, height)[0], limit)
        return ratio, ratio, 0, 0


@dataclass(frozen=True)
class Stretch(Input):
    """The image was resized to `width` by `height`, whatever its shape."""

    width: float
    height: float

    def mapping(self, width: Any, height: Any) -> tuple[Any, Any, Any, Any]:
        return self.width / width, self.height / height, 0, 0

    @classmethod
    def votes(cls, seen: Floats, true: Floats, sizes: Floats) -> list[Floats]:
        return list(np.array(Ratio.votes(seen, true, sizes)) * sizes.T)

    def describe(self, truths: Truths, detections: Detections) -> str:
        return say("findings.stretch", width=self.width, height=self.height)


@dataclass(frozen=True)
class Ratio(Frame):
    """Every x was multiplied by `x`, and every y by `y`."""

    x: float
    y: float

    def mapping(self, width: Any, height: Any) -> tuple[Any, Any, Any, Any]:
        return self.x, self.y, 0, 0

    @classmethod
    def votes(cls, seen: Floats, true: Floats, sizes: Floats) -> list[Floats]:
        return [_ratio(seen[:, axis::2], true[:, axis::2]) for axis in (0, 1)]

    def describe(self, truths: Truths, detections: Detections) -> str:
        size = _one_size(image_sizes(truths, detections.images))
        if size is None:
            return say("findings.ratio", x=self.x, y=self.y)
        width, height = (_usual_length(side, 0.004) for side in size * (self.x, self.y))
        return say("findings.ratio_of_one_size", x=self.x, y=self.y, width=width, height=height)


@dataclass(frozen=True)
class RatioAndPadding(Frame):
    """One ratio and one shift on each axis. It needs no image sizes, and covers crops too."""

    x: float
    y: float
    left: float
    top: float

    def mapping(self, width: Any, height: Any) -> tuple[Any, Any, Any, Any]:
        return self.x, self.y, self.left, self.top

    @classmethod
    def votes(cls, seen: Floats, true: Floats, sizes: Floats) -> list[Floats]:
        """A line needs two points, so each pair votes together with another."""
        seen, true = ((boxes[:, :2] + boxes[:, 2:]) / 2 for boxes in (seen, true))
        other = np.roll(np.arange(len(seen)), len(seen) // 3 + 1)
        ratio = (seen - seen[other]) / (true - true[other])
        ratio[ratio <= 0] = np.nan
        return [*ratio.T, *(seen - ratio * true).T]

    def describe(self, truths: Truths, detections: Detections) -> str:
        left, top = pixels(truths, self.left), pixels(truths, self.top)
        return say("findings.ratio_and_padding", x=self.x, y=self.y, left=left, top=top)


def _ratio(seen: Floats, unit: Floats) -> Floats:
    """The multiple of each row of `unit` that comes closest to that row of `seen`."""
    ratio = (seen * unit).sum(axis=1) / (unit * unit).sum(axis=1)
    return np.where(ratio > 0, ratio, np.nan)


def _usual_length(length: float, within: float = 0.012) -> float:
    """The nearest multiple of the stride or of a hundred if it is close, or else a whole number."""
    usual = [step * round(length / step) for step in (_STRIDE, 100)]
    nearest = min(usual, key=lambda each: abs(each - length))
    return nearest if abs(nearest - length) <= within * length else max(round(length), 1)


def _one_size(sizes: Floats) -> Floats | None:
    """The size that all the images have, if there is one."""
    return sizes[0] if len(sizes) and (sizes == sizes[0]).all() else None
