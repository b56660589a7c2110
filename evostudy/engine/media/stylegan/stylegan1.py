"""The first StyleGAN's synthesis network (Karras et al., 2019), which styles by adaptive instance norm."""

import math

import torch
from torch import Tensor
from torch.nn import functional

from evostudy.common.errors import UserError
from evostudy.engine.media.stylegan.stylegan2 import block_sizes, blur
from evostudy.engine.media.stylegan.tensors import Weights, check_size, dense, kernel, take


class _Layer:
    def __init__(self, weights: Weights, pixels: int, position: int, *, inputs: int, w_dim: int) -> None:
        name = f"synthesis.b{pixels}.conv{position}"
        self._upsamples = position == 0
        takes_constant = (pixels, position) == (4, 0)
        self._kernel = None if takes_constant else kernel(weights, name, inputs, 3) * math.sqrt(2)
        self.outputs = inputs if self._kernel is None else len(self._kernel)
        check_size(self.outputs, pixels)
        self._noise = take(weights, f"{name}.noise_const", pixels, pixels)
        self._strength = take(weights, f"{name}.noise_strength", self.outputs)[:, None, None]
        self._bias = take(weights, f"{name}.bias", self.outputs)[:, None, None]
        self._affine = dense(weights, f"{name}.affine", w_dim, 2 * self.outputs)

    def __call__(self, x: Tensor, w: Tensor) -> Tensor:
        if self._kernel is None:
            x = x.clone()
        elif self._upsamples:
            # Repeating pixels and convolving is one transposed convolution, with 4/9 of the products.
            spread = functional.avg_pool2d(self._kernel.flip(2, 3), 2, 1, 1, divisor_override=1)
            x = blur(functional.conv_transpose2d(x, spread.transpose(0, 1), None, 2, 1), (0.25, 0.5, 0.25))
        else:
            x = functional.conv2d(x, self._kernel, padding=1)
        x = functional.leaky_relu_(x.addcmul_(self._noise, self._strength).add_(self._bias), 0.2)
        x -= x.mean((2, 3), keepdim=True)
        scale, shift = functional.linear(w, *self._affine)[:, :, None, None].chunk(2, 1)
        return x.mul_((scale + 1) * (x.square().mean((2, 3), keepdim=True) + 1e-8).rsqrt()).add_(shift)


class Synthesis:
    def __init__(self, weights: Weights, w_dim: int) -> None:
        self._constant = take(weights, "synthesis.b4.const", None, 4, 4)
        sizes = block_sizes(weights)
        self.pixels, self.rows = sizes[-1], 2 * len(sizes)
        self.colours = len(take(weights, f"synthesis.b{self.pixels}.torgb.bias", None))
        # A network saved while it was still growing blends the pictures of two smaller sizes.
        missing_detail = float(take(weights, "synthesis.lod"))
        if not 0 <= missing_detail <= len(sizes) - 1:
            raise UserError("its level of detail is not one of its sizes")
        self._layers: list[_Layer] = []
        self._to_rgbs: dict[int, tuple[Tensor, Tensor]] = {}
        channels = len(self._constant)
        for pixels in sizes:
            for position in (0, 1):
                self._layers.append(_Layer(weights, pixels, position, inputs=channels, w_dim=w_dim))
                channels = self._layers[-1].outputs
            share = 1 - abs(math.log2(self.pixels / pixels) - missing_detail)
            if share > 0:
                name = f"synthesis.b{pixels}.torgb"
                weight = kernel(weights, name, channels, 1, self.colours)
                bias = take(weights, f"{name}.bias", self.colours)
                self._to_rgbs[len(self._layers) - 1] = (weight * share, bias * share)

    def __call__(self, w: Tensor) -> Tensor:
        x = self._constant.expand(len(w), -1, -1, -1).contiguous(memory_format=torch.channels_last)
        picture = x.new_zeros(())
        for row in range(max(self._to_rgbs) + 1):
            x = self._layers[row](x, w[:, row])
            if row in self._to_rgbs:
                picture = picture + functional.interpolate(
                    functional.conv2d(x, *self._to_rgbs[row]), self.pixels
                )
        return picture
