"""What a person's choices say of pictures: those that they saw, and those not yet rendered."""

import numpy as np
from numpy.typing import NDArray

from evostudy.engine.methods.guided.looks import ASPECTS, Looks

Array = NDArray[np.float64]

_NEARNESS_KEPT = 0.3
"""Nearness explains many marks but points nowhere new, so a picture's liking keeps little of it."""
_NEIGHBOURS_WEIGHT = 0.6
_DIRECTION_VARIANCE = 0.06
_NEARNESS_VARIANCE = 1.6
_GENOME_VARIANCE = 0.1
_SCREEN_VARIANCE = 10
"""Each screen has a level of its own, since a choice only compares pictures that were seen together."""
_ROUGHNESS = 0.2
"""The share of a picture's look that its neighbours in W do not explain."""


class Taste:
    """Gaussian-process regression of the marks, in closed form.

    Liking is a direction in looks, plus nearness in look to the recent selections, plus a smooth function
    of the genome. The first two together place an ideal picture, which may lie outside all that was seen.
    """

    def __init__(self, slopes: Array, *, places: Array, looks: Looks, weights: Array, trust: Array) -> None:
        """`slopes` is the survey's. `trust` is [screen], from 0 to 1; the rest are [screen, picture, ...].

        The latest screen comes last.
        """
        screens, size = weights.shape
        self._places, self._looks = places.reshape(weights.size, -1), looks.reshape(weights.size, -1)
        liked = weights * (trust**3)[:, None]
        self._favourite = liked.ravel() @ self._looks / liked.sum()
        self._spreads = np.stack([looks[..., aspect].var(axis=1).sum(axis=1) for aspect in ASPECTS], 1) + 1e-9

        distances = _squared_distances(self._places, self._places)
        self._reach = 2 * np.median(distances[-size:, -size:]) + 1e-9
        similarity = np.exp(-distances / self._reach)
        same_screen = np.kron(np.eye(screens), np.ones((size, size)))
        terms = np.vstack([self._terms(*screen) for screen in zip(looks, self._spreads, strict=True)])
        signal = terms @ terms.T + _GENOME_VARIANCE * similarity
        noise = np.diag((1 / trust).repeat(size))
        marks = standardised(weights).ravel()
        dual = np.linalg.solve(signal + _SCREEN_VARIANCE * same_screen + noise, marks)
        self._term_weights = terms.T @ dual
        nearness = [aspect.stop + index for index, aspect in enumerate(ASPECTS)]
        by_nearness = terms[:, nearness] @ self._term_weights[nearness]
        self.liking = (signal @ dual - (1 - _NEARNESS_KEPT) * by_nearness).reshape(screens, size)
        """Of each picture seen; comparable within a screen."""

        smoother = similarity + _ROUGHNESS * np.eye(weights.size)
        self._slopes, residuals = slopes, self._looks - self._places @ slopes
        self._usual_residual = residuals[-size:].mean(axis=0)
        self._to_residuals = np.linalg.solve(smoother, residuals - self._usual_residual)
        self._to_liking = np.linalg.solve(smoother + 3 * same_screen, self.liking.ravel())

    def promise(self, places: Array) -> Array:
        """Of unrendered [count, band × axis]: their neighbours' liking, and that of their predicted look."""
        similarity = np.exp(-_squared_distances(places, self._places) / self._reach)
        looks = places @ self._slopes + self._usual_residual + similarity @ self._to_residuals
        by_neighbours = standardised(similarity @ self._to_liking)
        return _NEIGHBOURS_WEIGHT * by_neighbours + standardised(self.appeal(looks))

    def appeal(self, looks: Looks) -> Array:
        return self._terms(looks, self._spreads[-1]) @ self._term_weights

    def _terms(self, looks: Looks, spreads: Array) -> Array:
        terms = []
        for aspect, spread in zip(ASPECTS, spreads, strict=True):
            offsets = (looks - self._favourite)[:, aspect] / np.sqrt(spread)
            distances = np.sqrt((offsets**2).sum(axis=1, keepdims=True) + 0.5)
            terms += [
                offsets * _DIRECTION_VARIANCE**0.5,
                (distances - distances.mean()) * _NEARNESS_VARIANCE**0.5,
            ]
        return np.hstack(terms)


def standardised(values: Array) -> Array:
    """Along the last axis; equal values become 0."""
    return (values - values.mean(axis=-1, keepdims=True)) / (values.std(axis=-1, keepdims=True) + 1e-9)


def _squared_distances(first: Array, second: Array) -> Array:
    return ((first**2).sum(axis=1)[:, None] + (second**2).sum(axis=1) - 2 * first @ second.T).clip(0)
