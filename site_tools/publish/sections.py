"""Cut an edition's pages into the sections that search leads to, as plain text."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from urllib.parse import urljoin
from xml.etree import ElementTree

_GLOSSARY = "glossary/"
_HEADING = re.compile(r'(?s)<h[1-3] id="([^"]*)"[^>]*>(.*?)</h[1-3]>')
_UNREAD = re.compile(r'(?s)<pre\b.*?</pre>|<a class="headerlink".*?</a>|<summary>.*?</summary>')
_RAISED = str.maketrans("0123456789−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
_LOOSE = " =≈<>≤≥+−,.;"  # what binds less tightly than a fraction's stroke
_ACCENTS = {"˜": "\u0303", "ˆ": "\u0302", "^": "\u0302", "¯": "\u0304", "‾": "\u0304"}
_LOWERED = str.maketrans("0123456789−", "₀₁₂₃₄₅₆₇₈₉₋")


@dataclass
class Section:
    url: str
    page: str
    title: str
    paragraphs: list[str]
    names: list[str] = field(default_factory=list)
    """What the glossary calls the terms that are explained here, in either language."""


def sections(pages: dict[str, str]) -> list[Section]:
    """`pages` maps addresses to HTML. Each row of the glossary joins the section it links to."""
    found = {s.url: s for url, content in pages.items() for s in _cut(url, content)}
    for term, meaning in re.findall(r"<td>(.*)</td>\n<td>(.*)</td>", pages.get(_GLOSSARY, "")):
        link = re.findall(r'href="([^"]*)"', term)[0]
        # A link that leads nowhere is for MkDocs to report.
        if section := found.get(urljoin(f"/{_GLOSSARY}", link)[1:]):
            names = re.split("<br ?/?>", term)
            others = [name for _, name in re.findall(r"<(em|code)>(.*?)</\1>", meaning)]
            for name in map(_plain, names + others):  # "average precision (AP)" is two names
                section.names += filter(None, re.split(r" ?[()（）]", name))
            section.paragraphs.append(f"{_plain(names[0])}: {_plain(meaning)}")
    return list(found.values())


def _cut(url: str, content: str) -> Iterator[Section]:
    if url == _GLOSSARY:
        content = content.partition("<table")[0]
    _, *parts = _HEADING.split(_UNREAD.sub("", content))
    for at in range(0, len(parts), 3):
        anchor, title, body = parts[at : at + 3]
        rows = re.split(r"</(?:p|li|tr|h\d)>", re.sub(r"</t[dh]>\s*(?=<t[dh])", " · ", body))
        paragraphs = list(filter(None, map(_plain, rows)))
        yield Section(f"{url}#{anchor}" if at else url, _plain(parts[1]), _plain(title), paragraphs)


def _plain(markup: str) -> str:
    markup = re.sub(r"(?s)<math\b.*?</math>", lambda math: html.escape(linear(math[0])), markup)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", re.sub("<br ?/?>", " ", markup))).split())


def linear(mathml: str) -> str:
    """A formula on one line, with the brackets that it then needs: 32², (w−d)/(w+d)."""
    # XML knows few of HTML's entities.
    xml = re.sub(r"&\w+;", lambda entity: html.escape(html.unescape(entity[0])), mathml)
    return " ".join(_line(ElementTree.fromstring(xml)).split())


def _line(node: ElementTree.Element) -> str:
    parts = [_line(child) for child in node]
    match node.tag.rpartition("}")[2], parts:
        case "mfrac", [above, below]:
            return f"{_grouped(above)}/{_grouped(below)}"
        case "mover", [base, mark] if not mark.isalnum():
            return base + _ACCENTS.get(mark, mark)
        case "msup" | "mover", [base, power]:
            return base + _script(power, "^", _RAISED)
        case "msub" | "munder", [base, index]:
            return base + _script(index, "_", _LOWERED)
        case "msubsup" | "munderover", [base, index, power]:
            return base + _script(index, "_", _LOWERED) + _script(power, "^", _RAISED)
        case "msqrt", _:
            return f"√({_joined(node, parts)})"
        case "mroot", [base, degree]:
            return f"({base})^(1/{_grouped(degree)})"
        case "mtable", _:
            return "; ".join(parts)
        case "mtr", _:
            return " ".join(parts)
        case "mspace", _:
            return " "
        case "mi" | "mo", [] if re.fullmatch(r"[a-z]{2,}", node.text or ""):
            return f"{node.text} "  # log p
    return re.sub("[\u2061-\u2064]", " ", node.text or "") + _joined(node, parts)


def _joined(row: ElementTree.Element, parts: list[str]) -> str:
    """Side by side, a fraction or a script would swallow its neighbour: ½x is not 1/2x."""
    text = ""
    for at, part in enumerate(parts):
        before, after = "".join(parts[:at])[-1:], "".join(parts[at + 1 :])[:1]
        is_clear = before in f"({_LOOSE}" and after in f"){_LOOSE}"
        if row[at].tag.endswith("mfrac") and not is_clear:
            part = f"({part})"
        text += part + " " * bool(re.search(r"[_^]\w+$", part) and after.isalnum())
    return text


def _grouped(text: str) -> str:
    return text if re.fullmatch(r"[\d.]+|[^\W\d]", text) else f"({text})"


def _script(text: str, sign: str, digits: dict[int, int]) -> str:
    return text.translate(digits) if re.fullmatch(r"−?\d+", text) else sign + _grouped(text)
