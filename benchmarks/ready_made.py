"""The built-in generator with its rendering cost taken out. Breeding and genomes are the real ones."""

import zlib
from functools import cached_property
from pathlib import Path

import numpy as np

from evostudy.engine.media.base import Genomes
from evostudy.engine.media.stylegan.medium import StyleGan

COUNT = 64


class ReadyMade(StyleGan):
    @cached_property
    def files(self) -> list[bytes]:
        return super().render_files(self.sample(COUNT, np.random.default_rng(0)))

    def render_files(self, genomes: Genomes) -> list[bytes]:
        # Copies, so that they take as much memory as rendered pictures would.
        return [bytes(bytearray(self.files[zlib.crc32(genome.tobytes()) % COUNT])) for genome in genomes]


def register(folder: Path) -> dict[str, str]:
    """The environment in which a process knows `medium: ready_made`."""
    package = folder / "ready_made-0.dist-info"
    package.mkdir()
    (package / "METADATA").write_text("Name: ready_made\nVersion: 0\n")
    (package / "entry_points.txt").write_text(f"[evostudy.media]\nready_made = {__name__}:ReadyMade\n")
    return {"PYTHONPATH": f"{Path(__file__).parents[1]}:{folder}"}
