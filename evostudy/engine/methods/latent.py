"""Operators on latent vectors, which lie along the last axis."""

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float64]

MUTATION_PROBABILITY = 0.5


def slerp(first: Vectors, second: Vectors, t: Vectors) -> Vectors:
    """sin((1-t)Ω)/sin Ω · first + sin(tΩ)/sin Ω · second, or its limit, a straight line, where sin Ω is 0."""
    cosine = (_unit(first) * _unit(second)).sum(axis=-1, keepdims=True)
    angle = np.arccos(np.clip(cosine, -1, 1))
    parallel = np.sin(angle) < 1e-6
    sine = np.where(parallel, 1, np.sin(angle))
    first_share = np.where(parallel, 1 - t, np.sin((1 - t) * angle) / sine)
    second_share = np.where(parallel, t, np.sin(t * angle) / sine)
    return first_share * first + second_share * second


def at_expected_norm(z: Vectors) -> Vectors:
    """Standard normal vectors lie near the sphere of radius √dimensions."""
    return _unit(z) * np.sqrt(z.shape[-1])


def _unit(vectors: Vectors) -> Vectors:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
