from typing import Any

import numpy as np

from evostudy.engine.media.base import Genomes
from evostudy.engine.media.stylegan.medium import StyleGan
from evostudy.engine.methods.breeder import Breeder, Brood, Choice, draw_parents
from evostudy.engine.methods.latent import MUTATION_PROBABILITY, at_expected_norm, slerp


class DeepIE(Breeder):
    """Slerp crossover and Gaussian mutation in the generator's input space Z."""

    needs = StyleGan

    def children(
        self, state: Any, population: Genomes, choice: Choice, count: int, rng: np.random.Generator
    ) -> Brood:
        parents = draw_parents(choice, len(population), (count, 2), rng)
        first, second = population[parents.T].astype(np.float64)
        crossed = at_expected_norm(slerp(first, second, rng.random((count, 1))))
        mutated = rng.random(count) < MUTATION_PROBABILITY
        noise = rng.standard_normal(crossed.shape) * choice.mutation * mutated[:, None]
        origins = ["crossover+mutation" if flag else "crossover" for flag in mutated]
        return Brood(at_expected_norm(crossed + noise), parents.tolist(), origins)
