"""Figures about set matching."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from ..boxes import iou
from ..lessons.assignment import HungarianStep, assign, assign_greedily, hungarian_steps
from ..lessons.costs import Cost
from .drawing import Drawing
from .labels import Label, label
from .style import (
    BLUE,
    GREEN,
    GRID,
    INK,
    MUTED,
    RED,
    as_image,
    canvas,
    caption,
    draw_box,
    styled,
    write,
)

__all__ = [
    "class_terms",
    "cost_table",
    "greedy_and_best",
    "hungarian_frames",
    "rival_slots",
    "two_pairings",
]


@styled
def two_pairings(
    boxes: ArrayLike, guesses: Sequence[str], truth_boxes: ArrayLike, names: Sequence[str]
) -> Drawing:
    """Two slots above two truths, joined by index and then the other way. Boxes are on 0-1."""
    figure, axes = canvas(3.3, columns=2, gridspec_kw={"wspace": 0.16})
    slots, truths = np.array(boxes, dtype=float), np.add(truth_boxes, [0, 1.3, 0, 1.3])
    panels = (label("sets.by_index"), (0, 1), RED), (label("sets.by_content"), (1, 0), GREEN)
    for ax, (title, partners, colour) in zip(axes, panels, strict=True):
        for k, (slot, truth) in enumerate(zip(slots, truths, strict=True)):
            draw_box(ax, slot, "detection", fill=0.1)
            draw_box(ax, truth, "truth")
            x, truth_x = slot[::2].mean(), truth[::2].mean()
            write(ax, label("common.slot", number=k), (x, slot[1]), (0, 9), BLUE, ha="center")
            write(ax, guesses[k], (x, slot[1::2].mean()), colour=BLUE, ha="center")
            write(
                ax,
                label("common.numbered_truth", number=k),
                (truth_x, truth[3]),
                (0, -11),
                ha="center",
            )
            write(ax, names[k], (truth_x, truth[1::2].mean()), ha="center")
            goal = truths[partners[k]]
            arrow = {"arrowstyle": "-|>", "color": colour, "lw": 2, "shrinkA": 5, "shrinkB": 4}
            ax.annotate("", (goal[::2].mean(), goal[1]), (x, slot[3]), arrowprops=arrow)
        ax.set(xlim=(-0.05, 1.05), ylim=(2.35, -0.05))
        ax.set_axis_off()
        ax.set_title(title, fontweight="bold", loc="center", color=colour)
    return figure


@styled
def cost_table(cost: Cost) -> Drawing:
    """A small cost matrix, with the three terms of each entry and the best assignment marked."""
    figure, (ax,) = canvas(0.75 + 0.75 * len(cost.total))
    _table(ax, cost.total, assign(cost.total).pairs, digits=".4f", lift=8)
    for i, j in np.ndindex(cost.total.shape):
        terms = (f"{term[i, j]:.2f}" for term in (cost.label, cost.distance, cost.overlap))
        write(ax, " + ".join(terms), (j, i), (0, -10), MUTED, ha="center")
    write(ax, label("sets.terms"), (0.5, 0), (0, -9), MUTED, ha="center", xycoords=ax)
    return figure


@styled
def rival_slots(truth_box: ArrayLike, boxes: ArrayLike, probabilities: ArrayLike) -> Drawing:
    """One truth with each slot in turn, and the probability that the slot gives to its class."""
    corners, chances = np.array(boxes, dtype=float), np.ravel(probabilities)
    every = np.vstack([corners, truth_box])
    figure, axes = canvas(2.7, columns=len(corners))
    for k, ax in enumerate(axes):
        draw_box(ax, truth_box, "truth", label("common.truth"))
        draw_box(ax, corners[k], "detection", label("common.slot", number=k), "below", fill=0.1)
        as_image(ax, [*every[:, :2].min(axis=0) - [0.2, 0.1], *every[:, 2:].max(axis=0) + 0.1])
        title = f"p {chances[k]:.2f} · IoU {iou(truth_box, corners[k]):.2f}"
        ax.set_title(title, fontweight="bold", loc="center")
    return figure


@styled
def greedy_and_best(cost: ArrayLike) -> Drawing:
    """One table twice: with the greedy assignment, and with the cheapest."""
    figure, axes = canvas(2.1, columns=2)
    panels = ("sets.greedy", assign_greedily(cost), RED), ("sets.cheapest", assign(cost), GREEN)
    for ax, (key, choice, colour) in zip(axes, panels, strict=True):
        _table(ax, cost, choice.pairs, colour=colour, row_names=ax is axes[0])
        title = label(key, total=choice.total)
        ax.set_title(title, fontweight="bold", loc="center", color=colour)
    return figure


@styled
def hungarian_frames(cost: ArrayLike) -> list[Drawing]:
    """The table, then what is left of it after each of `hungarian_steps`, then the answer."""
    table, best = np.array(cost, dtype=float), assign(cost)
    height, width = table.shape
    steps = hungarian_steps(table)
    prices = np.zeros(height), np.zeros(width)
    frames = [(label("sets.costs"), table, list[tuple[int, int]](), *prices)]
    for before, step in zip([steps[0], *steps], steps, strict=False):
        prices = step.row_prices, step.column_prices
        frames.append((_move(before, step), step.reduced, step.pairs, *prices))
    answer = label("sets.answer", total=best.total)
    frames.append((answer, table, best.pairs, *prices))

    figures = []
    for text, entries, pairs, row_prices, column_prices in frames:
        figure, (ax,) = canvas(2.8)
        _table(ax, entries, pairs)
        write(ax, label("sets.price"), (width - 0.1, -0.5), (0, 10), BLUE, ha="center")
        write(ax, label("sets.price"), (-0.5, height - 0.15), (-7, 0), BLUE, ha="right")
        places = [(width - 0.1, i) for i in range(height)]
        places += [(j, height - 0.15) for j in range(width)]
        for place, price in zip(places, [*row_prices, *column_prices], strict=True):
            write(ax, _number(price), place, colour=BLUE, ha="center", fontsize=12)
        ax.set(xlim=(-0.55, width + 0.3), ylim=(height + 0.1, -1.1))
        caption(ax, text)
        figures.append(figure)
    return figures


@styled
def class_terms() -> Drawing:
    """The class terms of DETR's loss and matcher, both counted from a perfect slot's."""
    figure, (ax,) = canvas(2.8)
    p = np.geomspace(0.007, 1, 80)
    ax.plot(p, -np.log(p), color=RED)
    ax.plot(p, 1 - p, color=BLUE, ls="--")
    write(ax, label("sets.loss"), (0.06, -np.log(0.06)), (8, 4), RED)
    write(ax, label("sets.matcher", term="1 − p"), (0.03, 0.3), colour=BLUE)
    ax.set(xlim=(0, 1), ylim=(0, 5))
    ax.set(xlabel=label("sets.probability"), ylabel=label("sets.class_term"))
    return figure


def _move(before: HungarianStep, step: HungarianStep) -> Label:
    if step.move == "start":
        return label("sets.start")
    if step.move == "lower":
        rise = (step.row_prices - before.row_prices).max()
        return label("sets.stuck", slot=step.row, rise=rise)
    if set(before.pairs) <= set(step.pairs):
        return label("sets.free_zero", slot=step.row)
    return label("sets.room", slot=step.row)


def _table(
    ax: Axes,
    values: ArrayLike,
    pairs: Sequence[tuple[int, int]],
    *,
    digits: str = "g",
    lift: float = 0,
    colour: str = GREEN,
    row_names: bool = True,
) -> None:
    """Slots by truths, with entry (i, j) centred on x = j, y = i. Zeros and `pairs` stand out."""
    table = np.array(values, dtype=float)
    height, width = table.shape
    for (i, j), value in np.ndenumerate(table):
        corner, chosen = (j - 0.5, i - 0.5), (i, j) in pairs
        ax.add_patch(Rectangle(corner, 1, 1, fc=GRID if value == 0 else "none", ec=GRID))
        if chosen:
            ax.add_patch(Rectangle(corner, 1, 1, fc=(colour, 0.12), ec=colour, lw=2, zorder=2))
        style = {"ha": "center", "fontsize": 12, "fontweight": "bold" if chosen else "normal"}
        write(ax, _number(value, digits), (j, i), (0, lift - 1), colour if chosen else INK, **style)
    for j in range(width):
        write(ax, label("common.numbered_truth", number=j), (j, -0.5), (0, 10), ha="center")
    for i in range(height if row_names else 0):
        write(ax, label("common.slot", number=i), (-0.5, i), (-7, 0), ha="right")
    ax.set(xlim=(-0.55, width - 0.45), ylim=(height - 0.45, -1.05))
    ax.set_axis_off()


def _number(value: float, digits: str = "g") -> str:
    return format(value, digits).replace("-", "−")
