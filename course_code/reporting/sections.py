"""What a report says, and in which order."""

from collections.abc import Iterator

from ..findings.classes import FEW_OBJECTS
from ..findings.finding import HANDFUL
from .parts import Section, Table, head, metric, term, words
from .values import Values

_IN_THE_FILES = {"coordinates", "classes", "image_ids", "score_order", "no_nms", "mismatch"}
_TAKE_AWAY = {"missing_images", "unreported_classes", "score_cut", "cap"}
_TWELVE = [
    ["ap", "ap50", "ap75"],
    ["ap_small", "ap_medium", "ap_large"],
    ["ar1", "ar10", "ar100"],
    ["ar_small", "ar_medium", "ar_large"],
]


def findings(values: Values) -> list[Section]:
    """What to act on, each named after its cause."""
    sections = [
        Section(
            finding["cause"],
            words("then" if rank else "first", cause=words(f"cause_{finding['cause']}")),
            finding["text"],
        )
        for rank, finding in enumerate(values["findings"])
    ]
    return sections or [Section("nothing", words("no_findings"), values["headline"])]


def views(values: Values) -> list[Section]:
    """The evidence. While the files are at fault, nothing is said that would tune a model to it."""
    # A repair that reading had to make is already in the scores.
    unmended = {each["cause"] for each in values["findings"] if each["ap_after"] != values["ap"]}
    if not values["objects"] or not values["detections"]:
        makers = [_comparison, _scores]
    elif unmended & _IN_THE_FILES:
        makers = [_comparison, _scores, _errors, _classes]
        makers += [_confusions, _withheld] if "classes" in unmended else [_withheld]
    else:
        makers = [_comparison, _scores, _errors, _boxes, _classes, _confusions]
        makers += [_cut, _class_cuts, _calibration, _worst_images, _suspects]
    return [section for make in makers for section in make(values)]


def worst_first(classes: list[Values]) -> list[Values]:
    """By AP, except that the classes whose AP cannot be trusted come last."""
    return sorted(classes, key=lambda each: (each["too_few"], each["ap"]))


def _scores(values: Values) -> Iterator[Section]:
    rows = [
        [cell for name in line for cell in (words(name), metric(values[name]))]
        for line in _TWELVE
        if values["in_pixels"] or not line[0].endswith("small")
    ]
    counts = {name: values[name] for name in ("images", "objects", "detections")}
    yield Section("scores", words("scores"), words("counts", **counts), Table([], "lr" * 3, rows))


def _errors(values: Values) -> Iterator[Section]:
    rows = [
        [term(kind), f"{errors['count']:,}", metric(errors["ap50_gain"])]
        for kind, errors in costliest_first(values["errors"])
    ]
    table = Table(head("type", "count", "gain"), "lrr", rows)
    cut_short = any(finding["cause"] in _TAKE_AWAY for finding in values["findings"])
    remarks = [words("taken_away")] if cut_short else []
    yield Section("errors", words("errors"), "", table, remarks)


def costliest_first(errors: Values) -> list[tuple[str, Values]]:
    return sorted(errors.items(), key=lambda item: -(item[1]["ap50_gain"] or 0))


def _boxes(values: Values) -> Iterator[Section]:
    faults = values["box_faults"]
    if faults["pairs"] <= HANDFUL:
        return
    rows = [[term(fault), f"{gain:+z.3f}"] for fault, gain in faults["ap75_gains"].items()]
    lead = words("boxes_lead", ceiling=faults["ap75_ceiling"])
    yield Section("boxes", words("boxes"), lead, Table(head("fault", "strict_gain"), "lr", rows))


def _classes(values: Values) -> Iterator[Section]:
    classes = worst_first(values["per_class"])
    rows = [
        [
            _starred(each),
            f"{each['objects']:,}",
            *(metric(each[name]) for name in ("ap", "ap50", "ap75")),
            term(each["costliest"] or "none"),
        ]
        for each in classes
    ]
    table = Table(head("class", "objects", "ap", "ap50", "ap75", "costliest"), "lrrrrl", rows)
    brief = 10 if len(rows) > 1 else 0
    yield Section("classes", words("classes"), "", table, _star_explained(classes), brief)


def _confusions(values: Values) -> Iterator[Section]:
    pairs = values["confusions"]
    rows = [[pair["true"], pair["reported"], f"{pair['count']:,}"] for pair in pairs[:10]]
    if rows:
        table = Table(head("true", "reported", "objects"), "llr", rows)
        yield Section("confusions", words("confusions"), words("confusions_lead"), table, brief=3)


def _cut(values: Values) -> Iterator[Section]:
    point, aim = values["operating_point"], _aim(values)
    if point is None:
        yield Section("cut", words("cut"), words("no_cut", aim=aim))
        return
    rows = [
        [words(name), *_achieved(achieved), f"{achieved['false_per_image']:,.2f}"]
        for name, achieved in (("these_images", point), ("held_out", point["held_out"]))
        if achieved
    ]
    table = Table(["", *head("precision", "recall", "f1", "false_per_image")], "lrrrr", rows)
    lead = words("cut_lead", aim=aim, cut=point["short_cut"])
    remark = words("held_out_remark" if point["held_out"] else "nothing_held_out")
    yield Section("cut", words("cut"), lead, table, [remark])


def _class_cuts(values: Values) -> Iterator[Section]:
    classes, rows = worst_first(values["per_class"]), []
    for each in classes:
        point = each["operating_point"] or {}
        cut = str(point.get("short_cut", "")) or term("none")
        rows.append([_starred(each), cut, *_achieved(point.get("held_out") or {})])
    if len(rows) > 1:
        table = Table(head("class", "cut", "precision", "recall", "f1"), "lrrrr", rows)
        lead = words("class_cuts_lead", aim=_aim(values))
        yield Section("class_cuts", words("class_cuts"), lead, table, _star_explained(classes), 0)


def _calibration(values: Values) -> Iterator[Section]:
    if found := values["calibration"]:
        wording = "calibration_at_cut" if values["operating_point"] else "calibration_lead"
        lead = words(wording, error=found["error"], at_cut=found["error_at_cut"])
        yield Section("calibration", words("calibration"), lead)


def _worst_images(values: Values) -> Iterator[Section]:
    rows = [
        [image["file_name"], *(f"{image[name]:,}" for name in ("objects", "unfound", "false"))]
        for image in values["worst_images"]
    ]
    if rows:
        table = Table(head("image", "objects", "unfound", "false"), "lrrr", rows)
        yield Section("worst_images", words("worst_images", cut=at_cut(values)), "", table, brief=3)


def _suspects(values: Values) -> Iterator[Section]:
    rows = [
        [
            case["file_name"],
            case["true"] or words("nothing"),
            case["reported"],
            metric(case["score"]),
        ]
        for case in values["suspects"]
    ]
    if rows:
        table = Table(head("image", "labelled", "reported", "score"), "lllr", rows)
        yield Section("suspects", words("suspects"), words("suspects_lead"), table, brief=3)


def _withheld(values: Values) -> Iterator[Section]:
    repairable = any(
        each["cause"] in _IN_THE_FILES and each["ap_after"] is not None
        for each in values["findings"]
    )
    yield Section(
        "withheld", words("withheld"), words("repair_first" if repairable else "fix_first")
    )


def _comparison(values: Values) -> Iterator[Section]:
    if not (changes := values["comparison"]):
        return

    def table(first_column: str, named: list[tuple[str, Values]]) -> Table:
        rows = [
            [
                name,
                metric(change["against"]),
                metric(change["results"]),
                f"{change['difference']:+z.3f}",
                words("interval", low=change["low"], high=change["high"]),
            ]
            for name, change in named
        ]
        return Table(
            [first_column, *head("against", "results", "change", "interval")], "lrrrr", rows
        )

    ap = changes["ap"]
    verdict = "better" if ap["low"] > 0 else "worse" if ap["high"] < 0 else "no_difference"
    lead = words("few_images" if values["images"] <= HANDFUL else verdict)
    scores = table("", [(words(name), changes[name]) for name in _TWELVE[0]])
    yield Section("comparison", words("comparison"), lead, scores, [words("luck")])

    errors = table("", [(term(kind), change) for kind, change in changes["errors"].items()])
    yield Section("changed_errors", words("changed_errors"), words("lower_is_better"), errors)

    classes = sorted(changes["per_class"], key=lambda c: (c["too_few"], -abs(c["difference"])))
    if len(classes) > 1:
        by_class = table("", [(_starred(each), each) for each in classes])
        remarks = [words("many_intervals"), *_star_explained(classes)]
        yield Section("changed_classes", words("changed_classes"), "", by_class, remarks, 5)


def at_cut(values: Values) -> str:
    """Which detections a view counts."""
    point = values["operating_point"]
    return words("from_cut", cut=point["short_cut"]) if point else words("any_score")


def _aim(values: Values) -> str:
    for name, share in values["required"].items():
        if share is not None:
            return words(f"aim_{name}", share=share)
    return words("aim_f1")


def _achieved(point: Values) -> list[str]:
    return [metric(point.get(name)) for name in ("precision", "recall", "f1")]


def _starred(result: Values) -> str:
    return f"{result['class']}{' *' * result['too_few']}"


def _star_explained(classes: list[Values]) -> list[str]:
    few = sum(each["too_few"] for each in classes)
    return [words("too_few", count=few, least=FEW_OBJECTS)] if few else []
