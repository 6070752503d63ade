"""The book's pages, for tests to loop over."""

from pathlib import Path

from site_tools import DOCS
from site_tools.check.page import Page

NAMES = sorted(
    path.relative_to(DOCS / "en").with_suffix("").as_posix() for path in DOCS.glob("en/**/*.md")
)


def source(name, language="en"):
    return Page.read(Path("docs", language, f"{name}.md"))


def url(name, language="en"):
    return "zh/" * (language == "zh") + f"{name}/" * (name != "index")
