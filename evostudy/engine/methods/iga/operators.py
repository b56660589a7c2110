"""Selection on intervals, and crossover and mutation on bits."""

import numpy as np
from numpy.typing import NDArray

from evostudy.engine.methods.rating import TOP_RATING, Floats, Indices

Bits = NDArray[np.bool_]


def fuzzy_interval(centres: Floats, sigmas: Floats, cut: float) -> Floats:
    """[count, 2]: where a Gaussian membership function is at least `cut` (equation 2), within the scale."""
    reach = np.sqrt(-2 * np.log(cut)) * sigmas
    return np.column_stack([centres - reach, centres + reach]).clip(0, TOP_RATING)


def tournament(fitness: Floats, count: int, rng: np.random.Generator) -> Indices:
    """Winners of duels between two different entrants.

    Each draws a uniform value from its interval, so it wins with the probability that its interval exceeds
    the other. A tie goes to the first entrant, who was picked at random.
    """
    first = rng.integers(len(fitness), size=count)
    second = (first + rng.integers(1, len(fitness), count)) % len(fitness)
    return np.where(rng.uniform(*fitness[first].T) >= rng.uniform(*fitness[second].T), first, second)


def two_point_crossover(first: Bits, second: Bits, rate: float, rng: np.random.Generator) -> Bits:
    """Both children of each pair, first parents' children first. A crossed pair swaps one inner stretch."""
    pairs, length = first.shape
    if length < 3:
        return np.concatenate([first, second])
    cuts = np.sort(rng.random((pairs, length - 1)).argsort(1)[:, :2] + 1)
    position = np.arange(length)
    swapped = (position >= cuts[:, :1]) & (position < cuts[:, 1:]) & (rng.random((pairs, 1)) < rate)
    return np.concatenate([np.where(swapped, second, first), np.where(swapped, first, second)])


def mutate(bits: Bits, rate: float, rng: np.random.Generator) -> Bits:
    return bits ^ (rng.random(bits.shape) < rate)


class BinaryCode:
    """Each gene in the fewest bits that hold its levels, highest bit first. A fixed gene takes none."""

    def __init__(self, counts: Indices) -> None:
        widths = [int(count - 1).bit_length() for count in counts]
        self._counts = counts
        self._gene = np.repeat(np.arange(len(counts)), widths)
        self._value = np.array([1 << shift for width in widths for shift in reversed(range(width))], np.int64)
        self._values_by_gene = self._value[:, None] * (self._gene[:, None] == np.arange(len(counts)))

    def encode(self, levels: Indices) -> Bits:
        return (levels[:, self._gene] & self._value) > 0

    def decode(self, bits: Bits, rng: np.random.Generator) -> Indices:
        """A code past a gene's last level becomes a random level, so that none is favoured."""
        levels = bits @ self._values_by_gene
        return np.where(levels < self._counts, levels, rng.integers(self._counts, size=levels.shape))
