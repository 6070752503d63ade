"""The report as one HTML file, with no script and no outside request."""

from collections.abc import Sequence
from importlib.resources import files
from typing import Any

import minijinja

from ..engine.judged import ERROR_TYPES
from ..findings.classes import FEW_OBJECTS
from ..messages import Language
from . import drawings
from .parts import Section, Table, metric, shown, term, words
from .photos import Album
from .sections import at_cut, costliest_first, findings, views, worst_first
from .values import Values

CASES = 3
"""How many cases of each type of error are shown. Twice as many suspects are."""

_IN_PIPELINE = (
    "coordinates", "classes", "image_ids", "score_order", "no_nms", "missing_images",
    "unreported_classes", "score_cut", "mismatch",
)  # fmt: skip
CAUSE_EXPLAINED = {
    **{cause: f"pipeline/#{cause.replace('_', '-')}" for cause in _IN_PIPELINE},
    **dict.fromkeys(ERROR_TYPES, "errors/#six-types"),
    **dict.fromkeys(("offset", "scale", "jitter"), "loose-boxes/#causes"),
    "crowding": "loose-boxes/#crowding",
    "cap": "average-precision/#cap",
}
VIEW_EXPLAINED = {
    "comparison": "loose-boxes/#bootstrap",
    "scores": "average-precision/#twelve",
    "errors": "errors/#six-types",
    "boxes": "loose-boxes/#undo",
    "classes": "average-precision/#envelope",
    "confusions": "errors/#confusion",
    "cut": "threshold/#choose",
    "calibration": "threshold/#calibration",
    "suspects": "your-results/#cases",
}


def as_html(
    values: Values,
    language: Language,
    *,
    sources: Sequence[str] = (),
    site: str | None = None,
    album: Album | None = None,
) -> str:
    """Lay out what `as_dict` gave, under the names of its `sources`.

    `site` is the address of the book's English home page. Without it there are no links, and
    without an `album` no photos.
    """
    sections = views(values)
    cases = {
        kind: values["worst_cases"][kind][:CASES] for kind, _ in costliest_first(values["errors"])
    }
    if not values["objects"]:
        cases = {}
    suspects = (
        values["suspects"][: 2 * CASES] if any(s.name == "suspects" for s in sections) else []
    )
    cards = {kind: [_card(case, album) for case in some] for kind, some in cases.items() if some}
    suspect_cards = [_card(case, album) for case in suspects]
    every_card = [card for some in (*cards.values(), suspect_cards) for card in some]
    unseen = {card["image_id"] for card in every_card if album and not card["picture"]}

    def said(name: str, /, **filling: Any) -> str:
        return shown(words(name, **filling), language)

    environment = minijinja.Environment(
        loader=lambda name: files(__package__).joinpath("templates", name).read_text("utf-8"),
        auto_escape_callback=lambda name: "html",
        undefined_behavior="strict",
        trim_blocks=True,
        lstrip_blocks=True,
        globals={"said": said, "few": FEW_OBJECTS},
        filters={"grouped": "{:,}".format},
    )
    context = {
        "language": language,
        "sources": sources,
        "book": site and f"{site.rstrip('/')}/{'zh/' * (language == 'zh')}",
        "cause_explained": CAUSE_EXPLAINED,
        "view_explained": VIEW_EXPLAINED,
        "findings": findings(values),
        "notes": values["notes"],
        "sections": sections,
        "gains": [
            (kind, each["ap50_gain"] or 0) for kind, each in costliest_first(values["errors"])
        ],
        "curves": [
            {
                "name": each["class"],
                "ap50": metric(each["ap50"]),
                "path": drawings.staircase(each["curve"]),
            }
            for each in worst_first(values["per_class"])
        ],
        "matrix": drawings.matrix(values["confusion_matrix"]),
        "matrix_after": "confusions" if values["confusions"] else "classes",
        "at_cut": at_cut(values),
        "calibration": values["calibration"],
        "cases": [(term(kind), some) for kind, some in cards.items()],
        "suspects": suspect_cards,
        "unseen": len(unseen),
        "has_photos": album is not None,
    }
    return environment.render_template("report.html", **_readable(context, language))


def _card(case: Values, album: Album | None) -> Values:
    picture, box = album and album.picture(case), case["box"] or case["true_box"]
    return case | {
        "score": metric(case["score"]),
        "iou": f"{case['iou']:.2f}",
        "corners": box and ", ".join(f"{edge:z.0f}" for edge in box),
        "picture": picture,
        "outlines": drawings.outlines(case) if picture else {},
    }


def _readable(value: Any, language: Language) -> Any:
    """Lists and dicts for the template, with all their text in one language."""
    match value:
        case str():
            return shown(value, language)
        case list() | tuple():
            return [_readable(item, language) for item in value]
        case dict():
            return {key: _readable(item, language) for key, item in value.items()}
        case Section() | Table():
            return _readable(vars(value), language)
    return value
