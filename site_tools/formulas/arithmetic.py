"""Work out the value of one side of a formula, from its MathML tokens."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from .mathml import NotationError, Token
from .shown import Shown

_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "log": math.log, "ln": math.log, "exp": math.exp, "min": min, "max": max,
}  # fmt: skip
_OVER_RANGE: dict[str, Callable[..., Any]] = {"∑": sum, "∏": math.prod, "min": min, "max": max}
_BRACKETS: dict[str, tuple[str, Callable[[Any], Any]]] = {
    "(": (")", lambda inside: inside),
    "[": ("]", lambda inside: inside),
    "|": ("|", abs),
    "⌊": ("⌋", math.floor),
    "⌈": ("⌉", math.ceil),
    "‖": ("‖", np.ravel),
}


def value_of(tokens: list[Token], scope: Mapping[str, Any]) -> Any:
    """A number, or a list where there are commas."""
    reader = _Reader(tokens, scope)
    value = reader.listing()
    if reader.rest:
        raise NotationError(f"the checker does not know the notation {reader.rest[0].text!r} here")
    return value


def symbol(tokens: list[Token]) -> str | None:
    """The Python name of a lone symbol, such as `w` or `x_1`; None for anything else."""
    if [token.kind for token in tokens] == ["name"]:
        return tokens[0].text
    if [token.kind for token in tokens] == ["name", "_"]:
        script = tokens[1].parts[0]
        if all(token.kind in ("name", "number") for token in script):
            return f"{tokens[0].text}_{''.join(token.text for token in script)}"
    return None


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
        sign = self.take("+", "−")
        total = -self.term() if sign and sign.text == "−" else self.term()
        while sign := self.take("+", "−"):
            total = np.add(total, self.term()) if sign.text == "+" else total - self.term()
        return total

    def term(self) -> Any:
        value = self.product()
        while sign := self.take("⋅", "·", "×", "/"):
            value = value / self.product() if sign.text == "/" else value * self.product()
        return value

    def product(self) -> Any:
        """Factors side by side. A number can only come first."""
        value = self.power()
        while self.rest and self.rest[0].text not in self.closers[-1:]:
            following = self.rest[0]
            if following.kind in ("number", "sign") and following.text not in (
                *_BRACKETS,
                "∑",
                "∏",
            ):
                break
            value = value * self.power()
        return value

    def power(self) -> Any:
        base = self.atom()
        exponent = self.take("^")
        return base ** self.part(exponent) if exponent else base

    def atom(self) -> Any:
        if not self.rest:
            raise NotationError("the formula stops short")
        token = self.rest.pop(0)
        if token.kind == "number":
            return Shown.read(token.text + ("%" if self.take("%") else ""))
        if token.kind == "fraction":
            return self.part(token, 0) / self.part(token, 1)
        if token.kind == "root":
            return math.sqrt(self.part(token))
        if token.kind == "list":
            return [value_of(part, self.scope) for part in token.parts]
        if token.text in _BRACKETS:
            return self.bracketed(token.text)
        if token.text in _OVER_RANGE and (limits := self.take("_")):
            return self.over_range(_OVER_RANGE[token.text], limits.parts[0])
        if token.text in _FUNCTIONS:
            argument = self.atom() if self.rest and self.rest[0].text == "(" else self.power()
            return _FUNCTIONS[token.text](argument)
        if token.kind == "name":
            return self.named(token)
        raise NotationError(f"the checker does not know the notation {token.text or token.kind!r}")

    def part(self, token: Token, index: int = 0) -> Any:
        return value_of(token.parts[index], self.scope)

    def bracketed(self, opener: str) -> Any:
        closer, apply = _BRACKETS[opener]
        self.closers.append(closer)
        inside = apply(self.listing())
        if not self.take(self.closers.pop()):
            raise NotationError(f"{opener} is not closed by {closer}")
        if opener == "‖":
            order = self.take("_")
            return np.linalg.norm(inside, float(self.part(order)) if order else 2)
        return inside

    def over_range(self, combine: Callable[..., Any], limits: list[Token]) -> Any:
        """A sum, product, minimum or maximum over `_{k=first}^{last}` or `_{first ≤ k ≤ last}`."""
        signs = [at for at, token in enumerate(limits) if token.text in ("=", "≤")]
        if signs == [1] and limits[1].text == "=" and (above := self.take("^")):
            first, name, last = limits[2:], limits[0], above.parts[0]
        elif [limits[at].text for at in signs] == ["≤", "≤"] and signs[1] == signs[0] + 2:
            first, name, last = limits[: signs[0]], limits[signs[0] + 1], limits[signs[1] + 1 :]
        else:
            raise NotationError(r"write the range as _{k=1}^{n} or _{1 \le k \le n}")
        start, end = (_whole(value_of(limit, self.scope)) for limit in (first, last))
        values, body = [], self.rest
        for k in range(start, end + 1):
            reader = _Reader(body, {**self.scope, name.text: k})
            reader.closers = self.closers
            values.append(reader.term())
            self.rest = reader.rest
        if not values:
            raise NotationError("the range is empty")
        return combine(values)

    def named(self, name: Token) -> Any:
        """`x_1` is the name x_1, or else x[1]. Brackets call a function and index an array."""
        script = self.take("_")
        whole_name = symbol([name, script]) if script else name.text
        if whole_name in self.scope:
            value = self.scope[str(whole_name)]
        elif script and name.text in self.scope:
            row = script.parts[0]
            letters = all(token.kind == "name" for token in row)  # C_{ij} is C[i, j]
            at = [value_of([t], self.scope) for t in row] if letters else self.part(script)
            value = _entry(self.scope[name.text], at)
        else:
            raise NotationError(f"nothing gives {whole_name or name.text} a value")
        if (callable(value) or np.ndim(value)) and self.take("("):
            inside = self.bracketed("(")
            if not callable(value):
                return _entry(value, inside)
            return value(*inside) if isinstance(inside, list) else value(inside)
        return np.asarray(value) if isinstance(value, list | tuple) else value


def _entry(array: Any, at: Any) -> Any:
    index = tuple(map(_whole, np.ravel(at)))
    if min(index) < 0:
        raise NotationError(f"the index {min(index)} is negative")
    return np.asarray(array)[index]


def _whole(value: Any) -> int:
    if value != int(value):
        raise NotationError(f"{value} is not a whole number")
    return int(value)
