"""Decode a file's JSON into records, or say what is wrong with it."""

import json
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

import msgspec

from ..files.disk import as_text, refuse_too_large
from ..messages import say

Batch = TypeVar("Batch")

_BATCH = 50_000  # bytes
_LAST_GAP = re.compile(rb"(?s).*\}\s*(,)\s*\{")
_BETWEEN_LINES = re.compile(rb"\}(?=[ \t]*[\r\n]\s*\{)")


def read_json(path: Path) -> bytes:
    """The file as one JSON value in UTF-8. Records that stand one on a line become a list."""
    refuse_too_large(path, [path])
    data = path.read_bytes()
    if not (data.isascii() and json.detect_encoding(data) == "utf-8"):
        # A byte that was spelled out as \xc9 needs a second backslash in JSON.
        data = re.sub(rb"\\(?:\\|(x))", rb"\\\\\1", as_text(data).encode())
    if re.match(rb"\s*\{", data) and b'"annotations"' not in data and b'"bbox"' in data:
        return b"[" + _BETWEEN_LINES.sub(b"},", data) + b"]"
    return data


def _parts(source: BinaryIO | msgspec.Raw) -> Iterator[bytes | memoryview]:
    """A file, or a value in one, a batch's length at a time."""
    if not isinstance(source, msgspec.Raw):
        return iter(partial(source.read, _BATCH), b"")
    view = memoryview(source)
    return (view[start : start + _BATCH] for start in range(0, len(view), _BATCH))


def in_batches(source: BinaryIO | msgspec.Raw, shape: type[Batch]) -> Iterator[Batch]:
    """Decode a list a few hundred records at a time, which halves the time and saves the memory.

    A cut anywhere but between two records leaves a bracket or quote open, and so cannot decode.
    """
    decoder = msgspec.json.Decoder(shape, strict=False)
    waiting: list[bytes | memoryview] = []
    for part in _parts(source):
        if gap := _LAST_GAP.match(part):
            yield decoder.decode(b"".join([*waiting, part[: gap.start(1)], b"]"]))
            waiting = [b"[", part[gap.end(1) :]]
        else:
            waiting.append(part)
    yield decoder.decode(b"".join(waiting))


def decode(path: Path, data: bytes, shape: Any) -> Any:
    """Not strictly: "0.9" is 0.9."""
    try:
        try:
            return msgspec.json.decode(data, type=shape, strict=False)
        except msgspec.ValidationError:
            raise
        except msgspec.DecodeError:
            # Python writes NaN and Infinity, which are not JSON. Only its own decoder reads them.
            return msgspec.convert(json.loads(data), shape, strict=False)
    except msgspec.ValidationError as error:
        cause = say(_likely_cause(str(error)))
        raise ValueError(say("files.wrong_shape", path=path, error=error, cause=cause)) from None
    except json.JSONDecodeError as error:
        raise ValueError(_where_it_breaks(path, error)) from None
    except ValueError:  # a number with thousands of digits, or half of a character
        raise ValueError(say("files.not_json", path=path)) from None
    except RecursionError:
        raise ValueError(say("files.nested", path=path)) from None


def _likely_cause(error: str) -> str:
    if error == "Expected `object`, got `array`":
        return "files.swapped"
    if "missing required field `score`" in error:
        return "files.no_score"
    if "missing required field `annotations`" in error:
        return "files.no_annotations"
    return "files.no_bbox" if "bbox" in error else "files.correct_record"


def _where_it_breaks(path: Path, error: json.JSONDecodeError) -> str:
    text, at = error.doc, error.pos
    if not text.strip():
        return say("files.empty", path=path)
    if "\0" in text[:100] or not re.match(r"\s*[\[{]", text):  # binary, or some other text
        return say("files.not_json", path=path)
    if error.msg != "Extra data" and not re.search(r"[\]}]\s*[,\]}]", text[at:]):
        unclosed = text.count("{") + text.count("[") > text.count("}") + text.count("]")
        if unclosed:
            return say("files.cut_off", path=path)
    return say("files.broken", path=path, line=error.lineno, text=text[max(at - 30, 0) : at + 30])
