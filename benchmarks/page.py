"""Time the diagnose page of a built site in Chromium: `python -m benchmarks.page [TRUTH RESULTS]`.

Without files, it takes the standard workload. The clock starts once Python is ready.
"""

import shutil
import sys
import time
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from .workloads import files

_SITE = Path(__file__).resolve().parent.parent / "site"
_ADDRESS = "http://localhost/"  # answered from the folder, with no server


def main() -> None:
    paths = [Path(argument) for argument in sys.argv[1:]] or files("standard")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        system, page = browser.new_browser_cdp_session(), browser.new_page()
        page.context.route(
            f"{_ADDRESS}**",
            lambda route: route.fulfill(path=_SITE / route.request.url.removeprefix(_ADDRESS)),
        )
        page.goto(f"{_ADDRESS}diagnose/index.html")
        _diagnose(page, *files("tiny"))
        page.get_by_role("button", name="Remove").last.click()

        def clocks() -> tuple[float, float]:
            processes = system.send("SystemInfo.getProcessInfo")["processInfo"]
            return time.perf_counter(), sum(process["cpuTime"] for process in processes)

        before = clocks()
        outcome = _diagnose(page, *paths)
        wall, cpu = (end - start for start, end in zip(before, clocks(), strict=True))
    print(f"{wall:.1f} s, with {cpu:.1f} s of CPU in all the browser's processes. {outcome}")


def _diagnose(page: Page, truth: Path, results: Path) -> str:
    for role, path in (("truth", truth), ("results", results)):
        page.set_input_files(f"[name={role}{'-folder' * path.is_dir()}]", path, timeout=0)
    return page.locator("#outcome .status:not([data-status=busy])").inner_text(timeout=0)


if __name__ == "__main__":
    main()
