"""The command line: `python -m site_tools check [PAGE.md ...]`."""

import argparse
import sys
from pathlib import Path

from .cache import forget_stale
from .check.book import check_book, check_pages
from .check.page import Page


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m site_tools")
    commands = parser.add_subparsers(dest="command", required=True)
    check = commands.add_parser("check", help="report every fault in the book, or in some pages")
    check.add_argument("pages", nargs="*", type=Path, metavar="PAGE.md")
    staging = commands.add_parser("stage", help="check the book, then write it as plain Markdown")
    staging.add_argument("folder", type=Path)
    auditing = commands.add_parser("audit", help="plant faults, and count how many are caught")
    auditing.add_argument("pages", nargs="*", type=Path, metavar="PAGE.md")
    auditing.add_argument("--sample", type=int, metavar="N", help="plant only N, chosen by seed")
    arguments = parser.parse_args()

    forget_stale()
    try:
        pages = [Page.read(path) for path in getattr(arguments, "pages", [])]
        checked = check_pages(pages) if pages else check_book()
    except (OSError, UnicodeError) as error:
        parser.error(f"cannot read a page as UTF-8 text: {error}")
    for fault in checked.faults:
        print(fault)
    print(f"Pages checked: {len(checked.made)}. Faults: {len(checked.faults)}.", file=sys.stderr)
    if checked.faults:
        return 1
    # Imported late, so that `check` alone starts quickly.
    if arguments.command == "stage":
        from .publish.samples import write_samples
        from .publish.stage import stage

        stage(checked, arguments.folder.resolve())
        if (arguments.folder / "en" / "diagnose.md").exists():
            write_samples(arguments.folder / "en" / "diagnose")
    if arguments.command == "audit":
        from .check.audit import audit

        return 0 if audit(list(checked.made), arguments.sample) else 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
