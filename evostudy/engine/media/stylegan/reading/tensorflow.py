"""StyleGAN and StyleGAN2 generators saved from TensorFlow."""

import math
import re
from typing import Any

import torch
from torch import Tensor

from evostudy.common.errors import UserError
from evostudy.engine.media.stylegan.mapping import LEARNING_RATE_MULTIPLIER
from evostudy.engine.media.stylegan.reading.containers import Container
from evostudy.engine.media.stylegan.reading.pickles import Record, entries
from evostudy.engine.media.stylegan.tensors import Weights

# Other values of these options change the pictures and leave no trace in the tensors.
_USUAL_OPTIONS = {
    "nonlinearity": "lrelu",
    "mapping_nonlinearity": "lrelu",
    "normalize_latents": True,
    "use_wscale": True,
    "use_pixel_norm": False,
    "use_instance_norm": True,
    "blur_filter": [1, 2, 1],
    "resample_kernel": [1, 3, 3, 1],
}
_LAYERS = {
    "Const": "conv0",
    "Conv0_up": "conv0",
    "Conv": "conv1",
    "Conv1": "conv1",
    "ToRGB": "torgb",
    "Skip": "skip",
}
_PARTS = {
    "weight": "weight",
    "bias": "bias",
    "mod_weight": "affine.weight",
    "mod_bias": "affine.bias",
    "noise_strength": "noise_strength",
    "StyleMod/weight": "affine.weight",
    "StyleMod/bias": "affine.bias",
    "Noise/weight": "noise_strength",
}


def find_network(root: Any) -> Record | None:
    """The running average, which a snapshot keeps last, or a network saved alone."""
    last = root[-1] if isinstance(root, tuple | list) and root else root
    return last if isinstance(last, Record) and last.name == "Network" else None


def read_tensorflow(container: Container, network: Record) -> Weights:
    options = entries(network.state["static_kwargs"])
    for name, usual in _USUAL_OPTIONS.items():
        value = options.get(name, usual)
        if (list(value) if isinstance(value, tuple) else value) != usual:
            raise UserError(f"it was trained with an unusual {name}; only {usual} is supported")
    components = entries(network.state.get("components"))
    if "mapping" not in components:
        raise UserError("its network has no mapping, so it is not a StyleGAN generator")
    own, mapping, synthesis = (
        {
            name[:100]: container.tensor(node)
            for name, node in part.state["variables"]
            if isinstance(name, str)
        }
        for part in (network, components["mapping"], components["synthesis"])
    )
    multiplier = float(container.tensor(options.get("mapping_lrmul", LEARNING_RATE_MULTIPLIER)))
    weights = _mapping(mapping, round(multiplier / LEARNING_RATE_MULTIPLIER, 5)) | _synthesis(synthesis)
    if "dlatent_avg" in own:
        weights["mapping.w_avg"] = own["dlatent_avg"]
    if "4x4/Const/StyleMod/weight" in synthesis:
        weights["synthesis.lod"] = own.get("lod", torch.tensor(0.0))
        _adjust_stylegan1(weights, options.get("fused_scale", "auto"))
    else:
        _adjust_stylegan2(weights, container, options.get("conv_clamp"))
    return weights


def _outputs_first(tensor: Tensor) -> Tensor:
    return tensor.permute(3, 2, 0, 1) if tensor.ndim == 4 else tensor.t()


def _mapping(variables: Weights, gain: float) -> Weights:
    weights = {}
    for name, tensor in variables.items():
        layer, _, part = name.partition("/")
        if layer == "LabelConcat":
            weights["mapping.class_vectors"] = tensor
        elif layer == "LabelEmbed":
            weights[f"mapping.embed.{part}"] = _outputs_first(tensor)
        elif layer.startswith("Dense"):
            weights[f"mapping.fc{layer.removeprefix('Dense')}.{part}"] = _outputs_first(tensor) * gain
    return weights


def _synthesis(variables: Weights) -> Weights:
    weights = {"synthesis.b4.const": variables["4x4/Const/const"][0]}
    largest = max(int(match[1]) for name in variables if (match := re.match(r"(\d+)x\1/", name)))
    for name, tensor in variables.items():
        if match := re.fullmatch(r"noise(\d\d?)", name):
            # StyleGAN2 has no noise on its constant, and counts from the layer after it.
            index = int(match[1]) + ("4x4/Const/Noise/weight" not in variables)
            weights[f"synthesis.b{4 << index // 2}.conv{index % 2}.noise_const"] = tensor[0, 0]
        elif match := re.fullmatch(r"ToRGB_lod(\d\d?)/(.+)", name):
            weights[f"synthesis.b{largest >> int(match[1])}.torgb.{_PARTS[match[2]]}"] = _outputs_first(
                tensor
            )
        elif (match := re.fullmatch(r"(\d+)x\1/(\w+)/(.+)", name)) and match[3] != "const":
            weights[f"synthesis.b{match[1]}.{_LAYERS[match[2]]}.{_PARTS[match[3]]}"] = _outputs_first(tensor)
    return weights


def _adjust_stylegan1(weights: Weights, fused_scale: Any) -> None:
    weights["mapping.truncated_rows"] = torch.tensor(8.0)
    for name, tensor in weights.items():
        if re.fullmatch(r"mapping\.fc\d+\.bias", name):
            # Its gain of √2 is on the weights; ours is on the activation, and so on the bias too.
            weights[name] = tensor / math.sqrt(2)
        elif match := re.fullmatch(r"synthesis\.b(\d+)\.conv0\.weight", name):
            is_fused = int(match[1]) >= 128 if fused_scale == "auto" else fused_scale
            weights[name] = tensor.flip(2, 3) if is_fused else tensor


def _adjust_stylegan2(weights: Weights, container: Container, clamp: Any) -> None:
    for name, tensor in list(weights.items()):
        if name.endswith(".conv0.weight"):
            weights[name] = tensor.flip(2, 3)
        elif name.endswith(".affine.bias"):
            weights[name] = tensor + 1
            if clamp is not None:
                weights[name.replace("affine.bias", "conv_clamp")] = container.tensor(clamp)
