"""What a finding calls images and classes: their names in the files, where there are any."""

from collections.abc import Iterable, Sequence
from functools import reduce
from typing import Any, Literal

from ..listing import NOMINAL_SIDE
from ..messages import say
from ..tables import Truths

Column = Literal["images", "labels"]


_SHOWN = 4


class ClassName(str):
    """A name that remembers its class's `label`, so that a report can call it something else."""

    label: Any


def name_of(truths: Truths, column: Column, value: Any) -> str:
    """The name of the image or class that has this value in a table."""
    listing, name = truths.listing, str(value)
    if listing is not None:
        names = listing.image_names if column == "images" else listing.class_names
        name = names[int(name)] if name.isdecimal() and int(name) < len(names) else name
    name = name if name.isprintable() else repr(name)  # a name must not steer the terminal
    if column == "labels":
        name = ClassName(name)
        name.label = value
    return name


def some_names(truths: Truths, column: Column, values: Iterable[Any]) -> str:
    """The first few names, and how many more there are."""
    return some([name_of(truths, column, value) for value in values])


def some(phrases: Sequence[str]) -> str:
    """The first few phrases as a list, and how many more there are."""
    shown = reduce(lambda a, b: say("findings.list", first=a, next=b), phrases[:_SHOWN])
    more = len(phrases) - _SHOWN
    return say("findings.list_and_more", first=shown, more=more) if more > 0 else shown


def pixels(truths: Truths, length: float) -> str:
    """A signed length. Boxes that are not in pixels lie on a square of `NOMINAL_SIDE`."""
    if truths.listing and not truths.listing.in_pixels:
        return say("findings.share_of_image", share=length / NOMINAL_SIDE)
    return say("findings.pixels", length=length)


def sentences(*parts: str) -> str:
    """Messages one after another, spaced as each language wants."""
    return reduce(lambda a, b: say("findings.sentences", first=a, next=b), parts)
