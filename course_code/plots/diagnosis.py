"""Figures about a whole run's errors."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from ..engine.judged import ERROR_TYPES
from ..findings.cases import Case
from ..findings.diagnosis import Diagnosis
from ..findings.errors import Errors
from .drawing import Drawing
from .faults import draw_box_errors
from .labels import label, term
from .style import INK, MUTED, ROLES, WIDTH, as_image, canvas, draw_box, shortened, styled, write

__all__ = ["error_gains", "overview", "worst_cases"]

_CONTEXT = 48  # pixels of an image that show, at least, on each side of a case's centre
_SCORE_WIDTH = 26  # points


@styled
def overview(diagnosis: Diagnosis) -> Drawing:
    """What the command's `--plot` draws: the gain from each error type, and the signed errors."""
    figure, (gains, centres, sizes) = canvas(5.8, 3, height_ratios=[1.15, 1, 1])
    _draw_gains(gains, diagnosis.errors)
    draw_box_errors(centres, sizes, diagnosis.box_faults, diagnosis.errors.judged.truths)
    gains.set_title(
        label("diagnosis.errors", threshold=diagnosis.judged.threshold), fontweight="bold"
    )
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

    Under each are the true class, the reported class with its score, and the image's file, where
    these have names. `pixels[image_id]`, if given, is the image to draw behind the boxes; the ids
    are those of the truth file. Of a large image, only the part round the boxes is shown.
    """
    if each < 1:
        raise ValueError(f"each: expected one or more, got {each}")
    rows = {kind: cases for kind in kinds if len(cases := errors.cases(kind)[:each])}
    if not rows:
        raise ValueError("there is no error of those types to draw")
    truths = errors.judged.truths
    has_classes = truths.listing is not None or truths.labels.dtype.kind == "U"
    has_files = truths.listing is not None or truths.images.dtype.kind == "U"
    side = (WIDTH - 0.1) / each - 0.1  # inches
    height = side + 0.55 + 0.18 * (has_classes + has_files)
    figure, axes = canvas(height * len(rows), len(rows), each)
    for ax in axes:
        ax.set_axis_off()
    for row, (kind, cases) in enumerate(rows.items()):
        axes[row * each].set_title(term(kind), color=ROLES[kind][0], fontweight="bold")
        for ax, case in zip(axes[row * each :], cases, strict=False):
            image = None if pixels is None else np.asarray(pixels[case.image_id])
            _draw_case(ax, case, image, errors.judged.ranking.listing.in_pixels)
            lines = _describe(case, 72 * side, has_classes, has_files)
            for line, (text, colour) in enumerate(lines):
                write(ax, text, (0, 0), (0, -10 - 13 * line), colour, xycoords=ax)
    return figure


def _draw_case(ax: Axes, case: Case, image: NDArray[Any] | None, in_pixels: bool) -> None:
    """A square view of a case's boxes."""
    roles = {"truth": case.true_box, case.kind: case.box} if case.box else {"missed": case.true_box}
    size = np.ones(2) if image is None else np.array(image.shape[1::-1])  # width, height
    scale = 1 if in_pixels else np.tile(size, 2)
    boxes = {role: np.multiply(box, scale) for role, box in roles.items() if box is not None}
    corners = np.array(list(boxes.values())).reshape(-1, 2)
    centre = (corners.min(axis=0) + corners.max(axis=0)) / 2
    reach = 0.7 * np.ptp(corners, axis=0).max() or 1
    if image is not None:
        # Stay within the image, unless a box does not.
        low, high = np.minimum(corners.min(axis=0), 0), np.maximum(corners.max(axis=0), size)
        reach, middle = min(max(reach, _CONTEXT), (high - low).max() / 2), (low + high) / 2
        centre = np.clip(centre, np.minimum(low + reach, middle), np.maximum(high - reach, middle))
        x1, y1 = np.clip(centre - reach, 0, size - 1).astype(int)
        x2, y2 = np.clip(np.ceil(centre + reach), 1, size).astype(int)
        ax.imshow(image[y1:y2, x1:x2], "gray", extent=(x1, x2, y2, y1), interpolation="none")
    as_image(ax, np.concatenate([centre - reach, centre + reach]))
    for role, box in boxes.items():
        draw_box(ax, box, role, halo=image is not None)


def _describe(case: Case, room: float, has_classes: bool, has_files: bool) -> list[tuple[str, str]]:
    """The lines under a case, none wider than `room` points, each in the colour of its box."""
    colour, lines = ROLES[case.kind][0], []
    if has_classes and case.true is not None:
        lines.append((shortened(case.true, room), colour if case.box is None else INK))
    if has_classes and case.reported is not None:
        name = shortened(case.reported, room - _SCORE_WIDTH)
        lines.append((label("common.claim", name=name, score=case.score), colour))
    elif case.score is not None:
        lines.append((label("diagnosis.score", score=case.score), colour))
    if has_files:
        lines.append((shortened(case.file_name, room, keep="end"), MUTED))
    return lines


def _draw_gains(ax: Axes, errors: Errors) -> None:
    gains = [errors.gains[kind] or 0 for kind in ERROR_TYPES]
    ax.barh(range(len(gains)), gains, color=[ROLES[kind][0] for kind in ERROR_TYPES])
    ax.set_yticks(range(len(gains)), [term(kind) for kind in ERROR_TYPES])
    for row, (kind, gain) in enumerate(zip(ERROR_TYPES, gains, strict=True)):
        write(
            ax, label("diagnosis.gain", gain=gain, count=errors.counts[kind]), (gain, row), (4, 0)
        )
    ax.set(
        xlim=(0, 2.1 * max(gains) or 1),
        xticks=[],
    )
    ax.set_xlabel(label("diagnosis.gains", name=f"AP{100 * errors.judged.threshold:.0f}"))
    ax.spines["bottom"].set_visible(False)
    ax.tick_params(length=0)
    ax.invert_yaxis()
