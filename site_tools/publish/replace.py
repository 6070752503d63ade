"""Put a finished draft in the place of the published site."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from ..cache import CACHE


def replace_site(site: Path, draft: Path, previous: Path) -> None:
    """Like MkDocs, keep the folder itself and what is hidden in it, such as `.git`."""
    for folder in (site, previous, CACHE):
        folder.mkdir(exist_ok=True)
    # Two builds take turns. SQLite's is the standard library's one lock that works on any system.
    with closing(sqlite3.connect(CACHE / "site.lock", timeout=60)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        for entry in list(site.iterdir()):
            if not entry.name.startswith(".") or (draft / entry.name).exists():
                shutil.move(entry, previous)
        for entry in list(draft.iterdir()):
            shutil.move(entry, site)
