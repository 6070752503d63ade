"""Figures about loose boxes."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FixedLocator, MaxNLocator, NullLocator, StrMethodFormatter
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints
from ..boxes import convert, iou
from ..findings.box_faults import BoxFaults
from ..tables import Truths
from .drawing import Drawing
from .labels import label
from .style import (
    BLUE,
    INK,
    MUTED,
    ORANGE,
    as_image,
    canvas,
    draw_box,
    styled,
    write,
)

__all__ = ["box_errors", "draw_box_errors", "loose_boxes", "pulled_boxes"]

_GROUPS = 8
_FEWEST = 20  # pairs that a group of sizes needs to have quantiles of its own


@styled
def loose_boxes(truth: ArrayLike, detections: Mapping[str, ArrayLike]) -> Drawing:
    """A panel for each named detection of one truth, with their IoU."""
    view = _around(np.array([truth, *detections.values()]))
    figure, axes = canvas(2.1, columns=len(detections))
    for ax, (name, box) in zip(axes, detections.items(), strict=True):
        as_image(ax, view)
        draw_box(ax, truth, "truth")
        draw_box(ax, box, "detection", fill=0.15)
        below = (view[::2].mean(), view[3])
        write(ax, f"IoU {iou(truth, box):.2f}", below, (0, -8), BLUE, ha="center")
        ax.set_title(name, fontweight="bold", loc="center")
    return figure


@styled
def box_errors(faults: Mapping[str, BoxFaults], truths: Truths) -> Drawing:
    """The signed errors of several named runs, a row for each, all to the same scale."""
    figure, axes = canvas(1.7 * len(faults) + 0.5, len(faults), 2, gridspec_kw={"wspace": 0.08})
    centres, sizes = axes[::2], axes[1::2]
    for centre_ax, size_ax, (name, found) in zip(centres, sizes, faults.items(), strict=True):
        draw_box_errors(centre_ax, size_ax, found, truths)
        centre_ax.set_title(name, fontweight="bold")
    for ax in axes[:-2]:
        ax.set_xlabel("")
    for column in centres, sizes:
        widest = max((ax.get_ylim() for ax in column), key=np.ptp)
        for ax in column:
            ax.set_ylim(widest)
    return figure


@styled
def draw_box_errors(centre_ax: Axes, size_ax: Axes, faults: BoxFaults, truths: Truths) -> None:
    """Draw signed centre errors and size ratios against detection size, on two given axes.

    That size is the square root of the box's area. Each line joins the medians of groups
    of like size, and its band holds the middle 80%, so any number of pairs makes the same marks.
    """
    sides = faults.sides
    in_pixels = truths.listing is None or truths.listing.in_pixels
    unit, least = (label("faults.pixels"), 1) if in_pixels else (label("faults.shares"), 0.002)
    axes, dimensions = ("x", "y"), (label("faults.width"), label("faults.height"))
    panels = [
        (centre_ax, label("faults.centre_errors", unit=unit), faults.centre_errors, 0, least, axes),
        (size_ax, label("faults.size_ratio"), faults.size_ratios, 1, 0.05, dimensions),
    ]
    groups = _groups_by_size(sides) if len(sides) else []
    for ax, quantity, errors, perfect, least_reach, names in panels:
        ax.set_xlabel(label("faults.box_size", unit=unit), fontsize=10)
        ax.set_ylabel(quantity, fontsize=10)
        if not groups:
            ax.set(xticks=[], yticks=[])
            write(ax, label("faults.no_matches"), (0.5, 0.5), colour=MUTED, ha="center")
            continue
        at = np.array([np.median(sides[group]) for group in groups])
        levels = np.array([np.quantile(errors[group], [0.1, 0.5, 0.9], axis=0) for group in groups])
        _draw_bands(ax, at, levels, names)
        reach = 1.1 * max(np.abs(levels - perfect).max(), least_reach)
        ax.axhline(perfect, color=INK, lw=0.8, ls=":")
        ax.set_ylim(max(1 - reach, 0) if perfect else -reach, perfect + reach)


@styled
def pulled_boxes(truths: ArrayLike, detections: ArrayLike) -> Drawing:
    """Neighbours, a panel for each: its detection, and an arrow for the error of the centre."""
    objects, boxes = np.asarray(truths, dtype=float), np.asarray(detections, dtype=float)
    view = _around(np.vstack([objects, boxes]))
    figure, axes = canvas(2.25, columns=len(objects))
    for ax, truth, box in zip(axes, objects, boxes, strict=True):
        as_image(ax, view)
        for x1, y1, x2, y2 in objects:
            ax.fill([x1, x2, x2, x1], [y1, y1, y2, y2], color=MUTED, alpha=0.15, lw=0)
            if not np.array_equal([x1, y1, x2, y2], truth):
                x, side = (x2, "right") if x1 > truth[0] else (x1, "left")
                write(ax, label("faults.neighbour"), (x, y1), (0, 8), MUTED, ha=side)
        draw_box(ax, truth, "truth")
        draw_box(ax, box, "detection")
        start, end = convert([truth, box], "xyxy", "cxcywh")[:, :2]
        ax.plot(*start, "o", color=INK, ms=4)
        arrow = {"arrowstyle": "-|>", "color": BLUE, "shrinkA": 0, "shrinkB": 0}
        ax.annotate("", tuple(end), tuple(start), arrowprops=arrow)
        error = label("faults.centre_error", pixels=f"{end[0] - start[0]:+.1f}".replace("-", "−"))
        write(ax, error, (view[::2].mean(), view[3]), (0, -8), BLUE, ha="center")
    return figure


def _around(boxes: ArrayLike) -> Floats:
    """The box that holds all of these, with a margin."""
    corners = np.asarray(boxes, dtype=float).reshape(-1, 2)
    margin = 0.04 * np.ptp(corners, axis=0).max()
    return np.concatenate([corners.min(axis=0) - margin, corners.max(axis=0) + margin])


def _groups_by_size(sides: Floats) -> list[Ints]:
    """The rows in groups of equal width on a log scale. A thin group joins its neighbour."""
    order = np.argsort(sides)
    edges = np.geomspace(sides.min(), sides.max(), _GROUPS + 1)[1:-1]
    cuts = [0]
    for cut in np.searchsorted(sides[order], edges).tolist():
        if cuts[-1] + _FEWEST <= cut <= len(sides) - _FEWEST:
            cuts.append(cut)
    return list(np.split(order, cuts[1:]))


def _draw_bands(ax: Axes, sides: Floats, levels: Floats, names: tuple[str, str]) -> None:
    """Two named series against a log scale of size. `levels` is (sides, three quantiles, 2)."""
    if len(sides) == 1:  # a band needs some width
        sides, levels = sides * [0.9, 1.1], np.repeat(levels, 2, axis=0)
    upper = int(levels[-1, 1, 1] > levels[-1, 1, 0])
    for column, (colour, line) in enumerate([(BLUE, "-"), (ORANGE, "--")]):
        low, median, high = levels[:, :, column].T
        ax.fill_between(sides, low, high, color=colour, alpha=0.2, lw=0)
        ax.plot(sides, median, color=colour, ls=line)
        nudge = (4, 6 if column == upper else -6)  # apart, even if both lines end together
        write(ax, names[column], (sides[-1], median[-1]), nudge, colour)

    ax.set(xscale="log", xlim=(sides[0], sides[-1]))
    powers = 2.0 ** np.arange(np.ceil(np.log2(sides[0])), np.floor(np.log2(sides[-1])) + 1)
    ticks = powers[:: len(powers) // 4 + 1] if len(powers) else [float(f"{sides.mean():.3g}")]
    ax.xaxis.set_major_locator(FixedLocator(list(ticks)))
    ax.xaxis.set_major_formatter(StrMethodFormatter("{x:g}" if sides[0] >= 1 else "{x:.2g}"))
    ax.xaxis.set_minor_locator(NullLocator())
    ax.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
