"""A grid detector: each cell looks at the pixels round it, and reports an object centred in it."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..arrays import Floats, Ints
from ..boxes import convert, nms
from ..tables import Detections
from .gradients import anp
from .network import Traced, Weights, cross_entropy, forward, log_softmax, new_weights, train
from .scenes import SHAPES, Pixels, Scenes

WINDOW = 24
"""The side of the square of pixels that a cell sees, whatever the stride."""

UNIT = 8
"""The network gives a box as its centre's offset from the cell's, and its size, in this unit."""

NO_OBJECT = len(SHAPES)
"""The class of a cell that holds no object's centre."""


@dataclass(frozen=True)
class GridDetector:
    """One network, applied every `stride` pixels. It outputs four box numbers, then the logits."""

    weights: Weights
    stride: int

    def detect(
        self, scenes: Scenes, nms_threshold: float = 0.7, lowest_score: float = 0.05
    ) -> Detections:
        """Each cell's box with its likeliest class, less the low scores and what NMS removes."""
        centres = _centres(scenes.side, self.stride).reshape(-1, 2)
        parts = []
        for image, windows in enumerate(_windows(scenes, self.stride)):
            outputs = forward(self.weights, windows.reshape(len(centres), -1))
            probabilities = np.exp(log_softmax(outputs[:, 4:]))[:, :NO_OBJECT]
            scores, labels = probabilities.max(axis=1), probabilities.argmax(axis=1)
            centre, size = centres + UNIT * outputs[:, :2], UNIT * np.exp(outputs[:, 2:4])
            boxes = convert(np.hstack([centre, size]), "cxcywh", "xyxy")
            kept = np.flatnonzero(scores >= lowest_score)
            kept = kept[nms(boxes[kept], scores[kept], nms_threshold, labels[kept])]
            parts.append((boxes[kept], scores[kept], labels[kept], np.full(len(kept), image)))
        return Detections(*map(np.concatenate, zip(*parts, strict=True)))


def train_grid(scenes: Scenes, stride: int, seed: int, steps: int = 1200) -> GridDetector:
    """Train on batches of 64 cells that hold an object's centre and 96 that do not."""
    if stride < 2 or stride % 2 or scenes.side % stride or stride > WINDOW:
        raise ValueError(
            f"stride: expected an even number up to {WINDOW} that divides {scenes.side}, "
            f"got {stride}"
        )
    rng = np.random.default_rng(seed)
    windows, (labels, boxes) = _windows(scenes, stride), cell_targets(scenes, stride)
    full, empty = np.flatnonzero(labels != NO_OBJECT), np.flatnonzero(labels == NO_OBJECT)

    def loss(weights: Weights) -> Traced:
        batch = np.concatenate([rng.choice(full, 64), rng.choice(empty, 96)])
        cells = np.unravel_index(batch, labels.shape)
        outputs = forward(weights, windows[cells].reshape(64 + 96, -1))
        box_loss = anp.sum(anp.abs(outputs[:64, :4] - boxes[cells][:64])) / 64
        return cross_entropy(outputs[:, 4:], labels[cells]) + box_loss

    widths = [windows[0, 0, 0].size, 96, 64, 4 + NO_OBJECT + 1]
    return GridDetector(train(new_weights(widths, rng), loss, steps), stride)


def cell_targets(scenes: Scenes, stride: int) -> tuple[Ints, Pixels]:
    """The class and the box that each cell should output, indexed by image, row and column.

    A cell has room for one object. If two centres fall in it, only the later one is taught.
    """
    truths, centres = scenes.truths, _centres(scenes.side, stride)
    centre, size = np.hsplit(convert(truths.boxes, "xyxy", "cxcywh"), 2)
    column, row = (centre // stride).astype(int).T
    labels = np.full((len(scenes), *centres.shape[:2]), NO_OBJECT)
    boxes = np.zeros((*labels.shape, 4), dtype=np.float32)
    labels[truths.images, row, column] = truths.labels
    offset = centre - centres[row, column]
    boxes[truths.images, row, column] = np.hstack([offset / UNIT, np.log(size / UNIT)])
    return labels, boxes


def _centres(side: int, stride: int) -> Floats:
    """The (x, y) of each cell's centre, by row and column."""
    along = np.arange(stride / 2, side, stride)
    return np.stack(np.meshgrid(along, along), axis=-1)


def _windows(scenes: Scenes, stride: int) -> Pixels:
    """What each cell sees, by image, row and column. Beyond the image, all is black."""
    margin = (WINDOW - stride) // 2
    padded = np.pad(scenes.pixels, [(0, 0), (margin, margin), (margin, margin), (0, 0)])
    return sliding_window_view(padded, (WINDOW, WINDOW), axis=(1, 2))[:, ::stride, ::stride]
