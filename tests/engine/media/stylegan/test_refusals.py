import io
import os
import pickle
import pickletools
import random
import zipfile

import pytest
import torch
from safetensors.torch import save

from evostudy.common.errors import UserError
from evostudy.engine.media.stylegan.loading import load_generator, load_weights
from evostudy.engine.media.stylegan.reading import containers, pickles

FUZZ_ROUNDS = int(os.environ.get("EVOSTUDY_FUZZ_ROUNDS", "25"))


@pytest.fixture
def load(tmp_path):
    def load(content):
        (tmp_path / "model").write_bytes(content)
        return load_generator(tmp_path / "model")

    return load


@pytest.fixture
def state(references):
    return torch.load(references["ada-state-dict"].file)


def saved(value, **options):
    buffer = io.BytesIO()
    torch.save(value, buffer, **options)
    return buffer.getvalue()


def zipped(members, compression=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


class Call:
    def __init__(self, function, *arguments):
        self.reduced = function, arguments

    def __reduce__(self):
        return self.reduced


@pytest.mark.parametrize("hiding_place", ["pickle", "zip", "legacy", "storage"])
def test_a_file_that_tries_to_run_code_is_refused_and_nothing_runs(load, state, tmp_path, hiding_place):
    payload = Call(os.mkdir, str(tmp_path / "ran"))
    storage = Call(torch.storage._load_from_bytes, pickle.dumps(payload))
    inside_storage = Call(torch._utils._rebuild_tensor_v2, storage, 0, (1,), (1,), False, {})
    content = {
        "pickle": pickle.dumps(payload),
        "zip": saved(state | {"extra": payload}),
        "legacy": saved(state | {"extra": payload}, _use_new_zipfile_serialization=False),
        "storage": pickle.dumps(state | {"extra": inside_storage}),
    }[hiding_place]
    with pytest.raises(UserError, match=r"asks for '\w+\.mkdir'"):
        load(content)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not a .pkl, .pt or .safetensors"),
        (b"\x89PNG\r\n\x1a\n", "not a .pkl, .pt or .safetensors"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
        (b"<!DOCTYPE html>", "web page"),
        (pickle.dumps([1, 2]), "no StyleGAN generator"),
        (save({"fc.weight": torch.ones(2)}), "no StyleGAN generator"),
        (zipped({"models/network.pkl": b"."}), "unpack it first"),
        (zipped({"a/data.pkl": b"N."}, zipfile.ZIP_BZIP2), "unpack it first"),
        (zipped({"a/data.pkl": b"N.", "a/data/0": bytes(4_000_000)}), "far more than its own size"),
        (b"\x80\x04\x8e" + (2**60).to_bytes(8, "little"), "damaged"),
        (b"\x80\x02Nr\xff\xff\xff\xff.", "no StyleGAN generator"),
        (b"\x80\x02})" + b"\x85" * 100_000 + b"Ns.", "no StyleGAN generator"),
        (b"\x80\x02})" + b"q\x00h\x00\x86" * 100 + b"Ns.", "no StyleGAN generator"),
        (b"\x80\x02(ios\nsystem\n.", "instruction INST"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_checkpoint_is_refused_with_the_cause(load, content, cause):
    with pytest.raises(UserError, match=f"cannot load the model .*model: .*{cause}"):
        load(content)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"synthesis.b8.conv0.bias": None}, r"synthesis\.b8\.conv0\.bias is missing"),
        ({"synthesis.b4.const": torch.ones(32, 4, 6)}, r"shape \[32, 4, 6\], where \[any, 4, 4\]"),
        ({"synthesis.b4.const": torch.ones(3000, 4, 4)}, "2048 channels"),
        ({"synthesis.b4.torgb.weight": None}, "skip architecture"),
        ({"mapping.fc0.bias": torch.full((24,), torch.nan)}, "not finite"),
        ({"synthesis.b8.resample_filter": torch.ones(4, 4)}, "filter other than"),
        ({"synthesis.b4.const": torch.ones(1).expand(2**20, 2**20)}, "more values than the file holds"),
        ({"synthesis.w_rows": torch.full((10,), 1e9)}, "at most 128 rows"),
    ],
)
def test_a_generator_that_cannot_be_right_is_refused_with_the_cause(load, state, change, cause):
    with pytest.raises(UserError, match=cause):
        load(saved({name: tensor for name, tensor in (state | change).items() if tensor is not None}))


@pytest.mark.parametrize(
    ("module", "limit", "cause"),
    [
        (containers, "MAX_FILE_BYTES", "larger than the limit"),
        (containers, "MAX_VALUES", "passes the limits"),
        (containers, "MAX_TENSORS", "passes the limits"),
        (pickles, "MAX_INSTRUCTIONS", "pickle instructions"),
    ],
)
def test_a_file_past_a_limit_is_refused(monkeypatch, references, module, limit, cause):
    monkeypatch.setattr(module, limit, 50)
    with pytest.raises(UserError, match=cause):
        load_generator(references["ada-pkl"].file)


def test_a_file_cut_short_anywhere_is_refused(load, reference):
    content = reference.file.read_bytes()
    for length in (9, 300, len(content) // 2, len(content) - 1):
        with pytest.raises(UserError, match="cut short"):
            load(content[:length])


def paints_or_is_refused(load, content):
    try:
        generator = load(content)
    except UserError as error:
        assert len(str(error)) < 600
        return False
    pictures = generator.synthesize(torch.zeros(1, generator.rows, generator.w_dim))
    assert pictures.shape == (1, generator.colours, generator.pixels, generator.pixels)
    return True


@pytest.mark.filterwarnings("ignore:invalid escape")
def test_a_file_with_damaged_bytes_paints_or_is_refused(load, reference):
    content, rng = reference.file.read_bytes(), random.Random(0)
    # Most bytes are weights, where damage is harmless, so aim at the structure.
    if reference.file.suffix == ".pkl":
        places = [place for _, _, place in pickletools.genops(content)]
    else:
        places = [*range(12_000), *range(len(content) - 4000, len(content))]
    outcomes = set()
    for _ in range(FUZZ_ROUNDS):
        damaged = bytearray(content)
        for place in rng.sample(places, rng.randint(1, 3)):
            start = place + rng.choice([0, 1, 1, 2, 3, rng.randrange(400)])
            damaged[start : start + 1] = rng.randbytes(rng.choice([0, 1, 1, 1, 1, 1, 1, 4]))
        outcomes.add(paints_or_is_refused(load, damaged))
    assert False in outcomes


def test_a_generator_with_odd_tensors_paints_or_is_refused(load, reference):
    weights, rng = load_weights(reference.file), random.Random(0)
    outcomes = set()
    for _ in range(FUZZ_ROUNDS):
        odd = dict(weights)
        name = rng.choice(sorted(weights))
        tensor = odd.pop(name)
        shape = [rng.choice([size, size, 0, 1, size + 1, 2 * size]) for size in tensor.shape]
        odd |= rng.choice(
            [
                {},
                {name: torch.ones(shape)},
                {name: tensor[None]},
                {name: tensor.sum()},
                {name: torch.full_like(tensor, rng.choice([0, -1, 3, 1e30]))},
                {name: tensor, name.replace(rng.choice("123468"), str(rng.randrange(5000))): tensor.clone()},
            ]
        )
        outcomes.add(paints_or_is_refused(load, save(odd)))
    assert outcomes == {True, False}
