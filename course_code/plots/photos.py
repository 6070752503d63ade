"""Figures of a real DETR's output, on the photos that it saw."""

from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike
from PIL import Image

from ..boxes import convert, iou
from ..detr import DATA, Run, load_run
from ..findings.errors import find_errors
from ..lessons.assignment import assign
from .drawing import Drawing
from .labels import joined, label, term
from .style import (
    BLUE,
    GREEN,
    GRID,
    INK,
    MUTED,
    PAPER,
    ROLES,
    WIDTH,
    as_image,
    canvas,
    caption,
    draw_box,
    styled,
    write,
)

__all__ = ["every_slot", "photo_errors", "shrunk_photo", "slot_costs", "slots_on_photo"]


@styled
def every_slot(photo: str) -> Drawing:
    """All of DETR's boxes on one of the photos, with the active slots picked out."""
    run = load_run(photo)
    found = run.detections
    figure, (ax,) = canvas(3.25)
    _show(ax, run)
    for box in found.boxes:
        _rectangle(ax, box, fc="none", ec=INK, lw=0.5, alpha=0.55, zorder=0.7)
    for slot in run.active:
        claim = joined(found.labels[slot], f"{found.scores[slot]:.3f}")
        _mark(ax, found.boxes[slot], "detection", claim)
    return figure


@styled
def slot_costs(run: Run, cost: ArrayLike) -> Drawing:
    """Each column of a cost matrix as a line of dots, one for each slot."""
    table = np.array(cost, dtype=float)
    figure, (ax,) = canvas(2.6)
    spread = np.linspace(-0.25, 0.25, len(table))  # so that equal costs do not hide each other
    for slot, truth in assign(table).pairs:
        spare = np.arange(len(table)) != slot
        ax.plot(table[spare, truth], truth + spread[spare], ".", color=MUTED, ms=4)
        ax.plot(table[slot, truth], truth, "o", color=GREEN, ms=8)
        write(
            ax,
            label("common.slot", number=slot),
            (table[slot, truth], truth),
            (4, 11),
            GREEN,
            ha="right",
        )
    ax.set_yticks(range(table.shape[1]), run.truths.labels.tolist(), color=INK)
    ax.set(xlim=(table.min() - 3, None), ylim=(table.shape[1] - 0.5, -0.6))
    ax.set_xlabel(label("photos.cost"))
    return figure


@styled
def photo_errors(*runs: Run) -> Drawing:
    """Photos side by side, with their truths and the verdict on each active slot."""
    ratios = [run.size[0] / run.size[1] for run in runs]
    figure, axes = canvas((WIDTH - 0.1) / sum(ratios) + 0.4, columns=len(runs), width_ratios=ratios)
    for ax, run in zip(axes, runs, strict=True):
        _show(ax, run, width=300)
        for box in run.truths.boxes:
            _mark(ax, box, "truth")
        _judge(ax, run, name_errors=True)
    return figure


@styled
def shrunk_photo(run: Run) -> Drawing:
    """The whole input, and beside it the photo enlarged, with the verdict on each active slot."""
    figure, (whole, close) = canvas(3.1, columns=2)
    whole.set_anchor("N")
    _rectangle(whole, [0, 0, *run.size], fc=GRID, ec="none", zorder=-1)
    _show(whole, run, width=max(120 // run.shrink, 8), veil=0)
    as_image(whole, [0, 0, *run.size])
    write(whole, label("photos.input"), (0, run.size[1]), (0, -10), MUTED)
    write(whole, label("photos.solid_line"), (0, run.size[1]), (0, -40))
    whose = label("photos.whose_truth", name=run.truths.labels[0])
    write(whole, whose, (0, run.size[1]), (0, -54))
    shrunk = label("photos.shrunk", fraction=f"1/{run.shrink}")
    caption(whole, shrunk if run.shrink > 1 else label("photos.full_size"))
    _show(close, run, width=360, margin=0.13)
    _mark(close, run.truths.boxes[0], "truth")
    _judge(close, run)
    figure.set_layout_engine("none")  # the same places in every frame, whatever its labels
    whole.set_position((0.02, 0.3, 0.26, 0.6))
    close.set_position((0.29, 0.22, 0.7, 0.74))
    return figure


@styled
def slots_on_photo(run: Run, truth: int, slots: list[int]) -> Drawing:
    """One truth with each of some slots in turn: its probability for that class, and its IoU."""
    figure, axes = canvas(2.1, columns=len(slots))
    for ax, slot in zip(axes, slots, strict=True):
        boxes = run.truths.boxes[truth], run.detections.boxes[slot]
        _show(ax, run)
        _mark(ax, boxes[0], "truth", label("common.truth"), "above")
        _mark(ax, boxes[1], "detection")
        chance = run.probabilities[slot, run.labels[truth]]
        ax.set_title(label("common.slot", number=slot), fontweight="bold", color=BLUE)
        write(ax, f"p {chance:.2f} · IoU {iou(*boxes):.2f}", (0, 0), (0, -10), xycoords=ax)
    return figure


def _show(ax: Axes, run: Run, width: int = 480, veil: float = 0.35, margin: float = 0.01) -> None:
    """Draw the photo with no more detail than DETR had, and veil it so that boxes stand out."""
    frame = run.in_pixels(run.frame)
    x1, y1, x2, y2 = frame
    with Image.open(DATA / f"{run.photo}.jpg") as photo:
        photo.thumbnail((min(width, round(x2 - x1)), photo.height), Image.Resampling.LANCZOS)
        ax.imshow(np.asarray(photo), extent=(x1, x2, y2, y1), interpolation="none")
    _rectangle(ax, frame, fc=PAPER, ec="none", alpha=veil, zorder=0.5)
    as_image(ax, frame + margin * (y2 - y1) * np.array([-1, -1, 1, 1]))


def _judge(ax: Axes, run: Run, name_errors: bool = False) -> None:
    """Outline the active slots by their verdicts, and list them under the photo."""
    found = run.detections[run.active]
    for k, verdict in enumerate(find_errors(run.truths, found).verdicts):
        # Errors differ by colour, but correct boxes can be told apart only by their names.
        if verdict == "correct":
            _mark(ax, found.boxes[k], verdict, "" if name_errors else found.labels[k])
        else:
            _mark(ax, found.boxes[k], verdict, found.labels[k] if name_errors else "", "above")
        text = joined(found.labels[k], f"{found.scores[k]:.2f}", term(verdict))
        write(ax, text, (0, 0), (0, -10 - 14 * k), ROLES[verdict][0], xycoords=ax)


def _mark(
    ax: Axes, box: ArrayLike, role: str, text: str = "", where: Literal["above", "in"] = "in"
) -> None:
    """A box and its label on a backing of paper, which keeps them legible on any photo."""
    draw_box(ax, box, role, halo=True)
    x1, y1, _, y2 = np.asarray(box, dtype=float)
    at, nudge = ((x1, y1), (1, 9)) if where == "above" else ((x1, y2), (5, 10))
    if text:
        write(ax, text, at, nudge, ROLES[role][0], bbox={"fc": PAPER, "ec": "none", "pad": 1.5})


def _rectangle(ax: Axes, box: ArrayLike, **style: Any) -> None:
    x, y, width, height = convert(box, "xyxy", "xywh")
    ax.add_patch(Rectangle((x, y), width, height, **style))
