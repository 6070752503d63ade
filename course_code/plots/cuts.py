"""Figures about choosing a confidence cut, and about scores as probabilities."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..engine.judged import Judged, judge
from ..findings.classes import ClassResult
from ..findings.errors import find_errors
from ..lessons.isotonic import fit_isotonic
from ..metrics.calibration import Calibration
from ..metrics.curves import Curve
from ..metrics.cuts import best_cut, operating_point
from ..tables import Detections, Truths
from .curves import ball_images, curve_axes, draw_detection
from .drawing import Drawing
from .labels import label
from .style import BLUE, GREEN, INK, MUTED, ORANGE, RED, canvas, caption, shortened, styled, write

__all__ = [
    "class_curve",
    "cut_scene",
    "cut_tradeoff",
    "isotonic_steps",
    "precision_spread",
    "reliability",
]

_SHARES = np.linspace(0, 1, 6)


@styled
def cut_tradeoff(judged: Judged) -> Drawing:
    """Precision, recall and F1 against the confidence cut, over all classes together."""
    figure, (ax,) = canvas(3.2)
    ax.set(xlabel=label("threshold.cut"), ylim=(0, 1.03), yticks=_SHARES)
    best = best_cut(judged)
    if best is None:
        caption(ax, label("threshold.nothing_found"))
        return figure
    scores = judged.reported.score
    low, high = min(scores.min(), 0), max(scores.max(), 1)
    cuts = np.union1d(np.linspace(low, scores.max(), 200), best.cut)
    points = [operating_point(judged, cut) for cut in cuts]
    lines = (
        (label("common.precision"), [point.precision for point in points], BLUE, "--"),
        (label("common.recall"), [point.recall for point in points], ORANGE, "-."),
        ("F1", [point.f1 for point in points], INK, "-"),
    )
    starts = np.array([values[0] or 0 for _, values, *_ in lines])
    for (name, values, colour, style), height in zip(lines, _apart(starts, 0.075), strict=True):
        ax.step(cuts, np.array(values, dtype=float), style, where="pre", color=colour)
        write(ax, name, (low, height), (-5, 0), colour, ha="right")
    ax.plot([best.cut] * 2, [0, best.f1 or 0], ":o", color=INK, lw=1, ms=7, markevery=[1])
    ax.set_xlim(low, high)
    ax.yaxis.tick_right()
    ax.spines[["left", "right"]].set_visible(False)
    ax.grid(axis="y")
    caption(ax, label("threshold.best", f1=best.f1, cut=best.cut))
    return figure


@styled
def class_curve(result: ClassResult) -> Drawing:
    """The precision-recall curve of one entry of `by_class`, with the area that is its AP50."""
    figure, (ax,) = canvas(3.0)
    curve_axes(ax)
    curve = result.curve
    recall, envelope = np.append(0, curve.recall), np.append(0, curve.envelope)
    ax.fill_between(recall, envelope, step="pre", fc=(BLUE, 0.15), lw=0)
    ax.plot(curve.recall, curve.precision, "o-", color=BLUE, ms=4, markevery=slice(-1, None))
    ax.set_ylim(0, 1.03)
    caption(ax, label("threshold.class_ap", name=shortened(result.name, 130), ap=result.ap50))
    return figure


@styled
def reliability(diagram: Calibration | None) -> Drawing:
    """The reliability diagram of a `calibration`, above the number of detections in each bin."""
    if diagram is None:
        raise ValueError("diagram: no detection passes the cut, or scores are not probabilities")
    figure, (ax, below) = canvas(4.0, rows=2, height_ratios=[3.5, 1], sharex=True)
    ax.plot([0, 1], [0, 1], color=MUTED, lw=1, ls="--")
    ax.vlines(diagram.score, diagram.precision, diagram.score, color=ORANGE, lw=2)
    ax.plot(diagram.score, diagram.precision, "o", color=BLUE, ms=7, clip_on=False)
    write(ax, label("threshold.calibrated"), (1, 1), (0, 13), MUTED, ha="right")
    ax.set(xlim=(0, 1), ylim=(0, 1.15), yticks=_SHARES, ylabel=label("threshold.share_right"))
    middle, width = (diagram.low + diagram.high) / 2, diagram.high - diagram.low
    below.bar(middle, diagram.count, 0.9 * width, fc=(BLUE, 0.45))
    below.set(xlabel=label("threshold.score"), ylabel=label("threshold.count"))
    below.locator_params(axis="y", nbins=2, integer=True)
    figure.align_ylabels()
    caption(ax, label("threshold.error", error=diagram.error))
    return figure


@styled
def cut_scene(truths: Truths, detections: Detections, names: Sequence[str], cut: float) -> Drawing:
    """Images of balls with the detections that pass a cut, and FN beside each ball not found."""
    figure, axes = ball_images(truths, detections, 2.5)
    verdicts = find_errors(truths, detections).verdicts
    for row in np.flatnonzero(detections.scores >= cut).tolist():
        mark = "✓" if verdicts[row] == "correct" else "✗"
        text = f"{names[row]} {detections.scores[row]:g} {mark}"
        draw_detection(axes, truths, detections[row], verdicts[row], text)
    judged = judge(truths, detections[detections.scores >= cut])
    left = truths[judged.objects.row[~judged.objects.are("correct", "ignored")]]
    for box, image in zip(left.boxes, left.images.tolist(), strict=True):
        write(axes[image], "FN", (box[0], box[1]), (-3, -6), RED, ha="right", fontweight="bold")
    point = operating_point(judged, cut)
    counts = {"found": point.found, "objects": point.objects, "false": point.false}
    title = label("threshold.scene", cut=cut, **counts)
    figure.suptitle(title, x=0.01, ha="left", fontsize=11, fontweight="bold", gid="step")
    return figure


@styled
def precision_spread(trials: Mapping[int, ArrayLike], required: float) -> Drawing:
    """A dot for the precision that each trial's cut gave, by the number of images that chose it."""
    figure, (ax,) = canvas(0.8 + 0.75 * len(trials))
    for row, (images, values) in enumerate(trials.items()):
        precision = np.asarray(values, dtype=float)
        height = row + np.linspace(0.35, 0.8, len(precision))
        short = precision < required
        ax.plot(precision[short], height[short], "x", color=RED, ms=4, mew=1.2)
        ax.plot(precision[~short], height[~short], "o", color=GREEN, ms=3.5)
        name = label("threshold.chosen_on", images=images)
        write(ax, name, (0, row + 0.15), (2, 0), xycoords=("axes fraction", "data"))
    ax.axvline(required, color=INK, lw=1)
    write(ax, label("threshold.required"), (required, 0), (0, 7), ha="center")
    ax.set(ylim=(len(trials), 0), yticks=[], xlabel=label("threshold.new_precision"))
    ax.locator_params(axis="x", nbins=5)
    ax.spines["left"].set_visible(False)
    return figure


@styled
def isotonic_steps(curve: Curve, names: Sequence[str]) -> Drawing:
    """Each detection's verdict against its score, and the staircase that is fitted to them."""
    figure, (ax,) = canvas(2.8)
    stairs = fit_isotonic(curve.scores, curve.correct)
    ax.stairs(stairs.heights, [0, *stairs.starts[1:], 1], baseline=None, color=BLUE, lw=2)
    for start, height in zip([0, *stairs.starts[1:]], stairs.heights, strict=True):
        write(ax, f"{height:.2f}", (start, height), (4, -9), BLUE)
    for row, score, correct in zip(curve.rows, curve.scores, curve.correct, strict=True):
        _draw_verdict(ax, names[row], score, correct)
    ax.set(xlim=(0, 1), ylim=(-0.08, 1.2), yticks=[0, 0.5, 1])
    ax.set(xlabel=label("threshold.score"), ylabel=label("threshold.probability"))
    return figure


def _draw_verdict(ax: Axes, name: str, score: float, correct: bool) -> None:
    colour, marker = (GREEN, "o") if correct else (RED, "X")
    ax.plot(score, float(correct), marker, color=colour, ms=8)
    write(ax, name, (score, float(correct)), (0, 11), colour, ha="center", fontweight="bold")


def _apart(heights: Floats, gap: float) -> Floats:
    """Heights from 0 to 1 for labels, near the given ones but at least `gap` apart."""
    rank = heights.argsort().argsort()
    lowered = np.maximum.accumulate(np.sort(heights) - gap * np.arange(len(heights)))
    spread: Floats = np.minimum(lowered, 1 - gap * rank.max())[rank] + gap * rank
    return spread
