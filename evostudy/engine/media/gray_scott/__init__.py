"""Gray-Scott reaction-diffusion."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from evostudy.common.settings import Settings
from evostudy.engine.media.base import Genomes
from evostudy.engine.media.system import Fields, System, perlin_noise


class GrayScottOptions(Settings):
    grid: int = Field(32, ge=16, le=256)
    """Cells along each side."""


class GrayScott(System):
    """Two chemicals, u and v, that spread and react at a feed and a kill rate. The picture is u."""

    Options = GrayScottOptions
    options: GrayScottOptions
    steps = 1000
    has_log_moments = False
    basis_file = Path(__file__).with_name("basis.json")
    gene_names = ("feed", "kill")
    lower = np.array([0.001, 0.01], np.float32)
    upper = np.array([0.2, 0.075], np.float32)
    mutation_sd = np.array([0.003, 0.001])

    def simulate(self, genomes: Genomes, moments: NDArray[np.int64], *, early_exit: bool = True) -> Fields:
        from evostudy.engine.media.gray_scott.kernel import simulate

        first_v = (perlin_noise(self.options.grid) > 0.7).astype(np.float32)
        return simulate(np.array(genomes, np.float32, order="C"), first_v, moments, early_exit)
