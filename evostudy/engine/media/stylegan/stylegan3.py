"""StyleGAN3's alias-free synthesis network (Karras et al., 2021)."""

import math
import re

import torch
from torch import Tensor
from torch.nn import functional

from evostudy.common.errors import UserError
from evostudy.engine.media.stylegan.tensors import Weights, check_size, clamp_of, dense, kernel, setting, take

_TAPS_PER_FACTOR = 6
_MAX_TAPS = 64
_CHANNELS_AT_ONCE = 16
"""A layer works at up to four times its size, too large to hold for all its channels."""


class _Waves:
    """The input: Fourier features, turned and shifted by the first row of w."""

    def __init__(self, weights: Weights, *, size: int, w_dim: int) -> None:
        self._frequencies = take(weights, "synthesis.input.freqs", None, 2)
        self.outputs = len(self._frequencies)
        check_size(self.outputs, size)
        self._phases = take(weights, "synthesis.input.phases", self.outputs)
        self._mixing = take(weights, "synthesis.input.weight", self.outputs, self.outputs) / self.outputs**0.5
        self._transform = take(weights, "synthesis.input.transform", 3, 3)
        self._affine = dense(weights, "synthesis.input.affine", w_dim, 4)
        rate = setting(weights, "synthesis.input.sampling_rate", 16)
        self._bandwidth = setting(weights, "synthesis.input.bandwidth", 2)
        self._fading = rate / 2 - self._bandwidth
        line = (torch.arange(size, device=self._phases.device) + 0.5 - size / 2) / rate
        self._places = torch.stack(torch.meshgrid(line, line, indexing="xy"), -1)

    def __call__(self, w: Tensor) -> Tensor:
        pose = functional.linear(w, *self._affine)
        cos, sin, right, down = (pose / pose[:, :2].norm(dim=1, keepdim=True)).T
        motion = torch.stack([cos, -sin, sin * down - cos * right, sin, cos, -sin * right - cos * down], 1)
        moved = self._frequencies @ motion.view(-1, 2, 3) @ self._transform
        frequencies, phases = moved[..., :2], self._phases + moved[..., 2]
        amplitudes = (1 - (frequencies.norm(dim=2) - self._bandwidth) / self._fading).clamp(0, 1)
        turns = torch.einsum("hwd,ncd->nhwc", self._places, frequencies) + phases[:, None, None]
        waves = torch.sin(turns * (2 * math.pi)) * amplitudes[:, None, None]
        return functional.linear(waves, self._mixing).permute(0, 3, 1, 2)


class _Convolution:
    def __init__(self, weights: Weights, name: str, *, inputs: int, w_dim: int, is_rgb: bool) -> None:
        self.width = take(weights, f"{name}.weight", None, inputs, None, None).shape[2]
        self._kernel = kernel(weights, name, inputs, 1 if is_rgb or self.width == 1 else 3)
        self.outputs = len(self._kernel)
        if not is_rgb:
            self._kernel = self._kernel * self._kernel.square().mean((1, 2, 3), keepdim=True).rsqrt()
        self._energy = None if is_rgb else self._kernel.square().sum((2, 3))
        self._affine = dense(weights, f"{name}.affine", w_dim, inputs)
        self._gain = take(weights, f"{name}.magnitude_ema").rsqrt()
        self._bias = take(weights, f"{name}.bias", self.outputs)[:, None, None]
        self.clamp = clamp_of(weights, name)

    def __call__(self, x: Tensor, w: Tensor) -> Tensor:
        style = functional.linear(w, *self._affine)
        x = functional.conv2d(
            x * (style * self._gain)[:, :, None, None], self._kernel, padding=self.width - 1
        )
        if self._energy is not None:
            # The epsilon belongs to a style of unit mean square.
            epsilon = 1e-8 * style.square().mean(1, keepdim=True)
            x *= (functional.linear(style.square(), self._energy) + epsilon).rsqrt()[:, :, None, None]
        return x.add_(self._bias)


def _filter(weights: Weights, layer: str, direction: str) -> tuple[Tensor, int]:
    """A filter's taps, which are a line unless it is radial, and its resampling factor."""
    name = f"{layer}.{direction}_filter"
    is_radial = direction == "down" and name in weights and weights[name].ndim == 2
    taps = take(weights, name, *[len(weights[name])] * 2) if is_radial else take(weights, name, None)
    factor = int(setting(weights, f"{layer}.{direction}_factor", len(taps) // _TAPS_PER_FACTOR))
    if not 1 <= factor <= 4 or len(taps) > _MAX_TAPS:
        raise UserError(f"the filter {name} is not one that StyleGAN3 uses")
    return taps, factor


class _FilteredActivation:
    """Enlarges, applies the leaky ReLU, and shrinks again, so that the kink does not alias."""

    def __init__(self, weights: Weights, name: str, *, size_in: int, size_out: int) -> None:
        self._up_taps, self._up = _filter(weights, name, "up")
        self._down_taps, self._down = _filter(weights, name, "down")
        self._clamp = clamp_of(weights, name)
        self._span = (size_out - 1) * self._down + len(self._down_taps)
        check_size(_CHANNELS_AT_ONCE, max(self._span, size_in * self._up))
        padding = self._span - size_in * self._up + len(self._up_taps) - 1
        self._start = len(self._up_taps) - 1 - (padding + self._up) // 2

    def __call__(self, x: Tensor) -> Tensor:
        return torch.cat([self._activate(part) for part in x.split(_CHANNELS_AT_ONCE, 1)], 1)

    def _activate(self, x: Tensor) -> Tensor:
        channels = x.shape[1]
        x = x.contiguous(memory_format=torch.channels_last)
        taps = (self._up_taps * self._up * 2**0.25).expand(channels, 1, 1, -1)
        x = functional.conv_transpose2d(x, taps, stride=(1, self._up), groups=channels)
        x = functional.conv_transpose2d(x, taps.mT, stride=(self._up, 1), groups=channels)
        x = functional.pad(x, [-self._start, self._start + self._span - x.shape[2]] * 2)
        x = functional.leaky_relu_(x, 0.2).clamp_(-self._clamp, self._clamp)
        taps = torch.atleast_2d(self._down_taps).flip(0, 1).expand(channels, 1, -1, -1)
        if self._down_taps.ndim == 2:
            return functional.conv2d(x, taps, stride=self._down, groups=channels)
        x = functional.conv2d(x, taps.mT, stride=(self._down, 1), groups=channels)
        return functional.conv2d(x, taps, stride=(1, self._down), groups=channels)


class Synthesis:
    def __init__(self, weights: Weights, w_dim: int) -> None:
        matches = [re.fullmatch(r"(synthesis\.L(\d\d?)_(\d{1,4})_\d+)\.weight", name) for name in weights]
        layers = sorted((int(match[2]), match[1], int(match[3])) for match in matches if match)
        if len(layers) < 2 or [index for index, _, _ in layers] != list(range(len(layers))):
            raise UserError("some of its StyleGAN3 layers are missing")
        self.pixels, self.rows = layers[0][2], len(layers) + 1
        self._waves = _Waves(weights, size=self.pixels, w_dim=w_dim)
        channels = self._waves.outputs
        self._layers: list[tuple[_Convolution, _FilteredActivation]] = []
        for _, name, size in layers[:-1]:
            convolution = _Convolution(weights, name, inputs=channels, w_dim=w_dim, is_rgb=False)
            check_size(convolution.outputs, max(size, self.pixels))
            size_in = self.pixels + convolution.width - 1
            self._layers.append(
                (convolution, _FilteredActivation(weights, name, size_in=size_in, size_out=size))
            )
            channels, self.pixels = convolution.outputs, size
        self._to_rgb = _Convolution(weights, layers[-1][1], inputs=channels, w_dim=w_dim, is_rgb=True)
        self.colours = self._to_rgb.outputs
        self._scale = setting(weights, "synthesis.output_scale", 0.25)

    def __call__(self, w: Tensor) -> Tensor:
        x = self._waves(w[:, 0])
        for row, (convolution, activation) in enumerate(self._layers, 1):
            x = activation(convolution(x, w[:, row]))
        return self._to_rgb(x, w[:, -1]).clamp(-self._to_rgb.clamp, self._to_rgb.clamp) * self._scale
