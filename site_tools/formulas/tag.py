"""The Python in a hidden tag: `[symbol =] value [for ...] [where name=value, ...]`."""

import ast
import builtins
import re
from typing import Any

from .shown import describe

Sample = tuple[Any, dict[str, Any]]  # a tag's value, and the names that the tag bound for it

MEASURES = {
    "iou": "iou", "giou": "giou", "ap": "ap", "ap50": "ap50", "ap75": "ap75", "ar": "ar",
    "average_precision": "ap", "precision": "p", "recall": "r", "f1": "f1",
}  # fmt: skip
"""What the code calls a measure, and its symbol in lower case. No tag may mix these up."""


class Tag:
    def __init__(self, text: str) -> None:
        named = re.match(r"(\w+(?:[\[(][^=]*?[\])])?) ?=(?!=)", text)
        self.symbol = named[1] if named else ""
        code, _, where = text[named.end() if named else 0 :].partition(" where ")
        if re.search(r"\blambda ?(=|in\b)", text):
            raise ValueError("Python reserves the word lambda: write lambda_ in a tag")
        tree = ast.parse(f"[{code}]", mode="eval").body
        self._loops = tree.generators if isinstance(tree, ast.ListComp) else []
        self._value = tree.elt if isinstance(tree, ast.ListComp) else _parse(code)
        self._where = _parse(f"dict({where})")
        self.looped = set[str]().union(*(_names(loop.target) for loop in self._loops))
        self.reads = (_names(tree) | _names(self._where)) - self.looped
        self.value_reads = _names(self._value)
        calls = [
            node for node in ast.walk(tree) if isinstance(node, ast.Call) and not _is_builtin(node)
        ]
        self.passes = set[str]().union(*map(_names, calls)) - self.looped

    def samples(self, scope: dict[str, Any]) -> list[Sample]:
        if not self.value_reads:
            raise ValueError("its tag is a constant, which checks nothing")
        pairs = "".join(f"{name!r}: {name}, " for name in sorted(self.looped))
        value, where = ast.unparse(self._value), ast.unparse(self._where)
        clauses = "".join(map(ast.unparse, self._loops))
        samples: list[Sample] = eval(f"[(({value}), {{{pairs}**{where}}}) {clauses}]", scope)
        if not samples:
            raise ValueError("its tag loops over nothing")
        return samples

    def is_called(self, name: str, rest: str) -> bool:
        """Whether a symbol, with the `rest` of its indices and arguments, names the value.

        It does if the tag starts with it. It also does if the outermost call or attribute has it
        for its last word or initials: IoU for `shifted_iou(w, d)`, FL(p) for `focal_loss(p, 2)`.
        """
        if self.symbol:
            return _bare(self.symbol) == _bare(name + rest)
        called, arguments = self._head()
        words = called.lower().split("_")
        names = {"".join(words), words[-1], "".join(word[:1] for word in words)}
        if called in MEASURES or not name.isupper():  # U is a union, but I is no IoU
            names = {found for found in names if len(found) > 1} | {MEASURES.get(called, called)}
        tails = ["".join(arguments[:n]) for n in range(len(arguments) + 1)]
        whole = _bare(name + rest)
        return any(
            whole[: len(n)].lower() == n and whole[len(n) :] == _bare(tail)
            for n in names
            for tail in tails
        )

    def is_another_measure(self, name: str) -> bool:
        """Whether this is the symbol of one measure, while the tag computes another."""
        called = self._head()[0]
        computed = MEASURES.get(called) or MEASURES.get(called.rpartition("_")[2])
        symbol = name.lower()
        return (
            bool(computed)
            and symbol in MEASURES.values()
            and not (str(computed).startswith(symbol) or symbol.startswith(str(computed)))
        )

    def _head(self) -> tuple[str, list[str]]:
        """The name of the outermost call, attribute or array, and its arguments or indices."""
        node, arguments = self._value, list[ast.expr]()
        while isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("float", "round"):
            node = node.args[0]
        while isinstance(node, ast.Call | ast.Subscript):
            arguments = node.args if isinstance(node, ast.Call) else [node.slice]
            node = node.func if isinstance(node, ast.Call) else node.value
        return getattr(node, "attr", getattr(node, "id", "")), [*map(ast.unparse, arguments)]


def at(bound: dict[str, Any]) -> str:
    """Which sample this is, for a message."""
    numbers = [f"{k}={describe(v)}" for k, v in bound.items() if isinstance(v, int | float)]
    return f" at {', '.join(numbers)}" if numbers else ""


def _parse(code: str) -> ast.expr:
    return ast.parse(code.strip(), mode="eval").body


def _names(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def _is_builtin(call: ast.Call) -> bool:
    return isinstance(call.func, ast.Name) and hasattr(builtins, call.func.id)


def _bare(symbol: str) -> str:
    """`C_{ij}`, `C[i, j]` and `C(i, j)` are spelt alike."""
    return re.sub(r"[_{}()\[\], ]", "", symbol).replace("−", "-")
