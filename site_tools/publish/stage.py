"""Write the checked book as plain Markdown and files, which any site generator can publish."""

import html
import json
import re
import shutil
from pathlib import Path

from .. import DOCS, ROOT
from ..check.book import Checked
from ..check.figures import caption
from ..check.page import Page, Piece, scan
from ..formulas.mathml import render
from . import downloads
from .code import Blocks
from .marks import MARK, Marks, marks_as_html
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
        writer = _Writer(checked, page, files, has_python=runtime is not None)
        text = marks_as_html(_typeset(writer.rewrite(page.text)))
        if writer.marks.records:
            settings["checks"], files["checks.json"] = writer.marks.file()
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

    def __init__(
        self, checked: Checked, page: Page, files: dict[str, str], has_python: bool
    ) -> None:
        self.made, self.evidence = checked.made[page], checked.evidence[page]
        self.files, self.has_python = files, has_python
        self.blocks, self.marks = Blocks(page, checked.programs[page], has_python), Marks()

    def rewrite(self, text: str) -> str:
        parts, done = [], 0
        for piece in scan(text):
            parts += [text[done : piece.start], self._shown(piece)]
            done = piece.match.end()
        return "".join(parts) + text[done:]

    def _shown(self, piece: Piece) -> str:
        evidence = self.evidence.get(piece.start)
        match piece.kind:
            case "fence":
                return piece.text
            case "math" if piece["display"]:
                mathml = self.marks.around(render(piece["display"], display=True), evidence)
                return inert(f'<span class="formula" tabindex="0">{mathml}</span>')
            case "math":
                mathml = self.marks.around(render(piece["inline"]), evidence)
                return inert(f'<span class="math">{mathml}</span>')
            case "figure":
                return inert(self._figure(piece))
            case "live" if self.has_python:
                scene = html.escape(self.made[piece.start])
                return inert(f'<span class="live" data-live="{scene}"></span>')
            case "block":
                return self.blocks.block(piece, self.made.get(piece.start))
            case "reference":
                markdown = self.marks.within(self.made[piece.start], self.evidence[piece.start])
                return self.blocks.examples(piece, markdown)
        return self.marks.around(downloads.without_tags(piece.text), evidence)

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
    parts = re.split(r"(?ms)(^ *```.*?^ *```$)", text)  # the lines in a fence stay as they are
    return "".join(part if k % 2 else _typeset_prose(part) for k, part in enumerate(parts))


def _typeset_prose(text: str) -> str:
    marks = f"{MARK}*+"
    text = re.sub(rf"(?<=[{_CHINESE}])({marks})\n *(?={marks}[{_CHINESE}])", r"\1", text)
    text = re.sub(
        rf"(?<=[，。：；？、])({marks})\n *(?={marks}(?:[\w<[]|\*\*))(?!\d\. )", r"\1", text
    )
    return re.sub(rf"(</math>{marks})</span>({marks}[,.:;?)，。：；？、）]+)", r"\1\2</span>", text)
