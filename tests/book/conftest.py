"""The real book: built once, served under a sub-path, and opened in Chromium.

With BOOK_SITE set to a folder such as `site`, the tests use that build and make none.
"""

import fcntl
import os
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from site_tools import ROOT
from site_tools.cache import CACHE
from tests.book.browsing import Visits, program, serve

AXE = "4.14.1"
BROWSERS = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]

expect.set_options(timeout=60_000)  # two workers share the cores with their browsers


@pytest.fixture(scope="session")
def once(tmp_path_factory):
    """Run a command unless `path` exists. Of several workers, one runs it and the others wait."""

    def make(path, command, folder):
        with (shared_folder(tmp_path_factory) / f"{path.name}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not path.exists():
                subprocess.run(command, cwd=folder, check=True)
        return path

    return make


def shared_folder(tmp_path_factory):
    own = tmp_path_factory.getbasetemp()
    return own.parent if "PYTEST_XDIST_WORKER" in os.environ else own


@pytest.fixture(scope="session")
def site(tmp_path_factory, once):
    if built := os.environ.get("BOOK_SITE"):
        return Path(built).resolve(strict=True)
    folder = shared_folder(tmp_path_factory) / "site"
    return once(folder, [sys.executable, "-m", "mkdocs", "build", "-d", folder], ROOT)


@pytest.fixture(scope="session")
def address(site):
    with serve(site) as server:
        yield server.address


@pytest.fixture(scope="session")
def browser():
    path = program(*BROWSERS)
    program("npm")  # for the Run buttons and axe-core
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, args=[*QUIET, "--disable-quic", "--disable-gpu"]
        )


@pytest.fixture(scope="session")
def axe(once):
    CACHE.mkdir(exist_ok=True)
    fetch = [program("npm"), "pack", f"axe-core@{AXE}"]
    with tarfile.open(once(CACHE / f"axe-core-{AXE}.tgz", fetch, CACHE)) as package:
        return package.extractfile("package/axe.min.js").read().decode()


@pytest.fixture
def visit(browser, address):
    """Open a page. The test fails on a console error, or on a failed or outside request."""
    with Visits(browser, address) as visits:
        yield visits.open


@pytest.fixture(scope="module")
def stay(browser, address):
    """As `visit`, for a module's own fixture: its tests then share a page and one Python."""
    with Visits(browser, address) as visits:
        yield visits.open
