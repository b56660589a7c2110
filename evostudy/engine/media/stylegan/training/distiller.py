"""Teaches a small StyleGAN2 to paint what a larger generator paints from the same w."""

from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from evostudy.common.errors import UserError
from evostudy.common.pictures import Pixels
from evostudy.engine.media.stylegan.generator import Generator
from evostudy.engine.media.stylegan.medium import BANDS
from evostudy.engine.media.stylegan.tensors import Weights
from evostudy.engine.media.stylegan.training.hardware import Hardware
from evostudy.engine.media.stylegan.training.learner import Learner, as_rgb, draw_w
from evostudy.engine.media.stylegan.training.recipes import Recipe
from evostudy.engine.media.stylegan.training.run import Figures
from evostudy.engine.media.stylegan.training.sheets import comparison_sheet, fixed_w
from evostudy.engine.media.stylegan.training.weights import (
    channel_counts,
    copied_layers,
    is_stylegan2,
    new_synthesis,
    pruned_synthesis,
)
from evostudy.engine.resnet import ResNet18

_LARGEST_DEFAULT = 256
_LESSON_PICTURES = 512
_LESSON_REPEATS = 4
"""A large teacher costs far more than a student's step, so each of its pictures is studied several times."""
_PIXEL_WEIGHT = 4


class Teacher:
    """Any generator, seen at the size of its student."""

    def __init__(
        self, weights: Weights, *, pixels: int | None = None, device: torch.device | None = None
    ) -> None:
        self.weights = weights
        self.generator = Generator(weights, device=device)
        own = self.generator.pixels
        self.pixels = pixels or min(1 << own.bit_length() - 1, _LARGEST_DEFAULT)
        if self.pixels > own:
            raise UserError(
                f"the teacher paints {own} px, so a student cannot learn {self.pixels} px from it"
            )

    def paint(self, w: Tensor) -> Tensor:
        """RGB in [0, 1]."""
        pictures = (as_rgb(self.generator.synthesize(one)).clamp(-1, 1) / 2 + 0.5 for one in w.split(1))
        return torch.cat([functional.adaptive_avg_pool2d(picture, self.pixels) for picture in pictures])

    def new_student(self, width: int, seed: int) -> Weights:
        """It takes the same z, class and rows of w as the teacher, and truncates them alike."""
        generator, channels = self.generator, channel_counts(self.pixels, width)
        if is_stylegan2(self.weights):
            synthesis = pruned_synthesis(self.weights, channels, fixed_w(generator, 256)[:, 0])
        else:
            synthesis = new_synthesis(channels, generator.w_dim, torch.Generator().manual_seed(seed))
        rows = torch.arange(2.0 * len(channels)).clamp(max=generator.rows - 1)
        rows[-1] = generator.rows - 1
        mapping = {name: tensor for name, tensor in self.weights.items() if name.startswith("mapping.")}
        return mapping | synthesis | {"synthesis.w_rows": rows}


class Distiller:
    def __init__(
        self, teacher: Teacher, student: Weights, resnet: ResNet18, recipe: Recipe, hardware: Hardware
    ) -> None:
        self._teacher, self._student, self._recipe, self._hardware = teacher, student, recipe, hardware
        self._resnet = hardware.adopt(resnet)
        synthesis = {name: tensor for name, tensor in student.items() if name.startswith("synthesis.")}
        # The smallest blocks decide the layout and cost little, so they stay exactly the teacher's.
        fixed = tuple(copied_layers(student, teacher.weights))
        self._learner = Learner(synthesis, recipe, hardware, momentum=0.9, fixed=fixed)
        self._lesson_batches = _LESSON_PICTURES // recipe.batch
        self._lesson: dict[int, tuple[Tensor, Tensor]] = {}

    def step(self, number: int) -> Figures:
        w, wanted = self._batch(number)
        painted = self._learner.paint(w[:, self._student["synthesis.w_rows"].long()])
        pixel = functional.l1_loss(painted, wanted)
        # Pixels alone give a blur wherever the student cannot place a detail exactly.
        pairs = zip(
            *(self._resnet(self._hardware.place(one), stages=2) for one in (painted, wanted)), strict=True
        )
        errors = [(got - aim).abs().mean().float() / aim.abs().mean().clamp(min=1e-6) for got, aim in pairs]
        feature = torch.stack(errors).mean()
        self._learner.descend(_PIXEL_WEIGHT * pixel + feature, number)
        return {"pixel error": pixel.item(), "feature error": feature.item()}

    def model(self) -> Weights:
        return self._student | self._learner.average()

    def sheet(self) -> Pixels:
        return comparison_sheet(Generator(self.model(), device=self._hardware.device), self._teacher.paint)

    def state_dict(self) -> dict[str, Any]:
        return self._learner.state_dict()

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self._learner.load_state_dict(state)

    def _batch(self, number: int) -> tuple[Tensor, Tensor]:
        lesson, age = divmod(number, self._lesson_batches * _LESSON_REPEATS)
        turn = age % self._lesson_batches
        if age == 0:
            self._lesson.clear()
        if turn not in self._lesson:
            w = self._study_w(np.random.default_rng([self._recipe.seed, lesson, turn]))
            self._lesson[turn] = w, self._teacher.paint(w).half()
        w, pictures = self._lesson[turn]
        return w, pictures.to(self._hardware.device, torch.float32)

    def _study_w(self, rng: np.random.Generator) -> Tensor:
        """Latents as a study makes them: half have a different w in each band, and a third are truncated."""
        generator, count = self._teacher.generator, self._recipe.batch
        bands = draw_w(generator.mapping, count * len(BANDS), rng).view(count, len(BANDS), -1)
        is_mixed, is_truncated = (torch.from_numpy(rng.random((count, 1, 1)) < p) for p in (1 / 2, 1 / 3))
        w = torch.where(is_mixed, bands, bands[:, :1])[:, generator.band_of_row]
        return torch.where(is_truncated, generator.truncate(w, rng.uniform(0.5, 1)), w)
