"""The words on figures. They come from the catalogue, which has them in both languages."""

from collections.abc import Callable
from functools import reduce
from typing import Any

from ..messages import Language, Message, say, translate


class Label(Message):
    """A message that is still one after Matplotlib, which calls `str` on all text, has taken it."""

    def __str__(self) -> str:
        return self


def label(key: str, /, **values: Any) -> Label:
    """Fill in the label `topic.name`, from `messages/figures/topic.toml`."""
    return in_language(say(f"figures/{key}", **values), "en")


def joined(*parts: str) -> str:
    """Labels or names in a row, with a dot between them. Empty ones are left out."""
    first, *others = [part for part in parts if part] or [""]
    return reduce(lambda left, right: label("common.joined", left=left, right=right), others, first)


def term(name: str) -> Label:
    """A verdict or a box fault, by its name in the code: `wrong_class` is "wrong class"."""
    return label(f"terms.{name}")


def in_language(message: Message, language: Language, rename: Callable[[str], str] = str) -> Label:
    """A label in that language. The names in it, such as a class's, go through `rename`."""
    values = dict(message.values)
    for field, value in values.items():
        if isinstance(value, Message):
            values[field] = str.__str__(in_language(value, language, rename))
        elif isinstance(value, str):
            values[field] = rename(value)
    said = Label(translate(say(message.key, **values), language))
    said.key, said.values = message.key, message.values
    return said
