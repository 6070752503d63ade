"""A page's inputs, such as $w=10$. Nothing computes one, so a later result must depend on it."""

from numbers import Real
from typing import Any

import numpy as np

import course_code

from ..formulas.relations import Interval
from ..formulas.tag import MEASURES, Sample, Tag
from .page import Piece

_NEAR = 0.25  # how near the samples must come to each end of a range, as a share of its width


class Inputs:
    def __init__(self) -> None:
        self.values: dict[str, Any] = {}
        self.computed: set[str] = set()  # symbols that a tag has said the code computes
        self.tried: set[str] = set()  # symbols that a tag has looped over
        self._ranges: dict[str, Any] = {}
        self._latest: dict[str, Piece] = {}
        self._waiting: dict[Piece, str] = {}

    def give(self, name: str, value: Any, piece: Piece) -> None:
        if isinstance(value, Interval | set):
            self._ranges[name] = value
            cure = f"a later tag must try {name} within that range, and near both its ends"
        else:
            array = np.array(value)
            self.values[name] = (array if (array % 1).any() else array.astype(int)).tolist()
            self._ranges.pop(name, None)
            cure = f"if it is a result, tag it: <!--= {name} = code -->"
        self._latest[name] = piece
        self._waiting[piece] = cure

    def use_in_code(self, tag: Tag, samples: list[Sample]) -> None:
        """A measure such as IoU is a result, unless the code takes it as an argument."""
        self._use(
            {n for n in tag.reads - self._ranges.keys() if n in tag.passes or not _is_measure(n)}
        )
        self.tried |= tag.looped
        for name in self._ranges.keys() & samples[0][1].keys():
            if _fill([bound[name] for _, bound in samples], self._ranges[name]):
                self._use({name})

    def use_in_equation(self, names: set[str]) -> None:
        """Arithmetic alone cannot vouch for a symbol whose value the code computes."""
        plain = names - self.computed - self._ranges.keys()
        self._use({name for name in plain if not _is_measure(name)})

    def unused(self) -> list[tuple[Piece, str]]:
        message = "the page says {}, and no result or formula uses that input: {}"
        return [(piece, message.format(piece.text, cure)) for piece, cure in self._waiting.items()]

    def _use(self, names: set[str]) -> None:
        for name in names & self._latest.keys():
            self._waiting.pop(self._latest[name], None)


def _is_measure(name: str) -> bool:
    bare = name.replace("_", "").lower()
    measures = {*MEASURES, *MEASURES.values(), "map", *course_code.__all__}
    return len(bare) > 1 and bare in measures


def _fill(tried: list[Any], allowed: Interval | set[Real]) -> bool:
    values = np.concatenate([np.ravel(value) for value in tried])
    if isinstance(allowed, set):
        return set(values) == allowed
    gap = max(values.min() - allowed.low, allowed.high - values.max())
    width = allowed.high - allowed.low
    return all(map(allowed.has, values)) and bool(np.isfinite(width) and gap <= _NEAR * width)
