"""Check one piece of $math$: an input, a mention, arithmetic, an identity or a tagged formula."""

import re
from numbers import Real
from typing import Any

import numpy as np

from ..formulas.formula import Formula, is_constant, is_label
from ..formulas.identity import counterexample
from ..formulas.mathml import NotationError, spelling, symbol
from ..formulas.shown import agrees, describe
from ..formulas.slips import slips
from ..formulas.tag import Sample, Tag, at
from .inputs import Inputs
from .page import Piece

_FOR_ANY = re.compile(r"\bfor\s+(any|every|all)\b|\bwhatever\b|任意|任何|无论", re.I)


class _Watched(dict[str, Any]):
    """A scope that notes which names a formula reads."""

    def __init__(self, scope: dict[str, Any], read: set[str]) -> None:
        super().__init__(scope)
        self.read = read

    def __getitem__(self, name: str) -> Any:
        self.read.add(name)
        return super().__getitem__(name)


def check_math(tex: str, piece: Piece, scope: dict[str, Any], inputs: Inputs) -> str | None:
    """What is wrong, or None."""
    try:
        formula = Formula.read(tex)
        if piece.tag:
            return _Tagged(formula, piece, scope).problem(inputs)
        return _untagged(formula, piece, scope, inputs)
    except NotationError as error:
        return f"but {error}"


def _untagged(formula: Formula, piece: Piece, scope: dict[str, Any], inputs: Inputs) -> str | None:
    if not formula.relations:
        name = formula.squared
        if formula.is_mention or (name and name not in {*scope, *inputs.tried}):
            return None
        return "and no <!--= code --> tag accounts for it"
    if name := formula.input_name:
        value = formula.values({name: None})[1]
        held = None if name in inputs.values else scope.get(name)
        if isinstance(held, Real) and isinstance(value, Real) and not agrees(value, held):
            return f"the code gives {name}={describe(held)}; a new input needs another letter"
        inputs.give(name, value, piece)
        return None
    if is_general(formula, piece):
        return counterexample(formula, scope)
    read: set[str] = set()
    values = formula.values(_Watched(scope, read))
    if formula.equal > 1:  # an inequality would hold for a mistyped input too
        inputs.use_in_equation(read)
    return formula.broken_link(values)


def is_general(formula: Formula, piece: Piece) -> bool:
    """By its shape, or because its sentence has begun with words such as "for any"."""
    before = re.sub(r"<!--.*?-->", "", piece.match.string[: piece.start], flags=re.DOTALL)
    sentence = re.split(r"[.?!]\s|[。？！]|\n\n", before)[-1]
    return formula.is_general or bool(_FOR_ANY.search(sentence))


class _Tagged:
    """A formula must agree with its tag at every sample, and no slip in it may do the same."""

    def __init__(self, formula: Formula, piece: Piece, scope: dict[str, Any]) -> None:
        self.formula, self.tag, self.scope = formula, Tag(piece.tag), scope
        self.is_condition = piece["math_sign"] == "?"
        self.is_general = is_general(formula, piece)
        self.samples: list[Sample] = self.tag.samples(scope)
        self.bound = self.samples[0][1]
        self.held = self.bound.keys() - self.tag.looped  # bound by `where`
        self.labels = [] if self.is_condition else formula.labels(self.tag, self.bound)

    def problem(self, inputs: Inputs) -> str | None:
        read: set[str] = set()
        inputs.use_in_code(self.tag, self.samples)
        if problem := self._wrong_name() or self._disagreement(self.formula, read):
            return problem
        if not self.is_condition:
            inputs.use_in_equation(read - self.bound.keys())
        inputs.computed |= self.held
        inputs.computed |= {str(symbol(self.formula.sides[k])) for k in self.labels}
        if self.is_condition and not (self.formula.relations and any(v for v, _ in self.samples)):
            return "which the code never finds true"
        return self._unused_name(read) or self._one_value(read) or self._slip(read)

    def _wrong_name(self) -> str | None:
        left = self.formula.sides[0]
        if self.is_condition or not self.formula.relations:
            return None
        if self.tag.symbol and not self.labels:
            return f"but its tag computes {self.tag.symbol}"
        if is_label(left) and self.tag.is_another_measure(left[0].text):
            return f"but its tag computes another measure than {spelling(left)}"
        known = {left[0].text, symbol(left[:2])} & {*self.scope, *self.bound, "pi"} if left else {}
        if is_label(left) and 0 not in self.labels and not known:
            name = spelling(left).replace("{", "").replace("}", "")
            return (
                f"but nothing ties {name} to what its tag computes. "
                f"If that is {name}, start the tag with it: <!--= {name} = code -->"
            )
        return None

    def _disagreement(self, formula: Formula, read: set[str]) -> str | None:
        for value, bound in self.samples:
            scope = _Watched(self.scope | bound, read)
            if not self.is_condition:
                problem = formula.against(value, scope, self.labels)
            elif (formula.broken_link(formula.values(scope)) is None) != value:
                problem = f"which is {not value} where the code gives {value}"
            else:
                problem = None
            if problem:
                return problem + at(bound)
        return None

    def _unused_name(self, read: set[str]) -> str | None:
        spare = self.held - read
        return f"which never uses the {min(spare)} of its tag" if spare else None

    def _one_value(self, read: set[str]) -> str | None:
        """A general formula's variables must vary. `where` may hold one still while others do."""
        reach = self.scope | self.bound
        scalars = {name for name in read if isinstance(reach.get(name), Real)}
        others_vary = len(self.samples) > 1 or any(np.ndim(reach.get(name, 0)) for name in read)
        for name in sorted(scalars - self.held if others_vary else scalars):
            tried = {bound.get(name, reach[name]) for _, bound in self.samples}
            if self.is_general and len(tried - {0}) < 2 and tried != {0, 1}:
                return (
                    f"but it is tried only at {name}={max(tried, key=abs):g}: add `for {name} in "
                    "(...)` to its tag, or end the formula with the number that it comes to"
                )
        return None

    def _slip(self, read: set[str]) -> str | None:
        if self.is_condition and all(value for value, _ in self.samples):
            return None  # a bound that always holds has other true neighbours
        if not (self.is_general or self.tag.looped):
            return None
        reach = self.scope | self.bound
        names = sorted((read | self.bound.keys()) & reach.keys())
        tables = sorted(n for n in {*names, *self.tag.value_reads} if _is_table(reach.get(n)))
        for row, old, new in slips(self.formula.row, names, tables):
            slipped = Formula(row)
            if self._is_tested(slipped) and self._passes(slipped):
                return (
                    f"but its tag is too weak: it also passes with {spelling(new)} for "
                    f"{spelling(old)}. Add samples that tell the two apart"
                )
        return None

    def _is_tested(self, slipped: Formula) -> bool:
        """Whether the slip lies in a side with variables that the tag speaks of."""
        if self.is_condition:
            return True
        pairs = enumerate(
            zip(self.formula.sides[: self.formula.equal], slipped.sides, strict=False)
        )
        return any(a != b and k not in self.labels and not is_constant(a) for k, (a, b) in pairs)

    def _passes(self, slipped: Formula) -> bool:
        try:
            with np.errstate(all="ignore"):
                return self._disagreement(slipped, set()) is None
        except Exception:  # whatever a page's own function raises, the slip is caught
            return False


def _is_table(value: Any) -> bool:
    """Whole numbers in a row, such as labels, which can stand where an index does."""
    is_row = isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim == 1)
    return is_row and all(isinstance(entry, int | np.integer) for entry in value)
