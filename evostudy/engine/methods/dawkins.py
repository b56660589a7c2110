from typing import Any

import numpy as np

from evostudy.engine.media.base import BoundedMedium, Genomes
from evostudy.engine.methods.breeder import Breeder, Brood, Choice, draw_parents

STEPS_PER_RANGE = 18
"""A Biomorph gene runs from -9 to 9, so its smallest step is 1."""
LARGEST_STEP = 5


class Dawkins(Breeder):
    """Breeding without crossover: each child is one parent with a single gene moved up or down.

    At mutation 0 the step is Dawkins' own, and 18 children of a Biomorph are its 18 nearest mutants.
    """

    needs = BoundedMedium
    medium: BoundedMedium

    def children(
        self, state: Any, population: Genomes, choice: Choice, count: int, rng: np.random.Generator
    ) -> Brood:
        parents = draw_parents(choice, len(population), (count, 1), rng)
        genomes = population[parents[:, 0]].astype(float)
        free = np.flatnonzero(self.medium.lower < self.medium.upper)
        if len(free):
            # Every gene is moved both ways before any move is repeated, and a repeat goes further.
            laps, moves = np.divmod(np.arange(count), 2 * len(free))
            picked, downwards = np.divmod(rng.permutation(2 * len(free))[moves], 2)
            children, genes = np.arange(count), free[picked]
            lower, upper = self.medium.lower[genes], self.medium.upper[genes]
            step = (
                (1 + (LARGEST_STEP - 1) * choice.mutation) * (upper - lower.astype(float)) / STEPS_PER_RANGE
            )
            if self.medium.is_discrete:
                step = np.maximum(np.rint(step), 1)
            step *= (1 + laps) * (1 - 2 * downwards)
            before = genomes[children, genes]
            # A gene at its limit turns back, past the sibling that stepped that way.
            blocked = before == np.where(downwards, lower, upper)
            genomes[children, genes] = before + np.where(blocked, -2 * step, step)
        return Brood(self.medium.clip(genomes), parents.tolist(), ["mutation"] * count)
