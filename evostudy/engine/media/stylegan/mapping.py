"""From z, and a class where the model has classes, to w."""

import math

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from evostudy.common.errors import UserError
from evostudy.engine.media.stylegan.tensors import Weights, dense, take

LEARNING_RATE_MULTIPLIER = 0.01
MAX_WIDTH = 4096

Label = int | list[int] | None
"""One class for all pictures, or one for each."""


def _unit_mean_square(x: Tensor) -> Tensor:
    return x * (x.square().mean(1, keepdim=True) + 1e-8).rsqrt()


class Mapping:
    """Works in float64 on the CPU, so that a float32 result does not depend on the batch or the device."""

    def __init__(self, weights: Weights) -> None:
        self._layers: list[tuple[Tensor, Tensor]] = []
        width = None
        while not self._layers or f"mapping.fc{len(self._layers)}.weight" in weights:
            weight, bias = dense(weights, f"mapping.fc{len(self._layers)}", width, None)
            width = len(weight)
            self._layers.append(
                (weight.double() * LEARNING_RATE_MULTIPLIER, bias.double() * LEARNING_RATE_MULTIPLIER)
            )

        # Before ADA, z and the class's vector were normalised together.
        self._normalises_together = "mapping.class_vectors" in weights
        self._class_vectors = torch.zeros(0, 0, dtype=torch.float64)
        if self._normalises_together:
            self._class_vectors = take(weights, "mapping.class_vectors", None, None).double()
        elif "mapping.embed.weight" in weights:
            weight, bias = dense(weights, "mapping.embed", None, None)
            self._class_vectors = _unit_mean_square((weight.T + bias).double())

        self.classes, class_width = self._class_vectors.shape
        self.z_dim = self._layers[0][0].shape[1] - class_width
        self.w_dim = len(self._layers[-1][0])
        if self.z_dim < 1 or any(max(weight.shape) > MAX_WIDTH for weight, _ in self._layers):
            raise UserError(f"z and the mapping's layers must have 1 to {MAX_WIDTH} values each")

    def __call__(self, z: Tensor, label: Label = None) -> Tensor:
        self.check_label(label)
        x = z.cpu().double()
        if not self._normalises_together:
            x = _unit_mean_square(x)
        if label is not None:
            x = torch.cat([x, self._class_vectors[label].expand(len(x), -1)], 1)
        if self._normalises_together:
            x = _unit_mean_square(x)
        for weight, bias in self._layers:
            x = functional.leaky_relu(functional.linear(x, weight, bias), 0.2) * math.sqrt(2)
        return x.float()

    def check_label(self, label: Label) -> None:
        if not self.classes and label is not None:
            raise UserError("this model has no classes; leave the label out")
        if self.classes and (label is None or not all(0 <= one < self.classes for one in np.ravel(label))):
            raise UserError(
                f"this model has {self.classes} classes; give a label from 0 to {self.classes - 1}"
            )

    def typical_w(self, label: int | None = None) -> Tensor:
        """Always the same large sample of W: of one class, or else of all in turn."""
        count = 8192
        z = np.random.default_rng(0).standard_normal((count, self.z_dim))
        every_class = [index % self.classes for index in range(count)] if self.classes else None
        return self(torch.from_numpy(z), every_class if label is None else label)
