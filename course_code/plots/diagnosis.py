"""Figures about a whole run's errors."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ..engine.matching import THRESHOLD
from ..findings.diagnosis import Diagnosis
from ..findings.errors import ERROR_TYPES, Errors
from .drawing import Drawing
from .faults import draw_box_errors
from .labels import label, term
from .style import MUTED, ROLES, WIDTH, as_image, canvas, draw_box, styled, write

__all__ = ["error_gains", "overview", "worst_cases"]


@styled
def overview(diagnosis: Diagnosis) -> Drawing:
    """What the command's `--plot` draws: the gain from each error type, and the signed errors."""
    figure, (gains, centres, sizes) = canvas(5.8, 3, height_ratios=[1.15, 1, 1])
    _draw_gains(gains, diagnosis.errors)
    draw_box_errors(centres, sizes, diagnosis.box_faults, diagnosis.errors.ranking.truths)
    gains.set_title(label("diagnosis.errors", threshold=THRESHOLD), fontweight="bold")
    fault = term(diagnosis.box_faults.main or "none")
    centres.set_title(label("diagnosis.box_fault", fault=fault), fontweight="bold")
    centres.set_xlabel("")
    return figure


@styled
def error_gains(errors: Errors) -> Drawing:
    """A bar for each type of error: the AP gained by fixing it, and how many there are."""
    figure, (ax,) = canvas(2.7)
    _draw_gains(ax, errors)
    return figure


@styled
def worst_cases(
    errors: Errors,
    pixels: Any = None,
    kinds: Sequence[str] = ERROR_TYPES,
    each: int = 3,
) -> Drawing:
    """A gallery of the worst errors, a row for each type that occurs.

    `pixels[image_id]`, if given, is the image to draw behind the boxes.
    """
    truths, detections = errors.ranking.truths, errors.ranking.detections
    rows = {kind: cases for kind in kinds if len(cases := errors.cases(kind))}
    if not rows:
        raise ValueError("there is no error of those types to draw")
    figure, axes = canvas((WIDTH - 0.1) / each * len(rows) + 0.1, len(rows), each)
    for ax in axes:
        ax.set_axis_off()
    for row, (kind, cases) in enumerate(rows.items()):
        axes[row * each].set_title(term(kind), color=ROLES[kind][0], fontweight="bold")
        chosen = zip(axes[row * each :][:each], cases.detections, cases.truths, strict=False)
        for ax, detection, truth in chosen:
            boxes, image, note = [], None, ""
            if truth >= 0:
                boxes.append((truths.boxes[truth], "missed" if detection < 0 else "truth"))
                image = truths.images[truth]
            if detection >= 0:
                boxes.append((detections.boxes[detection], kind))
                image = detections.images[detection]
                note = label("diagnosis.score", score=detections.scores[detection])
            corners = np.array([box for box, _ in boxes]).reshape(-1, 2)
            centre = (corners.min(axis=0) + corners.max(axis=0)) / 2
            reach = 0.7 * np.ptp(corners, axis=0).max() or 1
            extent = np.concatenate([centre - reach, centre + reach])
            if pixels is not None:
                height, width = np.shape(pixels[image])[:2]
                extent = np.array([0, 0, width, height])
                ax.imshow(pixels[image], extent=(0, width, height, 0), interpolation="none")
            as_image(ax, extent)
            for box, role in boxes:
                draw_box(ax, box, role)
            write(ax, note, (extent[0], extent[3]), (0, -3), MUTED, va="top")
    return figure


def _draw_gains(ax: Axes, errors: Errors) -> None:
    gains = [errors.gains[kind] or 0 for kind in ERROR_TYPES]
    ax.barh(range(len(gains)), gains, color=[ROLES[kind][0] for kind in ERROR_TYPES])
    ax.set_yticks(range(len(gains)), [term(kind) for kind in ERROR_TYPES])
    for row, (kind, gain) in enumerate(zip(ERROR_TYPES, gains, strict=True)):
        write(
            ax, label("diagnosis.gain", gain=gain, count=errors.counts[kind]), (gain, row), (4, 0)
        )
    ax.set(xlim=(0, 2.1 * max(gains) or 1), xticks=[], xlabel=label("diagnosis.gains"))
    ax.spines["bottom"].set_visible(False)
    ax.tick_params(length=0)
    ax.invert_yaxis()
