"""StyleGAN2's synthesis network (Karras et al., 2020) in plain torch, as a GPU runs it."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from evostudy.common.errors import UserError
from evostudy.engine.media.stylegan.tensors import Weights, check_size, clamp_of, dense, kernel, take

BLUR = (0.25, 0.75, 0.75, 0.25)


def block_sizes(weights: Weights) -> list[int]:
    """4, 8, 16 and so on, up to the largest block that has any tensor."""
    blocks = {name.split(".")[1] for name in weights if name.startswith("synthesis.")}
    count = max((step for step in range(16) if f"b{4 << step}" in blocks), default=0) + 1
    return [4 << step for step in range(count)]


def blur(x: Tensor, taps: Sequence[float]) -> Tensor:
    """Filters along both axes, with one pixel of padding."""
    line = x.new_tensor(taps)
    square = torch.outer(line, line).expand(x.shape[1], 1, -1, -1)
    return functional.conv2d(x, square, padding=1, groups=x.shape[1])


class Convolution:
    """Scales the activations by the style, not the weights, so that a batch shares one kernel."""

    def __init__(self, weights: Weights, name: str, *, inputs: int, pixels: int, w_dim: int) -> None:
        self.upsamples = name.endswith("conv0")
        self.affine = dense(weights, f"{name}.affine", w_dim, inputs)
        self.kernel = kernel(weights, name, inputs, 3)
        check_size(len(self.kernel), pixels)
        self.energy = self.kernel.square().sum((2, 3))
        self.bias = take(weights, f"{name}.bias", len(self.kernel))
        strength = take(weights, f"{name}.noise_strength")
        self.noise = take(weights, f"{name}.noise_const", pixels, pixels) * strength
        self.clamp = clamp_of(weights, name)

    def __call__(self, x: Tensor, w: Tensor) -> Tensor:
        style = functional.linear(w, *self.affine)
        x = x * style[:, :, None, None]
        if self.upsamples:
            x = blur(functional.conv_transpose2d(x, self.kernel.transpose(0, 1), stride=2), BLUR)
        else:
            x = functional.conv2d(x, self.kernel, padding=1)
        demodulation = (functional.linear(style.square(), self.energy) + 1e-8).rsqrt()
        x = torch.addcmul(self.noise + self.bias[:, None, None], x, demodulation[:, :, None, None])
        return (functional.leaky_relu(x, 0.2) * math.sqrt(2)).clamp(-self.clamp, self.clamp)


class ToRgb:
    """Adds one resolution's colours to the enlarged picture so far."""

    def __init__(self, weights: Weights, name: str, *, inputs: int, colours: int, w_dim: int) -> None:
        self.affine = dense(weights, f"{name}.affine", w_dim, inputs)
        self.kernel = kernel(weights, name, inputs, 1, colours)[:, :, 0, 0]
        self.bias = take(weights, f"{name}.bias", colours)
        self.clamp = clamp_of(weights, name)

    def __call__(self, x: Tensor, w: Tensor, picture: Tensor | None) -> Tensor:
        mixing = self.kernel * functional.linear(w, *self.affine)[:, None]
        colours = torch.einsum("nci,nihw->nchw", mixing, x) + self.bias[:, None, None]
        colours = colours.clamp(-self.clamp, self.clamp)
        if picture is None:
            return colours
        # Bilinear enlargement over a border of zeros equals inserting zeros and blurring.
        enlarged = functional.interpolate(functional.pad(picture, [1] * 4), scale_factor=2, mode="bilinear")
        return colours + enlarged[:, :, 2:-2, 2:-2]


def run_layers(
    x: Any, w: Any, convolutions: Sequence[Callable[..., Any]], to_rgbs: Sequence[Callable[..., Any]]
) -> Any:
    """The order of layers, and the row of w that steers each. `w` has its rows first."""
    picture = None
    for row, convolution in enumerate(convolutions):
        x = convolution(x, w[row])
        if row % 2 == 0:
            picture = to_rgbs[row // 2](x, w[row + 1], picture)
    return picture


class Synthesis:
    def __init__(self, weights: Weights, w_dim: int) -> None:
        self.constant = take(weights, "synthesis.b4.const", None, 4, 4)
        if "synthesis.b4.torgb.weight" not in weights:
            raise UserError("only StyleGAN2's usual skip architecture is supported, not resnet or orig")
        self.convolutions: list[Convolution] = []
        self.to_rgbs: list[ToRgb] = []
        colours = len(take(weights, "synthesis.b4.torgb.bias", None))
        channels = len(self.constant)
        check_size(channels, 4)
        for pixels in block_sizes(weights):
            block = f"synthesis.b{pixels}"
            for name in ["conv1"] if pixels == 4 else ["conv0", "conv1"]:
                layer = Convolution(weights, f"{block}.{name}", inputs=channels, pixels=pixels, w_dim=w_dim)
                self.convolutions.append(layer)
                channels = len(layer.kernel)
            self.to_rgbs.append(
                ToRgb(weights, f"{block}.torgb", inputs=channels, colours=colours, w_dim=w_dim)
            )
        self.pixels, self.colours, self.rows = pixels, colours, len(self.convolutions) + 1

    def __call__(self, w: Tensor) -> Tensor:
        start = self.constant.expand(len(w), -1, -1, -1)
        return run_layers(start, w.unbind(1), self.convolutions, self.to_rgbs)
