"""Say how a piece was checked, for readers who turn on "Show the checks"."""

import re
import textwrap
from typing import Any

import numpy as np

from ..formulas.tag import Sample, Tag, at
from .page import Piece

Evidence = dict[str, Any]

_SAMPLES_KEPT = 5
_WIDTH = 120  # characters of one value
_QUOTED = re.compile(r"\bquoted\.(\w+)(?:\.\w+|\[[^]]*\])*")


def of_tag(piece: Piece, samples: list[Sample], inputs: dict[str, Any], quoted: Any) -> Evidence:
    """`inputs` are the page's, as they stand at this piece."""
    read = sorted(Tag(piece.tag).reads & inputs.keys())
    shown = [] if piece.kind == "statement" else samples[:_SAMPLES_KEPT]  # all of those are True
    entries = sorted(set(_QUOTED.findall(piece.tag)))
    return untagged(piece, _kind(piece), len(samples)) | {
        "inputs": ", ".join(f"{name}={_in_full(inputs[name])}" for name in read),
        "values": [_sample(value, bound) for value, bound in shown],
        "sources": [getattr(quoted, entry).source for entry in entries],
    }


def untagged(piece: Piece, kind: str, samples: int) -> Evidence:
    """The kinds are those for which `docs/theme/assets/evidence.js` has words."""
    found = {"end": piece.match.end(), "kind": kind, "code": piece.tag, "samples": samples}
    return found | {"inputs": "", "values": [], "sources": []}


def _kind(piece: Piece) -> str:
    if piece.kind == "word" and not piece.is_quantity:
        return "comparison" if piece["relation"] else "verdict"
    if piece.kind != "statement" and _QUOTED.fullmatch(piece.tag):
        return "quoted"
    if piece.kind == "math":
        return "condition" if piece["math_sign"] == "?" else "formula"
    return "amount" if piece.kind == "word" else piece.kind


def _sample(value: Any, bound: dict[str, Any]) -> str:
    """A comparison's tag gives a pair, and each half must be seen."""
    parts = value if isinstance(value, tuple) else [value]
    text = ", ".join(textwrap.shorten(_in_full(part), _WIDTH, placeholder=" …") for part in parts)
    where = at(bound).removeprefix(" at ")
    return f"{where} → {text}" if where else text


def _in_full(value: Any) -> str:
    if isinstance(value, list | tuple | range) or (isinstance(value, np.ndarray) and value.ndim):
        return f"[{', '.join(map(_in_full, value[:_WIDTH]))}]"
    return str(value) if isinstance(value, str) else str(value).removesuffix(".0")
