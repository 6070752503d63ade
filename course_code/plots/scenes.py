"""Cups on shelves, with a detector's boxes and the verdict on each."""

from collections.abc import Sequence
from itertools import cycle
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Annulus, Ellipse, FancyBboxPatch, PathPatch, Rectangle
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from matplotlib.typing import ColorType
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints
from ..boxes import nms, pairwise_iou
from ..engine.matching import THRESHOLD
from ..findings.errors import find_errors
from ..tables import Detections, Truths
from .drawing import Drawing
from .labels import joined, label, term
from .style import (
    BLUE,
    GREEN,
    GRID,
    INK,
    MUTED,
    PAPER,
    PURPLE,
    RED,
    ROLES,
    WIDTH,
    as_image,
    canvas,
    caption,
    draw_box,
    styled,
    write,
)

__all__ = ["cup_scene", "nms_scene"]

# Coats of paint. RED alone looks orange on a dark page.
_GLAZES: tuple[list[ColorType], ...] = ([BLUE], [RED, (PURPLE, 0.4)], [GREEN], [MUTED])
_NOTE_WIDTH = 1.0  # inches
_BODY = Path(
    [(0, 0.09), (0, 0.7), (0.04, 1), (0.26, 1), (0.52, 1), (0.74, 1), (0.78, 0.7), (0.78, 0.09)],
    [Path.MOVETO, *[Path.CURVE4] * 3, Path.LINETO, *[Path.CURVE4] * 3],
)


class _Note(NamedTuple):
    """A box in the style of `role`, and the two lines of text that go beside it."""

    box: Floats
    role: str
    verdict: str
    detail: str


@styled
def cup_scene(
    truths: Truths,
    detections: Detections,
    threshold: float | None = None,
    *,
    letters: bool = False,
) -> Drawing:
    """One image, with each detection sorted by `find_errors`.

    The truths are drawn as cups: blue, red, green and grey in turn. A `threshold`, if given,
    replaces the usual one and heads the figure. `letters` names the detections A, B, C and so on.
    """
    everything = np.arange(len(detections))
    if threshold is None:
        return _scene(truths, _judge(truths, detections, everything, THRESHOLD, letters))
    notes = _judge(truths, detections, everything, threshold, letters)
    return _scene(truths, notes, label("scenes.matching", threshold=threshold))


@styled
def nms_scene(truths: Truths, detections: Detections, threshold: float) -> Drawing:
    """The same picture after NMS at `threshold`. What is left is matched as usual."""
    kept = nms(detections.boxes, detections.scores, threshold, detections.labels)
    notes = _judge(truths, detections, kept, THRESHOLD, letters=False)
    return _scene(truths, notes, label("scenes.nms", threshold=threshold))


def draw_cup(ax: Axes, box: ArrayLike, *coats: ColorType) -> None:
    """Draw a cup that fills a corner box, with its handle on the right, in coats of colour."""
    x1, y1, x2, y2 = np.asarray(box, dtype=float)
    place = Affine2D().scale(x2 - x1, y2 - y1).translate(x1, y1) + ax.transData
    parts = [
        *(Annulus((0.76, 0.47), 0.24, 0.085, fc=coat) for coat in coats),
        *(PathPatch(_BODY, fc=coat) for coat in coats),
        *(Ellipse((0.39, 0.09), 0.78, 0.18, fc=coat) for coat in coats),
        FancyBboxPatch((0.13, 0.32), 0.01, 0.32, "round,pad=0.022", fc=(PAPER, 0.45)),
        Ellipse((0.39, 0.09), 0.7, 0.12, fc=(PAPER, 0.7)),
    ]
    for part in parts:
        part.set(transform=place, linewidth=0)
        ax.add_patch(part)


def _judge(
    truths: Truths, detections: Detections, kept: Ints, threshold: float, letters: bool
) -> list[_Note]:
    """A note for each detection, of which only the rows `kept` are scored, and for each miss."""
    errors = find_errors(truths, detections[kept], threshold)
    verdicts = dict(zip(kept.tolist(), errors.verdicts, strict=True))
    notes = []
    for row, letter in zip(range(len(detections)), cycle(ascii_uppercase)):
        claim = label("common.claim", name=detections.labels[row], score=detections.scores[row])
        role, verdict = verdicts.get(row, "ignored"), term(verdicts.get(row, "removed"))
        notes.append(_Note(detections.boxes[row], role, verdict, joined(letter * letters, claim)))
    missed = truths.boxes[errors.cases("missed").truths]
    return notes + [_Note(box, "missed", term("missed"), "") for box in missed]


def _scene(truths: Truths, notes: Sequence[_Note], title: str = "") -> Drawing:
    if not len(truths):
        raise ValueError("truths: there is no cup to draw")
    boxes = np.array([*(note.box for note in notes), *truths.boxes])
    cup = np.mean(truths.boxes[:, 2] - truths.boxes[:, 0])
    low, high = boxes[:, :2].min(axis=0) - cup / 8, boxes[:, 2:].max(axis=0) + cup / 8
    # Leave room for the notes on the right, and never let a cup fill the page.
    width = max((high[0] - low[0]) * WIDTH / (WIDTH - _NOTE_WIDTH), 2.6 * cup)
    figure, (ax,) = canvas(WIDTH * (high[1] - low[1]) / width + 0.12 + 0.25 * bool(title))
    as_image(ax, [*low, low[0] + width, high[1]])
    for shelf in np.unique(truths.boxes[:, 3]):
        ax.axhspan(shelf, shelf + cup / 10, color=GRID, lw=0)
    for box, coats in zip(truths.boxes, cycle(_GLAZES)):
        draw_cup(ax, box, *coats)
    for note in notes:
        _outline(ax, note.box, (PAPER, 0.7), 3)  # keeps a box visible on a cup of its own colour
    for box in truths.boxes:
        _outline(ax, box, INK, 0.8)
    for note in notes:
        draw_box(ax, note.box, note.role)
    _write_notes(ax, notes, boxes)
    if title:
        caption(ax, title)
    return figure


def _outline(ax: Axes, box: Floats, colour: ColorType, width: float) -> None:
    ax.add_patch(Rectangle((box[0], box[1]), *(box[2:] - box[:2]), fc="none", ec=colour, lw=width))


def _write_notes(ax: Axes, notes: Sequence[_Note], boxes: Floats) -> None:
    """List the notes to the right of each heap of boxes. `boxes` starts with the notes' own."""
    linked = np.linalg.matrix_power(pairwise_iou(boxes, boxes) > 0, len(boxes))
    heaps = linked.argmax(axis=1)
    point = np.ptp(ax.get_xlim()) / (72 * WIDTH)  # nearly: the figure has thin margins
    for row, note in enumerate(notes):
        heap, together = boxes[heaps == heaps[row]], heaps[: len(notes)] == heaps[row]
        colour, is_shared = ROLES[note.role][0], together.sum() > 1
        x = heap[:, 2].max() + (11 if is_shared else 3) * point
        y = heap[:, 1].min() + (6 + 27 * together[:row].sum()) * point
        write(ax, note.verdict, (x, y), (0, -3), colour, va="baseline", fontweight="bold")
        write(ax, note.detail, (x, y), (0, -15.5), colour, va="baseline")
        if is_shared:  # a line from the note to a dot on its own box
            _, top, right, bottom = note.box
            on_edge = np.clip(y, top + 4 * point, bottom - 4 * point)
            line = [right, x - 2 * point], [on_edge, y]
            ax.plot(*line, color=PAPER, lw=2.6, solid_capstyle="butt")
            ax.plot(*line, "o-", color=colour, lw=1, ms=6, mec=PAPER, mew=0.8, markevery=[0])
