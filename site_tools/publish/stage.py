"""Write the checked book as plain Markdown and files, which any site generator can publish."""

import html
import json
import re
import shutil
from pathlib import Path
from typing import Any

from .. import DOCS, ROOT
from ..check.book import Checked
from ..check.figures import caption
from ..check.page import Piece, scan
from ..formulas.mathml import render
from . import downloads
from .code import Blocks
from .markup import inert
from .runtime import browser_python, build_wheel

_CHINESE = r"\u3000-\u303f\u4e00-\u9fff\uff00-\uffef“”"


def stage(checked: Checked, folder: Path) -> None:
    """Fill `folder/en` and `folder/zh`. The English edition holds the files that both share."""
    wheel = build_wheel(folder / "en" / "downloads")
    runtime = browser_python()
    if runtime:
        shutil.copytree(runtime, folder / "en" / "python")
        for module in (ROOT / "site_tools" / "browser").glob("*.py"):
            shutil.copy(module, folder / "en" / "python")
    for page, made in checked.made.items():
        target = folder / Path(page.path).resolve().relative_to(DOCS)
        beside = target.parent if target.stem == "index" else target.with_suffix("")
        beside.mkdir(parents=True, exist_ok=True)
        files, settings = {}, {"wheel": wheel.name}
        programs = checked.programs[page]
        if programs and target.stem != "index":
            settings["download"] = target.stem
            contents = [
                (kind, source.replace("{wheel}", wheel.name))
                for kind, source in downloads.cells(page, made, programs)
            ]
            files[f"{target.stem}.ipynb"] = downloads.notebook(contents)
            files[f"{target.stem}.py"] = downloads.script(contents)
        writer = _Writer(made, files, Blocks(page, programs, has_python=runtime is not None))
        text = _typeset(writer.rewrite(page.text))
        # A page may name the wheel as {wheel}, and link to it as (wheel).
        up = "../" * len(target.relative_to(folder).parts[not page.is_chinese :][:-1])
        up += "../" * (target.stem != "index")
        link = rf'<a href="{up}downloads/{wheel.name}" download>\1</a>'
        text = re.sub(r"\[([^]]*)\]\(wheel\)", link, text).replace("{wheel}", wheel.name)
        text = text if text.startswith("---\n") else f"---\n---\n{text}"
        header = "".join(f"{key}: {value}\n" for key, value in settings.items())
        target.write_text(f"---\n{header}{text[4:]}", encoding="utf-8")
        for name, content in files.items():
            (beside / name).write_text(content, encoding="utf-8")


class _Writer:
    """Replaces each piece of a page by what the reader sees, adding figures to `files`."""

    def __init__(self, made: dict[int, Any], files: dict[str, str], blocks: Blocks) -> None:
        self.made, self.files, self.blocks = made, files, blocks

    def rewrite(self, text: str) -> str:
        parts, done = [], 0
        for piece in scan(text):
            parts += [text[done : piece.start], self._shown(piece)]
            done = piece.match.end()
        return "".join(parts) + text[done:]

    def _shown(self, piece: Piece) -> str:
        match piece.kind:
            case "fence":
                return piece.text
            case "math" if piece["display"]:
                mathml = render(piece["display"], display=True)
                return inert(f'<span class="formula" tabindex="0">{mathml}</span>')
            case "math":
                return inert(f'<span class="math">{render(piece["inline"])}</span>')
            case "figure":
                return inert(self._figure(piece))
            case "block":
                return self.blocks.block(piece, self.made.get(piece.start))
            case "reference":
                return self.blocks.examples(piece, self.made[piece.start])
        return downloads.without_tags(piece.text)

    def _figure(self, piece: Piece) -> str:
        """An image. Of several frames it shows the last, until the stepper takes over."""
        frames: list[str] = self.made[piece.start]
        stem = piece["file"].removesuffix(".svg")
        names = [f"{stem}-{k}.svg" for k in range(1, len(frames))] + [piece["file"]]
        is_first = not any(name.endswith(".svg") for name in self.files)
        self.files |= dict(zip(names, frames, strict=True))
        points = re.findall(r'"([\d.]+)pt"', frames[0])
        width, height = (round(float(length) * 4 / 3) for length in points[:2])
        steps = ""
        if len(frames) > 1:
            listing = json.dumps(list(zip(names, map(caption, frames), strict=True)))
            steps = f' data-steps="{html.escape(listing)}"'
        alt = html.escape(" ".join(piece["alt"].split()))
        return (
            f'<span class="figure"{steps}><img src="{piece["file"]}" alt="{alt}" '
            f'width="{width}" height="{height}" loading="{"eager" if is_first else "lazy"}">'
            "</span>"
        )


def _typeset(text: str) -> str:
    """Keep punctuation with the math before it, and put no space where a Chinese line wraps."""
    text = re.sub(rf"(?<=[{_CHINESE}])\n *(?=[{_CHINESE}])", "", text)
    text = re.sub(r"(?<=[，。：；？、])\n *(?=[\w<[]|\*\*)(?!\d\. )", "", text)
    return re.sub(r"</math></span>([,.:;?)，。：；？、）]+)", r"</math>\1</span>", text)
