"""Draw a page's figures as SVG, and put their labels into the page's language."""

import base64
import html
import io
import re
import tomllib
from collections.abc import Iterator
from functools import cache
from typing import Any

from sybil import Document, Example, Region

from .. import DOCS
from ..cache import remember
from .page import NAMES, Page, Piece, scan

_TEXT = re.compile(r"(<text[^>]*>)([^<]*)(</text>)")
_NUMBER = re.compile(r"(?<![A-Za-z\d])[-−+]?\d+(?:[.,/]\d+)*%?")
_SAME_IN_CHINESE = re.compile(rf"{'|'.join(NAMES)}|\b(?:G?IoU|AP|AR|NMS|DETR|COCO|TIDE|[A-Za-z])\b")
_FONTS = "system-ui, 'Segoe UI', Roboto, 'PingFang SC', 'Microsoft YaHei', sans-serif"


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
        if self.page.is_chinese:
            missing: set[str] = set()
            frames = [_in_chinese(frame, missing) for frame in frames]
            if missing:
                return f"the figure says {sorted(missing)}, and docs/zh/labels has no translation"
        self.drawn[piece.start] = frames
        return None


def caption(svg: str) -> str:
    """What `plots.style.caption` wrote on a frame."""
    return html.unescape(", ".join(re.findall(r'id="step".*?>([^<]+)</text>', svg)))


def _frames(code: str, namespace: dict[str, Any]) -> list[str]:
    from course_code import plots  # Matplotlib is slow to import, and most runs draw nothing
    from course_code.plots.style import DARK, Drawing

    result = eval(code, {**namespace, "plots": plots})
    frames = result if isinstance(result, list) else [result]
    if not frames or not all(isinstance(frame, Drawing) for frame in frames):
        raise TypeError(f"expected a figure or a list of figures, got {result!r}")
    return [_for_the_web(frame._repr_svg_(), DARK) for frame in frames]


def _for_the_web(svg: str, dark: dict[str, str]) -> str:
    """Use the reader's fonts, follow the page into dark mode, and compress photographs."""
    rules = "".join(
        f'[style*="{paint}: {light}"]{{{paint}:{dark[light]}!important}}'
        for light in dark
        for paint in ("fill", "stroke")
        if f"{paint}: {light}" in svg
    )
    style = (
        f"<style>text{{font-family:{_FONTS}}}@media(prefers-color-scheme:dark){{{rules}}}</style>"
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


def _in_chinese(svg: str, missing: set[str]) -> str:
    """Translate each label, or each part of one between " · ". `{}` stands for a number."""

    def phrase(english: str) -> str:
        key = _NUMBER.sub("{}", english.strip())
        if key in _catalogue():
            return _catalogue()[key].format(*_NUMBER.findall(english))
        if re.search("[A-Za-z]", _SAME_IN_CHINESE.sub("", key)):
            missing.add(key)
        return english

    def label(match: re.Match[str]) -> str:
        chinese = " · ".join(map(phrase, html.unescape(match[2]).split(" · ")))
        return match[1] + html.escape(chinese, quote=False) + match[3]

    return _TEXT.sub(label, svg).replace("<svg ", '<svg xml:lang="zh-Hans" ', 1)


@cache
def _catalogue() -> dict[str, str]:
    entries: dict[str, str] = {}
    for path in sorted((DOCS / "zh" / "labels").glob("*.toml")):
        for english, chinese in tomllib.loads(path.read_text(encoding="utf-8")).items():
            if entries.setdefault(english, chinese) != chinese:
                raise ValueError(f"{path.name} translates {english!r} in a second way")
    return entries
