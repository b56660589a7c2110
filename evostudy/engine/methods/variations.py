from typing import Any

import numpy as np

from evostudy.engine.media.base import BoundedMedium, Genomes
from evostudy.engine.methods.breeder import Breeder, Brood, Choice, draw_parents


class Variations(Breeder):
    """Each child is one parent moved towards a random genome.

    It has no crossover and learns nothing, so practising with it rehearses none of the compared methods.
    """

    def children(
        self, state: Any, population: Genomes, choice: Choice, count: int, rng: np.random.Generator
    ) -> Brood:
        parents = draw_parents(choice, len(population), (count, 1), rng)
        share = 0.15 + 0.35 * choice.mutation
        genomes = (1 - share) * population[parents[:, 0]] + share * self.newcomers(count, rng)
        if isinstance(self.medium, BoundedMedium):
            genomes = self.medium.clip(genomes)
        return Brood(genomes, parents.tolist(), ["mutation"] * count)
