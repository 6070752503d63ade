"""Render TeX as MathML, and read that same MathML back as a flat list of tokens."""

import html
import re
import unicodedata
from dataclasses import dataclass
from xml.etree.ElementTree import Element, fromstring

from math_core import LatexToMathML

_RENDERER = LatexToMathML(fancy_error=False)
_ACCENTS = {
    "ˆ": "hat",
    "^": "hat",
    "¯": "bar",
    "‾": "bar",
    "\u0332": "bar",
    "˜": "tilde",
    "~": "tilde",
}
_MARKS = {"′": "prime", "∗": "star", "*": "star"}
_GROUPS = {"mfrac": "fraction", "mroot": "root"}
_SCRIPTS = {"msub": "_", "msup": "^", "msubsup": "_^", "munder": "_", "munderover": "_^"}
_GREEK = re.compile(r"GREEK (SMALL|CAPITAL) LETTER (\w+)")

FUNCTION_NAMES = {"log", "ln", "exp", "sin", "cos", "tan", "arctan", "tanh", "min", "max"}
CASE_WORDS = {"if", "for", "when", "and", "otherwise", "else"}


class NotationError(ValueError):
    """The checker cannot read this, which is a fault and never a pass."""


@dataclass(frozen=True)
class Token:
    """A `number`, a `name`, a `sign`, or a structure whose `parts` are lists of tokens."""

    kind: str
    text: str = ""
    parts: tuple[list["Token"], ...] = ()


_GAP = Token("gap")  # a wide space or a new line


def unknown(notation: str) -> NotationError:
    return NotationError(
        f"the checker does not know the notation {notation!r} here. Write it with arithmetic, "
        r"\sum, \prod, \min, \max or cases, or as a function \mathrm{f}(x) with `where f=...`"
    )


def render(tex: str, display: bool = False) -> str:
    tight = re.sub(r"(?<![\d.,])[1-9]\d{0,2}(,\d{3})+(?!\d)", _thousands, tex)
    return _RENDERER.convert_with_local_state(tight, displaystyle=display)


def _thousands(number: re.Match[str]) -> str:
    """Set 1,200 without a space after its comma, except in brackets, where it is a list."""
    before = number.string[: number.start()]
    is_listed = len(re.findall(r"[(\[]|\\\{", before)) > len(re.findall(r"[)\]]|\\\}", before))
    return number[0] if is_listed else number[0].replace(",", "{,}")


def tokens(tex: str) -> list[Token]:
    return _as_read(_flatten(fromstring(render(tex).replace("&ApplyFunction;", ""))))


def walk(row: list[Token]) -> list[Token]:
    """The tokens at every depth."""
    return [found for t in row for found in [t, *(x for part in t.parts for x in walk(part))]]


def symbol(tokens: list[Token]) -> str | None:
    """The Python name of a lone symbol, such as `w` or `x_1`; None for anything else."""
    if [token.kind for token in tokens] == ["name"]:
        return tokens[0].text
    if [token.kind for token in tokens] == ["name", "_"]:
        script = tokens[1].parts[0]
        if all(token.kind in ("name", "number") for token in script):
            return f"{tokens[0].text.rstrip('_')}_{''.join(token.text for token in script)}"
    return None


def spelling(row: list[Token]) -> str:
    """The tokens as plain text, for a message."""
    return "".join(
        t.text or t.kind + "".join(f"{{{spelling(part)}}}" for part in t.parts) for t in row
    )


def _flatten(node: Element) -> list[Token]:
    text, parts = html.unescape(node.text or "").strip(), [_flatten(child) for child in node]
    joined = [token for part in parts for token in part]
    match node.tag:
        case "mspace":
            return [_GAP] * (float(node.get("width", "0").removesuffix("em")) >= 1)
        case "mrow" if [t.text for t in joined] == ["{", "", "\u2063"] and joined[1].parts:
            return [Token("cases", parts=joined[1].parts)]
        case "math" | "mrow" | "mtr" | "mtd":
            return joined
        case "mn":
            return [Token("number", text)]
        case "mi" if text in ("arg", "lim", "sup", "inf", "det", "lg"):
            raise unknown(text)
        case "mi" | "mtext" if (name := _name(text.rstrip(".,"))).isidentifier():
            return [Token("name", name)]
        case "mo" if text == "," and node.get("rspace") == "0":
            return [Token("tight", text)]
        case "mo" | "mi":
            return [Token("sign", text)] if text else []
        case "msqrt":
            return [Token("root", parts=(joined, [Token("number", "2")]))]
        case "mfrac" | "mroot" if "linethickness" not in node.attrib:
            return [Token(_GROUPS[node.tag], parts=tuple(parts))]
        case "msup" | "msubsup" if len(parts[0]) == 1 and spelling(parts[-1]) in _MARKS:
            marked = Token("name", f"{joined[0].text}_{_MARKS[joined[-1].text]}")
            return [marked, *(Token("_", parts=(part,)) for part in parts[1:-1])]
        case "msub" | "msup" | "msubsup" | "munder" | "munderover":
            scripts = zip(_SCRIPTS[node.tag], parts[1:], strict=True)
            return parts[0] + [Token(mark, parts=(part,)) for mark, part in scripts]
        case "mover" if len(joined) == 2 and joined[1].text in _ACCENTS:
            return [Token("name", f"{joined[0].text}_{_ACCENTS[joined[1].text]}")]
        case "mtable" if node.get("displaystyle") == "true":  # aligned: one chain, on several lines
            return [token for part in parts for token in [*part, _GAP]]
        case "mtable":
            rows = [[Token("list", parts=tuple(map(_flatten, row)))] for row in node]
            return [Token("list", parts=tuple(rows))]
    raise unknown(text or f"<{node.tag}>")


def _name(text: str) -> str:
    """A symbol as a tag spells it: in plain letters, and a Greek letter by its name."""
    name = unicodedata.normalize("NFKC", "_".join(text.split())).replace("\ufe00", "")
    if len(name) == 1 and (greek := _GREEK.fullmatch(unicodedata.name(name, ""))):
        name = greek[2].replace("LAMDA", "LAMBDA")
        return name.title() if greek[1] == "CAPITAL" else name.lower().replace("lambda", "lambda_")
    return name


def _as_read(row: list[Token]) -> list[Token]:
    """Join what a reader takes for one thing: the groups of 1,200, the parts of F1 and of Δx."""
    read: list[Token] = []
    for token in row:
        token = Token(token.kind, token.text, tuple(map(_as_read, token.parts)))
        last = read[-1] if read else _GAP
        comma = last.kind == "tight"
        head = read[-1 - comma].text if len(read) > comma else ""
        if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?", number := f"{head},{token.text}"):
            read[-1 - comma :] = [Token("number", number)]
        elif (
            last.kind == "name"
            and token.text.isdigit()
            and last.text not in FUNCTION_NAMES | CASE_WORDS
        ):
            read[-1] = Token("name", last.text + token.text)
        elif last.text == "Delta" and token.kind == "name":
            read[-1] = Token("name", f"Delta_{token.text}")
        else:
            read.append(token)
    for before, token, after in zip(read, read[1:], read[2:], strict=False):
        if token == _GAP and not (_joins(before) or _joins(after)):
            raise NotationError(
                "a wide space or a new line parts two formulas: give each its own $"
            )
    return [token for token in read if token != _GAP]


def _joins(token: Token) -> bool:
    return token == _GAP or token.text in {*"+−⋅·×÷/=≈<>≤≥,."}
