"""A simulated chooser steers one method towards a target. The method learns only what they select."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from evostudy.common.pictures import Pixels
from evostudy.engine.likeness import pooled_colour
from evostudy.engine.methods.breeder import Breeder, Choice
from evostudy.engine.methods.guided.looks import pool

if TYPE_CHECKING:
    from evostudy.engine.resnet import ResNet18

POPULATION = 20
_CELLS = 4


def edge_layout(pictures: Sequence[Pixels] | Pixels) -> NDArray[np.float64]:
    """[count, 192]: the strength of grey edges in four directions, at three scales, in a 4 × 4 grid."""
    small = [
        Image.fromarray(picture).convert("L").resize((64, 64), Image.Resampling.BOX) for picture in pictures
    ]
    grey, strengths = np.array(small) / np.float32(255), []
    for _ in range(3):
        down, across = np.gradient(grey, axis=(1, 2))
        edges = np.abs([down, across, (down + across) / 2**0.5, (down - across) / 2**0.5])
        strengths.append(pool(edges, _CELLS).swapaxes(0, 1).reshape(len(grey), -1))
        grey = (grey[:, ::2, ::2] + grey[:, 1::2, ::2] + grey[:, ::2, 1::2] + grey[:, 1::2, 1::2]) / 4
    return np.sqrt(np.hstack(strengths), dtype=np.float64)


@cache
def _network() -> "ResNet18":
    from evostudy.engine.resnet import ResNet18

    return ResNet18.pretrained()


def network_features(pictures: Pixels) -> NDArray[np.float64]:
    """[count, 1024]: the third stage of an ImageNet ResNet-18 at 64 px, in a 2 × 2 grid."""
    import torch

    small = torch.nn.functional.adaptive_avg_pool2d(torch.tensor(pictures).permute(0, 3, 1, 2) / 255, 64)
    return pool(_network()(small, stages=3)[-1].double().numpy(), 2).reshape(len(pictures), -1)


MEASURES: dict[str, Callable[[Pixels], NDArray[np.float64]]] = {
    "colour": pooled_colour,
    "edges": edge_layout,
    "network": network_features,
}


@dataclass(frozen=True, kw_only=True)
class Controls:
    mutation: float = 0.5
    foreigners: int = 2
    keep_parents: bool = False


@dataclass(frozen=True, kw_only=True)
class Chooser:
    """Selects the two to four pictures that seem closest to the target."""

    targets: Sequence[Pixels]
    """The one in mind at each generation."""
    measure: str
    noise: float
    """The SD of an impression's error, as a share of the SD of the true distances on the screen."""
    seed: int


def run(breeder: Breeder, controls: Controls, chooser: Chooser) -> NDArray[np.float64]:
    """Per generation, the distance from the current target to the closest picture selected so far.

    One seed gives every method the same first population and the same errors of impression.
    """
    describe = MEASURES[chooser.measure]
    breeding, judging = np.random.default_rng(chooser.seed).spawn(2)
    brood = breeder.first(POPULATION, breeding)
    picks: list[NDArray[np.float64]] = []
    closest = []
    for target in chooser.targets:
        pictures = breeder.medium.render(brood.genomes)
        features, wanted = describe(pictures), describe(target[None])
        distances = _distance(features, wanted)
        impressions = distances + chooser.noise * distances.std() * judging.standard_normal(POPULATION)
        selected = sorted(impressions.argsort()[: judging.integers(2, 5)].tolist())
        picks.extend(features[selected])
        closest.append(_distance(np.array(picks), wanted).min())
        choice = Choice(
            selected=selected,
            mutation=controls.mutation,
            foreigners=controls.foreigners,
            pictures=pictures.view,
        )
        brood = breeder.next(
            brood.state, brood.genomes, choice, breeding, size=POPULATION, keep_parents=controls.keep_parents
        )
    return np.array(closest)


def _distance(features: NDArray[np.float64], wanted: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.sqrt(((features - wanted) ** 2).mean(axis=1))
