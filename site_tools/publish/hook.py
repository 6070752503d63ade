"""The MkDocs hook. Only this module and `rendering` know MkDocs.

It has the book checked and staged in a fresh process, so that `mkdocs serve` never tests stale
code. Each edition is then built into a draft folder, which replaces the site only if all is well.
The Chinese edition is built by a second MkDocs, which this hook starts and which loads it too.
"""

import logging
import os
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page
from mkdocs.utils import CountHandler

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT))  # MkDocs loads a hook by its path, outside any package

from site_tools.publish.rendering import render_once  # noqa: E402
from site_tools.publish.replace import replace_site  # noqa: E402
from site_tools.publish.search import write_index  # noqa: E402

_LOG = logging.getLogger("mkdocs")
_THEMES_SEARCH = ("assets/javascripts/lunr/", "assets/javascripts/workers/")


class _Build:
    def __init__(self, config: MkDocsConfig) -> None:
        self.config, self.docs, self.site = config, config.docs_dir, Path(config.site_dir)
        self.site.parent.mkdir(parents=True, exist_ok=True)
        # Beside the site, so that moving the draft into its place is a rename.
        self.work = Path(tempfile.mkdtemp(prefix=".site-", dir=self.site.parent))
        self.warnings = CountHandler(level=logging.WARNING)
        (self.work / "zh").mkdir()
        # It loads while the book is checked, and then waits for a line of input.
        self.chinese = subprocess.Popen(
            [sys.executable, "-m", "mkdocs", "build", "--strict", "-f", "mkdocs.zh.yml"]
            + ["--site-dir", str(self.work / "site-zh")],
            stdin=subprocess.PIPE,
            bufsize=0,
            cwd=ROOT,
            env=os.environ
            | {
                "CHINESE_DOCS": str(self.work / "zh"),
                "CHINESE_URL": (config.site_url and f"{config.site_url}zh/") or "",
            },
        )

    def start(self) -> None:
        gate = subprocess.run([sys.executable, "-m", "site_tools", "stage", self.work], cwd=ROOT)
        if gate.returncode:
            raise Abort("The book has faults, so the site was left as it was.")
        if self.chinese.stdin and self.chinese.poll() is None:
            self.chinese.stdin.write(b"\n")
        _LOG.addHandler(self.warnings)
        self.config.docs_dir, self.config.site_dir = str(self.work / "en"), str(self.work / "site")

    def finish(self) -> None:
        if self.chinese.wait() or self.warnings.get_counts():
            raise Abort("MkDocs gave warnings, so the site was left as it was.")
        (self.work / "site-zh").rename(self.work / "site" / "zh")
        replace_site(self.site, self.work / "site", self.work / "previous")

    def close(self) -> None:
        self.chinese.communicate()
        _LOG.removeHandler(self.warnings)
        self.config.docs_dir, self.config.site_dir = self.docs, str(self.site)
        shutil.rmtree(self.work, ignore_errors=True)


_builds: list[_Build] = []
_files: list[Files] = []


def _is_chinese(config: MkDocsConfig) -> bool:
    return bool(config.theme["language"] == "zh")


def on_pre_build(config: MkDocsConfig) -> None:
    if not _is_chinese(config):
        _builds.append(_Build(config))
        _builds[-1].start()
    elif "CHINESE_DOCS" not in os.environ:
        raise Abort("mkdocs.zh.yml is not built by itself. `mkdocs build` builds both editions.")
    elif not sys.stdin.readline():
        sys.exit(1)  # the book has faults, which the first MkDocs has reported


def on_files(files: Files, config: MkDocsConfig) -> None:
    _files[:] = [files]
    for file in [file for file in files if file.src_uri.startswith(_THEMES_SEARCH)]:
        files.remove(file)


def on_pre_page(page: Page, config: MkDocsConfig, files: Files) -> None:
    page.render = partial(render_once, page)  # type: ignore[method-assign]


def on_template_context(context: Any, template_name: str, config: MkDocsConfig) -> None:
    """Without an address, MkDocs takes each edition's 404 page to be at the server's root."""
    if template_name == "404.html" and _is_chinese(config) and not config.site_url:
        context["base_url"] = "/zh/"


def on_post_build(config: MkDocsConfig) -> None:
    pages = [file.page for file in _files.pop().documentation_pages() if file.page]
    write_index({page.url: page.content or "" for page in pages}, Path(config.site_dir, "search"))
    if _builds:
        _builds[-1].finish()
        _builds.pop().close()


def on_build_error(error: Any) -> None:
    while _builds:
        _builds.pop().close()
