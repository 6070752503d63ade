"""The catalogue of what the package says to people, in English and in Chinese.

Each TOML file here holds one topic, and each of its tables one message with an `en` and a `zh`.
"""

from functools import cache
from pathlib import Path
from typing import Any, Literal

Language = Literal["en", "zh"]


class Message(str):
    """English text that remembers how it was made, so that `translate` can say it again."""

    key: str
    values: dict[str, Any]


def say(key: str, /, **values: Any) -> Message:
    """Fill in the message `topic.name`. A value may be a message itself."""
    message = Message(_filled(key, values, "en"))
    message.key, message.values = key, values
    return message


def translate(text: str, language: Language) -> str:
    """A message in that language. Other text, such as a name from a file, stays as it is."""
    return _filled(text.key, text.values, language) if isinstance(text, Message) else text


@cache
def topic(name: str) -> dict[str, dict[Language, str]]:
    """All the messages of one file."""
    import tomllib  # for speed: many runs have nothing to say

    return tomllib.loads((Path(__file__).parent / f"{name}.toml").read_text(encoding="utf-8"))


def _filled(key: str, values: dict[str, Any], language: Language) -> str:
    file, _, name = key.partition(".")
    said = {field: translate(value, language) for field, value in values.items()}
    return topic(file)[name][language].format(**said)
