"""The command line: `python -m course_code TRUTH.json RESULTS.json`."""

import argparse
import io
import json
import sys
from pathlib import Path

from .coco import FORMATS, read_coco
from .engine.ranking import CAP
from .findings.diagnosis import diagnose
from .reporting.text import as_dict, report

_PLOT_TYPES = (".png", ".svg", ".pdf", ".jpg", ".jpeg", ".webp")
_LONG_WORK = 20 * 10**6  # bytes of input, from which the command says what it is doing


def main(argv: list[str] | None = None) -> None:
    options = _parse(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a class name may not fit the console
    try:
        _run(options)
    except OSError as error:
        sys.exit(f"error: {error.filename or 'output'}: {error.strerror}.")
    except ValueError as error:
        sys.exit(f"error: {error}")
    except MemoryError:
        sys.exit("error: out of memory. Reading takes about three times the size of the files.")


def _run(options: argparse.Namespace) -> None:
    size = options.truth.stat().st_size + options.results.stat().st_size

    def progress(step: str) -> None:
        if size > _LONG_WORK:
            print(f"{step}...", file=sys.stderr, flush=True)

    progress(f"Reading {size / 1e6:,.0f} MB")
    files = read_coco(
        options.truth,
        options.results,
        truth_format=options.truth_format,
        results_format=options.results_format,
        drop_unknown=options.drop_unknown,
    )
    progress(f"Judging {len(files.detections):,} detections")
    diagnosis = diagnose(files.truths, files.detections, cap=options.cap)
    if options.json:
        result = as_dict(diagnosis, files.class_names)
        result["notes"] += files.notes
        print(json.dumps(result, indent=2))
    else:
        print(
            report(diagnosis, files.class_names), *(f"Note: {n}" for n in files.notes), sep="\n\n"
        )
    if options.plot:
        from . import plots  # Matplotlib takes longer to import than most diagnoses take to run

        progress(f"Drawing {options.plot}")
        plots.overview(diagnosis).savefig(options.plot, dpi=150)


def _parse(argv: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m course_code",
        description="Diagnose a detector from its COCO files, and say where to look first.",
        epilog=f"Box formats: {', '.join(FORMATS)}.",
    )
    add = parser.add_argument
    add("truth", type=Path, metavar="TRUTH.json", help="the COCO annotations")
    add("results", type=Path, metavar="RESULTS.json", help="the detections")
    add("--json", action="store_true", help="print one JSON object instead of text")
    add("--plot", type=Path, metavar="FILE", help=f"also draw a figure ({' '.join(_PLOT_TYPES)})")
    add(
        "--cap",
        type=int,
        default=CAP,
        metavar="N",
        help=f"detections kept per image and class ({CAP})",
    )
    add("--drop-unknown", action="store_true", help="skip records of unlisted images or classes")
    for which in ("truth", "results"):
        add(
            f"--{which}-format", choices=FORMATS, metavar="FORMAT", help="how its boxes are written"
        )
    options = parser.parse_args(argv)
    if options.cap < 1:
        parser.error("--cap must be 1 or more")
    if options.plot and options.plot.suffix.lower() not in _PLOT_TYPES:
        parser.error(f"--plot needs a file name that ends in one of {', '.join(_PLOT_TYPES)}")
    if options.plot and not options.plot.parent.is_dir():
        parser.error(f"--plot: there is no folder {options.plot.parent}")
    return options


if __name__ == "__main__":
    main()
