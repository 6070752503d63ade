"""Let MkDocs reuse the HTML of a page whose Markdown has not changed."""

import logging
from collections.abc import Iterable
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import AnchorLink, get_toc
from mkdocs.utils import CountHandler

from ..cache import remember


def render_once(page: Page, config: MkDocsConfig, files: Files) -> None:
    """Do what `Page.render` does. A page that gives a warning is never stored."""
    log, warnings = logging.getLogger("mkdocs"), CountHandler(level=logging.WARNING)

    def render() -> dict[str, Any]:
        log.addHandler(warnings)
        try:
            Page.render(page, config, files)
        finally:
            log.removeHandler(warnings)
        return {
            "content": page.content,
            "title": page.title,
            "toc": _tokens(page.toc),
            "anchors": sorted(page.present_anchor_ids or []),
            "links": {file.src_uri: to for file, to in (page.links_to_anchors or {}).items()},
        }

    settings = [config.markdown_extensions, config.mdx_configs, config.validation, page.title]
    inputs = ["html", page.url, page.markdown or "", repr(settings), *sorted(files.src_uris)]
    stored = remember(inputs, render, keep=lambda _: not warnings.get_counts())
    page.content, page.title, page.toc = stored["content"], stored["title"], get_toc(stored["toc"])
    # From these, MkDocs checks the links between pages anew in each build.
    page.present_anchor_ids = set(stored["anchors"])
    page.links_to_anchors = {files.src_uris[uri]: to for uri, to in stored["links"].items()}


def _tokens(links: Iterable[AnchorLink]) -> list[dict[str, Any]]:
    return [
        {"name": link.title, "id": link.id, "level": link.level, "children": _tokens(link.children)}
        for link in links
    ]
