"""A slot model: one network looks at the whole image, and each of its slots reports one object."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints
from ..lessons.costs import teaching_cost
from ..tables import Detections
from .gradients import anp, getval
from .network import Traced, Weights, cross_entropy, forward, log_softmax, new_weights, train
from .scenes import Pixels, Scenes

CLASSES = 2

Pairing = Callable[[Floats], ArrayLike]
"""Takes one scene's costs, slots by truths, and returns the truth that each slot is to learn."""


@dataclass(frozen=True)
class SlotModel:
    """A network with as many slots as each scene has objects, so that none is ever spare."""

    weights: Weights

    def detect(self, scenes: Scenes) -> Detections:
        """Every slot's box with its likeliest class, scene by scene and slot by slot. No NMS."""
        logits, boxes = _slots(self.weights, scenes.pixels)
        probabilities = np.exp(log_softmax(logits)).reshape(-1, CLASSES)
        return Detections(
            boxes.reshape(-1, 4) * scenes.side,
            probabilities.max(axis=1),
            probabilities.argmax(axis=1),
            np.repeat(np.arange(len(scenes)), boxes.shape[1]),
        )


def train_slots(scenes: Scenes, pairing: Pairing, seed: int, steps: int = 700) -> SlotModel:
    """Train on batches of 32 scenes. One seed gives the same start and batches to any pairing."""
    if not scenes.present.all() or scenes.labels.max() >= CLASSES:
        raise ValueError("scenes: expected two classes and no empty place, as from pair_scenes")
    rng = np.random.default_rng(seed)
    targets = (scenes.boxes / scenes.side).astype(np.float32)

    def loss(weights: Weights) -> Traced:
        batch = rng.integers(len(scenes), size=32)
        logits, boxes = _slots(weights, scenes.pixels[batch])
        # The pairing is a choice, not a formula: it sees plain values, and has no gradient.
        costs = _costs(getval(logits), getval(boxes), scenes.labels[batch], targets[batch])
        paired = batch[:, None], _choices(pairing, costs)
        distance = anp.mean(anp.sum(anp.abs(boxes - targets[paired]), axis=-1))
        return cross_entropy(logits, scenes.labels[paired]) + 2 * distance

    widths = [scenes.pixels[0].size, 96, 96, scenes.labels.shape[1] * (CLASSES + 4)]
    return SlotModel(train(new_weights(widths, rng), loss, steps, rate=0.006))


def _slots(weights: Weights, pixels: Pixels) -> tuple[Traced, Traced]:
    """Logits `(N, slots, classes)`, and corner boxes `(N, slots, 4)` in units of the image."""
    outputs = forward(weights, pixels.reshape(len(pixels), -1))
    outputs = anp.reshape(outputs, (len(pixels), -1, 4 + CLASSES))
    centre, half = 0.5 + outputs[..., :2] / 4, anp.exp(outputs[..., 2:4] / 4) / 6
    return outputs[..., 4:], anp.concatenate([centre - half, centre + half], axis=-1)


def _choices(pairing: Pairing, costs: Floats) -> Ints:
    """The truth that each slot of each scene is to learn."""
    chosen = np.array([pairing(cost) for cost in costs])
    slots = costs.shape[1]
    if chosen.shape != costs.shape[:2] or not np.isin(chosen, range(slots)).all():
        raise ValueError(f"pairing: expected a truth's index for each of the {slots} slots")
    return chosen.astype(np.intp)


def _costs(logits: Pixels, boxes: Pixels, labels: Ints, truth_boxes: Pixels) -> Floats:
    """Each scene's table of costs. One call for the whole batch is quicker than one a scene."""
    count, slots = labels.shape
    probabilities = np.exp(log_softmax(logits)).reshape(-1, CLASSES)
    cost = teaching_cost(
        probabilities, boxes.reshape(-1, 4), labels.ravel(), truth_boxes.reshape(-1, 4)
    )
    scene = np.arange(count)
    return cost.total.reshape(count, slots, count, slots)[scene, :, scene]
