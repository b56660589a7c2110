"""Adversarial training of a StyleGAN2 generator on the features of frozen networks."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from evostudy.common.pictures import Pixels
from evostudy.engine.media.stylegan.generator import Generator
from evostudy.engine.media.stylegan.mapping import Mapping
from evostudy.engine.media.stylegan.stylegan2 import block_sizes
from evostudy.engine.media.stylegan.tensors import Weights
from evostudy.engine.media.stylegan.training.critics import Coverage, Discriminator, Repetition
from evostudy.engine.media.stylegan.training.dataset import Dataset
from evostudy.engine.media.stylegan.training.features import Bank, FeatureNetworks, bank_size, random_views
from evostudy.engine.media.stylegan.training.hardware import Hardware
from evostudy.engine.media.stylegan.training.learner import Learner, draw_w
from evostudy.engine.media.stylegan.training.recipes import Recipe
from evostudy.engine.media.stylegan.training.run import Figures
from evostudy.engine.media.stylegan.training.sheets import sample_sheet

_COVERAGE_WEIGHT = 30
_REPETITION_WEIGHT = 15
_OVERFLOW_WEIGHT = 10
_DISCRIMINATOR_RATE = 0.002
_DISCRIMINATOR_HEAD_START = 40
"""Steps over which its verdict fades in, so that untrained heads do not spoil a trained generator."""
_BANK_REUSE = 10
_MIXED_SHARE = 0.5


class Trainer:
    def __init__(
        self, start: Weights, dataset: Dataset, networks: FeatureNetworks, recipe: Recipe, hardware: Hardware
    ) -> None:
        self._dataset, self._recipe, self._hardware = dataset, recipe, hardware
        self._networks = hardware.adopt(networks)
        self._learner = Learner(start, recipe, hardware, momentum=0.5)
        self._rows = 2 * len(block_sizes(start))
        self._steps_per_bank = max(1, _BANK_REUSE * bank_size(dataset) // recipe.batch)

        rng = np.random.default_rng(recipe.seed)
        real = dataset.squares(rng.permutation(len(dataset.pictures))[:256].tolist(), rng)
        self._repetition = Repetition(real.to(hardware.device))
        example = self._networks(hardware.place(random_views(real[:1], rng)))
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(recipe.seed)
            discriminator = Discriminator([*example.maps, torch.cat(example.summaries, 1)])
        self._discriminator = discriminator.to(hardware.device)
        self._optimiser = torch.optim.Adam(
            discriminator.parameters(), _DISCRIMINATOR_RATE, betas=(0.0, 0.99), fused=True
        )
        self._bank: Bank | None = None
        self._coverage = Coverage()

    def step(self, number: int) -> Figures:
        bank = self._bank_for(number)
        rng = np.random.default_rng([self._recipe.seed, 1, number])
        unclipped = self._learner.paint(self._mixed_w(rng))
        pictures = unclipped.clamp(0, 1)
        judged = bank.judged(self._networks(self._hardware.place(random_views(pictures, rng))))

        with self._hardware.autocast():
            hinge = self._discriminator.hinge_loss(bank.draw(len(pictures), rng), judged)
        hinge.backward()
        self._optimiser.step()
        self._optimiser.zero_grad()

        with self._hardware.autocast():
            realism = sum(score.mean() for score in self._discriminator(judged))
        coverage = self._coverage(judged[-1], bank.embeddings)
        repetition = self._repetition(pictures)
        loss = (
            _REPETITION_WEIGHT * repetition
            + _OVERFLOW_WEIGHT * (unclipped - pictures).square().mean()
            - _COVERAGE_WEIGHT * coverage
            - min(1, number / _DISCRIMINATOR_HEAD_START) * realism
        )
        self._learner.descend(loss, number)
        return {"discriminator": hinge.item(), "coverage": coverage.item(), "repetition": repetition.item()}

    def model(self) -> Weights:
        weights = self._learner.average()
        return weights | {"mapping.w_avg": Mapping(weights).typical_w().mean(0)}

    def sheet(self) -> Pixels:
        return sample_sheet(Generator(self.model(), device=self._hardware.device))

    def state_dict(self) -> dict[str, Any]:
        return {name: part.state_dict() for name, part in self._parts().items()}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        for name, part in self._parts().items():
            part.load_state_dict(state[name])

    def _parts(self) -> dict[str, Any]:
        return {
            "learner": self._learner,
            "discriminator": self._discriminator,
            "optimiser": self._optimiser,
            "coverage": self._coverage,
            "repetition": self._repetition,
        }

    def _bank_for(self, number: int) -> Bank:
        index, age = divmod(number, self._steps_per_bank)
        if age == 0:
            self._bank, self._coverage = None, Coverage()
        if self._bank is None:
            rng = np.random.default_rng([self._recipe.seed, 2, index])
            self._bank = Bank(self._dataset, self._networks, self._hardware, rng)
        return self._bank

    def _mixed_w(self, rng: np.random.Generator) -> Tensor:
        """Some pictures switch to a second latent at a random row, which gives each row a job of its own."""
        count = self._recipe.batch
        first, second = draw_w(Mapping(self._learner.current()), 2 * count, rng)[:, None].chunk(2)
        switches = np.where(rng.random(count) < _MIXED_SHARE, rng.integers(1, self._rows, count), self._rows)
        return torch.where(
            torch.from_numpy(np.arange(self._rows) < switches[:, None])[..., None], first, second
        )
