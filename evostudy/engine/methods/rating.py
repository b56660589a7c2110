"""What the methods that learn from ratings have in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, Literal, NotRequired, TypedDict

import numpy as np
from numpy.typing import NDArray

from evostudy.common.errors import UserError
from evostudy.common.registry import Registry
from evostudy.common.settings import Settings
from evostudy.engine.media.base import BoundedMedium, Genomes, Medium

Floats = NDArray[np.floating[Any]]
Indices = NDArray[np.int64]

TOP_RATING = 100


class Generation(TypedDict):
    """One screen of genomes. Ratings and fitness are [count, 2], lower and upper bounds from 0 to 100."""

    genomes: Genomes
    required: list[int]
    """Those the person must rate."""
    optional: NotRequired[list[int]]
    """Those whose prediction the person may correct."""
    parents: NotRequired[Indices]
    """[count, 2] places in the generation before."""
    searched: NotRequired[Genomes]
    """Everything the method scored on the way, where that is more than it shows."""
    predicted: NotRequired[Floats]
    """The ratings expected of the person."""
    predicted_fitness: NotRequired[Floats]
    surrogate: NotRequired[dict[str, Any]]


class Rated(Generation):
    given: Floats
    """The person's ratings: equal bounds for a score, NaN where none was given."""
    fitness: Floats


def human_rated(history: Sequence[Rated]) -> NDArray[np.bool_]:
    """Which genomes of the history, end to end, the person rated."""
    return ~np.isnan(np.concatenate([generation["given"][:, 0] for generation in history]))


class RatingMethod(ABC):
    """Pure: the next generation depends only on the history and the generator given."""

    Options: ClassVar[type[Settings]] = Settings
    scale: ClassVar[Literal["score", "interval"]] = "score"

    def __init__(self, medium: Medium, options: Any = None, *, population: int = 9) -> None:
        if not isinstance(medium, BoundedMedium):
            raise UserError(
                f"rating methods need genes with bounds, which {type(medium).__name__} lacks; "
                "use a medium such as batik or biomorph"
            )
        self.medium = medium
        self.options: Any = options or self.Options()
        self.population = population

    def first(self, rng: np.random.Generator) -> Generation:
        return self.ask(self.medium.sample(self.population, rng))

    def ask(self, genomes: Genomes) -> Generation:
        return {"genomes": genomes, "required": list(range(len(genomes)))}

    def fitness(self, generation: Generation, given: Floats, seconds: Floats) -> Floats:
        """What selection acts on. `seconds` is how long the person hesitated over each genome."""
        return np.where(np.isnan(given), generation.get("predicted_fitness", np.nan), given)

    def can_assist(self, rated_generations: int) -> bool:
        """Whether a surrogate can take over most of the rating."""
        return False

    @abstractmethod
    def next(
        self, history: Sequence[Rated], rng: np.random.Generator, *, assisted: bool = False
    ) -> Generation: ...


class Levels:
    """Numbers each gene's values from 0. A gene with more than `most` values is sampled evenly."""

    def __init__(self, medium: BoundedMedium, most: int) -> None:
        self._medium = medium
        span = medium.upper.astype(float) - medium.lower
        values = span + 1 if medium.is_discrete else np.where(span > 0, most, 1)
        self.is_categorical = getattr(medium, "is_categorical", False)
        self.counts: Indices = (values if self.is_categorical else np.minimum(values, most)).astype(np.int64)
        self._step = np.where(span > 0, span / np.maximum(self.counts - 1, 1), 1)

    def of(self, genomes: Genomes) -> Indices:
        return np.rint((genomes - self._medium.lower) / self._step).astype(np.int64)

    def genomes(self, levels: Indices) -> Genomes:
        return self._medium.clip(self._medium.lower + levels * self._step)

    def one_hot(self, levels: Indices) -> Floats:
        """[count, all the genes' levels end to end]."""
        encoded = np.zeros((len(levels), self.counts.sum()))
        np.put_along_axis(encoded, levels + self.counts.cumsum() - self.counts, 1, axis=1)
        return encoded


RATING_METHODS: Registry[RatingMethod] = Registry(
    "rating method",
    "evostudy.rating_methods",
    {
        "iga_t": "evostudy.engine.methods.iga.variants:IgaT",
        "iga_iif": "evostudy.engine.methods.iga.variants:IgaIif",
        "iga_nnisf": "evostudy.engine.methods.iga.variants:IgaNnisf",
        "iga_bpfif": "evostudy.engine.methods.iga.variants:IgaBpfif",
        "thompson": "evostudy.engine.methods.thompson:Thompson",
    },
)
