"""Figures for the labs: drawn scenes, what trained models make of them, and their scores."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..labs.quiz import QUESTIONS, draw_scenes
from ..labs.scenes import Pixels, Scenes, pair_scenes, shape_scenes
from ..lessons.answers import Estimate
from ..tables import Detections
from .drawing import Drawing
from .labels import joined, label
from .style import BLUE, GRID, INK, MUTED, RED, as_image, canvas, draw_box, styled, write

__all__ = [
    "control_answers",
    "example_questions",
    "example_shapes",
    "intervals",
    "pairings",
    "see_through",
    "slot_boxes",
    "two_orders",
]


def see_through(pixels: Pixels) -> Floats:
    """Grey or RGB images as RGBA with black made transparent, so that boxes show on any page."""
    light = np.clip(pixels, 0, 1).astype(float)
    opacity = light.max(axis=-1, keepdims=True)
    colour = light / np.maximum(opacity, 1e-6) if light.shape[-1] == 3 else 0.5
    return np.concatenate([np.broadcast_to(colour, (*light.shape[:-1], 3)), opacity], axis=-1)


@styled
def intervals(
    table: Mapping[str, Mapping[Any, Estimate]],
    highlight: Collection[str] | None = None,
    marks: Mapping[Any, float] | None = None,
) -> Drawing:
    """A panel for each column of `table[row][column]`, with a bar and an interval for each row.

    Values run from 0 to 1. If `highlight` names some rows, the others are grey. `marks` gives
    each panel a dotted line, such as its level of chance.
    """
    columns = list(next(iter(table.values())))
    across = min(len(columns), 2)
    down = -(-len(columns) // across)
    figure, axes = canvas(down * (0.7 + 0.27 * len(table)), down, across, sharey=True)
    colours = [BLUE if highlight is None or row in highlight else MUTED for row in table]
    for ax, column in zip(axes, columns, strict=False):
        estimates = [row[column] for row in table.values()]
        values = [each.value for each in estimates]
        ax.barh(range(len(table)), values, 0.65, color=colours, alpha=0.5)
        ax.set_yticks(range(len(table)), list(table))
        for y, each in enumerate(estimates):
            ax.plot([each.low, each.high], [y, y], "|-", color=INK, lw=1.2, ms=6)
            clear = max(each.high, marks[column] if marks else 0)
            write(ax, f"{each.value:.2f}", (clear, y), (4, 0))
        if marks:
            ax.axvline(marks[column], color=RED, lw=1.2, ls=":")
        ax.set(xlim=(0, 1.35), ylim=(len(table) - 0.4, -0.6))
        ax.set_xticks([0, 0.5, 1], ["0", "0.5", "1"])
        ax.spines["bottom"].set_bounds(0, 1)
        ax.tick_params(axis="y", length=0, labelcolor=INK)
        ax.set_title(str(column), fontweight="bold")
    for ax in axes[len(columns) :]:
        ax.set_axis_off()
    return figure


@styled
def example_shapes() -> Drawing:
    """Three of the grid detector's scenes, without their truths and with them."""
    scenes = shape_scenes(3, np.random.default_rng(433))
    figure, axes = canvas(3.2, 2, 3)
    for image, ax in enumerate(axes[3:]):
        for panel in axes[image], ax:
            _show(panel, see_through(scenes.pixels[image]))
        for box in scenes.boxes[image, scenes.present[image]]:
            draw_box(ax, box, "truth")
    return figure


@styled
def two_orders() -> Drawing:
    """One scene twice, with its two truths stored in either order."""
    scene = pair_scenes(1, np.random.default_rng(27))
    figure, axes = canvas(2.6, columns=2)
    titles = label("training.one_order"), label("training.other_order")
    for ax, order, title in zip(axes, [(0, 1), (1, 0)], titles, strict=True):
        _show(ax, see_through(scene.pixels[0]))
        ax.set_title(title, fontweight="bold")
        for index, box in zip(order, scene.boxes[0], strict=True):
            draw_box(ax, box, "truth", label("common.numbered_truth", number=index))
    return figure


@styled
def pairings(
    slots: ArrayLike, truths: ArrayLike, cost: Floats, rules: Mapping[str, Sequence[int]]
) -> Drawing:
    """Slots above truths, both on 0-1. For each rule, an arrow from each slot to its truth."""
    upper, lower = np.asarray(slots), np.asarray(truths) + [0, 1, 0, 1]
    figure, axes = canvas(3.3, columns=len(rules))
    for ax, (name, columns) in zip(axes, rules.items(), strict=True):
        as_image(ax, [-0.2, 0, 1.2, 2.2])
        for slot, truth in enumerate(columns):
            draw_box(ax, upper[slot], "detection", label("common.slot", number=slot))
            draw_box(
                ax, lower[truth], "truth", label("common.numbered_truth", number=truth), "below"
            )
            start = upper[slot, ::2].mean(), upper[slot, 3]
            end = lower[truth, ::2].mean(), lower[truth, 1]
            ax.annotate("", end, start, arrowprops={"arrowstyle": "->", "color": INK, "lw": 1.5})
        total = cost[np.arange(len(columns)), columns].sum()
        ax.set_title(name, fontweight="bold", loc="center")
        write(ax, label("training.cost", cost=total), (0.5, 2.1), ha="center", fontweight="bold")
    return figure


@styled
def slot_boxes(scenes: Scenes, runs: Mapping[str, Detections]) -> Drawing:
    """The first eight scenes, once with the detections of each run."""
    figure, axes = canvas(2.7 * len(runs), 2 * len(runs), 4)
    for block, (name, found) in enumerate(runs.items()):
        panels = axes[8 * block :][:8]
        panels[0].set_title(name, fontweight="bold")
        for image, ax in enumerate(panels):
            _show(ax, see_through(scenes.pixels[image]) * [1, 1, 1, 0.55])
            for box in found.boxes[found.images == image]:
                draw_box(ax, box, "detection")
    return figure


@styled
def example_questions() -> Drawing:
    """Three scenes, each with one of the three questions and its answer."""
    facts = [(3, "green", "square"), (2, "blue", "circle"), (2, "red", "circle")]
    wording = [label(f"training.{question}") for question in QUESTIONS]
    figure, axes = canvas(2.1, columns=3)
    for k, ax in enumerate(axes):
        _show(ax, draw_scenes([facts[k]], seed=k)[0])
        ax.set_title(wording[k], fontsize=10, loc="center")
        write(ax, str(facts[k][k]), (12, 24), (0, -11), ha="center", fontweight="bold")
    return figure


@styled
def control_answers(
    pixels: Pixels,
    facts: Sequence[tuple[int, str, str]],
    answers: Mapping[str, Mapping[str, Sequence[str]]],
) -> Drawing:
    """Scenes in columns, and under each `answers[model][question]`, marked where it is wrong."""
    lines, columns = len(answers) * (len(QUESTIONS) + 1), len(facts) + 1
    grid = {"height_ratios": [5, lines], "width_ratios": [0.5] + [1] * len(facts)}
    figure, axes = canvas(1.5 + 0.25 * lines, 2, columns, **grid)
    for ax in axes:
        ax.set(xlim=(0, 1), ylim=(lines - 0.5, -0.5))
        ax.set_axis_off()
    for ax, image in zip(axes[1:columns], pixels, strict=True):
        _show(ax, image)
    names, *cells = axes[columns:]
    for block, (model, given) in enumerate(answers.items()):
        top = block * (len(QUESTIONS) + 1)
        write(names, model, (0, top), fontweight="bold", in_layout=False)
        for k, question in enumerate(QUESTIONS):
            write(names, question, (0, top + k + 1), colour=MUTED)
            for ax, answer, fact in zip(cells, given[question], facts, strict=True):
                mark, colour = ("", INK) if answer == str(fact[k]) else ("✗", RED)
                write(ax, joined(answer, mark), (0.5, top + k + 1), colour=colour, ha="center")
    return figure


def _show(ax: Axes, image: Pixels | Floats) -> None:
    side = len(image)
    ax.imshow(np.clip(image, 0, 1), extent=(0, side, side, 0), interpolation="none")
    ax.plot([0, side, side, 0, 0], [0, 0, side, side, 0], color=GRID, lw=1, clip_on=False, zorder=0)
    as_image(ax, [0, 0, side, side])
