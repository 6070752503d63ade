"""Draw a page's figures as SVG, once for both editions, and see that a phone can show them."""

import base64
import html
import io
import re
from collections.abc import Iterator
from typing import Any, TypedDict

from sybil import Document, Example, Region

from ..cache import remember
from .labels import example_names, has_words
from .page import Page, Piece, scan

PHONE_WIDTH = 328
"""Pixels that a figure gets on a screen 360 pixels wide."""

SMALLEST_LABEL = 10
"""Pixels, on that screen."""

_TEXT = re.compile(r"(<text[^>]*>)([^<]*)(</text>)")
_FONTS = "system-ui, 'Segoe UI', Roboto, 'PingFang SC', 'Microsoft YaHei', sans-serif"


class _Frame(TypedDict):
    """A drawing in English, the Chinese of each label on it, and the names that have none."""

    svg: str
    chinese: dict[str, str]
    untranslated: list[str]


class Figures:
    """The Sybil parser and evaluator for figure tags. `drawn` maps each one's offset to frames."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.drawn: dict[int, list[str]] = {}
        self.files: set[str] = set()

    def __call__(self, document: Document) -> Iterator[Region]:
        for piece in self.page.pieces:
            if piece.kind == "figure":
                yield Region(*piece.match.span(), piece, self.draw)

    def draw(self, example: Example) -> str | None:
        piece: Piece = example.parsed
        if not re.fullmatch(r"[a-z-]+\.svg", piece["file"]) or piece["file"] in self.files:
            return f"the figure {piece['file']!r} needs a name of its own, such as two-boxes.svg"
        self.files.add(piece["file"])
        if not piece["alt"].strip() or any(p.kind != "markup" for p in scan(piece["alt"])):
            return f"the alt text {piece['alt']!r} must say what is shown, with no numbers or math"
        code = [p.text for p in self.page.pieces if p.kind == "block" and p.start < piece.start]
        frames = remember([*code, piece.tag], lambda: _frames(piece.tag, example.namespace))
        if small := sorted({text for frame in frames for text in _too_small(frame["svg"])}):
            return (
                f"on a phone the labels {small} are under {SMALLEST_LABEL} px; "
                "draw on plots.style.canvas, with text of 10 points or more"
            )
        missing = sorted({name for frame in frames for name in frame["untranslated"]})
        if self.page.is_chinese and missing:
            return (
                f"the figure says {missing}, with no translation; a plot's own words belong in "
                "course_code/messages/figures, and the names of an example in docs/zh/labels"
            )
        self.drawn[piece.start] = [
            _in_chinese(frame) if self.page.is_chinese else frame["svg"] for frame in frames
        ]
        return None


def caption(svg: str) -> str:
    """What `plots.style.caption` wrote on a frame."""
    return html.unescape(", ".join(re.findall(r'id="step".*?>([^<]+)</text>', svg)))


def _frames(code: str, namespace: dict[str, Any]) -> list[_Frame]:
    from course_code import plots  # Matplotlib is slow to import, and most runs draw nothing

    result = eval(code, {**namespace, "plots": plots})
    frames = result if isinstance(result, list) else [result]
    if not frames or not all(isinstance(frame, plots.Drawing) for frame in frames):
        raise TypeError(f"expected a figure or a list of figures, got {result!r}")
    return [_frame(drawing) for drawing in frames]


def _frame(drawing: Any) -> _Frame:
    from matplotlib.text import Text

    from course_code.plots.labels import Label, in_language
    from course_code.plots.style import DARK

    def rename(name: str) -> str:
        parts = name.split(" · ")
        untranslated.update(p for p in parts if p not in example_names() and has_words(p))
        return " · ".join(example_names().get(part, part) for part in parts)

    svg = _for_the_web(drawing._repr_svg_(), DARK)
    untranslated: set[str] = set()
    texts = [text.get_text() for text in drawing.findobj(Text)]
    labels: dict[str, Label] = {text: text for text in texts if isinstance(text, Label)}
    shown = [html.unescape(match[2]) for match in _TEXT.finditer(svg)]
    chinese = {
        text: in_language(labels[text], "zh", rename) if text in labels else rename(text)
        for text in shown
    }
    return {"svg": svg, "chinese": chinese, "untranslated": sorted(untranslated)}


def _too_small(svg: str) -> Iterator[str]:
    scale = PHONE_WIDTH / float(re.findall(r'viewBox="0 0 ([\d.]+)', svg)[0])
    for tag, text in re.findall(r"(<(?:text|tspan)[^>]*>)([^<]+)", svg):
        sizes = re.findall(r"font-size: ([\d.]+)px", tag)
        if text.strip() and float(sizes[0]) * scale < SMALLEST_LABEL:
            yield html.unescape(text)


def _for_the_web(svg: str, dark: dict[str, str]) -> str:
    """Use the reader's fonts, follow the page into dark mode, and compress photographs."""
    rules = [
        f'[style*="{paint}: {light}"]{{{paint}:{dark[light]}!important}}'
        for light in dark
        for paint in ("fill", "stroke")
        if f"{paint}: {light}" in svg
    ]
    # An address that ends in #dark or #light overrides the scheme that the browser gives.
    asked = "".join(f"svg:has(#dark:target) {rule}" for rule in rules)
    given = "".join(f"svg:not(:has(#light:target)) {rule}" for rule in rules)
    style = (
        f"<style>text{{font-family:{_FONTS}}}{asked}@media(prefers-color-scheme:dark){{{given}}}"
        '</style><g id="dark"/><g id="light"/>'
    )
    svg = re.sub(
        r"(?s)<metadata>.*?</metadata>|font-family: [^;\"]*;? ?", "", svg[svg.index("<svg") :]
    )
    svg = re.sub(r"data:image/png;base64,([^\"]{30000,})", _as_webp, svg)
    return re.sub(r"\s*\n\s*", " ", svg).replace("</svg>", f"{style}</svg>")


def _as_webp(png: re.Match[str]) -> str:
    from PIL import Image

    small = io.BytesIO()
    Image.open(io.BytesIO(base64.b64decode(png[1]))).save(small, "webp", quality=82)
    return f"data:image/webp;base64,{base64.b64encode(small.getvalue()).decode()}"


def _in_chinese(frame: _Frame) -> str:
    """Change the words and keep their places, which is far quicker than drawing again."""

    def label(match: re.Match[str]) -> str:
        chinese = frame["chinese"][html.unescape(match[2])]
        return match[1] + html.escape(chinese, quote=False) + match[3]

    return _TEXT.sub(label, frame["svg"]).replace("<svg ", '<svg xml:lang="zh-Hans" ', 1)
