"""From files to finished reports: all that the command does, short of printing and saving."""

import errno
import io
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ..coco import encode_results
from ..engine.judged import judge
from ..files import DataSet
from ..findings.changes import Changes, find_changes
from ..findings.diagnosis import Diagnosis, diagnose
from ..findings.finding import Finding
from ..messages import Language, Message
from ..reading import read_each
from .parts import shown, words
from .photos import Album, Crop, crop_with_pillow
from .text import as_text
from .values import Values, as_dict

Progress = Callable[[str, float | None], object]
"""Told each step in the reader's language, and the share of it that is done, if that is known."""

REFUSALS = (OSError, ValueError, MemoryError)
"""What bad input raises. `refusal` puts it into words."""

_SITE = Path(__file__).with_name("site.txt")  # a published site puts its address in its wheel
_KNOWN_FAILURES = errno.ENOENT, errno.EACCES, errno.EISDIR, errno.ENOTDIR, errno.ENOSPC


@dataclass(frozen=True)
class Request:
    """The inputs, and the options as the command names them.

    `html` and `repair` ask for those outputs, and `plot` for a figure of that type, such as `png`.
    `reading` holds further options of `course_code.reading.read`.
    """

    truth: Path
    results: Path
    against: Path | None = None
    images: Path | None = None
    language: Language = "en"
    cap: int | None = None
    precision: float | None = None
    recall: float | None = None
    resamples: int = 1000
    html: bool = False
    repair: bool = False
    plot: str | None = None
    site: str | None = None
    reading: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Reports:
    """The outputs, each None unless it was asked for.

    `repaired` is a COCO results file. Unless a finding `had_repair`, it holds the results as they
    were read. `inputs` has the files and folders that the reports were made from.
    """

    values: Values
    text: str
    html: str | None
    repaired: bytes | None
    had_repair: bool
    plot: bytes | None
    inputs: list[str]


def make_reports(
    request: Request, progress: Progress = lambda step, share: None, crop: Crop = crop_with_pillow
) -> Reports:
    """Read, diagnose and report. Nothing is written."""
    language = request.language

    def step(name: str, share: float | None = None, **values: Any) -> None:
        progress(shown(words(f"step_{name}", **values), language), share)

    step("reading")
    if request.images and not request.images.is_dir():
        raise ValueError(words("no_folder", folder=str(request.images)))
    runs = [request.results, *filter(None, [request.against])]
    options = {"images": request.images, "renumber": request.repair, **request.reading}
    files, *others = read_each(request.truth, runs, **options)
    if request.repair and not files.listing.in_pixels:
        raise ValueError(words("repair_needs_sizes"))

    step("judging", count=len(files.detections))
    diagnosis = diagnose(files.truths, files.detections, cap=request.cap)
    renumbered = [
        Finding(each.cause, words("renumbered", how=each.text), diagnosis.scores.ap)
        for each in files.renumbered
    ]
    diagnosis = replace(diagnosis, findings=renumbered + diagnosis.findings)
    changes: Changes | None = None
    if others and diagnosis.scores.ap is not None:
        changes = find_changes(
            judge(files.truths, others[0].detections, cap=request.cap),
            diagnosis.judged,
            resamples=request.resamples,
            progress=lambda done: step("comparing", done / request.resamples),
        )

    step("reporting")
    values = as_dict(
        diagnosis,
        language=language,
        precision=request.precision,
        recall=request.recall,
        changes=changes,
        notes=_notes(files, others),
    )
    repaired = files.detections if diagnosis.repaired is None else diagnosis.repaired
    return Reports(
        values,
        as_text(values, language),
        _html(request, values, files, crop) if request.html else None,
        encode_results(repaired, files.listing) if request.repair else None,
        diagnosis.repaired is not None or bool(files.renumbered),
        _plot(diagnosis, request.plot, language) if request.plot else None,
        [path for each in (files, *others) for path in each.sources],
    )


def as_json(values: Values) -> str:
    """A line for each key, and for each entry of a list, so that many classes stay readable."""

    def entry(value: Any) -> str:
        if isinstance(value, list) and value:
            return "[\n" + ",\n".join(f"    {json.dumps(item)}" for item in value) + "\n  ]"
        return json.dumps(value)

    return "{\n" + ",\n".join(f'  "{key}": {entry(value)}' for key, value in values.items()) + "\n}"


def refusal(error: BaseException, language: Language) -> str:
    """One of the `REFUSALS`, as the reader should see it."""
    if isinstance(error, MemoryError):
        cause = words("out_of_memory")
    elif isinstance(error, OSError):
        why = error.strerror or str(error)
        if error.errno and error.errno in _KNOWN_FAILURES:
            why = words(errno.errorcode[error.errno])
        cause = words("failed", path=str(error.filename or words("output")), why=why)
    else:
        cause = error.args[0] if error.args and isinstance(error.args[0], Message) else str(error)
    return shown(words("error", cause=cause), language)


def _notes(files: DataSet, others: list[DataSet]) -> list[str]:
    """What reading noted, once each, apart from what is already a finding."""
    own = [note for note in files.notes if not any(f.text in note for f in files.renumbered)]
    other = [note for each in others for note in each.notes if note not in own]
    return own + [words("in_other_run", note=note) for note in other]


def _html(request: Request, values: Values, files: DataSet, crop: Crop) -> str:
    from .html import as_html  # only a run that needs the template engine waits for it

    paths = {"results": request.results, "truth": request.truth, "against": request.against}
    sources = [
        words(f"source_{role}", name=path.absolute().name) for role, path in paths.items() if path
    ]
    site = request.site or (_SITE.read_text("utf-8").strip() if _SITE.is_file() else None)
    album = Album(request.images, files, crop) if request.images else None
    return as_html(values, request.language, sources=sources, site=site, album=album)


def _plot(diagnosis: Diagnosis, kind: str, language: Language) -> bytes:
    from .. import plots  # Matplotlib takes longer to import than most diagnoses take to run

    figure = io.BytesIO()
    plots.overview(diagnosis).translate(language).savefig(figure, format=kind, dpi=150)
    return figure.getvalue()
