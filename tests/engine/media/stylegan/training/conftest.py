import numpy as np
import pytest
import torch
from PIL import Image
from typer.testing import CliRunner

from evostudy.app.cli import build
from evostudy.engine.media.stylegan.training.features import FeatureNetworks
from evostudy.engine.media.stylegan.training.transformer import Transformer
from evostudy.engine.resnet import ResNet18


@pytest.fixture(scope="session")
def random_networks():
    with torch.random.fork_rng():
        torch.manual_seed(0)
        return FeatureNetworks(ResNet18(), Transformer(width=64, depth=3))


@pytest.fixture
def model(monkeypatch, random_networks):
    """Runs `evostudy model ...`. Random networks stand in for the pretrained ones, so nothing downloads."""
    monkeypatch.setattr(FeatureNetworks, "pretrained", lambda: random_networks)
    monkeypatch.setattr(ResNet18, "pretrained", lambda: random_networks.resnet)

    def run(*arguments):
        result = CliRunner().invoke(build(), ["model", *map(str, arguments)], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.output

    return run


@pytest.fixture
def red_pictures(tmp_path):
    folder = tmp_path / "pictures"
    folder.mkdir()
    rng = np.random.default_rng(0)
    for index, size in enumerate([(40, 40), (60, 40), (40, 90), (50, 50)]):
        blotches = rng.integers((170, 0, 0), (256, 70, 70), (4, 4, 3), np.uint8)
        Image.fromarray(blotches).resize(size).save(folder / f"{index}.png")
    return folder
