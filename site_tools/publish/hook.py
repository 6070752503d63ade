"""The MkDocs hook, and the only module that knows MkDocs.

It has the book checked and staged in a fresh process, so that `mkdocs serve` never tests stale
code. Each edition is then built into a draft folder, which replaces the site only if all is well.
"""

import logging
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort
from mkdocs.plugins import event_priority
from mkdocs.utils import CountHandler

ROOT = Path(__file__).resolve().parents[2]
_LOG = logging.getLogger("mkdocs")


class _Build:
    def __init__(self, config: MkDocsConfig) -> None:
        self.config, self.docs, self.site = config, config.docs_dir, Path(config.site_dir)
        self.site.parent.mkdir(parents=True, exist_ok=True)
        # Beside the site, so that moving the draft into its place is a rename.
        self.work = Path(tempfile.mkdtemp(prefix=".site-", dir=self.site.parent))
        self.chinese: subprocess.Popen[bytes] | None = None
        self.warnings = CountHandler(level=logging.WARNING)

    def start(self) -> None:
        gate = subprocess.run([sys.executable, "-m", "site_tools", "stage", self.work], cwd=ROOT)
        if gate.returncode:
            raise Abort("The book has faults, so the site was left as it was.")
        _LOG.addHandler(self.warnings)
        self.config.docs_dir, self.config.site_dir = str(self.work / "en"), str(self.work / "site")
        self.chinese = subprocess.Popen(
            [sys.executable, "-m", "mkdocs", "build", "--strict", "-f", "mkdocs.zh.yml"]
            + ["--site-dir", str(self.work / "site-zh")],
            cwd=ROOT,
            env=os.environ
            | {
                "CHINESE_DOCS": str(self.work / "zh"),
                "CHINESE_URL": (self.config.site_url and f"{self.config.site_url}zh/") or "",
            },
        )

    def finish(self) -> None:
        if (self.chinese and self.chinese.wait()) or self.warnings.get_counts():
            raise Abort("MkDocs gave warnings, so the site was left as it was.")
        (self.work / "site-zh").rename(self.work / "site" / "zh")
        if self.site.exists():
            self.site.rename(self.work / "previous")
        (self.work / "site").rename(self.site)

    def close(self) -> None:
        if self.chinese:
            self.chinese.wait()
        _LOG.removeHandler(self.warnings)
        self.config.docs_dir, self.config.site_dir = self.docs, str(self.site)
        shutil.rmtree(self.work, ignore_errors=True)


_builds: list[_Build] = []


def on_pre_build(config: MkDocsConfig) -> None:
    _builds.append(_Build(config))
    _builds[-1].start()


@event_priority(-100)  # after the search plugin has written its index
def on_post_build(config: MkDocsConfig) -> None:
    _builds[-1].finish()
    _builds.pop().close()


def on_build_error(error: Any) -> None:
    while _builds:
        _builds.pop().close()
