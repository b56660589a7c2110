"""A generator as plain data: float32 tensors under the names of NVIDIA's PyTorch code."""

from torch import Tensor

from evostudy.common.errors import UserError

Weights = dict[str, Tensor]

MAX_PIXELS = 2048
MAX_CHANNELS = 2048
MAX_FEATURE_VALUES = 2**28
"""Of one layer's output for one picture: 1 GB. A full-width generator of 1024 px has 2**25."""


def take(weights: Weights, name: str, *shape: int | None) -> Tensor:
    """The named tensor, which must have this shape. None stands for any size but 0."""
    if name not in weights:
        raise UserError(f"the tensor {name} is missing")
    found = weights[name].shape
    fits = len(found) == len(shape) and all(n and s in (None, n) for n, s in zip(found, shape, strict=True))
    if not fits:
        expected = ", ".join("any" if size is None else str(size) for size in shape)
        raise UserError(f"the tensor {name} has the shape {list(found)}, where [{expected}] is needed")
    return weights[name]


def dense(weights: Weights, name: str, inputs: int | None, outputs: int | None) -> tuple[Tensor, Tensor]:
    """A dense layer's weight [outputs, inputs], scaled by its fan-in, and its bias."""
    weight = take(weights, f"{name}.weight", outputs, inputs)
    return weight * weight.shape[1] ** -0.5, take(weights, f"{name}.bias", len(weight))


def kernel(weights: Weights, name: str, inputs: int, size: int, outputs: int | None = None) -> Tensor:
    """A convolution's weight [outputs, inputs, size, size], scaled by its fan-in."""
    return take(weights, f"{name}.weight", outputs, inputs, size, size) * (inputs * size * size) ** -0.5


def setting(weights: Weights, name: str, usual: float) -> float:
    """A number that only some checkpoints record."""
    return float(take(weights, name)) if name in weights else usual


def clamp_of(weights: Weights, layer: str) -> float:
    return setting(weights, f"{layer}.conv_clamp", float("inf"))


def check_size(channels: int, pixels: int) -> None:
    if channels > MAX_CHANNELS or pixels < 1 or max(channels, 32) * pixels**2 > MAX_FEATURE_VALUES:
        raise UserError(
            f"a layer of {channels} channels at {pixels} px is beyond the limits "
            f"of {MAX_CHANNELS} channels and 1 GB a layer"
        )
