"""From a model's name to its weights or its generator. No code from the file is ever run."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import torch

from evostudy.common.errors import UserError
from evostudy.engine.media.stylegan.generator import Generator
from evostudy.engine.media.stylegan.mapping import Mapping
from evostudy.engine.media.stylegan.reading.containers import Container
from evostudy.engine.media.stylegan.reading.pytorch import read_pytorch
from evostudy.engine.media.stylegan.reading.tensorflow import find_network, read_tensorflow
from evostudy.engine.media.stylegan.sources import locate
from evostudy.engine.media.stylegan.tensors import Weights


def load_weights(source: str | Path) -> Weights:
    """Any checkpoint as float32 tensors under ada's names. Saved as safetensors, they load unchanged."""
    path = locate(source)
    with _naming(source):
        weights = _read(path)
        if "mapping.w_avg" not in weights or not weights["mapping.w_avg"].any():
            weights["mapping.w_avg"] = Mapping(weights).typical_w().mean(0)
        for name, tensor in weights.items():
            if not tensor.isfinite().all():
                raise UserError(f"its tensor {name[:100]!r} is not finite; try an earlier snapshot")
    return weights


def load_generator(source: str | Path, *, device: str | torch.device | None = None) -> Generator:
    """`source` is "builtin", a file, or hf://OWNER/REPOSITORY@REVISION/FILE."""
    weights = load_weights(source)
    with _naming(source):
        return Generator(weights, device=device)


def _read(path: Path) -> Weights:
    try:
        container = Container(path)
        network = find_network(container.root)
        weights = read_tensorflow(container, network) if network else read_pytorch(container)
    except (UserError, PermissionError):
        raise
    except Exception as error:  # Damage can put anything anywhere, and so can raise anything.
        raise UserError(
            "it is damaged, cut short, or not a StyleGAN checkpoint of a known format; download it again"
        ) from error
    return {name: tensor.contiguous() for name, tensor in weights.items()}


@contextmanager
def _naming(source: str | Path) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise UserError(f"cannot load the model {source}: {error}") from error
