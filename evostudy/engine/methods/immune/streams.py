"""The paper's test: figures from three streams, shuffled together."""

from dataclasses import dataclass

import numpy as np

from evostudy.engine.media.base import Genomes
from evostudy.engine.methods.immune.filter import Detectors, ImmuneFilter, Survivors

STREAMS = ("unfiltered", "own", "group")


@dataclass(frozen=True)
class Deck:
    genomes: Genomes
    streams: list[str]
    """Where each genome came from."""
    survivors: dict[str, Survivors]
    """By stream. One without survivors adds nothing to the deck."""


def deal(immune: ImmuneFilter, filters: dict[str, Detectors], count: int, rng: np.random.Generator) -> Deck:
    """`count` survivors of each stream's detectors, in one random order."""
    survivors = {stream: immune.survivors(detectors, count, rng) for stream, detectors in filters.items()}
    genomes = np.concatenate([found.genomes for found in survivors.values()])
    streams = [stream for stream, found in survivors.items() for _ in found.genomes]
    order = rng.permutation(len(genomes))
    return Deck(genomes[order], [streams[index] for index in order], survivors)
