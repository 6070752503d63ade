"""Figures about ranking, the precision-recall curve and the area under it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Ellipse, Rectangle

from ..arrays import Floats
from ..metrics.curves import Curve, precision_recall
from ..tables import Detections, Truths
from .drawing import Drawing
from .labels import joined, label
from .style import (
    BLUE,
    GREEN,
    GRID,
    INK,
    MUTED,
    PAPER,
    RED,
    as_image,
    canvas,
    caption,
    draw_box,
    styled,
    write,
)

__all__ = ["cut_curves", "envelope_area", "envelope_samples", "ranking_walk", "scored_images"]


@styled
def scored_images(truths: Truths, detections: Detections, names: Sequence[str]) -> Drawing:
    """A few images side by side: a ball in each truth, and each detection's name and score."""
    figure, axes = ball_images(truths, detections, 2.3)
    for row, score in enumerate(detections.scores):
        claim = joined(names[row], f"{score:g}")
        draw_detection(axes, truths, detections[row], "detection", claim)
    return figure


def ball_images(
    truths: Truths, detections: Detections, height: float
) -> tuple[Drawing, dict[Any, Axes]]:
    """A panel for each image, by its id, with a ball in each truth and room for every detection."""
    images = np.union1d(truths.images, detections.images).tolist()
    corners = np.concatenate([truths.boxes, detections.boxes]).reshape(-1, 2)
    margin = np.ptp(corners, axis=0) * [0.05, 0.2]
    low, high = corners.min(axis=0) - margin, corners.max(axis=0) + margin
    figure, axes = canvas(height, columns=len(images))
    for ax, image in zip(axes, images, strict=True):
        as_image(ax, np.concatenate([low, high]))
        ax.add_patch(Rectangle(tuple(low), *(high - low), fc="none", ec=GRID, clip_on=False))
        ax.set_title(label("common.image", name=image), color=MUTED)
        for x1, y1, x2, y2 in truths.boxes[truths.images == image]:
            centre = (x1 + x2) / 2, (y1 + y2) / 2
            ax.add_patch(Ellipse(centre, x2 - x1, y2 - y1, fc=GRID, ec=MUTED, lw=0.6, zorder=0))
            draw_box(ax, [x1, y1, x2, y2], "truth")
    return figure, dict(zip(images, axes, strict=True))


def draw_detection(
    axes: dict[Any, Axes], truths: Truths, detection: Detections, role: str, text: str
) -> None:
    """Draw one detection, with its text on the side where it sticks out from the nearest truth."""
    (box,), image = detection.boxes, detection.images.item()
    objects = truths.boxes[truths.images == image]
    nearest = objects[np.abs(objects - box).sum(axis=1).argmin()] if len(objects) else box
    draw_box(axes[image], box, role, text, "above" if box[1] <= nearest[1] else "below")


@styled
def ranking_walk(curve: Curve, names: Sequence[str]) -> list[Drawing]:
    """A frame for each rank: the detections kept so far, and the curve that they trace."""
    frames = []
    for kept in range(1, len(curve.rows) + 1):
        figure, (strip, ax) = canvas(4.2, rows=2, height_ratios=[1, 3.5])
        _draw_ranking(strip, curve, names, kept)
        curve_axes(ax)
        _draw_points(ax, curve, names, kept)
        recall, precision = curve.recall[kept - 1], curve.precision[kept - 1]
        ax.plot([0, recall], [precision, precision], color=MUTED, lw=1, ls=":", zorder=1)
        ax.plot([recall, recall], [0, precision], color=MUTED, lw=1, ls=":", zorder=1)
        caption(strip, label("curves.rank", rank=kept, precision=precision, recall=recall))
        frames.append(figure)
    return frames


@styled
def envelope_area(curve: Curve, names: Sequence[str]) -> Drawing:
    """The curve under its envelope, with the strip of area that each true positive adds."""
    figure, (ax,) = canvas(3.3)
    curve_axes(ax)
    widths = np.diff(curve.recall, prepend=0)
    for rank in np.flatnonzero(curve.correct):
        right, width, height = curve.recall[rank], widths[rank], curve.envelope[rank]
        ax.bar(right, height, -width, align="edge", fc=(BLUE, 0.15), ec=PAPER, lw=1.5)
        for line, rise in (f"{width:.2g}", 25), (f"× {height:.2g}", 11):
            write(ax, line, (right - width / 2, 0), (0, rise), ha="center")
    _draw_envelope(ax, curve)
    _draw_points(ax, curve, names, len(curve.rows))
    caption(ax, label("curves.all_point_ap", ap=curve.average_precision()))
    return figure


@styled
def envelope_samples(curve: Curve) -> Drawing:
    """The envelope, with its height read off at every tenth of recall."""
    figure, (ax,) = canvas(3.0)
    curve_axes(ax)
    _draw_envelope(ax, curve)
    recalls = np.arange(11) / 10
    heights = np.append(curve.envelope, 0)[np.searchsorted(curve.recall, recalls)]
    ax.vlines(recalls, 0, heights, color=MUTED, lw=1, ls=":")
    ax.plot(recalls, heights, "o", color=INK, ms=6, clip_on=False)
    ax.set_xticks(recalls)
    caption(ax, label("curves.sampled_ap", points=11, ap=curve.average_precision(11)))
    return figure


@styled
def cut_curves(truths: Truths, detections: Detections, cuts: Sequence[float]) -> Drawing:
    """One class's envelope, marked where it ends once the scores below each cut are dropped."""
    figure, (ax,) = canvas(3.0)
    curve_axes(ax)
    for cut in cuts:
        curve = precision_recall(truths, detections[detections.scores >= cut])
        recall, height = _steps(curve)
        ax.fill_between(recall, height, step="pre", fc=(BLUE, 0.09), lw=0)
        end = recall[-1], height[recall.argmax()]  # the last true positive
        ax.vlines(end[0], 0, end[1], color=BLUE, lw=1)
        ax.plot(*end, "o", color=BLUE, ms=6)
        write(ax, label("curves.cut", cut=cut), end, (3, 23))
        write(ax, f"AP50 {curve.average_precision(101):.2f}", end, (3, 10), fontweight="bold")
    ax.step(*_steps(precision_recall(truths, detections)), where="pre", color=BLUE)
    ax.set_ylim(0, 1.2)
    return figure


def curve_axes(ax: Axes) -> None:
    """Recall across and precision up, with room for a label at the top."""
    ax.set(xlim=(0, 1), ylim=(0, 1.15), xticks=np.linspace(0, 1, 6), yticks=np.linspace(0, 1, 5))
    ax.set(xlabel=label("common.recall"), ylabel=label("common.precision"))


def _steps(curve: Curve) -> tuple[Floats, Floats]:
    """The envelope's corners, from a recall of zero."""
    return np.append(0, curve.recall), np.append(curve.envelope[:1], curve.envelope)


def _draw_envelope(ax: Axes, curve: Curve) -> None:
    recall, height = _steps(curve)
    ax.step([*recall, 1], [*height, 0], where="pre", color=BLUE, clip_on=False)
    write(ax, label("curves.envelope"), (0, height[0]), (7, 10), BLUE)


def _draw_points(ax: Axes, curve: Curve, names: Sequence[str], kept: int) -> None:
    ax.plot(curve.recall[:kept], curve.precision[:kept], color=INK, lw=1.2)
    for rank in range(kept):
        at, correct = (curve.recall[rank], curve.precision[rank]), curve.correct[rank]
        colour, marker = (GREEN, "o") if correct else (RED, "X")
        ax.plot(*at, marker, color=colour, ms=8, clip_on=False)
        nudge = (6, 7) if curve.precision[rank] == curve.envelope[rank] else (6, -9)
        write(ax, names[curve.rows[rank]], at, nudge, colour, fontweight="bold")


def _draw_ranking(ax: Axes, curve: Curve, names: Sequence[str], kept: int) -> None:
    ax.set(xlim=(0, len(curve.rows)), ylim=(0, 1))
    ax.set_axis_off()
    for rank, (row, score) in enumerate(zip(curve.rows, curve.scores, strict=True)):
        colour, verdict = (GREEN, "TP") if curve.correct[rank] else (RED, "FP")
        if rank >= kept:
            colour, verdict = MUTED, "?"
        inside = (colour, 0.15) if rank == kept - 1 else "none"
        edge = colour if rank < kept else GRID
        ax.add_patch(Rectangle((rank + 0.05, 0.04), 0.9, 0.92, fc=inside, ec=edge, lw=1.5))
        lines = (names[row], 0.77, "bold"), (f"{score:g}", 0.5, "normal"), (verdict, 0.21, "bold")
        for text, height, weight in lines:
            write(ax, text, (rank + 0.5, height), colour=colour, ha="center", fontweight=weight)
