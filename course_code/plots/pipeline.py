"""Figures about what happens to boxes between a model and its results file."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Ellipse, PathPatch, Rectangle
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..engine.judged import judge
from ..engine.matching import THRESHOLD
from ..findings.repairs.frames import Letterbox, Ratio
from ..lessons.scale import largest_shift
from ..metrics.scores import evaluate
from ..tables import Detections, Truths
from .drawing import Drawing
from .labels import joined, label
from .scenes import draw_cup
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
    draw_box,
    styled,
    write,
)

__all__ = ["letterbox_trip", "lost_to_ratio", "runs_on_image", "size_votes"]

_CLAY = (MUTED, 0.45)
_VASE = Path(
    [
        (0.25, 0), (0.55, 0.35), (-0.55, 0.45), (0.25, 1),
        (0.75, 1), (1.55, 0.45), (0.45, 0.35), (0.75, 0),
    ],
    [Path.MOVETO, *[Path.CURVE4] * 3, Path.LINETO, *[Path.CURVE4] * 3],
)  # fmt: skip


@styled
def runs_on_image(truths: Truths, runs: Mapping[str, Detections], image: int) -> Drawing:
    """One image of crockery, once for each run: its boxes there, and its AP on all the images."""
    if truths.listing is None:
        raise ValueError("truths: a listing must give the image's size and the classes' names")
    names, size = truths.listing.class_names, truths.listing.image_sizes[image]
    rows = (len(runs) + 1) // 2
    figure, axes = canvas(2.05 * rows, rows, 2)
    objects = truths[truths.images == image]
    for ax in axes:
        as_image(ax, [-4, -4, *(size + 4)])
    for ax, (name, run) in zip(axes, runs.items(), strict=False):
        _draw_frame(ax, [0, 0, *size])
        for box, kind in zip(objects.boxes, objects.labels, strict=True):
            _draw_object(ax, box, names[kind])
        here = run[run.images == image]
        for box, kind in zip(here.boxes, here.labels, strict=True):
            draw_box(ax, box, "detection", names[kind])
        ap = label("pipeline.ap", ap=evaluate(truths, run).ap)
        ax.set_title(joined(name, ap), fontsize=10, fontweight="bold")
    return figure


@styled
def letterbox_trip(box: ArrayLike, width: float, height: float, size: float) -> Drawing:
    """A cup in a wide photo and in the letterboxed input, with the steps there and back."""
    letterbox, photo = Letterbox(size), np.array([0, 0, width, height])
    ratio, _, _, top = letterbox.mapping(width, height)
    boxes = np.array([photo, box], dtype=float)
    picture, seen = letterbox.forward(boxes, photo[2:])
    start, line = 1.08 * width, height / 8  # where the input begins, and room for a line of text
    beside = np.array([start, 0, start, 0])

    figure, (ax,) = canvas(3.1)
    as_image(ax, [-4, -2.8 * line, start + size + 4, height + 1.8 * line])
    _draw_frame(ax, photo)
    _draw_frame(ax, beside + [0, 0, size, size], GRID)
    _draw_frame(ax, beside + picture, PAPER)
    for corners, moved, role in ((boxes[1], 0, "truth"), (seen, beside, "detection")):
        draw_cup(ax, corners + moved, PAPER, _CLAY)
        draw_box(ax, corners + moved, role)
        x, y = (corners + moved)[:2]
        ax.plot(x, y, "o", color=INK, ms=5)
        write(ax, f"({corners[0]:g}, {corners[1]:g})", (x, y), (-3, 9), ha="right")
    write(ax, label("pipeline.photo", width=width, height=height), (0, 0), (0, 8))
    write(ax, label("pipeline.input", size=size), (start, 0), (0, 8))
    padding = label("pipeline.padding", top=top)
    write(ax, padding, (start + size / 2, top / 2), (0, -0.5), ha="center")

    ends = 0.3 * width, start + 0.6 * size
    there = label("pipeline.there", ratio=ratio, top=top)
    back = label("pipeline.back", ratio=ratio, top=top)
    steps = (there, -1.6 * line, "<|-", 9), (back, height + line / 2, "-|>", -11)
    for text, y, head, nudge in steps:
        arrow = {"arrowstyle": head, "color": BLUE, "lw": 1.5}
        ax.annotate("", (ends[0], y), (ends[1], y), arrowprops=arrow)
        write(ax, text, (sum(ends) / 2, y), (0, nudge), BLUE, ha="center")
    return figure


@styled
def size_votes(votes: ArrayLike) -> Drawing:
    """How many pairs of boxes vote for each size of the network's input."""
    figure, (ax,) = canvas(2.4)
    step, largest = 8, 1024
    counts, edges = np.histogram(np.asarray(votes), np.arange(step / 2, largest, step))
    ax.stairs(counts, edges, fill=True, color=BLUE)
    peak = edges[counts.argmax()] + step / 2
    write(ax, label("pipeline.peak", size=peak), (peak, counts.max()), (7, -6), BLUE)
    ax.set(xlim=(0, largest), xlabel=label("pipeline.size"), ylabel=label("pipeline.votes"))
    return figure


@styled
def lost_to_ratio(truths: Truths, detections: Detections, error: float) -> Drawing:
    """The objects that a run finds, and those that it loses once every y is off by this share."""
    stretched = Ratio(1, 1 + error).plant(truths, detections)
    before, after = (judge(truths, run).objects.are("correct") for run in (detections, stretched))
    _, y1, _, y2 = truths.boxes.T
    places = np.array([y2 - y1, (y1 + y2) / 2])  # (2, T): height, and centre
    figure, (ax,) = canvas(3.4)
    kept, lost = label("pipeline.kept"), label("pipeline.lost")
    ax.plot(*places[:, before & after], "o", color=GREEN, ms=3, mew=0, label=kept)
    ax.plot(*places[:, before & ~after], "x", color=RED, ms=4, mew=1.1, label=lost)
    safe = abs(error) * y2.max() / largest_shift(1, THRESHOLD)  # the height that matches anywhere
    ax.plot([0, safe], [0, y2.max()], color=INK, lw=1.5, label=label("pipeline.limit"))
    ax.set(xlim=(0, 2.5 * safe), ylim=(y2.max(), 0))
    ax.set(xlabel=label("pipeline.height"), ylabel=label("pipeline.from_top"))
    figure.legend(
        loc="outside upper center", ncols=3, fontsize=10, markerscale=1.6, handlelength=1.2
    )
    return figure


def _draw_frame(ax: Axes, box: ArrayLike, colour: str = "none") -> None:
    x1, y1, x2, y2 = np.asarray(box, dtype=float)
    ax.add_patch(Rectangle((x1, y1), x2 - x1, y2 - y1, fc=colour, ec=MUTED, lw=0.8))


def _draw_object(ax: Axes, box: Floats, name: str) -> None:
    """A cup, a vase or else a plate, which fills a corner box."""
    if name == "cup":
        draw_cup(ax, box, PAPER, _CLAY)
        return
    plate = [Ellipse((0.5, 0.5), 1, 1, fc=_CLAY), Ellipse((0.5, 0.5), 0.62, 0.62, fc=(PAPER, 0.6))]
    place = Affine2D().scale(*(box[2:] - box[:2])).translate(*box[:2]) + ax.transData
    for part in [PathPatch(_VASE, fc=_CLAY)] if name == "vase" else plate:
        part.set(transform=place, linewidth=0)
        ax.add_patch(part)
