"""The look that all figures share, and the few marks that they are made of."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Literal, ParamSpec, TypeVar

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.patches import Rectangle
from matplotlib.textpath import text_to_path
from numpy.typing import ArrayLike

from .drawing import TEXT_SETTINGS, Drawing, chinese_fonts

INK, MUTED, GRID, PAPER = "#1c2530", "#5b6673", "#dde2e8", "#ffffff"
BLUE, GREEN, ORANGE, RED, PURPLE, VIOLET = (
    "#0068a8", "#00795a", "#a86400", "#c43d00", "#a8407f", "#6b4fbb",
)  # fmt: skip

DARK = {
    INK: "#e7ebf0", MUTED: "#a3adb9", GRID: "#39424e", PAPER: "#161b22",
    BLUE: "#62b8f0", GREEN: "#3ecfa3", ORANGE: "#f0b03f", RED: "#ff8a57",
    PURPLE: "#ec93c8", VIOLET: "#b3a0f5",
}  # fmt: skip
"""What each colour turns into on a dark page."""

ROLES: dict[str, tuple[str, Any]] = {
    "truth": (INK, "solid"),
    "detection": (BLUE, (0, (4, 2))),
    "correct": (GREEN, (0, (4, 2))),
    "wrong_class": (PURPLE, (0, (5, 1.5, 1, 1.5))),
    "mislocated": (ORANGE, (0, (7, 2))),
    "both": (VIOLET, (0, (4, 1.5, 1, 1.5, 1, 1.5))),
    "duplicate": (BLUE, (0, (1, 1.3))),
    "background": (MUTED, (0, (2, 2))),
    "missed": (RED, "solid"),
    "ignored": (MUTED, (0, (1, 3))),
}
"""The colour and line style of each kind of box. Truths are solid and detections broken."""

WIDTH = 4.5
"""Inches. At this width a point is a pixel on a small phone, so keep text to 10 points or more."""

_SETTINGS: Any = {
    "font.size": 11,
    "text.color": INK,
    "axes.edgecolor": MUTED,
    "axes.facecolor": "none",
    "axes.labelcolor": INK,
    "axes.titlesize": 11,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "figure.facecolor": PAPER,
    "grid.color": GRID,
    "legend.frameon": False,
    "lines.linewidth": 2,
    "lines.color": INK,
    "patch.edgecolor": INK,
}

_P = ParamSpec("_P")
_R = TypeVar("_R")


def styled(draw: Callable[_P, _R]) -> Callable[_P, _R]:
    """Run a drawing function with the book's settings, leaving the reader's own untouched."""

    @wraps(draw)
    def in_style(*args: _P.args, **kwargs: _P.kwargs) -> _R:
        fonts: Any = {"font.family": ["DejaVu Sans", *chinese_fonts()]}
        with mpl.rc_context(_SETTINGS | TEXT_SETTINGS | fonts):
            return draw(*args, **kwargs)

    return in_style


def canvas(
    height: float, rows: int = 1, columns: int = 1, **grid: Any
) -> tuple[Drawing, list[Axes]]:
    """A figure of the book's width, and its axes as a flat list."""
    figure = Drawing(
        figsize=(WIDTH, height), layout=ConstrainedLayoutEngine(h_pad=0.08, compress=True)
    )
    axes = list(figure.subplots(rows, columns, squeeze=False, **grid).flat)
    for ax in axes:
        ax.tick_params(color=MUTED, labelcolor=MUTED, labelsize=10)
    return figure, axes


def as_image(ax: Axes, extent: ArrayLike) -> None:
    """Show the box `extent` as an image is shown: square pixels, y downwards, no axes."""
    x1, y1, x2, y2 = np.asarray(extent, dtype=float)
    ax.set(xlim=(x1, x2), ylim=(y2, y1), aspect="equal")
    ax.set_axis_off()


def draw_box(
    ax: Axes,
    box: ArrayLike,
    role: str,
    label: str = "",
    where: Literal["above", "below"] = "above",
    fill: float = 0,
    halo: bool = False,
) -> None:
    """Outline a corner box in its role's style. `fill` is the opacity of its inside.

    A `halo` of paper keeps the outline visible on a photo.
    """
    x1, y1, x2, y2 = np.asarray(box, dtype=float)
    colour, line = ROLES[role]
    inside = (colour, fill) if fill else "none"
    shape = (x1, y1), x2 - x1, y2 - y1
    if halo:  # under every outline, so that it hides none
        ax.add_patch(Rectangle(*shape, fc="none", ec=PAPER, lw=3.4, zorder=0.9))
    ax.add_patch(Rectangle(*shape, fc=inside, ec=colour, ls=line, lw=1.8))
    if label and where == "above":
        write(ax, label, (x1, y1), (0, 3), colour, va="bottom")
    elif label:
        write(ax, label, (x1, y2), (0, -4), colour, va="top")


def write(
    ax: Axes,
    text: str,
    at: tuple[float, float],
    nudge: tuple[float, float] = (0, 0),
    colour: str = INK,
    **style: Any,
) -> None:
    """Write one line of text at a data point, moved by `nudge` points."""
    style = {"fontsize": 10, "va": "center", "annotation_clip": False, **style}
    ax.annotate(text, at, nudge, textcoords="offset points", color=colour, **style)


def shortened(name: str, room: float, keep: Literal["start", "end"] = "start") -> str:
    """A name on one line, cut short where `write` would need more than `room` points for it."""
    name = "".join(letter if letter.isprintable() else " " for letter in name)
    font, text, kept = FontProperties(size=10), name, min(len(name), int(room))
    while kept and text_to_path.get_text_width_height_descent(text, font, False)[0] > room:
        kept -= 1
        text = f"{name[:kept]}…" if keep == "start" else f"…{name[len(name) - kept :]}"
    return text


def caption(ax: Axes, text: str) -> None:
    """Say what this frame shows. In a stepper, it is also what a screen reader announces."""
    ax.set_title(text, fontweight="bold", gid="step")
