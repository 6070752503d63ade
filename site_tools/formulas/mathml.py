"""Render TeX as MathML, and read that same MathML back as a flat list of tokens."""

import html
from dataclasses import dataclass
from xml.etree.ElementTree import Element, fromstring

from math_core import LatexToMathML

_RENDERER = LatexToMathML(fancy_error=False)
_ACCENTS = {"ˆ": "hat", "^": "hat", "¯": "bar", "‾": "bar", "˜": "tilde", "~": "tilde"}
_GROUPS = {"mfrac": "fraction", "msqrt": "root"}
_SCRIPTS = {"msub": "_", "msup": "^", "msubsup": "_^", "munder": "_", "munderover": "_^"}


class NotationError(ValueError):
    """The checker cannot read this, which is a fault and never a pass."""


@dataclass(frozen=True)
class Token:
    """A `number`, a `name`, a `sign`, or a structure whose `parts` are lists of tokens."""

    kind: str
    text: str = ""
    parts: tuple[list["Token"], ...] = ()


def render(tex: str, display: bool = False) -> str:
    return _RENDERER.convert_with_local_state(tex, displaystyle=display)


def tokens(tex: str) -> list[Token]:
    return _flatten(fromstring(render(tex).replace("&ApplyFunction;", "")))


def walk(row: list[Token]) -> list[Token]:
    """The tokens at every depth."""
    return [found for t in row for found in [t, *(x for part in t.parts for x in walk(part))]]


def _flatten(node: Element) -> list[Token]:
    text, parts = html.unescape(node.text or "").strip(), [_flatten(child) for child in node]
    joined = [token for part in parts for token in part]
    match node.tag:
        case "math" | "mrow" | "mspace" | "mtr" | "mtd":
            return joined
        case "mn":
            return [Token("number", text)]
        case "mi" | "mtext" if text.replace(" ", "_").replace("\xa0", "_").isidentifier():
            return [Token("name", "_".join(text.split()))]
        case "mo" | "mi":
            return [Token("sign", text)] if text else []
        case "mfrac" | "msqrt" if "linethickness" not in node.attrib:
            return [
                Token(_GROUPS[node.tag], parts=tuple(parts) if node.tag == "mfrac" else (joined,))
            ]
        case "msub" | "msup" | "msubsup" | "munder" | "munderover":
            scripts = zip(_SCRIPTS[node.tag], parts[1:], strict=True)
            return parts[0] + [Token(mark, parts=(part,)) for mark, part in scripts]
        case "mover" if len(joined) == 2 and joined[1].text in _ACCENTS:
            return [Token("name", f"{joined[0].text}_{_ACCENTS[joined[1].text]}")]
        case "mtable" if node.get("displaystyle") == "true":  # aligned: one chain, on several lines
            return joined
        case "mtable":
            rows = [[Token("list", parts=tuple(map(_flatten, row)))] for row in node]
            return [Token("list", parts=tuple(rows))]
    raise NotationError(f"the checker does not know the notation <{node.tag}>{text}")
