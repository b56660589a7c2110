import threading
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, ValidationInfo, field_validator

from evostudy.common.errors import UserError
from evostudy.common.pictures import Pixels
from evostudy.common.settings import Settings, study_folder
from evostudy.engine.media.base import Genomes, Medium
from evostudy.engine.media.stylegan.sources import BUILTIN, HubFile, parse_source

if TYPE_CHECKING:
    import torch

    from evostudy.engine.media.stylegan.generator import Generator

BANDS = ("coarse", "middle", "fine")

_generators: dict[str, "Generator"] = {}
_loading = threading.Lock()


class StyleGanOptions(Settings):
    model: str = BUILTIN
    """`builtin`, a checkpoint file, or hf://OWNER/REPOSITORY@REVISION/FILE."""
    truncation: float = Field(default=1.0, gt=0, le=2)
    """Below 1, pictures are more typical and less varied."""
    label: int | None = Field(default=None, ge=0)
    """The class to paint, for a model that has classes."""

    @field_validator("model")
    @classmethod
    def _model_exists(cls, model: str, info: ValidationInfo) -> str:
        try:
            place = parse_source(model, study_folder(info))
        except UserError as error:
            raise ValueError(str(error)) from error
        return model if model == BUILTIN or isinstance(place, HubFile) else str(place)


class Spread(NamedTuple):
    """How untruncated w is distributed."""

    mean: NDArray[np.float64]
    axes: NDArray[np.float64]
    """[w_dim, w_dim]: the principal axes as rows, by falling variance."""
    deviations: NDArray[np.float64]
    """The standard deviation along each axis."""


def to_pixels(pictures: NDArray[np.float32]) -> Pixels:
    """A generator's [count, colours, height, width] as RGB bytes. Grey is repeated and alpha dropped."""
    levels = pictures * np.float32(127.5)
    levels += 128
    planes = levels.clip(0, 255, out=levels).astype(np.uint8)
    return np.stack([planes[:, colour % planes.shape[1]] for colour in range(3)], axis=-1)


class StyleGan(Medium):
    """A genome is float16 and untruncated: either z [z_dim], or one w for each band [3, w_dim]."""

    Options = StyleGanOptions
    options: StyleGanOptions

    @cached_property
    def generator(self) -> "Generator":
        """Shared by every medium of this process that names the same model."""
        from evostudy.engine.media.stylegan.loading import load_generator

        model = self.options.model
        with _loading:
            if model not in _generators:
                _generators[model] = load_generator(model)
        _generators[model].mapping.check_label(self.options.label)
        return _generators[model]

    @cached_property
    def spread(self) -> Spread:
        w = self.generator.mapping.typical_w(self.options.label).double().numpy()
        variances, columns = np.linalg.eigh(np.atleast_2d(np.cov(w, rowvar=False)))
        axes = columns.T[::-1]
        # An axis's sign is arbitrary; fixing it keeps seeded runs the same on every machine.
        signs = np.sign(np.take_along_axis(axes, np.abs(axes).argmax(1, keepdims=True), 1))
        return Spread(w.mean(0), axes * signs, np.sqrt(variances[::-1].clip(0)))

    def sample(self, count: int, rng: np.random.Generator) -> Genomes:
        return rng.standard_normal((count, self.generator.z_dim)).astype(np.float16)

    def styles(self, genomes: Genomes) -> Genomes:
        """[count, 3, w_dim], which render to the very same pictures."""
        import torch

        if genomes.ndim == 3:
            return genomes
        w = self.generator.map(torch.from_numpy(genomes.astype(np.float32)), self.options.label)
        return w.numpy().astype(np.float16)[:, None].repeat(len(BANDS), 1)

    def rows(self, genomes: Genomes) -> "torch.Tensor":
        """[count, rows, w_dim], truncated: what the synthesis network is given."""
        import torch

        generator = self.generator
        rows = torch.from_numpy(self.styles(genomes)[:, generator.band_of_row].astype(np.float32))
        return generator.truncate(rows, self.options.truncation)

    def render(self, genomes: Genomes) -> Pixels:
        return to_pixels(self.generator.synthesize(self.rows(genomes)).numpy())

    def fingerprint(self) -> str:
        return self.generator.fingerprint
