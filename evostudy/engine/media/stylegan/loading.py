from pathlib import Path

import torch
from safetensors.torch import load_file

from evostudy.engine.media.stylegan.generator import Generator
from evostudy.engine.media.stylegan.sources import locate
from evostudy.engine.media.stylegan.tensors import Weights


def load_weights(source: str | Path) -> Weights:
    """Any checkpoint as float32 tensors under ada's names. Saved as safetensors, they load unchanged."""
    return load_file(locate(source))


def load_generator(source: str | Path, *, device: str | torch.device | None = None) -> Generator:
    """`source` is "builtin", a file, or hf://OWNER/REPOSITORY@REVISION/FILE."""
    return Generator(load_weights(source), device=device)
