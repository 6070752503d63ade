"""Figures about the cells of a feature map."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from ..boxes import convert, iou
from ..engine.matching import THRESHOLD
from ..lessons.scale import cell_centre, shifted_iou, stride_span
from .drawing import Drawing
from .labels import label
from .scenes import draw_cup
from .style import (
    BLUE,
    INK,
    MUTED,
    PURPLE,
    as_image,
    canvas,
    caption,
    draw_box,
    styled,
    write,
)

__all__ = ["rounded_box", "rounding_curves", "stride_grids"]


@styled
def stride_grids(side: float, strides: Sequence[float]) -> Drawing:
    """One square object under the grid of each stride, with the number of cells that it spans."""
    figure, axes = canvas(1.7, columns=len(strides))
    view = max(2 * side, *strides)
    for ax, stride in zip(axes, strides, strict=True):
        draw_cup(ax, [0, view - side, side, view], BLUE)
        _cells(ax, view, view, stride)
        ax.set_title(label("stride.stride", stride=stride), fontweight="bold", loc="center")
        span = label("stride.span", span=stride_span(side, stride))
        write(ax, span, (view / 2, view), (0, -12), BLUE, ha="center", fontsize=11)
    return figure


@styled
def rounded_box(side: float, stride: float, x: float) -> Drawing:
    """An object centred at `x`, and a detection of its size on the centre of that cell."""
    figure, (ax,) = canvas(2.05)
    width = stride * max(4, np.ceil((x + side / 2) / stride))
    y, centre = stride / 2, cell_centre(x, stride)
    truth, detection = convert([[x, y, side, side], [centre, y, side, side]], "cxcywh", "xyxy")
    overlap = iou(truth, detection)
    role, verdict = ("correct", "match") if overlap >= THRESHOLD else ("mislocated", "no_match")
    _cells(ax, width, stride, stride)
    ax.set_ylim(y + 0.75 * max(side, stride), y - 0.75 * max(side, stride))
    centres = np.arange(stride / 2, width, stride)
    ax.plot(centres, np.full(len(centres), y), "+", color=MUTED, ms=9)
    ax.plot(x, y, "o", color=INK, ms=5)
    draw_box(ax, truth, "truth", label("common.truth"))
    draw_box(ax, detection, role, label("common.detection"), "below", fill=0.15)
    outcome = label(f"common.{verdict}")
    caption(ax, label("stride.off", pixels=abs(centre - x), iou=overlap, verdict=outcome))
    return figure


@styled
def rounding_curves(thresholds: Sequence[float], reach: float = 8) -> Drawing:
    """The lowest IoU that rounding a square's centre to a cell can give, against its span."""
    figure, (ax,) = canvas(3)
    spans = np.linspace(0.5, reach, 151)
    for threshold in thresholds:
        ax.axhline(threshold, color=MUTED, lw=1, ls=":")
    for name, dy, colour, line in ("one_axis", 0, BLUE, "-"), ("both_axes", 0.5, PURPLE, "--"):
        scores = shifted_iou(spans, 0.5, dy)
        ax.plot(spans, scores, color=colour, ls=line)
        write(ax, label(f"stride.{name}"), (reach, scores[-1]), (5, 0), colour)
    ax.set(xlim=(0, reach), ylim=(0, 1), yticks=[0, *thresholds, 1])
    ax.set(xlabel=label("stride.spans"), ylabel=label("stride.lowest_iou"))
    return figure


def _cells(ax: Axes, width: float, height: float, stride: float) -> None:
    """Rule a view into cells."""
    ax.vlines(np.arange(0, width + stride / 2, stride), 0, height, color=MUTED, lw=0.6)
    ax.hlines(np.arange(0, height + stride / 2, stride), 0, width, color=MUTED, lw=0.6)
    margin = width / 100
    as_image(ax, [-margin, -margin, width + margin, height + margin])
