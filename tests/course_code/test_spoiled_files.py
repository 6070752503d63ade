"""Spoil one file at random: reading ends in a data set or in a message, never in a traceback."""

import random
import re

import pytest

from course_code import evaluate
from course_code.messages import Message, translate
from course_code.reading import read
from tests.course_code.saving import as_coco, as_voc, as_yolo, scene

ROUNDS = 80
JUNK = [
    b"", b"-1", b"0", b"0.5", b"NaN", b"-Infinity", b"1e999", b"1e308", b"9" * 40, b"null", b"true",
    b"[]", b"{}", b'""', b'"x"', b"\n", b"\0", b"\xff\xfe", b"\\ud800", b"&a", b"*a", b"? [", b"<",
    b"..", b"{0}",
]  # fmt: skip


def spoiled(data, rng):
    words = list(re.finditer(rb'"[^"]*"|[\w.]+|\S', data))
    if not words or rng.random() < 0.1:
        return data[: rng.randrange(len(data) + 1)]
    word = rng.choice(words)
    other = rng.choice(JUNK) if rng.random() < 0.8 else rng.choice(words)[0]
    if rng.random() < 0.2:
        return data.replace(word[0], other)
    return data[: word.start()] + other + data[word.end() :]


@pytest.mark.parametrize("saved", [as_coco, as_yolo, as_voc])
def test_no_traceback(saved, tmp_path, seed=0):
    rng, outcomes = random.Random(seed), set()
    paths = saved(tmp_path, *scene(images=3))
    files = sorted(path for path in tmp_path.rglob("*") if path.is_file())
    for _ in range(ROUNDS):
        path = rng.choice(files)
        clean = path.read_bytes()
        path.write_bytes(spoiled(clean, rng))
        switches = ("drop_unknown", "add_empty_images", "renumber")
        try:
            found = read(*paths, **{name: rng.random() < 0.3 for name in switches})
        except ValueError as error:
            assert isinstance(error.args[0], Message), path.read_bytes()
            assert translate(error.args[0], "zh") != str(error)
            outcomes.add("refused")
        else:
            evaluate(found.truths, found.detections)
            assert all(translate(note, "zh") != note for note in found.notes)
            outcomes.add("read")
        path.write_bytes(clean)
    assert outcomes == {"read", "refused"}
