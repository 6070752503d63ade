"""Scenes of simple shapes on a noisy black background, with their truths."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Bools, Floats, Ints
from ..boxes import shared_area
from ..tables import Truths

Pixels = NDArray[np.float32]

SHAPES = ("square", "circle", "triangle")
COLOURS = {"red": (1, 0.2, 0.15), "green": (0.15, 0.9, 0.25), "blue": (0.2, 0.45, 1)}


@dataclass(frozen=True)
class Scenes:
    """N square images, each with room for K objects.

    `pixels` is `(N, side, side, channels)`. `boxes` is `(N, K, 4)` corners in pixels, `labels` is
    `(N, K)` class numbers, and `present` says which of the K places hold an object.
    """

    pixels: Pixels
    boxes: Floats
    labels: Ints
    present: Bools

    def __len__(self) -> int:
        return len(self.pixels)

    def __getitem__(self, chosen: Any) -> "Scenes":
        """Some of the scenes, numbered afresh: an index, a slice, a list of them or a mask."""
        rows = np.atleast_1d(np.arange(len(self))[chosen])
        return Scenes(self.pixels[rows], self.boxes[rows], self.labels[rows], self.present[rows])

    @property
    def side(self) -> int:
        """The width and height of an image."""
        return int(self.pixels.shape[1])

    @property
    def truths(self) -> Truths:
        """All the objects. An image's id is its row of `pixels`."""
        images = np.nonzero(self.present)[0]
        return Truths(self.boxes[self.present], self.labels[self.present], images)

    def left_to_right(self) -> "Scenes":
        """The same scenes, with the truths of each stored in the order of their centres."""
        order = np.argsort(self.boxes[..., 0] + self.boxes[..., 2], axis=1)
        at = np.arange(len(self))[:, None], order
        return replace(self, boxes=self.boxes[at], labels=self.labels[at], present=self.present[at])


def shape_scenes(
    count: int,
    rng: np.random.Generator,
    sides: tuple[float, float] = (4, 20),
    noise: float = 0.1,
) -> Scenes:
    """Grey 48-pixel scenes of up to four objects, some faint. The class is one of `SHAPES`."""
    check_count(count)
    boxes, present = _scatter(count, 4, 48, sides, rng)
    shapes = rng.integers(len(SHAPES), size=present.shape)
    greys = rng.uniform(0.2, 1, (*present.shape, 1)) * present[..., None]
    return Scenes(paint(48, boxes, shapes, greys, noise, rng), boxes, shapes, present)


def pair_scenes(count: int, rng: np.random.Generator) -> Scenes:
    """RGB 16-pixel scenes of two squares, stored in random order. Class 0 is red and 1 is blue."""
    check_count(count)
    boxes = np.empty((0, 2, 4))
    while len(boxes) < count:
        drawn, present = _scatter(count, 2, 16, (4, 7), rng)
        boxes = np.concatenate([boxes, drawn[present.all(axis=1)]])[:count]
    labels = rng.integers(2, size=(count, 2))
    colours = np.array([COLOURS["red"], COLOURS["blue"]])[labels]
    pixels = paint(16, boxes, np.zeros_like(labels), colours, 0.03, rng)
    return Scenes(pixels, boxes, labels, np.ones((count, 2), dtype=bool))


def paint(
    side: int, boxes: Floats, shapes: Ints, colours: Floats, noise: float, rng: np.random.Generator
) -> Pixels:
    """Fill each of the `(N, K)` boxes with its shape and colour, then add normal noise.

    An edge that crosses a pixel covers part of it, so the image shows fractions of a pixel.
    """
    pixels = rng.standard_normal((len(boxes), side, side, colours.shape[-1]), dtype=np.float32)
    pixels *= noise
    centres = np.arange(side, dtype=np.float32) + 0.5
    for place in range(boxes.shape[1]):
        for number, shape in enumerate(SHAPES):
            chosen = np.flatnonzero(shapes[:, place] == number)
            x1, y1, x2, y2 = boxes[chosen, place].astype(np.float32).T[..., None, None]
            x, y = centres - (x1 + x2) / 2, centres[:, None] - (y1 + y2) / 2
            cover = np.clip(0.5 - _outside(shape, x, y, (x2 - x1) / 2), 0, 1)  # (n, side, side)
            colour = colours[chosen, place, None, None].astype(np.float32)
            pixels[chosen] += cover[..., None] * colour
    return pixels


def check_count(count: int) -> None:
    """Refuse to draw no scenes."""
    if count < 1:
        raise ValueError(f"count: expected at least one scene, got {count}")


def _outside(shape: str, x: Pixels, y: Pixels, half: Pixels) -> Pixels:
    """How far the point (x, y) lies outside a shape that is centred on the origin."""
    distance: Pixels
    if shape == "square":
        distance = np.maximum(abs(x), abs(y)) - half
    elif shape == "circle":
        distance = np.sqrt(x**2 + y**2) - half
    else:  # the slanted sides, then the base
        distance = np.maximum((2 * abs(x) - y - half) / 5**0.5, y - half)
    return distance


def _scatter(
    count: int, places: int, side: int, sides: tuple[float, float], rng: np.random.Generator
) -> tuple[Floats, Bools]:
    """Square boxes at random, and which of them overlap no earlier box of their scene."""
    if not 0 < sides[0] <= sides[1] <= side:
        raise ValueError(f"sides: expected a range above 0 and up to {side}, got {sides}")
    size = np.exp(rng.uniform(np.log(sides[0]), np.log(sides[1]), (count, places, 1)))
    corner = rng.random((count, places, 2)) * (side - size)
    boxes = np.concatenate([corner, corner + size], axis=-1)
    overlap = shared_area(boxes[:, :, None], boxes[:, None]) > 0  # (N, K, K)
    return boxes, np.tril(overlap, -1).sum(axis=2) == 0
