import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose

from evostudy.engine.media.stylegan import stylegan2
from evostudy.engine.media.stylegan.generator import Generator
from evostudy.engine.media.stylegan.loading import load_generator, load_weights


def random_weights(channels, *, w_dim, colours, seed):
    """A StyleGAN2 with these channels from 4 px upwards."""
    shapes = {"mapping.fc0.weight": (w_dim, 5), "mapping.fc0.bias": (w_dim,), "mapping.w_avg": (w_dim,)}
    shapes["synthesis.b4.const"] = (channels[0], 4, 4)
    inputs = channels[0]
    for step, outputs in enumerate(channels):
        pixels = 4 << step
        for layer in ["conv0", "conv1", "torgb"][step == 0 :]:
            name, is_rgb = f"synthesis.b{pixels}.{layer}", layer == "torgb"
            shapes[f"{name}.affine.weight"], shapes[f"{name}.affine.bias"] = (inputs, w_dim), (inputs,)
            shapes[f"{name}.weight"] = (colours, inputs, 1, 1) if is_rgb else (outputs, inputs, 3, 3)
            shapes[f"{name}.bias"] = (colours if is_rgb else outputs,)
            if not is_rgb:
                shapes[f"{name}.noise_const"], shapes[f"{name}.noise_strength"] = (pixels, pixels), ()
            inputs = outputs
    rng = torch.Generator().manual_seed(seed)
    return {name: 0.7 * torch.randn(shape, generator=rng) for name, shape in shapes.items()}


@pytest.fixture
def set_threads():
    before = torch.get_num_threads()
    yield torch.set_num_threads
    torch.set_num_threads(before)


def test_every_format_paints_what_its_own_code_paints(reference):
    generator, expected = load_generator(reference.file), reference.expected
    w = generator.map(torch.from_numpy(expected["z"]), reference.labels)
    rows = {"": generator.truncate(w, 1), "_trunc": generator.truncate(w, 0.7)}
    rows["_mixed"] = torch.from_numpy(expected["w_mixed"])
    for variant, w in rows.items():
        assert_allclose(w, expected[f"w{variant}"], atol=1e-5, rtol=0)
        assert_allclose(generator.synthesize(w), expected[f"image{variant}"], atol=1e-4, rtol=0)


@pytest.mark.parametrize("name", ["ada-pkl", "rosinality", "tf-stylegan2"])
def test_the_torch_network_that_a_gpu_runs_paints_the_same(references, name):
    file, expected = references[name]
    network = stylegan2.Synthesis(load_weights(file), expected["w"].shape[2])
    assert_allclose(network(torch.from_numpy(expected["w"])), expected["image"], atol=1e-4, rtol=0)


@pytest.mark.parametrize("seed", range(16))
def test_compiled_kernels_agree_with_torch_in_float64_at_any_size(seed, set_threads):
    rng = np.random.default_rng(seed)
    channels = rng.choice([1, 7, 16, 32, 48, 70, 96], rng.integers(1, 6)).tolist()
    w_dim, colours = int(rng.integers(1, 40)), int(rng.choice([1, 3, 4]))
    weights = random_weights(channels, w_dim=w_dim, colours=colours, seed=seed)
    if seed % 2:
        layers = [name.removesuffix(".affine.bias") for name in weights if name.endswith(".affine.bias")]
        weights |= {f"{layer}.conv_clamp": torch.tensor(0.6) for layer in layers}
    set_threads(seed % 3 + 1)
    generator = Generator(weights, device="cpu")
    w = torch.from_numpy(rng.standard_normal((rng.integers(1, 8), generator.rows, w_dim)))
    exact = stylegan2.Synthesis({name: tensor.double() for name, tensor in weights.items()}, w_dim)(w)
    assert_allclose(generator.synthesize(w), exact, atol=1e-4, rtol=0)


def test_a_large_picture_is_the_same_however_many_threads_share_it(set_threads):
    weights = random_weights([8, 8, 8, 8, 40, 20, 8], w_dim=8, colours=3, seed=0)
    generator = Generator(weights, device="cpu")
    w = torch.randn(2, generator.rows, 8, generator=torch.Generator().manual_seed(0))
    set_threads(1)
    alone = generator.synthesize(w)
    assert_allclose(alone, stylegan2.Synthesis(weights, 8)(w), atol=2e-4, rtol=0)
    for threads in (2, 3, 7):
        set_threads(threads)
        assert torch.equal(generator.synthesize(w), alone)


def test_a_picture_does_not_depend_on_its_batch_in_any_format(reference):
    generator, w = load_generator(reference.file), torch.from_numpy(reference.expected["w"])
    assert torch.equal(torch.cat([generator.synthesize(one) for one in w.split(1)]), generator.synthesize(w))


def test_threads_that_share_a_generator_do_not_disturb_each_other(set_threads):
    generator = load_generator("builtin", device="cpu")
    w = torch.randn(24, generator.rows, generator.w_dim, generator=torch.Generator().manual_seed(0))
    set_threads(1)
    in_turn = generator.synthesize(w)
    set_threads(2)
    with ThreadPoolExecutor(6) as pool:
        at_once = torch.cat(list(pool.map(generator.synthesize, w.split([1, 5, 0, 2, 9, 7]))))
    assert torch.equal(at_once, in_turn)


def test_a_student_reads_the_rows_of_its_teacher_that_it_names():
    weights = random_weights([8, 8], w_dim=6, colours=3, seed=0)
    student = Generator(weights | {"synthesis.w_rows": torch.tensor([0.0, 5, 9, 15])})
    w = torch.randn(2, 16, 6)
    assert student.rows == 16
    assert torch.equal(student.synthesize(w), Generator(weights).synthesize(w[:, [0, 5, 9, 15]]))


@pytest.mark.parametrize(
    ("blocks", "rows_per_band"),
    [(2, [1, 2, 1]), (3, [2, 2, 2]), (4, [3, 2, 3]), (5, [4, 4, 2]), (6, [4, 4, 4])],
)
def test_every_band_has_rows_even_in_a_small_generator(blocks, rows_per_band):
    bands = Generator(random_weights([2] * blocks, w_dim=2, colours=3, seed=0)).band_of_row
    assert bands == sorted(bands)
    assert np.bincount(bands).tolist() == rows_per_band


def test_a_stylegan1_saved_while_growing_blends_two_smaller_pictures(references):
    file, expected = references["tf-stylegan1"]
    weights, w = load_weights(file), torch.from_numpy(expected["w"][:1])
    half, between = (
        Generator(weights | {"synthesis.lod": torch.tensor(lod)}).synthesize(w) for lod in (1, 0.25)
    )
    assert torch.equal(half[..., ::2, ::2], half[..., 1::2, 1::2])
    assert_allclose(between, 0.75 * expected["image"][:1] + 0.25 * half.numpy(), atol=1e-4)


def test_the_kernels_are_right_on_a_processor_without_wide_vectors(references, tmp_path):
    file, expected = references["ada-pkl"]
    np.save(tmp_path / "w.npy", expected["w"])
    command = [sys.executable, "-m", "evostudy", "model", "render", file, "--w", tmp_path / "w.npy"]
    environment = os.environ | {"NUMBA_CPU_NAME": "generic", "CUDA_VISIBLE_DEVICES": ""}
    subprocess.run([*command, "--out", tmp_path / "out.npy"], env=environment, check=True)
    assert_allclose(np.load(tmp_path / "out.npy"), expected["image"], atol=1e-4, rtol=0)
