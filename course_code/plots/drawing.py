"""The figure that every plot returns, which can be shown, saved and put into Chinese."""

import io
from contextlib import suppress
from functools import cache
from typing import Any, Self, get_args

import matplotlib as mpl
from matplotlib.figure import Figure
from matplotlib.font_manager import findSystemFonts, fontManager
from matplotlib.text import Text

from ..messages import Language, say
from .labels import Label, in_language

_CHINESE_FONTS = (
    "PingFang SC", "Microsoft YaHei", "Noto Sans CJK SC", "Noto Sans SC", "Source Han Sans SC",
    "Source Han Sans CN", "Hiragino Sans GB", "Heiti SC", "SimHei", "WenQuanYi Micro Hei",
    "WenQuanYi Zen Hei", "Arial Unicode MS", "Droid Sans Fallback",
    "Noto Sans CJK JP",  # the only name under which older Matplotlibs list Noto's collection
)  # fmt: skip

TEXT_SETTINGS: Any = {
    "text.parse_math": False,  # a class called "$5 note" stays text
    "text.usetex": False,
    "svg.fonttype": "none",  # an SVG's text stays text: small, and in the reader's font
    "svg.hashsalt": "course_code",
}


class Drawing(Figure):
    """A Matplotlib figure that Jupyter shows as SVG. Save it with `savefig`."""

    def translate(self, language: Language) -> Self:
        """Put the labels into Chinese ("zh") or English ("en"), and return the figure.

        Names from your data, such as those of classes and files, stay as they are.
        """
        if language not in get_args(Language):
            raise ValueError(f"language: expected one of {get_args(Language)}, got {language!r}")
        if language == "zh" and not chinese_fonts():
            raise ValueError(say("plots.no_chinese_font"))

        def said(text: Text) -> str:
            words = text.get_text()
            return in_language(words, language) if isinstance(words, Label) else words

        for axis in (axis for ax in self.axes for axis in (ax.xaxis, ax.yaxis)):
            ticks = axis.get_ticklabels()  # an axis writes these afresh each time that it is drawn
            if any(isinstance(tick.get_text(), Label) for tick in ticks):
                axis.set_ticks(axis.get_ticklocs(), [said(tick) for tick in ticks])
        for text in self.findobj(Text):
            text.set_text(said(text))
        return self

    def savefig(self, *args: Any, **kwargs: Any) -> None:
        with mpl.rc_context(TEXT_SETTINGS):
            super().savefig(*args, **kwargs)

    def _repr_svg_(self) -> str:
        text = io.StringIO()
        self.savefig(text, format="svg", metadata={"Date": None, "Creator": None})
        return text.getvalue()


@cache
def chinese_fonts() -> list[str]:
    """The best installed font that has Chinese characters, or an empty list."""
    # Matplotlib lists the fonts once, on its first run, and so misses any installed since.
    for path in sorted(set(findSystemFonts()) - {font.fname for font in fontManager.ttflist}):
        with suppress(OSError, RuntimeError):  # a font that it cannot use, such as one of emoji
            fontManager.addfont(path)
    return [name for name in _CHINESE_FONTS if name in fontManager.get_font_names()][:1]
