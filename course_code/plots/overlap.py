"""Figures about IoU."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from ..boxes import area, giou, intersection, iou, union
from ..engine.matching import THRESHOLD
from ..lessons.scale import shifted_iou
from .drawing import Drawing
from .labels import label
from .style import (
    BLUE,
    GREEN,
    GRID,
    INK,
    MUTED,
    ORANGE,
    PURPLE,
    RED,
    as_image,
    canvas,
    caption,
    draw_box,
    styled,
    write,
)

__all__ = ["iou_and_giou", "shift_curves", "shifted_squares", "two_boxes"]


@styled
def two_boxes(truth: ArrayLike, detection: ArrayLike) -> Drawing:
    """Two overlapping boxes on a grid of unit squares, with their intersection and their union."""
    corners = np.array([truth, detection], dtype=float)
    low, high = corners[:, :2].min(axis=0), corners[:, 2:].max(axis=0)
    shared = np.concatenate([corners[:, :2].max(axis=0), corners[:, 2:].min(axis=0)])
    figure, axes = canvas(2.4, columns=2)
    panels = [
        (label("overlap.intersection", area=intersection(truth, detection)), [shared]),
        (label("overlap.union", area=union(truth, detection)), list(corners)),
    ]
    for ax, (title, regions) in zip(axes, panels, strict=True):
        _pixel_grid(ax, np.concatenate([low, high]))
        as_image(ax, np.concatenate([low - [0.1, 0.45], high + [0.1, 0.45]]))
        for x1, y1, x2, y2 in regions:
            ax.fill([x1, x2, x2, x1], [y1, y1, y2, y2], color=GRID, zorder=0)
        for box, role in (truth, "truth"), (detection, "detection"):
            text = label("overlap.area", box=label(f"common.{role}"), area=area(box))
            draw_box(ax, box, role, text, "above" if role == "truth" else "below")
        ax.set_title(title, fontweight="bold", loc="center")
    return figure


@styled
def shifted_squares(sides: Sequence[float], shift: float, room: float = 0) -> Drawing:
    """Squares drawn to one scale, each with a copy moved right. `room` leaves space to move on."""
    figure, (ax,) = canvas(2.9)
    left, largest, room = 0.0, max(sides), max(room, shift)
    for side in sides:
        top, score = (largest - side) // 2, shifted_iou(side, shift)
        square = np.array([left, top, left + side, top + side])
        role, colour = ("correct", GREEN) if score >= THRESHOLD else ("mislocated", ORANGE)
        draw_box(ax, square, "truth", label("overlap.side", side=side))
        draw_box(ax, square + [shift, 0, shift, 0], role, fill=0.15)
        write(ax, f"IoU {score:.2f}", (left, largest + 1), (0, -10), colour, fontweight="bold")
        verdict = label("common.match" if role == "correct" else "common.no_match")
        write(ax, verdict, (left, largest + 1), (0, -23), colour)
        left += side + np.ceil(room) + 3
    _pixel_grid(ax, [-1, -1, left - 1, largest + 1], GRID)
    as_image(ax, [-1, -1.5, left - 1, largest + 1])
    caption(ax, label("overlap.shifted", shift=shift))
    return figure


@styled
def shift_curves(sides: Sequence[float], thresholds: Sequence[float], reach: float = 8) -> Drawing:
    """IoU against a shift in pixels, one line for each side."""
    figure, (ax,) = canvas(3.2)
    shifts = np.linspace(0, reach, 161)
    for threshold in thresholds:
        ax.axhline(threshold, color=MUTED, lw=1, ls=":")
    for side, colour in zip(sides, [RED, PURPLE, BLUE, GREEN, INK], strict=False):
        scores = shifted_iou(side, shifts)
        ax.plot(shifts, scores, color=colour, clip_on=False)
        write(ax, label("overlap.side", side=side), (reach, scores[-1]), (5, 2), colour)
    ax.set(xlim=(0, reach), ylim=(0, 1), yticks=[0, *thresholds, 1])
    ax.set(xlabel=label("overlap.shift"), ylabel="IoU")
    return figure


@styled
def iou_and_giou(side: float) -> Drawing:
    """IoU and GIoU of a square with a copy that slides away from it."""
    figure, (ax,) = canvas(2.9)
    square, shifts = np.array([0, 0, side, side]), np.linspace(0, 4 * side, 121)
    moved = square + np.outer(shifts, [1, 0, 1, 0])
    for name, measure, colour, line in ("IoU", iou, INK, "-"), ("GIoU", giou, BLUE, "--"):
        scores = measure(square, moved)
        ax.plot(shifts, scores, color=colour, ls=line)
        write(ax, name, (shifts[-1], scores[-1]), (5, 0), colour)
    ax.axvline(side, color=MUTED, lw=1, ls=":")
    write(ax, label("overlap.parting"), (side, 0.75), (5, 0), MUTED)
    ax.set(xlim=(0, shifts[-1]), ylim=(-1, 1), yticks=[-1, -0.5, 0, 0.5, 1])
    ax.set_xlabel(label("overlap.shift"))
    return figure


def _pixel_grid(ax: Axes, extent: ArrayLike, colour: str = MUTED) -> None:
    x1, y1, x2, y2 = np.asarray(extent, dtype=float)
    ax.vlines(np.arange(x1, x2 + 0.5), y1, y2, color=colour, lw=0.5, zorder=0.5)
    ax.hlines(np.arange(y1, y2 + 0.5), x1, x2, color=colour, lw=0.5, zorder=0.5)
