"""Make the scene that a `<!--live ...-->` tag asks for, and judge its first state."""

import json
import tomllib
from collections.abc import Iterator

from sybil import Document, Example, Region

from course_code.messages import Language, topic, translate

from .. import DOCS
from ..browser.live import Plain, view
from . import movable
from .labels import example_names
from .page import Page, Piece

# The words that each kind shares with the still figures, by topic of the catalogue.
_BORROWED = {
    "squares": "common.match common.no_match overlap.intersection overlap.union scenes.matching",
    "cups": "terms.correct terms.wrong_class terms.mislocated terms.both terms.duplicate "
    "terms.background terms.missed",
    "ranking": "common.image common.precision common.recall curves.all_point_ap",
    "slots": "sets.terms",
}


class Live:
    """The Sybil parser and evaluator. `scenes` maps each tag's offset to its scene, as JSON."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.scenes: dict[int, str] = {}

    def __call__(self, document: Document) -> Iterator[Region]:
        for piece in self.page.pieces:
            if piece.kind == "live":
                yield Region(*piece.match.span(), piece, self.make)

    def make(self, example: Example) -> str | None:
        piece: Piece = example.parsed
        if not any(p.kind == "figure" and p.match.end() == piece.start for p in self.page.pieces):
            return "a live tag goes straight after a figure's tag, with no space between them"
        made = eval(piece.tag, {**example.namespace, "movable": movable})
        if not isinstance(made, dict) or made.get("kind") not in _BORROWED:
            return f"expected a scene, such as movable.cups(...), got {made!r}"
        if self.page.is_chinese and (new := set(made.get("classes", [])) - example_names().keys()):
            return f"the live figure says {sorted(new)}, with no translation in docs/zh/labels"
        text = json.dumps(_worded(made, "zh" if self.page.is_chinese else "en"), ensure_ascii=False)
        scene = json.loads(text)
        met = view(scene, scene["start"]).met
        for name in made["challenges"]:
            if name not in met:
                return f"this scene has no challenge {name!r}; it has {sorted(met)}"
            if met[name]:
                return f"the challenge {name!r} is met before the reader has moved anything"
        self.scenes[piece.start] = text
        return None


def _worded(scene: Plain, language: Language) -> Plain:
    """The scene with all that it will say, in one language."""
    own = tomllib.loads((DOCS / "live.toml").read_text(encoding="utf-8"))
    words = own["every"] | own[scene["kind"]]
    for key in _BORROWED[scene["kind"]].split():
        file, name = key.split(".")
        words[name] = topic(f"figures/{file}")[name]
    rivals = [scene["names"][row] for row in scene.get("rivals", [])] or ["", ""]
    challenges = [
        {"name": name}
        | {
            part: text[language].format(winner=rivals[0], loser=rivals[1])
            for part, text in own["challenges"].get(name, {}).items()
        }
        for name in scene["challenges"]
    ]
    named: Plain = {
        key: [example_names()[name] if language == "zh" else name for name in scene[key]]
        for key in ("classes", "truth_names")
        if key in scene
    }
    return {
        **scene,
        **named,
        "words": {name: text[language] for name, text in words.items()},
        "challenges": challenges,
        "names": [translate(name, language) for name in scene["names"]],
    }
