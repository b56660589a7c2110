import numpy as np
from numpy.typing import NDArray

from evostudy.engine.media.base import BoundedMedium, Genomes
from evostudy.engine.media.system import System

_USUAL_SHARE = 0.05


def span(medium: BoundedMedium) -> NDArray[np.float64]:
    return medium.upper.astype(np.float64) - medium.lower


def usual_sd(medium: BoundedMedium) -> NDArray[np.float64]:
    if isinstance(medium, System) and medium.mutation_sd is not None:
        return medium.mutation_sd
    return _USUAL_SHARE * span(medium)


def mutate(
    medium: BoundedMedium, parents: Genomes, sd: NDArray[np.float64], rng: np.random.Generator
) -> Genomes:
    """Gaussian, and clipped to the bounds."""
    children = medium.clip(parents + sd * rng.standard_normal(parents.shape))
    movable = np.flatnonzero(span(medium))
    if medium.is_discrete and len(movable):
        # Rounding undoes a small mutation, and sampling a parent again would teach nothing.
        copies = np.flatnonzero((children == parents).all(axis=1))
        genes = rng.choice(movable, len(copies))
        values = children[copies, genes]
        prefers_up = (rng.random(len(genes)) < 0.5) | (values == medium.lower[genes])
        children[copies, genes] = values + np.where(prefers_up & (values < medium.upper[genes]), 1, -1)
    return children
