"""A StyleGAN2 generator's weights while they learn: the optimisers, the schedule and the running average."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor

from evostudy.engine.media.stylegan.mapping import Mapping
from evostudy.engine.media.stylegan.stylegan2 import Synthesis
from evostudy.engine.media.stylegan.tensors import Weights
from evostudy.engine.media.stylegan.training.hardware import Hardware
from evostudy.engine.media.stylegan.training.recipes import Recipe

WARM_UP_STEPS = 20
DECAY_SHARE = 0.4
"""The learning rate falls to zero over this last share of the steps."""
_AVERAGE_STEPS = 200
_MUON_STEP = 0.2
"""The root mean square of Muon's update, for a learning rate of 1."""


def as_rgb(pictures: Tensor) -> Tensor:
    """Repeats grey and drops alpha, along the second axis."""
    return pictures.expand(-1, 3, -1, -1) if pictures.shape[1] == 1 else pictures[:, :3]


def draw_w(mapping: Mapping, count: int, rng: np.random.Generator) -> Tensor:
    """[count, w_dim], from all classes alike where there are classes."""
    z = torch.from_numpy(rng.standard_normal((count, mapping.z_dim)))
    return mapping(z, rng.integers(mapping.classes, size=count).tolist() if mapping.classes else None)


def _relative_rate(name: str) -> float:
    """How fast a tensor learns; 0 for one that is fixed."""
    if name.endswith(("torgb.weight", "torgb.bias", "noise_strength")):
        return 0.08
    if name.startswith("mapping.fc") and name.endswith("weight"):
        return 20  # These are stored a hundred times too large.
    if name.endswith("weight"):
        return 1
    return 0.5 if name.endswith(("bias", "b4.const")) else 0


class Learner:
    """Kernels and dense layers follow Muon, which moves all directions alike; the rest follow Adam."""

    def __init__(
        self,
        weights: Weights,
        recipe: Recipe,
        hardware: Hardware,
        *,
        momentum: float,
        fixed: tuple[str, ...] = (),
    ) -> None:
        self._recipe, self._hardware = recipe, hardware
        self._shapes = {name: tensor.shape for name, tensor in weights.items()}
        self._tensors: Weights = {}
        matrices, others = [], []
        # An optimiser's saved state goes by position, and a file's tensors come in no fixed order.
        for name, tensor in sorted(weights.items()):
            rate = 0 if name.startswith(fixed) else _relative_rate(name)
            is_matrix = rate >= 1
            # The mapping always runs on the CPU.
            tensor = tensor.to(hardware.device if name.startswith("synthesis.") else "cpu", copy=True)
            self._tensors[name] = (tensor.flatten(1) if is_matrix else tensor).requires_grad_(rate > 0)
            if is_matrix:
                matrices.append({"params": [self._tensors[name]], "rate": rate / _MUON_STEP})
            elif rate:
                others.append({"params": [self._tensors[name]], "rate": rate})
        self._optimisers = [
            torch.optim.Muon(matrices, weight_decay=0, momentum=momentum, adjust_lr_fn="match_rms_adamw"),
            torch.optim.Adam(others, betas=(momentum, 0.99), fused=True),
        ]
        self._average = {name: tensor.detach().clone() for name, tensor in self._tensors.items()}
        self._synthesize: Callable[[Synthesis, Tensor], Tensor] = Synthesis.__call__
        if hardware.compiles:
            self._synthesize = torch.compile(Synthesis.__call__, dynamic=False)

    def current(self) -> Weights:
        return self._shaped(self._tensors)

    def average(self) -> Weights:
        """The weights to keep, which paint more calmly than those of any one step."""
        return {name: tensor.cpu().clone() for name, tensor in self._shaped(self._average).items()}

    def paint(self, w: Tensor) -> Tensor:
        """[count, rows, w_dim] to RGB, about 0 to 1, with gradients."""
        network = Synthesis(self.current(), w.shape[2])
        with self._hardware.autocast():
            return as_rgb(self._synthesize(network, w.to(self._hardware.device))).float() / 2 + 0.5

    def descend(self, loss: Tensor, step: int) -> None:
        loss.backward(inputs=[tensor for tensor in self._tensors.values() if tensor.requires_grad])
        left = 1 - step / self._recipe.steps
        rate = self._recipe.learning_rate * min(1, (step + 1) / WARM_UP_STEPS, left / DECAY_SHARE)
        for optimiser in self._optimisers:
            for group in optimiser.param_groups:
                group["lr"] = rate * group["rate"]
            optimiser.step()
            optimiser.zero_grad()
        share = 1 / min(_AVERAGE_STEPS, 1 + step / 10)
        for name, tensor in self._tensors.items():
            if tensor.requires_grad:
                self._average[name].lerp_(tensor.detach(), share)

    def state_dict(self) -> dict[str, Any]:
        optimisers = [optimiser.state_dict() for optimiser in self._optimisers]
        return {"tensors": self._tensors, "average": self._average, "optimisers": optimisers}

    @torch.no_grad()
    def load_state_dict(self, state: dict[str, Any]) -> None:
        for name, tensor in self._tensors.items():
            tensor.copy_(state["tensors"][name])
            self._average[name].copy_(state["average"][name])
        for optimiser, saved in zip(self._optimisers, state["optimisers"], strict=True):
            optimiser.load_state_dict(saved)

    def _shaped(self, tensors: Weights) -> Weights:
        return {name: tensor.view(self._shapes[name]) for name, tensor in tensors.items()}
