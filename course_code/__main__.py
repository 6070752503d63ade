"""The command line: `python -m course_code TRUTH RESULTS`."""

import argparse
import io
import os
import sys
import time
from pathlib import Path

from .coco import FORMATS
from .engine.ranking import CAP
from .reporting.making import REFUSALS, Request, as_json, make_reports, refusal
from .reporting.parts import shown, words
from .reporting.saving import check_outputs, save

_PLOT_TYPES = (".png", ".svg", ".pdf", ".jpg", ".jpeg", ".webp")
_READING = ("truth_format", "results_format", "drop_unknown", "add_empty_images", "split")
_LONG_WORK = 20 * 10**6  # bytes of input, from which the command says at once what it is doing
_PATIENCE = 1.0  # seconds of silence, after which it says so anyway
_FEWEST_RESAMPLES = 40  # with fewer, no draw falls beyond each end of a 95% interval
_INTERRUPTED, _PIPE_CLOSED = 130, 141  # as a shell reports those signals


def main(argv: list[str] | None = None) -> None:
    options = _parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a class name may not fit the console
    try:
        _run(options)
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes it again
        sys.exit(_PIPE_CLOSED)
    except REFUSALS as error:
        sys.exit(refusal(error, options.lang))


def _run(options: argparse.Namespace) -> None:
    _check_values(options)
    inputs = [p for p in (options.truth, options.results, options.against, options.images) if p]
    outputs = [path for path in (options.html, options.repair, options.plot) if path]
    check_outputs(outputs, inputs)
    request = Request(
        options.truth, options.results, options.against, options.images,
        language=options.lang,
        cap=options.cap,
        precision=options.precision,
        recall=options.recall,
        resamples=options.resamples,
        html=bool(options.html),
        repair=bool(options.repair),
        plot=options.plot and options.plot.suffix[1:].lower(),
        site=options.site,
        reading={name: value for name in _READING if (value := getattr(options, name))},
    )  # fmt: skip
    reports = make_reports(request, _Progress(sum(path.stat().st_size for path in inputs)))

    check_outputs(outputs, reports.inputs)  # a truth may have led to further files
    html = reports.html and reports.html.encode()
    contents = {options.html: html, options.repair: reports.repaired, options.plot: reports.plot}
    save({path: content for path, content in contents.items() if content})
    print(as_json(reports.values) if options.json else reports.text, flush=True)
    if options.repair:
        saved = words("repaired" if reports.had_repair else "unrepaired", path=str(options.repair))
        print(shown(saved, options.lang), file=sys.stderr)


class _Progress:
    """Says on stderr what is being done, if the work is long: at most a line for each tenth."""

    def __init__(self, size: int) -> None:
        self.silent_until = time.monotonic() + (0 if size > _LONG_WORK else _PATIENCE)
        self.last = ""

    def __call__(self, step: str, share: float | None) -> None:
        line = f"{step}..." if share is None else f"{step}... {int(share * 10) * 10}%"
        if line != self.last and time.monotonic() >= self.silent_until:
            print(line, file=sys.stderr, flush=True)
            self.last = line


def _check_values(options: argparse.Namespace) -> None:
    for name, least in (("cap", 1), ("resamples", _FEWEST_RESAMPLES)):
        if (count := getattr(options, name)) is not None and count < least:
            raise ValueError(words("not_a_count", option=f"--{name}", least=least))
    for name in ("precision", "recall"):
        if (share := getattr(options, name)) is not None and not 0 < share <= 1:
            raise ValueError(words("not_a_share", option=f"--{name}"))
    if options.plot and options.plot.suffix.lower() not in _PLOT_TYPES:
        raise ValueError(words("not_a_plot", types=", ".join(_PLOT_TYPES)))
    if options.site and not options.site.startswith(("https://", "http://")):
        raise ValueError(words("not_a_site"))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m course_code",
        usage="%(prog)s TRUTH RESULTS [options]",
        description="Diagnose a detector from its results, and say where to look first.",
        epilog=f"Box formats: {', '.join(FORMATS)}.",
    )
    add = parser.add_argument
    add("truth", type=Path, metavar="TRUTH", help="a COCO file, a YOLO data.yaml or a VOC folder")
    add("results", type=Path, metavar="RESULTS", help="a COCO file, or a YOLO or VOC folder")

    add = parser.add_argument_group("outputs").add_argument
    add("--json", action="store_true", help="print one JSON object instead of text")
    add("--html", type=Path, metavar="FILE", help="also write the full report, with its drawings")
    add("--images", type=Path, metavar="FOLDER", help="the photos, for crops and missing sizes")
    add("--site", metavar="URL", help="the book's address, for links in the HTML")
    add("--repair", type=Path, metavar="FILE", help="also write the repaired results, as COCO JSON")
    add("--plot", type=Path, metavar="FILE", help=f"also draw a figure ({' '.join(_PLOT_TYPES)})")
    add("--lang", choices=("en", "zh"), default="en", help="English or 中文")

    questions = parser.add_argument_group("questions")
    add = questions.add_mutually_exclusive_group().add_argument
    add("--precision", type=float, metavar="P", help="choose the cut that keeps this precision")
    add("--recall", type=float, metavar="R", help="choose the cut that reaches this recall")
    add = questions.add_argument
    add("--against", type=Path, metavar="RESULTS", help="compare with another run")
    add("--resamples", type=int, default=Request.resamples, metavar="N", help="for its intervals")
    add("--cap", type=int, metavar="N", help=f"detections kept per image and class ({CAP})")

    add = parser.add_argument_group("reading").add_argument
    add("--drop-unknown", action="store_true", help="skip records of unlisted images or classes")
    add("--add-empty-images", action="store_true", help="take unlisted images to hold no object")
    add("--split", metavar="NAME", help="the part of a YOLO or VOC data set to score")
    for which in ("truth", "results"):
        add(f"--{which}-format", choices=FORMATS, metavar="FORMAT", help="how its boxes are given")
    return parser


if __name__ == "__main__":
    main()
