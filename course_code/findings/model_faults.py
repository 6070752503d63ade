"""The model's own faults: what costs most in finding objects, and what in placing them.

The first is measured at the usual threshold and the second at the strict one. Gains at different
thresholds cannot be compared, so finding comes first unless it costs little.
"""

from collections import Counter
from collections.abc import Collection

import numpy as np

from ..arrays import Bools
from ..engine.judged import Judged
from ..engine.matching import SIZES
from ..messages import say
from .box_faults import STRICT, BoxFaults
from .errors import Errors
from .finding import HANDFUL, SURE, WORTH_FIXING, Finding
from .names import name_of, sentences, some, some_names
from .repairs.steady import Factor, Offset

_LITTLE = 0.03  # of AP50
_NAMED = 3  # classes or pairs of classes


def find_model_faults(errors: Errors, faults: BoxFaults, skip: Collection[str]) -> list[Finding]:
    """At most one finding for each of the two. Error types in `skip` are explained already."""
    gains = {
        kind: gain or 0.0
        for kind, gain in errors.gains.items()
        if kind not in skip and errors.counts[kind] > HANDFUL and (gain or 0) >= WORTH_FIXING
    }
    placing = _placing(errors.judged, faults)
    if not gains:
        return placing
    worst = max(gains, key=gains.__getitem__)
    finding = [_finding(errors, worst, gains[worst])]
    # Boxes that fall short of the usual threshold are the worst of the loose ones.
    placing_leads = worst == "mislocated" or gains[worst] < _LITTLE
    return placing + finding if placing_leads else finding + placing


def _finding(errors: Errors, kind: str, gain: float) -> Finding:
    judged = errors.judged
    cost = say("findings.finding_cost", what=say(f"findings.{kind}", count=errors.counts[kind]),
               gain=gain)  # fmt: skip
    where = _confused_pairs(judged) if kind == "wrong_class" else _costly_classes(errors, kind)
    if kind in ("missed", "mislocated"):
        where += _worst_size(judged, judged.objects.are(kind), ~judged.objects.are("ignored"))
    return Finding(kind, sentences(cost, *where, say(f"findings.check_{kind}")))


def _placing(judged: Judged, faults: BoxFaults) -> list[Finding]:
    paired = judged.objects.are("correct", "mislocated")
    loose = paired & (judged.objects.iou < STRICT)
    if not (faults.main and faults.offset and faults.factor) or loose.sum() <= 2 * HANDFUL:
        return []
    count = say("findings.loose", count=int(loose.sum()), total=int(paired.sum()), strict=STRICT)
    opening, gains = [count, *_worst_size(judged, loose, paired)], faults.ap75_gains
    across, usual = faults.across_neighbour or 0.0, faults.neighbour_baseline or 0.0
    luck = SURE * np.sqrt(usual * (1 - usual) / loose.sum())
    if across - usual > max(luck, (1 - usual) / 2):
        text = say("findings.crowding", across=across, usual=usual)
        return [Finding("crowding", sentences(*opening, text))]
    # Where one shift or factor proved itself, it is a repair. This one is only the likeliest lead.
    if faults.main != "jitter" and gains[faults.main] * np.sqrt(paired.sum()) > 1:
        steady = Offset(*faults.offset) if faults.main == "offset" else Factor(*faults.factor)
        what = steady.describe(judged.truths, judged.detections)
        undone = say("findings.steady_gain", gain=gains[faults.main])
        return [Finding(faults.main, sentences(*opening, what, undone, steady.advice))]
    if gains["jitter"] < max(WORTH_FIXING, max(gains.values()) / 2):
        return []
    text = say("findings.jitter", **gains)
    return [Finding("jitter", sentences(*opening, text))]


def _costly_classes(errors: Errors, kind: str) -> list[str]:
    """The classes that would gain most, if they stand out from the rest."""
    judged, gains = errors.judged, errors.class_gains[kind]
    side = judged.objects if kind == "missed" else judged.reported
    cases = np.bincount(side.classes[side.are(kind)], minlength=len(gains))
    costly = np.flatnonzero((cases > HANDFUL) & (gains > 1.5 * np.nanmean(gains)))
    labels = judged.ranking.labels[costly[np.argsort(-gains[costly])][:_NAMED]]
    if not len(labels):
        return []
    return [say("findings.where_classes", names=some_names(judged.truths, "labels", labels))]


def _confused_pairs(judged: Judged) -> list[str]:
    """Counted on objects that were lost to another class, so that faint extra boxes add nothing."""
    truths, lost = judged.truths, judged.objects[judged.objects.are("wrong_class")]
    true, said = truths.labels[lost.row].tolist(), judged.detections.labels[lost.partner].tolist()
    pairs = [
        say("findings.taken_for", count=count, true=name_of(truths, "labels", pair[0]),
            said=name_of(truths, "labels", pair[1]))
        for pair, count in Counter(zip(true, said, strict=True)).most_common(_NAMED)
        if count > HANDFUL
    ]  # fmt: skip
    return [say("findings.where_pairs", pairs=some(pairs))] if pairs else []


def _worst_size(judged: Judged, struck: Bools, among: Bools) -> list[str]:
    """The size of object that is struck more often than the others, beyond chance."""
    truths, usual = judged.truths, struck.sum() / among.sum()
    if truths.listing and not truths.listing.in_pixels:
        return []
    areas, found = truths.areas, []
    for size, (low, high) in SIZES.items():
        inside = (low <= areas) & (areas <= high)
        own, others = struck[among & inside], struck[among & ~inside]
        if own.sum() > HANDFUL and len(others) > HANDFUL:
            luck = SURE * np.sqrt(usual * (1 - usual) * (1 / len(own) + 1 / len(others)))
            if own.mean() > max(others.mean() + luck, 1.25 * others.mean()):
                found.append((own.mean(), others.mean(), say(f"findings.{size}")))
    return [
        say("findings.where_size", share=share, others=rest, size=size)
        for share, rest, size in sorted(found)[-1:]
    ]
