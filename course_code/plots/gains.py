"""Figures about what a fix would gain, and about whether two runs really differ."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.typing import ColorType
from numpy.typing import ArrayLike

from ..engine.judged import ERROR_TYPES
from ..findings.errors import find_errors
from ..messages import translate
from ..tables import Detections, Truths
from .drawing import Drawing
from .labels import Label, label, term
from .style import (
    BLUE,
    GREEN,
    INK,
    MUTED,
    PAPER,
    ROLES,
    canvas,
    styled,
    write,
)

__all__ = ["difference_spreads", "gain_square", "stacked_gains"]

_THINNEST = 0.002  # a smaller gain is lost in the line between two others


@styled
def stacked_gains(truths: Truths, runs: Mapping[str, Detections], thresholds: ArrayLike) -> Drawing:
    """At each threshold, a bar for each named run: its AP, then the gain from each error type."""
    levels = np.ravel(thresholds).tolist()
    found = [[find_errors(truths, run, level) for run in runs.values()] for level in levels]
    largest = {k: max(e.gains[k] or 0 for row in found for e in row) for k in ERROR_TYPES}
    kinds = sorted((k for k in largest if largest[k] > _THINNEST), key=lambda k: -largest[k])
    figure, axes = canvas(len(levels) * (0.33 * len(runs) + 0.5) + 0.9, len(levels), sharex=True)
    for ax, threshold, panel in zip(axes, levels, found, strict=True):
        for row, errors in enumerate(panel):
            left = errors.ap or 0
            ax.barh(row, left, fc=(GREEN, 0.18), ec=PAPER)
            _write_inside(ax, f"AP {left:.2f}", (0, left), row, GREEN)
            for kind in kinds:
                gain = errors.gains[kind] or 0
                fill, ink = _paints(kind)
                ax.barh(row, gain, left=left, fc=fill, ec=PAPER, lw=0.6)
                _write_inside(ax, term(kind), (left, left + gain), row, ink)
                left += gain
        ax.axvline(1, color=MUTED, lw=1, ls=":", clip_on=False)
        ax.set_title(label("gains.threshold", threshold=threshold), fontweight="bold")
        ax.set_yticks(range(len(runs)), list(runs))
        ax.set_ylim(len(runs) - 0.4, -0.6)
    axes[0].set_xlim(0, max(1, *(ax.dataLim.x1 for ax in axes)))  # gains can add up to more
    axes[-1].set_xlabel(label("gains.stacked"))
    keys = [Patch(fc=(GREEN, 0.18), lw=0), *(Patch(fc=_paints(kind)[0], lw=0) for kind in kinds)]
    names = ["AP", *map(term, kinds)]
    columns = 4 if len(keys) <= 4 else 3
    # A legend fills its columns first. Deal the keys out so that its rows read as the bars do.
    order = sorted(range(len(keys)), key=lambda k: k % columns)
    figure.legend(
        [keys[k] for k in order], [names[k] for k in order], loc="outside lower center",
        ncols=columns, fontsize=10, handlelength=1, handletextpad=0.4, columnspacing=0.9,
    )  # fmt: skip
    return figure


@styled
def gain_square(precision: float, recall: float) -> Drawing:
    """A flat precision-recall curve in the unit square, and the area that each fix would add."""
    figure, (ax,) = canvas(3.4)
    parts = [
        ("AP", GREEN, (0, recall), (0, precision)),
        (label("gains.fix_background"), ROLES["background"][0], (0, recall), (precision, 1)),
        (label("gains.fix_miss"), ROLES["missed"][0], (recall, 1), (0, precision)),
        (label("gains.fix_both"), INK, (recall, 1), (precision, 1)),
    ]
    for name, colour, (left, right), (low, high) in parts:
        inside = "none" if colour == INK else (colour, 0.18)
        ax.fill_between([left, right], low, high, fc=inside, ec=MUTED, lw=1, clip_on=False)
        middle = ((left + right) / 2, (low + high) / 2)
        write(ax, name, middle, (0, 8), colour, ha="center")
        share = f"{(right - left) * (high - low):.2f}"
        write(ax, share, middle, (0, -8), colour, ha="center", fontweight="bold")
    ax.set(xlim=(0, 1), ylim=(0, 1), xticks=[0, recall, 1], yticks=[0, precision, 1])
    ax.set(xlabel=label("common.recall"), ylabel=label("common.precision"), aspect=0.8)
    return figure


@styled
def difference_spreads(samples: Mapping[str, ArrayLike], confidence: float = 0.95) -> Drawing:
    """A histogram of each named set of resampled differences in AP, above its interval."""
    rows = {name: np.asarray(values, dtype=float) for name, values in samples.items()}
    edges = np.histogram_bin_edges(np.concatenate([[0], *rows.values()]), 48)
    figure, axes = canvas(1.1 * len(rows) + 0.6, len(rows), sharex=True)
    for ax, (name, values) in zip(axes, rows.items(), strict=True):
        low, high = np.quantile(values, [(1 - confidence) / 2, (1 + confidence) / 2])
        ax.stairs(np.histogram(values, edges)[0], edges, fill=True, color=BLUE, alpha=0.55, lw=0)
        ax.plot([low, high], [0, 0], "|-", color=INK, lw=3, ms=11, mew=2, clip_on=False, zorder=3)
        ax.axvline(0, color=INK, lw=1, ls=":")
        ax.set_title(name, fontweight="bold")
        ax.set_yticks([])
        ax.spines["left"].set_visible(False)
    axes[-1].set_xlabel(label("gains.difference"))
    return figure


def _paints(kind: str) -> tuple[ColorType, str]:
    """A gain's fill, and that of its name. Misses are pale: to some eyes, red is like orange."""
    colour = ROLES[kind][0]
    return ((colour, 0.3), INK) if kind == "missed" else (colour, PAPER)


def _write_inside(ax: Axes, text: str, ends: tuple[float, float], row: int, colour: str) -> None:
    """Name a part of a bar, if it is long enough to hold the name."""
    letters = max(len(text), 2 * len(translate(text, "zh")) if isinstance(text, Label) else 0)
    if ends[1] - ends[0] > 0.024 * letters - 0.02:
        write(ax, text, (sum(ends) / 2, row), colour=colour, ha="center")
