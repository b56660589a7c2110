"""Generators saved from PyTorch: NVIDIA's snapshots and state dicts, and rosinality's files."""

import re
from typing import Any

import numpy as np
import torch

from evostudy.common.errors import UserError
from evostudy.engine.media.stylegan.mapping import LEARNING_RATE_MULTIPLIER
from evostudy.engine.media.stylegan.reading.containers import MAX_TENSORS, Container, is_tensor
from evostudy.engine.media.stylegan.reading.pickles import Record, entries
from evostudy.engine.media.stylegan.stylegan2 import BLUR
from evostudy.engine.media.stylegan.tensors import Weights, check_size

_GENERATOR_KEYS = ("G_ema", "g_ema", "Gs", "G", "g", "generator", "state_dict")
"""Where a file keeps its generator. The running average comes first, since it paints best."""
_FIRST_TENSOR = re.compile(r"(.{0,100}\.|)(mapping\.fc0|style\.1)\.weight")
_KEPT_ATTRIBUTES = ("conv_clamp", "up_factor", "down_factor", "sampling_rate", "bandwidth", "output_scale")
_USUAL_CLAMP = 256.0
_ROSINALITY_PARTS = {
    "conv.weight": "weight",
    "conv.modulation.weight": "affine.weight",
    "conv.modulation.bias": "affine.bias",
    "noise.weight": "noise_strength",
    "activate.bias": "bias",
    "bias": "bias",
}


def read_pytorch(container: Container) -> Weights:
    top = entries(container.root)
    node = next((top[key] for key in _GENERATOR_KEYS if top.get(key) is not None), container.root)
    if isinstance(node, Record) and node.name == "_reconstruct_persistent_obj":
        weights = _from_snapshot(container, node)
    else:
        weights = _from_state_dict(container, entries(node))
    _drop_usual_filters(weights)
    if "style.1.weight" in weights:
        weights = _from_rosinality(weights)
        if "latent_avg" in top:
            weights["mapping.w_avg"] = torch.atleast_2d(container.tensor(top["latent_avg"]))[0]
    return weights


def _from_snapshot(container: Container, generator: Record) -> Weights:
    weights: Weights = {}
    modules = [("", generator)]
    for prefix, module in modules:
        state = entries(entries(module.arguments[0])["state"] if module.arguments else module.state)
        for name, node in (entries(state["_parameters"]) | entries(state["_buffers"])).items():
            if node is not None:
                weights[prefix + name[:100]] = container.tensor(node)
        for name in _KEPT_ATTRIBUTES:
            if state.get(name) is not None:
                weights[prefix + name] = container.tensor(state[name])
        if prefix.startswith("mapping.fc"):
            # The file knows its learning-rate multiplier; the weights are brought to the usual one.
            gains = [float(container.tensor(state[name])) for name in ("weight_gain", "bias_gain")]
            gains[0] *= weights[f"{prefix}weight"].shape[1] ** 0.5
            for name, gain in zip(("weight", "bias"), gains, strict=True):
                weights[prefix + name] *= float(f"{gain / LEARNING_RATE_MULTIPLIER:.6g}")
        if state.get("activation", "lrelu") not in ("lrelu", "linear"):
            raise UserError("its activation is not the leaky ReLU of NVIDIA's generators")
        children = entries(state["_modules"]).items()
        modules += [(f"{prefix}{name[:100]}.", child) for name, child in children if child is not None]
        if len(modules) > MAX_TENSORS or len(prefix) > 200:
            raise UserError("its modules are nested too deeply or are too many")
    return weights


def _from_state_dict(container: Container, tensors: dict[str, Any]) -> Weights:
    # Wrappers such as DataParallel put a prefix on every name.
    prefixes = [match[1] for name in tensors if (match := _FIRST_TENSOR.fullmatch(name))]
    if not prefixes:
        raise UserError("it holds no StyleGAN generator in a known format")
    prefix = min(prefixes, key=lambda prefix: ("ema" not in prefix, len(prefix)))
    weights = {
        name.removeprefix(prefix): container.tensor(node)
        for name, node in tensors.items()
        if name.startswith(prefix) and is_tensor(node)
    }
    if not container.is_safetensors:
        # A state dict does not record its clamp, and NVIDIA's training uses this one.
        for name in list(weights):
            if match := re.fullmatch(r"(synthesis\.[bL].+)\.affine\.weight", name):
                weights.setdefault(f"{match[1]}.conv_clamp", torch.tensor(_USUAL_CLAMP))
    return weights


def _drop_usual_filters(weights: Weights) -> None:
    usual = torch.outer(torch.tensor(BLUR), torch.tensor(BLUR))
    for name in [name for name in weights if name.endswith((".resample_filter", ".kernel"))]:
        taps = weights.pop(name)
        if taps.shape != usual.shape or not torch.allclose(taps / taps.sum(), usual / usual.sum()):
            raise UserError("it resamples with a filter other than [1, 3, 3, 1]")


def _from_rosinality(theirs: Weights) -> Weights:
    ours = {"synthesis.b4.const": theirs["input.input"][0]}
    for name, tensor in theirs.items():
        if match := re.fullmatch(r"style\.(\d+)\.(weight|bias)", name):
            ours[f"mapping.fc{int(match[1]) - 1}.{match[2]}"] = tensor
        elif match := re.fullmatch(r"(conv|to_rgb)(?:1|s\.(\d\d?))\.(.+)", name):
            index, part = int(match[2] or -1) + 1, _ROSINALITY_PARTS[match[3]]
            pixels = 4 << ((index + 1) // 2 if match[1] == "conv" else index)
            layer = f"synthesis.b{pixels}." + (f"conv{1 - index % 2}" if match[1] == "conv" else "torgb")
            is_wrapped = part in ("weight", "noise_strength")
            ours[f"{layer}.{part}"] = (
                tensor[0] if is_wrapped else tensor.ravel() if part == "bias" else tensor
            )
            if part == "noise_strength":
                ours[f"{layer}.noise_const"] = _stored_noise(theirs, index, pixels)
    return ours


def _stored_noise(theirs: Weights, index: int, pixels: int) -> torch.Tensor:
    if "noises.noise_0" in theirs:
        return theirs[f"noises.noise_{index}"][0, 0]
    # The earliest files store none.
    check_size(1, pixels)
    return torch.from_numpy(np.random.default_rng(index).standard_normal((pixels, pixels), np.float32))
