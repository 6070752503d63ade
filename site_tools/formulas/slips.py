"""The slips that an author could make in a formula. A tag that lets one pass is too weak."""

from collections.abc import Iterator
from dataclasses import replace

from .mathml import CASE_WORDS, FUNCTION_NAMES, Token, symbol

_OTHERS = {
    "+": "−", "−": "+", "⋅": "/+", "·": "/+", "×": "/+", "/": "×", "÷": "×", "∑": "∏", "∏": "∑",
    "min": ["max"], "max": ["min"], "∩": "∪", "∪": "∩", "<": ">", ">": "<", "≤": "≥", "≥": "≤",
}  # fmt: skip
_STRICTNESS = {"<": "≤", "≤": "<", ">": "≥", "≥": ">"}
_ROUNDINGS = {"⌊": "⌈", "⌋": "⌉", "⌈": "⌊", "⌉": "⌋"}

Slip = tuple[list[Token], list[Token], list[Token]]  # the whole row, what left it, what came in


def slips(
    row: list[Token], names: list[str], tables: list[str], top: bool = True
) -> Iterator[Slip]:
    """The row with one symbol, index, number or operator changed, in every way.

    A symbol becomes each of `names`. An index j also becomes c_j, for each c of `tables`.
    """
    for k, token in enumerate(row):
        for length, new in _changes(row[k:], names, tables, top):
            yield [*row[:k], *new, *row[k + length :]], row[k : k + length], new
        others = [table for table in tables if table != row[k - 1].text]  # nobody writes c_{c_j}
        for n, part in enumerate(token.parts):
            for changed, old, new in slips(part, names, others, top=False):
                if not (token.kind == "_" and old[0].text == "0"):  # a first term may be nothing
                    parts = (*token.parts[:n], changed, *token.parts[n + 1 :])
                    yield [*row[:k], replace(token, parts=parts), *row[k + 1 :]], old, new
    rounded = [replace(t, text=_ROUNDINGS.get(t.text, t.text)) for t in row]
    if rounded != row:
        yield rounded, row, rounded


def _changes(
    rest: list[Token], names: list[str], tables: list[str], top: bool
) -> Iterator[tuple[int, list[Token]]]:
    """What could stand for the first few tokens of `rest`, with how many it replaces."""
    token, following = rest[0], "".join(t.text for t in rest[1:2])
    if token.kind == "number" and token.text.isdigit():
        yield 1, [Token("number", str(int(token.text) + 1))]
    elif token.kind == "name" and token.text not in FUNCTION_NAMES | CASE_WORDS:
        length = len(rest[:2]) if symbol(rest[:2]) in names else 1
        for name in names:
            if name != symbol(rest[:length]):
                yield length, [Token("name", name)]
        if rest[1:] and rest[1].kind == "_":
            yield 2, rest[1].parts[0]
        else:
            for table in tables:
                yield 1, [Token("name", table), Token("_", parts=([token],))]
    elif following != ("0" if token.text in "+−" else "1") or token.text in _STRICTNESS:
        # The two sides of a case may meet at its boundary, so only a formula's own < becomes ≤.
        for other in [*_OTHERS.get(token.text, ""), *_STRICTNESS.get(token.text, "") * top]:
            yield 1, [replace(token, text=other)]
