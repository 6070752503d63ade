"""Findings for a diagnosis that has none of its own."""

from dataclasses import dataclass
from typing import Any

from ..findings.diagnosis import Diagnosis
from ..findings.finding import Finding


def with_findings(diagnosis: Any) -> Any:
    if hasattr(diagnosis, "findings"):
        return diagnosis

    @dataclass(frozen=True)
    class Whole(Diagnosis):
        findings: Any
        repaired: Any = None
        headline: str = ""

    first = diagnosis.look_first
    return Whole(**vars(diagnosis), findings=[Finding(first, "")] if first else [])
