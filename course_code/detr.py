"""What a pretrained DETR said about three photos, recorded so that reading it needs no PyTorch.

`data/README.md` credits the photos and the model. The truths are model-labelled.
"""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .arrays import Floats, Ints
from .boxes import convert
from .tables import Detections, Truths

DATA = Path(__file__).with_name("data")


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """DETR's output for one image, and that image's truths.

    `probabilities` and `boxes` have a row for each slot. `classes` names the columns of
    `probabilities`, the last being "no object", and `labels` gives each truth's column.
    The model saw an image of `size` (width, height) pixels, with the photo in the box `frame`.
    These boxes are corners on 0-1, as the costs want them; `truths` and `detections` are in pixels.
    `transformers_pairs` are the (slot, truth) pairs that the transformers library's matcher chose.
    """

    photo: str
    shrink: int
    size: tuple[int, int]
    frame: Floats
    classes: tuple[str, ...]
    probabilities: Floats
    boxes: Floats
    labels: Ints
    truth_boxes: Floats
    transformers_pairs: list[tuple[int, int]]

    @property
    def truths(self) -> Truths:
        """The truths with their class names, ready for the evaluator."""
        names = np.array(self.classes)[self.labels]
        return Truths(self.in_pixels(self.truth_boxes), names, self.photo)

    @property
    def detections(self) -> Detections:
        """Each slot as DETR reports it: its likeliest real class, scored by that probability."""
        real = self.probabilities[:, :-1]
        names = np.array(self.classes)[real.argmax(axis=1)]
        return Detections(self.in_pixels(self.boxes), real.max(axis=1), names, self.photo)

    @property
    def active(self) -> Ints:
        """The slots whose likeliest answer is not "no object", best score first."""
        slots = np.flatnonzero(self.probabilities.argmax(axis=1) != len(self.classes) - 1)
        return slots[np.argsort(-self.detections.scores[slots], kind="stable")]

    def in_pixels(self, boxes: Floats) -> Floats:
        """Corners on 0-1, in the pixels that the model saw."""
        return boxes * np.array([*self.size, *self.size], dtype=np.float64)

    def __repr__(self) -> str:
        return f"<Run: {self.photo}, {len(self.boxes)} slots, {len(self.labels)} truths>"


def load_run(photo: str, shrink: int = 1) -> Run:
    """The run on "coffee", "astronaut" or "chelsea".

    The coffee photo was also shrunk 2, 4, 8, 16 and 32 times, and pasted on a grey canvas.

    >>> load_run("coffee", shrink=4).truths.labels.tolist()
    ['cup', 'spoon', 'dining table']
    """
    record = json.loads((DATA / "detr.json").read_text(encoding="utf-8"))
    recorded = [(run["photo"], run["shrink"]) for run in record["runs"]]
    if (photo, shrink) not in recorded:
        raise ValueError(f"no run of {photo!r} with shrink {shrink!r}; use one of {recorded}")
    index = recorded.index((photo, shrink))
    run = record["runs"][index]
    with np.load(DATA / "detr.npz") as raw:
        logits, boxes = raw["logits"][index].astype(np.float64), raw["boxes"][index]
    weights = np.exp(logits - logits.max(axis=1, keepdims=True))
    return Run(
        photo=photo,
        shrink=shrink,
        size=tuple(run["size"]),
        frame=np.array(run["frame"], dtype=np.float64),
        classes=tuple(record["classes"]),
        probabilities=weights / weights.sum(axis=1, keepdims=True),
        boxes=convert(boxes, "cxcywh", "xyxy"),
        labels=np.array(run["labels"]),
        truth_boxes=np.array(run["truth_boxes"]),
        transformers_pairs=[(slot, truth) for slot, truth in run["transformers_pairs"]],
    )
