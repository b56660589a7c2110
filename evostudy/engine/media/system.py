from abc import abstractmethod
from functools import cache
from pathlib import Path
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from evostudy.common.pictures import Pixels
from evostudy.engine.media.base import BoundedMedium, Genomes

Fields = NDArray[np.float32]
"""Values in [0, 1] on a grid, with any number of leading axes."""

PICTURE_SIZE = 128
GROWTH_FRAMES = 32
_LATTICE = 4
_NOISE_SEED = 0
# Lightness rises steadily, so a pattern with a higher `brightness` looks brighter.
_SHADES = np.array([(10, 14, 38), (38, 66, 128), (38, 140, 152), (150, 204, 150), (252, 246, 214)])
_PALETTE = np.column_stack(
    [np.interp(np.arange(256), np.linspace(0, 255, len(_SHADES)), channel) for channel in _SHADES.T]
).astype(np.uint8)


class System(BoundedMedium):
    """A medium whose picture is the last state of a simulation on a torus."""

    steps: ClassVar[int]
    volume_threshold: ClassVar[float] = 0.5
    """A cell above this counts towards a pattern's volume."""
    has_log_moments: ClassVar[bool] = True
    """Whether Hu's moments enter the behaviour space as logarithms."""
    mutation_sd: NDArray[np.float64] | None = None
    """Per gene; the explorer otherwise takes a share of each range."""
    basis_file: ClassVar[Path | None] = None
    """A frozen texture basis; the explorer otherwise fits one to a fixed random sample."""

    @abstractmethod
    def simulate(self, genomes: Genomes, moments: NDArray[np.int64], *, early_exit: bool = True) -> Fields:
        """[count, len(moments), size, size]: the state after each of these ascending numbers of steps.

        With `early_exit`, a state that has stopped changing need not be simulated further.
        """

    def observe(self, genomes: Genomes) -> Fields:
        return self.simulate(genomes, np.array([self.steps]))[:, 0]

    def render(self, genomes: Genomes) -> Pixels:
        return _paint(self.observe(genomes))

    def growth(self, genome: Genomes) -> Pixels:
        """Frames from the first state to the last, closer together early on, when most happens."""
        moments = np.unique(np.rint(np.linspace(0, 1, GROWTH_FRAMES) ** 2 * self.steps).astype(np.int64))
        return _paint(self.simulate(genome[None], moments)[0])

    def fingerprint(self) -> str:
        self.observe(self.lower[None])
        return ""


def _paint(fields: Fields) -> Pixels:
    levels = np.rint(fields * 255).astype(np.uint8)
    shape = (PICTURE_SIZE, PICTURE_SIZE)
    enlarged = [Image.fromarray(level).resize(shape, Image.Resampling.BICUBIC) for level in levels]
    return _PALETTE.take(np.array(enlarged, np.uint8).reshape(-1, *shape), axis=0)


@cache
def perlin_noise(size: int) -> Fields:
    """The one periodic field, spanning [0, 1], from which every sample starts."""
    angles = np.random.default_rng(_NOISE_SEED).uniform(0, 2 * np.pi, (_LATTICE, _LATTICE))
    cell, within = np.divmod(np.arange(size) * _LATTICE, size)
    noise = np.zeros((size, size))
    for down, right in np.ndindex(2, 2):
        angle = angles[np.ix_((cell + down) % _LATTICE, (cell + right) % _LATTICE)]
        dy, dx = (within / size - down)[:, None], within / size - right
        noise += _fade(1 - abs(dy)) * _fade(1 - abs(dx)) * (np.cos(angle) * dy + np.sin(angle) * dx)
    return ((noise - noise.min()) / np.ptp(noise)).astype(np.float32)


def _fade(t: NDArray[np.float64]) -> NDArray[np.float64]:
    return t**3 * (t * (6 * t - 15) + 10)
