from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from evostudy.common.pictures import Pixels
from evostudy.common.registry import Registry
from evostudy.engine.media.base import Genomes, Medium

STAR_WEIGHT = 3
"""A starred picture counts as this many selected ones."""


@dataclass(frozen=True, kw_only=True)
class Choice:
    """What a person said about one population."""

    selected: Sequence[int]
    mutation: float
    foreigners: int = 0
    starred: Sequence[int] = ()
    """Those of the selected that are to weigh more."""
    locked: Sequence[int] = ()
    """Bands of style that every new picture takes unchanged from a selected one."""
    pictures: Callable[[], Pixels] | None = None
    """The population as it was shown, for a method that learns from how things look."""

    def weights(self, population_size: int) -> NDArray[np.float64]:
        weights = np.zeros(population_size)
        weights[list(self.selected)] = 1
        weights[list(self.starred)] = STAR_WEIGHT
        return weights


@dataclass(frozen=True)
class Brood:
    genomes: Genomes
    parents: list[list[int]]
    """Per genome, indices into the population that it was bred from; none for a newcomer."""
    origins: list[str]
    """Per genome, a word for how it was made."""
    state: Any = None
    """Plain data that the method wants back with the next choice."""


class Breeder(ABC):
    """A method that turns a selection into the next population."""

    needs: ClassVar[type[Medium]] = Medium
    has_bands = False
    """Whether a genome is [band, ...] and each child's first parent is a selected one, as locks need."""

    def __init__(self, medium: Any) -> None:
        self.medium = medium

    def warm_up(self) -> None:  # noqa: B027
        """Loads what breeding needs, which the first participant would otherwise wait for."""

    def newcomers(self, count: int, rng: np.random.Generator) -> Genomes:
        return self.medium.sample(count, rng)

    @abstractmethod
    def children(
        self, state: Any, population: Genomes, choice: Choice, count: int, rng: np.random.Generator
    ) -> Brood:
        """`count` children, the most wanted first, since foreigners replace the last ones.

        Draw the same random numbers whatever is selected: a child then changes only when its own parents
        do, and most of what was rendered ahead stays valid.
        """

    def first(self, size: int, rng: np.random.Generator) -> Brood:
        return Brood(self.newcomers(size, rng), [[] for _ in range(size)], ["random"] * size)

    def next(
        self,
        state: Any,
        population: Genomes,
        choice: Choice,
        rng: np.random.Generator,
        *,
        size: int,
        keep_parents: bool = False,
    ) -> Brood:
        """Children, then the selected genomes if they are kept, then foreigners."""
        breeding, immigration = rng.spawn(2)
        brood = self.children(state, population, choice, size, breeding)
        foreigners = self.newcomers(size, immigration)[: choice.foreigners]
        kept = list(choice.selected)[: size - len(foreigners)] if keep_parents else []
        born = size - len(kept) - len(foreigners)
        genomes = np.concatenate([brood.genomes[:born], population[kept], foreigners]).astype(
            population.dtype
        )
        parents = brood.parents[:born] + [[index] for index in kept] + [[] for _ in foreigners]
        if choice.locked:
            donors = draw_parents(choice, len(population), (size, 1), immigration).tolist()
            parents = [own or donor for own, donor in zip(parents, donors, strict=True)]
            bands = list(choice.locked)
            genomes[:, bands] = population[[own[0] for own in parents]][:, bands]
        origins = brood.origins[:born] + ["kept"] * len(kept) + ["foreigner"] * len(foreigners)
        return Brood(genomes, parents, origins, brood.state)


def draw_parents(
    choice: Choice, population_size: int, shape: tuple[int, ...], rng: np.random.Generator
) -> NDArray[np.intp]:
    """Draws from the selection, with replacement, and uniform but for stars.

    Each draw ranks the whole population at random and takes its best selected member, so that selecting a
    k-th picture changes only one draw in k.
    """
    priorities = rng.random((*shape, population_size))
    selected = np.array(choice.selected)
    # The w-th root of a uniform number is distributed as the best of w of them.
    weighted = priorities[..., selected] ** (1 / choice.weights(population_size)[selected])
    return selected[weighted.argmax(axis=-1)]


BREEDERS: Registry[Breeder] = Registry(
    "method",
    "evostudy.breeders",
    {
        "deep_ie": "evostudy.engine.methods.deep_ie:DeepIE",
        "style_ie": "evostudy.engine.methods.style_ie:StyleIE",
        "guided": "evostudy.engine.methods.guided.method:Guided",
        "dawkins": "evostudy.engine.methods.dawkins:Dawkins",
        "variations": "evostudy.engine.methods.variations:Variations",
    },
)
