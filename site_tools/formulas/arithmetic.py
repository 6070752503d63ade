"""Work out the value of one side of a formula, from its MathML tokens."""

import math
from collections import ChainMap
from collections.abc import Callable, Iterable, Mapping
from itertools import count
from typing import Any

import numpy as np

from .mathml import CASE_WORDS, FUNCTION_NAMES, NotationError, Token, symbol, unknown, walk
from .operations import BRACKETS, FUNCTIONS, OVER_RANGE, SUMS, TERMS, entry, operand, whole
from .relations import RELATIONS, Interval, holds, split
from .shown import Shown

_LONGEST = 10_000


class NoValueError(NotationError):
    def __init__(self, name: str) -> None:
        super().__init__(
            f"nothing gives {name} a value: add `where {name}=...` to a tag, "
            r"or write a symbol of several letters as \mathrm{IoU}"
        )
        self.name = name


def value_of(tokens: list[Token], scope: Mapping[str, Any], commas: bool = False) -> Any:
    """A number, an array or a set. Commas make a list only in brackets, unless `commas`."""
    reader = _Reader(tokens, scope)
    value = reader.listing() if commas else reader.sum()
    if reader.take(","):
        raise NotationError("put a list in brackets, and each formula in its own $")
    if reader.rest:
        raise unknown(reader.rest[0].text or reader.rest[0].kind)
    return value


def values_of(
    sides: list[list[Token]], relations: list[str], scope: Mapping[str, Any]
) -> list[Any]:
    """Each side of a chain. After ∈, brackets round two ends are an interval."""
    values = []
    for relation, side in zip(["", *relations], sides, strict=True):
        if relation == "∈" and side and side[0].text in ("(", "[") and side[-1].text in (")", "]"):
            low, high = value_of(side[1:-1], scope, commas=True)
            values.append(Interval(low, high, side[0].text + side[-1].text))
        else:
            values.append(value_of(side, scope))
    return values


def _is_true(condition: list[Token], scope: Mapping[str, Any]) -> bool:
    """The condition of a case or of an indicator."""
    for clause in split(condition, {"and"})[0]:
        words = [token for token in clause if token.text not in (*CASE_WORDS, ".")]
        sides, relations = split(
            words[:-1] if words and words[-1].text == "," else words, RELATIONS
        )
        if words and not relations:
            raise NotationError(r"write a condition as a comparison, or as \text{otherwise}")
        values = values_of(sides, relations, scope) if words else []
        if not all(map(holds, values, relations, values[1:])):
            return False
    return True


class _Reader:
    """Recursive descent, from the loosest operation to the tightest."""

    def __init__(self, tokens: list[Token], scope: Mapping[str, Any]) -> None:
        self.rest, self.scope, self.closers = list(tokens), scope, list[str]()

    def take(self, *wanted: str) -> Token | None:
        """Remove and return the next token, if it is one of these signs or scripts."""
        if self.rest and (self.rest[0].text or self.rest[0].kind) in wanted:
            return self.rest.pop(0)
        return None

    def listing(self) -> Any:
        items = [self.sum()]
        while self.take(","):
            items.append(self.sum())
        return items if len(items) > 1 else items[0]

    def sum(self) -> Any:
        total = self.term()
        while sign := self.take(*SUMS):
            total = SUMS[sign.text](operand(total), operand(self.term()))
        return total

    def term(self) -> Any:
        value = self.product()
        while sign := self.take(*TERMS):
            divides = sign.text in "/÷"
            value = TERMS[sign.text](operand(value), self.power() if divides else self.product())
            if divides and self.factor_follows():
                raise NotationError(r"a/bc can be read in two ways: write a/(bc), or use \frac")
        return value

    def product(self) -> Any:
        """Factors side by side. A number can only come first."""
        value = self.power()
        while self.factor_follows():
            value = operand(value) * operand(self.power())
        return value

    def factor_follows(self) -> bool:
        if not self.rest or self.rest[0].text in self.closers[-1:]:
            return False
        following = self.rest[0]
        is_sign = following.kind in ("number", "sign", "tight")
        return not is_sign or following.text in (*BRACKETS, *OVER_RANGE, "𝟙")

    def power(self) -> Any:
        if sign := self.take("+", "−"):
            return -operand(self.power()) if sign.text == "−" else self.power()
        base = self.atom()
        exponent = self.take("^")
        return base ** self.part(exponent) if exponent else base

    def atom(self) -> Any:
        if not self.rest:
            raise NotationError("the formula stops short")
        token = self.rest.pop(0)
        match token.kind:
            case "number":
                return self.number(token)
            case "fraction":
                return self.part(token, 0) / self.part(token, 1)
            case "root":
                inside, degree = self.part(token, 0), self.part(token, 1)
                return math.cbrt(inside) if degree == 3 else math.pow(inside, 1 / degree)
            case "list":
                return [value_of(part, self.scope) for part in token.parts]
            case "cases":
                return self.case(token)
        if token.text in BRACKETS:
            return self.bracketed(token.text)
        if token.text in OVER_RANGE and (limits := self.take("_")):
            return self.over_range(OVER_RANGE[token.text], limits.parts[0])
        if token.text in FUNCTIONS:
            return self.function(token.text)
        if token.text == "𝟙" and self.take("["):
            (condition, *_), _ = split(self.rest, {"]"})
            del self.rest[: len(condition) + 1]
            return int(_is_true(condition, self.scope))
        if token.text == "∞":
            return math.inf
        if token.kind == "name":
            return self.named(token)
        raise unknown(token.text or token.kind)

    def part(self, token: Token, index: int = 0) -> Any:
        return value_of(token.parts[index], self.scope)

    def number(self, token: Token) -> Any:
        """A number, a percentage, or a mixed number such as two and a half."""
        after = walk(self.rest[:1])
        if [inside.kind for inside in after] == ["fraction", "number", "number"]:
            return Shown.read(token.text) + self.atom()
        return Shown.read(token.text + ("%" if self.take("%") else ""))

    def case(self, token: Token) -> Any:
        """The value of the case that applies. Where several do, they must agree."""
        found: list[Any] = []
        for (row,) in token.parts:
            value, condition = row.parts
            is_spare = found and condition[0].text in ("otherwise", "else")
            if not is_spare and _is_true(condition, self.scope):
                found.append(value_of(value[:-1] if value[-1].text == "," else value, self.scope))
        if not found or not np.allclose(found, found[0]):
            raise NotationError("the cases overlap" if found else "none of the cases applies")
        return found[0]

    def function(self, name: str) -> Any:
        """Without brackets, the argument runs on to the next operator or function: log 2x."""
        base, exponent = self.take("_") if name == "log" else None, self.take("^")
        if self.rest and self.rest[0].text in ("(", "[", "{"):
            argument = self.atom()
        else:
            argument = self.power()
            while self.factor_follows() and self.rest[0].text not in (*FUNCTION_NAMES, "∑", "("):
                argument = argument * self.power()
            if self.rest and self.rest[0].text in ("/", "("):
                raise NotationError(
                    f"put the argument of {name} in brackets, to show where it ends"
                )
        value = FUNCTIONS[name](argument) / (math.log(self.part(base)) if base else 1)
        if exponent and self.part(exponent) < 0:
            raise NotationError(f"write 1/{name}(x), or the inverse function by its own name")
        return value ** self.part(exponent) if exponent else value

    def bracketed(self, opener: str) -> Any:
        closer, apply = BRACKETS[opener]
        self.closers.append(closer)
        inside = apply(self.listing())
        if not self.take(self.closers.pop()):
            raise NotationError(f"{opener} is not closed by {closer}")
        if opener == "‖":
            order = self.take("_")
            return np.linalg.norm(inside, float(self.part(order)) if order else 2)
        return inside

    def over_range(self, combine: Callable[..., Any], limits: list[Token]) -> Any:
        """A sum, product, minimum or maximum. A bare index runs through the arrays it indexes."""
        name, indices = self.indices(limits)
        values, body = [], self.rest
        for k in indices:
            reader = _Reader(body, ChainMap({name: k}, self.scope))  # type: ignore[arg-type]
            reader.closers = list(self.closers)
            try:
                values.append(reader.term())
            except IndexError:
                if len(limits) > 1:
                    raise
                break
            self.rest = reader.rest
            if len(limits) == 1 and k > _LONGEST:
                raise NotationError(f"{name} indexes no array, so give its range")
        if not values:
            raise NotationError("the range is empty")
        return combine(values)

    def indices(self, limits: list[Token]) -> tuple[str, Iterable[Any]]:
        sides, relations = split(limits, RELATIONS)
        if not relations and symbol(limits):
            if limits[0] not in walk([t for t in walk(self.rest) if t.kind == "_"]):
                raise NotationError(f"{limits[0].text} indexes no array, so give its range")
            return limits[0].text, count()
        if relations == ["∈"]:
            return limits[0].text, value_of(sides[1], self.scope)
        if relations == ["="] and (above := self.take("^")):
            sides = [sides[1], sides[0], above.parts[0]]
        elif relations != ["≤", "≤"]:
            raise NotationError(r"write the range as _{k=1}^{n}, _{1\le k\le n}, _{k\in S} or _k")
        first, last = (whole(value_of(limit, self.scope)) for limit in sides[::2])
        return str(symbol(sides[1])), range(first, last + 1)

    def named(self, name: Token) -> Any:
        """`x_1` is the name x_1, or else x[1]. Brackets call a function and index an array."""
        script = self.take("_")
        whole_name = symbol([name, script]) if script else name.text
        if whole_name in self.scope:
            value = self.scope[str(whole_name)]
        elif script and name.text in self.scope and not np.isscalar(self.scope[name.text]):
            row = script.parts[0]
            letters = all(token.kind == "name" for token in row)  # C_{ij} is C[i, j]
            at = [value_of(r, self.scope, True) for r in ([[t] for t in row] if letters else [row])]
            value = entry(self.scope[name.text], at)
        elif whole_name == "pi" or (whole_name == "e" and self.rest and self.rest[0].kind == "^"):
            value = getattr(math, whole_name)
        else:
            raise NoValueError(whole_name or name.text)
        if (callable(value) or np.ndim(value)) and self.take("("):
            inside = self.bracketed("(")
            if not callable(value):
                return entry(value, inside)
            return value(*inside) if isinstance(inside, list) else value(inside)
        return operand(value)
