"""How a generator's pictures change along the axes of W, learnt from its own samples."""

import numpy as np

from evostudy.engine.media.stylegan.medium import BANDS, StyleGan
from evostudy.engine.methods.guided.looks import describe
from evostudy.engine.methods.guided.taste import Array

BATCHES, BATCH = 32, 32
LARGEST_SIDE = 128
"""A larger model could take minutes to survey. Size decides, since a time would differ between machines."""
_SPREAD = 0.8
"""Populations lie nearer to the mean of W than random samples do."""
_RIDGE = 70


def slopes(medium: StyleGan, axis_count: int) -> Array:
    """[band × axis, look]: a ridge regression of looks on places, or zeros for a large model."""
    mean, axes, deviations = medium.spread
    shape = (BATCHES, BATCH, len(BANDS), len(axes))
    places = np.random.default_rng(0).standard_normal(shape) * deviations * _SPREAD
    genomes = (mean + places @ axes).astype(np.float16)
    known = places[..., :axis_count].reshape(BATCHES * BATCH, -1)
    example = medium.render(genomes[0, :1])
    if example.shape[1] > LARGEST_SIDE:
        return np.zeros((known.shape[1], describe(example).shape[1]))
    looks = np.vstack([describe(medium.render(batch)) for batch in genomes])
    penalty = _RIDGE * (deviations[:axis_count] ** 2).mean() * np.eye(known.shape[1])
    return np.linalg.solve(known.T @ known + penalty, known.T @ (looks - looks.mean(axis=0)))
