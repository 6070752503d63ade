"""Write an edition's search index with Pagefind. `finder.js` reads it.

Pagefind gets each section as a page of its own, already cut into words. Chinese becomes overlapping
pairs of characters, so that a query matches however a dictionary would have divided it.
"""

import gzip
import json
import re
import shutil
import subprocess
import tempfile
import unicodedata
from pathlib import Path

from pagefind_bin_extended import get_executable

from .sections import Section, sections

# The rules for words go into the index, so that queries are cut by the same ones.
_REWRITES = [
    ("为什么|是什么|什么是|什么|意思|(?:怎么|怎样|如何)(?:计?算|办|样)?|多少|[的了吗呢]", " "),
    ("--", " "),
    (r"(?<![a-z0-9)])[-−](?=[a-z0-9])", " minus"),  # signs are searched for: −1, +1, −p
    (r"(?<![a-z0-9)])\+(?=[0-9])", " plus"),
    (r"(?<=[0-9])\.(?=[0-9])", "p"),
    (r"(?<=[a-z])_(?=[a-z]{2})", ""),
    (r"(?<=[a-z]{3})iz(?=[aei])", "is"),
    (
        r"(?<![a-z0-9])(?:[a-z]|an|and|are|as|at|be|by|can|do|does|for|from|how|if|in|is|it|its"
        r"|me|my|of|on|or|should|so|than|that|the|this|to|vs|what|when|which|why|with)(?![a-z0-9])",
        " ",
    ),
]
_WORD = r"(?=([\u4e00-\u9fff]{2}|(?<![\u4e00-\u9fff])[\u4e00-\u9fff]|(?<![a-z0-9])[a-z0-9]+))"
_UNUSED = ("*-ui.*", "*-highlight.js", "wasm.unknown.*", "fragment")  # its own dialogs and previews


def words(text: str) -> list[str]:
    text = unicodedata.normalize("NFKC", text).lower()
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    return re.findall(_WORD, text)


def write_index(pages: dict[str, str], folder: Path) -> None:
    """`pages` maps each page's address, from the edition's root, to its content as HTML."""
    found = sections(pages)
    with tempfile.TemporaryDirectory() as work:
        for number, section in enumerate(found):
            Path(work, f"{number}.html").write_text(_document(section), encoding="utf-8")
        # English stems in both editions: Chinese readers search for English words too.
        options = ["--site", work, "--force-language", "en", "--quiet"]
        subprocess.run([get_executable(), *options], check=True, stdout=subprocess.DEVNULL)
        shutil.copytree(Path(work, "pagefind"), folder, ignore=shutil.ignore_patterns(*_UNUSED))
        ids = {_number(path): path.stem for path in Path(work).glob("pagefind/fragment/*")}
    by_id = {ids[number]: vars(found[number]) for number in sorted(ids)}
    listing = {"rewrites": _REWRITES, "word": _WORD, "sections": by_id}
    (folder / "sections.json").write_text(json.dumps(listing, ensure_ascii=False), encoding="utf-8")


def _number(fragment: Path) -> int:
    """Which section Pagefind has stored under this file's name, the id of its results."""
    stored = json.loads(gzip.decompress(fragment.read_bytes()).removeprefix(b"pagefind_dcd"))
    return int(Path(stored["url"]).stem)


def _document(section: Section) -> str:
    weighted = [
        (5, section.title),
        (5, " , ".join(section.names)),
        (2, section.page),
        (1, " ".join(section.paragraphs)),
    ]
    body = "".join(
        f'<p data-pagefind-weight="{weight}">{_in_ascii(" ".join(words(text)))} </p>'
        for weight, text in weighted
    )
    return f'<html lang="en"><body>{body}</body></html>'


def _in_ascii(text: str) -> str:
    """Pagefind would divide a pair of Chinese characters again."""
    return re.sub(r"[^ -~]", lambda character: f"u{ord(character[0])}", text)
