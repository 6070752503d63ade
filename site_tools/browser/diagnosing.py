"""The command's work, for the page on which readers drop their files."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from course_code.files.disk import files_under
from course_code.files.formats import FORMATS
from course_code.files.photos import ENDINGS, sizes_of
from course_code.reporting.making import REFUSALS, Request, make_reports, refusal
from course_code.reporting.photos import SIDE, Window, extent

_VALUES = "|".join([*sorted(FORMATS, reverse=True), r"\d+"])
_OPTION = re.compile(rf"--([a-z-]+)(?: ({_VALUES}))?")
_MOUNT = re.compile(r"(/|&#x2f;)files\1(?:truth|results|images)\1")  # as text, or within HTML


class Cut(NamedTuple):
    """A picture for the page to draw, and to put in the place of `token` in the report."""

    token: str
    path: str
    size: tuple[float, float]  # of the photo, in whose pixels the corners are
    corners: tuple[float, float, float, float]
    side: int


class Answer(NamedTuple):
    """A refusal, or a report. `ways` has each option that its words name, and any value given."""

    ways: list[tuple[str, str]]
    refusal: str | None = None
    html: str | None = None
    cuts: list[Cut] | None = None
    repaired: bytes | None = None


def prepare() -> None:
    """Load what every report needs, while the reader is still choosing files."""
    import course_code.reporting.html  # noqa: F401


def report(
    paths: dict[str, str],
    options: dict[str, Any],
    undrawable: list[str],
    progress: Callable[[tuple[str, float | None]], object],
) -> Answer:
    """`options` has fields of `Request`. The photos that are `undrawable` count as skipped."""
    cuts: list[Cut] = []

    def crop(path: Path, window: Window, size: tuple[float, float] | None) -> str | None:
        photo = None if str(path) in undrawable else sizes_of({0: str(path)}).get(0)
        if not photo or not (corners := extent(window, size, photo)):
            return None
        cuts.append(Cut(f"crop-{len(cuts)}", str(path), photo, corners, SIDE))
        return cuts[-1].token

    try:
        truth = Path(paths["truth"])
        images = Path(paths["images"]) if "images" in paths else _with_photos(truth)
        request = Request(_truth_in(truth), Path(paths["results"]), images=images, **options)
        reports = make_reports(request, lambda *step: progress(step), crop)
    except REFUSALS as error:
        message = _MOUNT.sub("", refusal(error, options["language"]))
        return Answer(_ways([message]), refusal=message)

    values = reports.values
    ways = _ways([*values["notes"], *(finding["text"] for finding in values["findings"])])
    ways = [way for way in ways if way[0] != "repair"]  # here it means the file, not a reading
    if reports.had_repair:
        ways.append(("repaired" if values["in_pixels"] else "images", ""))
    html = reports.html and _MOUNT.sub("", reports.html)
    return Answer(list(dict.fromkeys(ways)), html=html, cuts=cuts, repaired=reports.repaired)


def _ways(texts: list[str]) -> list[tuple[str, str]]:
    return list(dict.fromkeys(_OPTION.findall("\n".join(texts))))


def _with_photos(truth: Path) -> Path | None:
    """A data set's folder often holds its photos, and need not be given twice."""
    return truth if truth.is_dir() and files_under(truth, ENDINGS) else None


def _truth_in(given: Path) -> Path:
    """A browser gives a file without its neighbours, so here a folder stands for its one file."""
    if not given.is_dir() or files_under(given, ".xml"):
        return given
    for endings in ((".yaml", ".yml"), (".json",)):
        if found := [path for path in given.glob("[!.]*") if path.suffix.lower() in endings]:
            return found[0] if len(found) == 1 else given
    return given
