"""Prove proposed repairs on the whole run, and say what each is worth."""

from ..messages import say
from ..metrics.scores import evaluate
from ..tables import Detections, Truths
from .finding import Finding
from .names import sentences
from .repairs.repair import Repair
from .repairs.search import propose_repairs, undo_all

_VISIBLE = 0.001  # the least gain that the printed AP shows


def prove_repairs(
    truths: Truths, detections: Detections, ap: float, cap: int | None
) -> tuple[list[Finding], Detections | None]:
    """A finding for each repair that the run's AP needs, and the detections after all of them."""

    def ap_with(repairs: list[Repair]) -> float:
        if not repairs:
            return ap
        return evaluate(truths, undo_all(repairs, truths, detections), cap=cap).ap or 0.0

    repairs = propose_repairs(truths, detections)
    while repairs:
        after = ap_with(repairs)
        without = [ap_with(repairs[:k] + repairs[k + 1 :]) for k in range(len(repairs))]
        idle = [
            k
            for k, repair in enumerate(repairs)
            if after - max(without[k], ap) < max(_VISIBLE, repair.material * after)
        ]
        if not idle:
            break
        del repairs[idle[-1]]

    findings = []
    for k, repair in enumerate(repairs):
        worth = say("findings.worth", before=ap, after=after)
        if len(repairs) > 1:
            values = {"count": len(repairs), "without": without[k]}
            worth = say("findings.worth_together", before=ap, after=after, **values)
        text = sentences(repair.describe(truths, detections), worth, repair.advice)
        findings.append(Finding(repair.cause, text, after))
        detections = repair.undo(truths, detections)
    return findings, detections if repairs else None
