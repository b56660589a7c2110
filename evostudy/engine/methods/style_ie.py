from typing import Any

import numpy as np

from evostudy.engine.media.base import Genomes
from evostudy.engine.media.stylegan.medium import StyleGan
from evostudy.engine.methods.breeder import Breeder, Brood, Choice, draw_parents
from evostudy.engine.methods.latent import MUTATION_PROBABILITY, slerp

SCOPES = ("coarse", "middle", "fine", "all")
CROSSED_BANDS = np.vstack([np.eye(3, dtype=bool), np.ones(3, dtype=bool)])


class StyleIE(Breeder):
    """Crossover of corresponding rows of W, in one band of styles or in all of them.

    Every operator treats a band's rows alike, so a genome holds one row per band: [3, w_dim].
    """

    needs = StyleGan
    has_bands = True

    def prepare(self) -> None:
        _ = self.medium.spread

    def newcomers(self, count: int, rng: np.random.Generator) -> Genomes:
        return self.medium.styles(self.medium.sample(count, rng))

    def children(
        self, state: Any, population: Genomes, choice: Choice, count: int, rng: np.random.Generator
    ) -> Brood:
        parents = draw_parents(choice, len(population), (count, 2), rng)
        first, second = population[parents.T].astype(np.float64)
        scopes = rng.integers(len(SCOPES), size=count)
        blend = slerp(first, second, rng.random((count, 1, 1)))
        crossed = np.where(CROSSED_BANDS[scopes, :, None], blend, first)

        mutated = rng.random(count) < MUTATION_PROBABILITY
        strength = choice.mutation * mutated[:, None, None]
        mean, axes, deviations = self.medium.spread
        noise = (rng.standard_normal(crossed.shape) * deviations) @ axes
        # The divisor does for W what keeping the norm does for Z, so one strength means one amount of change.
        genomes = mean + (crossed - mean + strength * noise) / np.sqrt(1 + strength**2)
        origins = [
            SCOPES[scope] + "+mutation" * bool(flag) for scope, flag in zip(scopes, mutated, strict=True)
        ]
        return Brood(genomes, parents.tolist(), origins)
