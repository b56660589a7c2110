"""A three-layer sigmoid network that stands in for the person. Targets are on a scale from 0 to 1."""

from typing import Any

import numpy as np

from evostudy.engine.methods.rating import Floats

Surrogate = dict[str, Any]
"""`weights`; the count of `samples` learnt from; the cross-validated `error` and `correlation`."""

_EPOCHS = 120
_STEP = 0.05
_DECAY = 1e-4


def _sigmoid(values: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(0.5 * values)


def _forward(weights: list[Floats], inputs: Floats) -> tuple[Floats, Floats]:
    hidden = _sigmoid(inputs @ weights[0] + weights[1])
    return hidden, _sigmoid(hidden @ weights[2] + weights[3])


def gradients(weights: list[Floats], inputs: Floats, targets: Floats, shares: Floats) -> list[Floats]:
    """Back-propagates half the squared error, summed over samples in the given shares."""
    hidden, outputs = _forward(weights, inputs)
    at_output = (outputs - targets) * outputs * (1 - outputs) * shares
    at_hidden = at_output @ weights[2].mT * hidden * (1 - hidden)
    biases = [each.sum(-2, keepdims=True) for each in (at_hidden, at_output)]
    return [inputs.T @ at_hidden, biases[0], hidden.mT @ at_output, biases[1]]


def predict(surrogate: Surrogate, inputs: Floats) -> Floats:
    """[count, 2], the lower bound first."""
    return np.sort(_forward(surrogate["weights"], inputs)[1])


def train(inputs: Floats, targets: Floats, *, hidden: int, folds: int, rng: np.random.Generator) -> Surrogate:
    """Trains one network per fold and one on everything, side by side, by full-batch Adam."""
    count, width = inputs.shape
    inputs, targets = inputs.astype(np.float32), targets.astype(np.float32)
    fold = rng.permutation(count) % folds
    included = (fold != np.arange(folds + 1)[:, None])[..., None]
    shares = (included / included.sum(1, keepdims=True)).astype(np.float32)
    shapes = [(width, hidden), (1, hidden), (hidden, 2), (1, 2)]
    sizes = [rows * columns for rows, columns in shapes]
    flat = rng.normal(0, 0.1, (folds + 1, sum(sizes))).astype(np.float32)
    parts = np.split(flat, np.cumsum(sizes)[:-1], axis=1)
    weights: list[Floats] = [part.reshape(-1, *shape) for part, shape in zip(parts, shapes, strict=True)]
    decay = np.repeat([_DECAY, 0, _DECAY, 0], sizes).astype(np.float32)
    momentum, power = np.zeros_like(flat), np.zeros_like(flat)
    for epoch in range(1, _EPOCHS + 1):
        slopes = gradients(weights, inputs, targets, shares)
        slope = np.concatenate([each.reshape(folds + 1, -1) for each in slopes], axis=1) + decay * flat
        momentum += 0.1 * (slope - momentum)
        power += 0.01 * (slope**2 - power)
        flat -= _STEP * momentum / (1 - 0.9**epoch) / (np.sqrt(power / (1 - 0.99**epoch)) + 1e-8)
    held_out = np.sort(_forward(weights, inputs)[1][fold, np.arange(count)])
    return {
        "weights": [each[-1].copy() for each in weights],
        "samples": count,
        "error": float(np.mean((held_out - targets) ** 2)),
        "correlation": _correlation(held_out.mean(1), targets.mean(1)),
    }


def _correlation(first: Floats, second: Floats) -> float | None:
    return float(np.corrcoef(first, second)[0, 1]) if min(np.ptp(first), np.ptp(second)) > 1e-9 else None
