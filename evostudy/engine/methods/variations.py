from typing import Any

import numpy as np

from evostudy.engine.media.base import BoundedMedium, Genomes
from evostudy.engine.media.stylegan.medium import StyleGan
from evostudy.engine.methods.breeder import Breeder, Brood, Choice, draw_parents


class Variations(Breeder):
    """Each child is one parent moved towards a random genome.

    It has no crossover and learns nothing, so practising with it rehearses none of the compared methods.
    """

    def __init__(self, medium: Any) -> None:
        super().__init__(medium)
        self.has_bands = isinstance(medium, StyleGan)

    def newcomers(self, count: int, rng: np.random.Generator) -> Genomes:
        genomes = super().newcomers(count, rng)
        return self.medium.styles(genomes) if self.has_bands else genomes

    def children(
        self, state: Any, population: Genomes, choice: Choice, count: int, rng: np.random.Generator
    ) -> Brood:
        parents = draw_parents(choice, len(population), (count, 1), rng)
        share = 0.15 + 0.35 * choice.mutation
        genomes = (1 - share) * population[parents[:, 0]] + share * self.newcomers(count, rng)
        if isinstance(self.medium, BoundedMedium):
            genomes = self.medium.clip(genomes)
        elif self.has_bands:
            # A blend in W is blander than either part, unless its spread is restored.
            mean = self.medium.spread.mean
            genomes = mean + (genomes - mean) / np.hypot(1 - share, share)
        return Brood(genomes, parents.tolist(), ["mutation"] * count)
