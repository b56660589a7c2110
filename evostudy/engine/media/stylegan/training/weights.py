"""Starting weights: random ones, or a teacher's with its least used channels removed."""

from itertools import takewhile

import torch
from torch import Tensor

from evostudy.engine.media.stylegan.mapping import LEARNING_RATE_MULTIPLIER
from evostudy.engine.media.stylegan.stylegan2 import Convolution, Synthesis, ToRgb, block_sizes
from evostudy.engine.media.stylegan.tensors import Weights

LATENT_WIDTH = 128


def is_stylegan2(weights: Weights) -> bool:
    return "synthesis.b4.const" in weights and "synthesis.lod" not in weights


def channel_counts(pixels: int, width: int, *, widest: int = 512) -> dict[int, int]:
    """By block size: `width` at 64 px, halving as the size doubles, from `widest` down to 16."""
    sizes = [4 << step for step in range(pixels.bit_length() - 2)]
    return {size: min(max(width * 64 // size, 16), widest) for size in sizes}


def _convolutions(size: int) -> list[str]:
    return [f"synthesis.b{size}.{name}" for name in (["conv1"] if size == 4 else ["conv0", "conv1"])]


def _new_mapping(rng: torch.Generator) -> Weights:
    weights = {"mapping.w_avg": torch.zeros(LATENT_WIDTH)}
    for layer in ("mapping.fc0", "mapping.fc1"):
        weight = torch.randn(LATENT_WIDTH, LATENT_WIDTH, generator=rng)
        weights[f"{layer}.weight"] = weight / LEARNING_RATE_MULTIPLIER
        weights[f"{layer}.bias"] = torch.zeros(LATENT_WIDTH)
    return weights


def new_synthesis(channels: dict[int, int], w_dim: int, rng: torch.Generator) -> Weights:
    inputs = channels[4]
    weights = {"synthesis.b4.const": torch.randn(inputs, 4, 4, generator=rng)}

    def add(layer: str, outputs: int, side: int) -> None:
        weights[f"{layer}.weight"] = torch.randn(outputs, inputs, side, side, generator=rng)
        weights[f"{layer}.bias"] = torch.zeros(outputs)
        weights[f"{layer}.affine.weight"] = torch.randn(inputs, w_dim, generator=rng)
        weights[f"{layer}.affine.bias"] = torch.ones(inputs)

    for size, outputs in channels.items():
        for layer in _convolutions(size):
            add(layer, outputs, 3)
            weights[f"{layer}.noise_const"] = torch.randn(size, size, generator=rng)
            weights[f"{layer}.noise_strength"] = torch.zeros(())
            inputs = outputs
        add(f"synthesis.b{size}.torgb", 3, 1)
        # The blocks' colours add up, and at full strength would start far outside -1 to 1.
        weights[f"synthesis.b{size}.torgb.weight"] *= 0.1
    return weights


def new_generator(pixels: int, width: int, seed: int) -> Weights:
    rng = torch.Generator().manual_seed(seed)
    channels = channel_counts(pixels, width, widest=min(4 * width, 512))
    return _new_mapping(rng) | new_synthesis(channels, LATENT_WIDTH, rng)


def pruned_synthesis(teacher: Weights, channels: dict[int, int], w: Tensor) -> Weights:
    """A StyleGAN2's blocks of these sizes, keeping the channels that weigh most in the layer that reads them.

    `w` is a sample [count, w_dim], since a channel's weight depends on its style.
    """
    network = Synthesis(teacher, w.shape[1])
    readers: list[Convolution | ToRgb] = [*network.convolutions, network.to_rgbs[-1]]

    def choose(count: int) -> Tensor:
        reader = readers.pop(0)
        styles = torch.nn.functional.linear(w, *reader.affine)
        energy = reader.kernel.transpose(0, 1).flatten(1).square().sum(1)
        return (styles.square().mean(0) * energy).argsort(descending=True, stable=True)[:count]

    kept = choose(channels[4])
    weights = {"synthesis.b4.const": teacher["synthesis.b4.const"][kept]}

    def add(layer: str, outputs: Tensor | slice) -> None:
        weights[f"{layer}.weight"] = teacher[f"{layer}.weight"][outputs][:, kept]
        weights[f"{layer}.bias"] = teacher[f"{layer}.bias"][outputs]
        for part in ("affine.weight", "affine.bias"):
            weights[f"{layer}.{part}"] = teacher[f"{layer}.{part}"][kept]

    for size, count in channels.items():
        for layer in _convolutions(size):
            outputs = choose(count)
            add(layer, outputs)
            for part in ("noise_const", "noise_strength"):
                weights[f"{layer}.{part}"] = teacher[f"{layer}.{part}"]
            kept = outputs
        add(f"synthesis.b{size}.torgb", slice(None))
    return weights


def copied_layers(student: Weights, teacher: Weights) -> list[str]:
    """The first layers, as far as pruning left them whole. The last two blocks never count."""
    if not is_stylegan2(teacher):
        return []
    layers = (layer for size in block_sizes(student)[:-2] for layer in _convolutions(size))
    whole = list(
        takewhile(lambda name: student[f"{name}.weight"].shape == teacher[f"{name}.weight"].shape, layers)
    )
    return ["synthesis.b4.const", *whole] if whole else []
