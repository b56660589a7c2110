"""Checkpoints as people really have them, made by changing the reference files."""

import argparse
import pickle
import sys
import types

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose
from safetensors.torch import save_file

from evostudy.common.errors import UserError
from evostudy.engine.media.stylegan.loading import load_generator, load_weights


def assert_paints_as_expected(file, expected, tolerance=1e-4):
    generator = load_generator(file)
    w = generator.truncate(generator.map(torch.from_numpy(expected["z"])), 1)
    assert_allclose(generator.synthesize(w), expected["image"], atol=tolerance, rtol=0)


@pytest.fixture
def resave_tensorflow(monkeypatch, references, tmp_path):
    """Saves a TensorFlow reference file again, after `change` has seen its averaged generator."""
    network = type("Network", (), {"__module__": "dnnlib.tflib.network"})
    for name in ("dnnlib", "dnnlib.tflib", "dnnlib.tflib.network"):
        monkeypatch.setitem(sys.modules, name, types.ModuleType(name))
    sys.modules["dnnlib.tflib.network"].Network = network

    def resave(name, change, protocol=4):
        averaged = pickle.loads(references[name].file.read_bytes())[-1]
        change(averaged)
        (tmp_path / "changed.pkl").write_bytes(pickle.dumps(averaged, protocol))
        return tmp_path / "changed.pkl"

    return resave


def test_weights_of_any_format_saved_as_safetensors_are_the_same_model(reference, tmp_path):
    save_file(load_weights(reference.file), tmp_path / "copy.safetensors")
    copy = load_generator(tmp_path / "copy.safetensors")
    assert copy.fingerprint == load_generator(reference.file).fingerprint


@pytest.mark.parametrize("is_zip", [True, False])
@pytest.mark.parametrize(
    ("dtype", "tolerance"), [(torch.float16, 0.02), (torch.bfloat16, 0.2), (torch.double, 1e-4)]
)
def test_other_precisions_load_from_both_torch_layouts(references, tmp_path, is_zip, dtype, tolerance):
    file, expected = references["ada-state-dict"]
    tensors = {name: tensor.to(dtype) for name, tensor in torch.load(file).items()}
    torch.save(tensors, tmp_path / "other.pt", _use_new_zipfile_serialization=is_zip)
    assert_paints_as_expected(tmp_path / "other.pt", expected, tolerance)
    loaded = load_weights(tmp_path / "other.pt")
    assert all(torch.equal(loaded[name], tensors[name].float()) for name in tensors if "filter" not in name)


def test_a_training_checkpoint_gives_its_averaged_generator_and_an_estimated_mean(references, tmp_path):
    file, expected = references["rosinality"]
    averaged = torch.load(file)["g_ema"]
    optimiser = {
        "state": {0: {"step": torch.tensor(1.0)}},
        "param_groups": [{"betas": (0, 0.99), "params": [0]}],
    }
    training = {"g": {name: tensor * 2 for name, tensor in averaged.items()}, "g_ema": averaged}
    training |= {"g_optim": optimiser, "args": argparse.Namespace(size=64), "ada_aug_p": 0.1}
    torch.save(training, tmp_path / "010000.pt")
    assert_paints_as_expected(tmp_path / "010000.pt", expected)
    generator = load_generator(tmp_path / "010000.pt")
    w = generator.map(torch.randn(20_000, generator.z_dim, generator=torch.Generator().manual_seed(1)))
    assert ((generator.mean_w - w.mean(0)).abs() < 0.06 * w.std(0)).all()


def test_prefixed_names_and_strided_tensors_load(references, tmp_path):
    file, expected = references["ada-state-dict"]
    tensors = {f"module.G_ema.{name}": tensor for name, tensor in torch.load(file).items()}
    tensors |= {name: tensor.mT.contiguous().mT for name, tensor in tensors.items() if tensor.ndim > 1}
    tensors |= {name.replace("G_ema", "G"): tensor + 1 for name, tensor in tensors.items()}
    torch.save({"state_dict": tensors, "epoch": 3}, tmp_path / "wrapped.ckpt")
    assert_paints_as_expected(tmp_path / "wrapped.ckpt", expected)


def test_an_early_rosinality_file_without_noise_always_gets_the_same_noise(references, tmp_path):
    averaged = torch.load(references["rosinality"].file)["g_ema"]
    torch.save(
        {name: tensor for name, tensor in averaged.items() if "noises" not in name}, tmp_path / "early.pt"
    )
    first, second = (load_weights(tmp_path / "early.pt")["synthesis.b64.conv1.noise_const"] for _ in range(2))
    assert torch.equal(first, second)
    assert first.std() == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize("protocol", [2, 3, 5])
def test_a_tensorflow_generator_saved_alone_loads_in_any_protocol(resave_tensorflow, references, protocol):
    file = resave_tensorflow("tf-stylegan2", lambda network: None, protocol)
    assert_paints_as_expected(file, references["tf-stylegan2"].expected)


@pytest.mark.parametrize(
    ("name", "kind"),
    [("tf-stylegan1", "LabelConcat"), ("tf-stylegan2", "LabelConcat"), ("tf-stylegan2", "LabelEmbed")],
)
def test_tensorflow_classes_follow_the_published_mapping(resave_tensorflow, references, name, kind):
    rng, z = np.random.default_rng(0), references[name].expected["z"]
    variables = {}

    def add_classes(network):
        variables.update(network.components["mapping"].variables)
        variables[f"{kind}/weight"] = rng.standard_normal((3, 20), np.float32)
        if kind == "LabelEmbed":
            variables["LabelEmbed/bias"] = rng.standard_normal(20, np.float32)
        variables["Dense0/weight"] = 100 * rng.standard_normal((40, 24), np.float32)
        network.components["mapping"].variables = list(variables.items())

    def normalised(x):
        return x / np.sqrt((x**2).mean(-1, keepdims=True))

    generator = load_generator(resave_tensorflow(name, add_classes))
    vectors = variables[f"{kind}/weight"][[2, 0, 1, 2]]
    if kind == "LabelEmbed":
        x = np.hstack([normalised(z), normalised(vectors / np.sqrt(3) + variables["LabelEmbed/bias"])])
    else:
        x = normalised(np.hstack([z, vectors]))
    before, after = (np.sqrt(2), 1) if name == "tf-stylegan1" else (1, np.sqrt(2))
    for index in range(8):
        weight, bias = variables[f"Dense{index}/weight"], variables[f"Dense{index}/bias"]
        x = 0.01 * (before * x @ weight / np.sqrt(len(weight)) + bias)
        x = after * np.maximum(x, 0.2 * x)
    assert (generator.z_dim, generator.classes) == (20, 3)
    assert_allclose(generator.map(torch.from_numpy(z), [2, 0, 1, 2]), x, atol=1e-4)


def test_a_tensorflow_clamp_reaches_every_layer(resave_tensorflow):
    weights = load_weights(
        resave_tensorflow("tf-stylegan2", lambda net: net.static_kwargs.update(conv_clamp=256))
    )
    assert [float(value) for name, value in weights.items() if name.endswith("conv_clamp")] == [256] * 14


def test_an_option_that_would_change_the_pictures_is_refused(resave_tensorflow):
    file = resave_tensorflow(
        "tf-stylegan1", lambda network: network.static_kwargs.update(use_pixel_norm=True)
    )
    with pytest.raises(UserError, match="unusual use_pixel_norm"):
        load_generator(file)
