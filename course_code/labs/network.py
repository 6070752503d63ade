"""The network that every lab uses, and the loop that trains it. `autograd` finds the gradients."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Ints
from .gradients import anp, getval, grad

Weights = list[NDArray[np.float32]]
"""A matrix and a bias for each layer, in turn."""

Traced = Any
"""An array, or the stand-in for one with which `autograd` records a calculation."""


def new_weights(widths: Sequence[int], rng: np.random.Generator) -> Weights:
    """Random weights for layers of these widths, from the input to the output."""
    weights = []
    for inputs, outputs in pairwise(widths):
        weights += [rng.normal(0, inputs**-0.5, (inputs, outputs)), np.zeros(outputs)]
    return [array.astype(np.float32) for array in weights]


def forward(weights: Weights, inputs: Traced) -> Traced:
    """Fully connected layers with a ReLU between them: a row of outputs for each row of inputs."""
    values = anp.dot(inputs, weights[0]) + weights[1]
    for layer in range(2, len(weights), 2):
        values = anp.dot(values * (values > 0), weights[layer]) + weights[layer + 1]
    return values


def log_softmax(logits: Traced) -> Traced:
    """Log probabilities along the last axis."""
    shifted = logits - getval(logits).max(axis=-1, keepdims=True)  # so that exp cannot overflow
    return shifted - anp.log(anp.sum(anp.exp(shifted), axis=-1, keepdims=True))


def cross_entropy(logits: Traced, labels: Ints) -> Traced:
    """The mean of -log p, where p is the probability given to the right label."""
    right = labels[..., None] == np.arange(logits.shape[-1])
    return -anp.sum(log_softmax(logits) * right) / labels.size


def train(
    weights: Weights, loss: Callable[[Weights], Traced], steps: int, rate: float = 0.003
) -> Weights:
    """Go down the gradient of `loss`, which draws a new batch each time that it is called.

    The steps are Adam's: the running mean of each gradient, over the root of its running mean
    square. Their size falls from `rate` to zero. The weights given are left as they were.
    """
    if steps < 0:
        raise ValueError(f"steps: expected zero or more, got {steps}")
    weights = [array.copy() for array in weights]
    means, squares = ([np.zeros_like(array) for array in weights] for _ in range(2))
    for step in range(1, steps + 1):
        warm_up = (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)  # both running means start at zero
        size = rate * warm_up * (1 - (step - 1) / steps)
        gradients = grad(loss)(weights)
        for array, gradient, mean, square in zip(weights, gradients, means, squares, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            array -= size * mean / (np.sqrt(square) + 1e-8)
    return weights
