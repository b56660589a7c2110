"""What a generator's own samples show: how looks change along the axes of W, and where to find each look."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from joblib import cpu_count

from evostudy.engine.media.base import Genomes
from evostudy.engine.media.stylegan.medium import BANDS, StyleGan
from evostudy.engine.methods.guided.looks import Looks, describe
from evostudy.engine.methods.guided.taste import Array

BATCHES, BATCH = 64, 32
LARGEST_SIDE = 128
"""A larger model could take minutes to survey. Size decides, since a time would differ between machines."""
_SPREAD = 0.8
"""Populations lie nearer to the mean of W than random samples do."""
_RIDGE = 70


@dataclass(frozen=True)
class Survey:
    genomes: Genomes
    looks: Looks
    slopes: Array
    """[band × axis, look]: a ridge regression of looks on places."""

    @classmethod
    def of(cls, medium: StyleGan, axis_count: int) -> "Survey":
        """For a large model it has no samples, and its slopes are zero."""
        mean, axes, deviations = medium.spread
        shape = (BATCHES, BATCH, len(BANDS), len(axes))
        places = np.random.default_rng(0).standard_normal(shape) * deviations * _SPREAD
        genomes = (mean + places @ axes).astype(np.float16)
        known = places[..., :axis_count].reshape(BATCHES * BATCH, -1)
        example = medium.render(genomes[0, :1])
        if example.shape[1] > LARGEST_SIDE:
            none = describe(example)[:0]
            return cls(genomes[0, :0].copy(), none, np.zeros((known.shape[1], none.shape[1])))
        with ThreadPoolExecutor(cpu_count()) as pool:
            looks = np.vstack(list(pool.map(lambda batch: describe(medium.render(batch)), genomes)))
        penalty = _RIDGE * (deviations[:axis_count] ** 2).mean() * np.eye(known.shape[1])
        slopes = np.linalg.solve(known.T @ known + penalty, known.T @ (looks - looks.mean(axis=0)))
        return cls(np.concatenate(genomes), looks, slopes)
