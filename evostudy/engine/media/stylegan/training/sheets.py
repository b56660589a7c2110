"""Pictures that show how a run is going. The latents are the same every time."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from evostudy.common.pictures import Pixels, contact_sheet
from evostudy.engine.media.stylegan.generator import Generator
from evostudy.engine.media.stylegan.medium import BANDS, to_pixels
from evostudy.engine.media.stylegan.training.learner import as_rgb, draw_w

COLUMNS = 10


def fixed_w(generator: Generator, count: int) -> Tensor:
    """[count, rows, w_dim], untruncated."""
    return generator.truncate(draw_w(generator.mapping, count, np.random.default_rng(0)), 1)


def sample_sheet(generator: Generator) -> Pixels:
    """Four lines of samples. Then the first with the coarse, middle or fine rows of those in the top line."""
    w = fixed_w(generator, 4 * COLUMNS)
    band_of_row = torch.tensor(generator.band_of_row)[:, None]
    mixed = [torch.where(band_of_row == band, w[:COLUMNS], w[0]) for band in range(len(BANDS))]
    return contact_sheet(to_pixels(generator.synthesize(torch.cat([w, *mixed])).numpy()), columns=COLUMNS)


def comparison_sheet(student: Generator, paint_teacher: Callable[[Tensor], Tensor]) -> Pixels:
    """Two pairs of lines, each with the teacher's pictures above the student's."""
    lines = []
    for w in fixed_w(student, 2 * COLUMNS).split(COLUMNS):
        lines += [paint_teacher(w) * 2 - 1, as_rgb(student.synthesize(w))]
    return contact_sheet(to_pixels(torch.cat(lines).numpy()), columns=COLUMNS)
