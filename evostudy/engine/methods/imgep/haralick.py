"""Haralick's 13 texture features, with the definitions that mahotas uses by default."""

from typing import Any

import numpy as np
from numba import njit

GREY_LEVELS = 32
_FEATURES = 13
_DIRECTIONS = ((0, 1), (1, 1), (1, 0), (1, -1))


@njit(cache=True, nogil=True)
def haralick_features(fields: Any) -> Any:
    """[count, 13], averaged over the four directions."""
    count, height, width = fields.shape
    features = np.zeros((count, _FEATURES))
    levels = np.empty((height, width), np.uint8)
    for index in range(count):
        top = 0
        for y in range(height):
            for x in range(width):
                level = min(max(int(fields[index, y, x] * GREY_LEVELS), 0), GREY_LEVELS - 1)
                levels[y, x] = level
                top = max(top, level)
        for down, right in _DIRECTIONS:
            pairs = np.zeros((GREY_LEVELS, GREY_LEVELS), np.int32)
            for y in range(height - down):
                here, there = levels[y, max(0, -right) :], levels[y + down, max(0, right) :]
                for x in range(width - abs(right)):
                    pairs[here[x], there[x]] += 1
            _add_features(pairs, top + 1, 2 * (height - down) * (width - abs(right)), features[index])
    return features


@njit(cache=True)
def _entropy(shares: Any) -> float:
    total = 0.0
    for share in shares:
        if share > 0:
            total -= share * np.log2(share)
    return total


@njit(cache=True)
def _mean_and_variance(shares: Any) -> tuple[float, float]:
    mean, square = 0.0, 0.0
    for value in range(len(shares)):
        mean += value * shares[value]
        square += value * value * shares[value]
    return mean, square - mean * mean


@njit(cache=True)
def _add_features(pairs: Any, levels: int, total: int, features: Any) -> None:
    marginal, sums, differences = np.zeros(levels), np.zeros(2 * levels), np.zeros(levels)
    energy, entropy, product = 0.0, 0.0, 0.0
    # The matrix is symmetric, so each cell below the diagonal stands for two.
    for i in range(levels):
        for j in range(i + 1):
            if pairs[i, j] + pairs[j, i] == 0:
                continue
            share = (pairs[i, j] + pairs[j, i]) / total
            both = share if i == j else 2 * share
            energy += both * share
            entropy -= both * np.log2(share)
            product += both * i * j
            marginal[i] += both / 2
            marginal[j] += both / 2
            sums[i + j] += both
            differences[i - j] += both
    contrast, homogeneity, unevenness = 0.0, 0.0, 0.0
    for gap in range(levels):
        contrast += gap * gap * differences[gap]
        homogeneity += differences[gap] / (1 + gap * gap)
        unevenness += (differences[gap] - 1 / levels) ** 2 / levels
    mean, variance = _mean_and_variance(marginal)
    sum_mean, sum_variance = _mean_and_variance(sums)
    marginal_entropy = _entropy(marginal)
    information = 2 * marginal_entropy - entropy
    values = (
        energy,
        contrast,
        (product - mean * mean) / variance if variance > 0 else 1.0,
        variance,
        homogeneity,
        sum_mean,
        sum_variance,
        _entropy(sums),
        entropy,
        unevenness,
        _entropy(differences),
        -information / marginal_entropy if marginal_entropy > 0 else 0.0,
        np.sqrt(max(0.0, 1 - np.exp(-2 * information))),
    )
    for feature in range(_FEATURES):
        features[feature] += values[feature] / len(_DIRECTIONS)
