"""A page's prose with one mark for each piece, for the rules that read between the pieces."""

import re

from .page import Fault, Page, Piece

# Marks: a checked quantity, a statement, a list marker, and any other piece.
N, STATEMENT, ITEM, OTHER = "\ue000\ue001\ue002\ue003"

_NO_EMPHASIS = re.compile(r"(?:\s(?=\* )|-->(?=\*\d))(?P<star>\*)")  # a bullet, or a product


class Outline:
    """A page's prose without emphasis. `offsets` leads from each character back to the page."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.pieces = {piece.start: piece for piece in page.pieces}
        characters: list[tuple[int, str]] = []
        done = 0
        for piece in page.pieces:
            characters += enumerate(page.text[done : piece.start], done)
            characters += [(piece.start, character) for character in _mark(piece)]
            done = piece.match.end()
        characters += enumerate(page.text[done:], done)
        stars = {found.start("star") for found in _NO_EMPHASIS.finditer(page.text)}
        kept = [(at, c) for at, c in characters if c not in "*[" or at in stars]
        self.offsets = [at for at, _ in kept]
        self.text = "".join(character for _, character in kept)

    def piece(self, place: int) -> Piece:
        return self.pieces[self.offsets[place]]

    def is_result(self, place: int) -> bool:
        """Whether this is a checked quantity, and more than a constant such as `THRESHOLD`."""
        return self.text[place] == N and not re.fullmatch(
            r"[A-Z_]{2,}(\[.*\])?", self.piece(place).tag
        )

    def fault(self, start: int, end: int, problem: str) -> Fault:
        """A fault that quotes these characters of the outline as the reader sees them."""
        seen = (
            self.piece(place).seen if character in (N, OTHER) else character
            for place, character in enumerate(self.text[start:end], start)
        )
        says = " ".join("".join(seen).split())
        return self.page.fault(self.offsets[start], f'the page says "{says}", {problem}')


def _mark(piece: Piece) -> str:
    match piece.kind:
        case "number":
            return N
        case "math":
            return N if piece["math_sign"] == "=" and piece["inline"] else OTHER
        case "word":
            return N if piece.is_quantity else OTHER
        case "markup":
            is_words = piece.text[0].isalpha() or piece.text.startswith("<br")
            return piece["name"] or OTHER * is_words
        case "statement":
            return STATEMENT
        case "item":
            return ITEM
        case "code" | "stray":
            return OTHER
    return "\n\n"
