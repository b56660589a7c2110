from collections.abc import Sequence
from typing import Any, Literal, Protocol, Self, runtime_checkable

import numpy as np
from pydantic import Field, NonNegativeFloat, model_validator

from evostudy.common.errors import UserError
from evostudy.common.pictures import Pixels
from evostudy.common.settings import Settings
from evostudy.engine.media.base import Genomes, Medium
from evostudy.engine.methods.iga import operators, surrogate
from evostudy.engine.methods.iga.surrogate import Surrogate
from evostudy.engine.methods.rating import (
    TOP_RATING,
    Floats,
    Generation,
    Indices,
    Levels,
    Rated,
    RatingMethod,
    human_rated,
)

_MOST_LEVELS = 256


class GeneticOptions(Settings):
    crossover: float = Field(0.85, ge=0, le=1)
    """The chance that a pair of parents is crossed."""
    mutation: float = Field(0.05, ge=0, le=1)
    """The chance that each bit flips."""


class SurrogateOptions(GeneticOptions):
    surrogate_after: int = Field(5, ge=1)
    """Generations the person rates in full before the surrogate is available."""
    folds: int = Field(3, ge=2, le=10)
    tolerance: float = Field(0.01, ge=0)
    """The mean squared error, on a scale from 0 to 1, at which the surrogate is retrained."""
    inputs: Literal["genes", "one_hot"] = "genes"
    """One input per gene, as in the paper, or one per value of each gene."""


class FuzzyOptions(SurrogateOptions):
    style_weight: float = Field(0.5, gt=0)
    """The share of fitness that is the person's score."""
    tone_weight: float = Field(0, ge=0)
    layout_weight: float = Field(0.5, ge=0)
    layout_shares: tuple[NonNegativeFloat, NonNegativeFloat, NonNegativeFloat] = (1, 1, 1)
    """How balance, symmetry and centring count towards layout, relative to each other."""
    cut: float = Field(0.5, gt=0, le=1)
    """λ, the membership at which the interval is cut."""
    sigma_per_second: float = Field(1, ge=0)
    sigma_cap: float = Field(15, ge=0)

    @model_validator(mode="after")
    def _weights_are_shares(self) -> Self:
        if abs(self.style_weight + self.tone_weight + self.layout_weight - 1) > 0.011:
            raise ValueError("style_weight, tone_weight and layout_weight must add up to 1")
        if not any(self.layout_shares):
            raise ValueError("layout_shares needs a share above 0")
        return self


@runtime_checkable
class Measurable(Protocol):
    reference: Pixels | None

    def layout(self, genomes: Genomes) -> Floats: ...

    def tone(self, genomes: Genomes) -> Floats: ...


class IgaT(RatingMethod):
    """The traditional algorithm: a score for every genome."""

    Options = GeneticOptions

    def __init__(self, medium: Medium, options: Any = None, *, population: int = 9) -> None:
        super().__init__(medium, options, population=population)
        self._levels = Levels(self.medium, _MOST_LEVELS)
        self._code = operators.BinaryCode(self._levels.counts)

    def next(
        self, history: Sequence[Rated], rng: np.random.Generator, *, assisted: bool = False
    ) -> Generation:
        genomes, parents = self._breed(history[-1]["genomes"], history[-1]["fitness"], rng)
        return {**self.ask(genomes), "parents": parents}

    def _breed(self, genomes: Genomes, fitness: Floats, rng: np.random.Generator) -> tuple[Genomes, Indices]:
        pairs = operators.tournament(fitness, 2 * -(-self.population // 2), rng).reshape(-1, 2)
        bits = self._code.encode(self._levels.of(genomes))
        crossed = operators.two_point_crossover(
            bits[pairs[:, 0]], bits[pairs[:, 1]], self.options.crossover, rng
        )
        children = self._code.decode(operators.mutate(crossed, self.options.mutation, rng), rng)
        parents = np.concatenate([pairs, pairs[:, ::-1]])
        return self._levels.genomes(children[: self.population]), parents[: self.population]


class IgaIif(IgaT):
    """Interval fitness: the person gives a lower and an upper bound."""

    scale = "interval"


class _Assisted(IgaT):
    Options = SurrogateOptions

    def can_assist(self, rated_generations: int) -> bool:
        return rated_generations >= self.options.surrogate_after

    def _inputs(self, genomes: Genomes) -> Floats:
        levels = self._levels.of(genomes)
        if self.options.inputs == "one_hot":
            return self._levels.one_hot(levels)
        return 2 * levels / np.maximum(self._levels.counts - 1, 1) - 1

    def _predict(self, network: Surrogate, genomes: Genomes) -> Floats:
        return TOP_RATING * surrogate.predict(network, self._inputs(genomes))

    def _surrogate(self, history: Sequence[Rated], rng: np.random.Generator) -> Surrogate:
        """The network in use, replaced when its error in validation or on newer ratings is too large."""
        rated = human_rated(history)
        inputs = self._inputs(np.concatenate([each["genomes"] for each in history])[rated])
        targets = np.concatenate([each["fitness"] for each in history])[rated] / TOP_RATING
        current = history[-1].get("surrogate")
        if current and np.isnan(history[-1]["given"]).all():
            return current | {"trained": False}
        hidden = (len(self._levels.counts) + 2) // 2
        fresh = surrogate.train(inputs, targets, hidden=hidden, folds=self.options.folds, rng=rng)
        if current:
            newer = slice(current["samples"], None)
            missed = np.mean((surrogate.predict(current, inputs[newer]) - targets[newer]) ** 2)
            if max(missed, fresh["error"]) < self.options.tolerance:
                return fresh | {
                    "weights": current["weights"],
                    "samples": current["samples"],
                    "trained": False,
                }
        return fresh | {"trained": True}


class IgaNnisf(_Assisted):
    """Interval fitness, until a network predicts all but the most promising genome of each generation."""

    scale = "interval"

    def next(
        self, history: Sequence[Rated], rng: np.random.Generator, *, assisted: bool = False
    ) -> Generation:
        generation = super().next(history, rng)
        if not assisted:
            return generation
        network = self._surrogate(history, rng)
        predicted = self._predict(network, generation["genomes"])
        return {
            **generation,
            "required": [int(predicted.mean(1).argmax())],
            "predicted": predicted,
            "predicted_fitness": predicted,
            "surrogate": network,
        }


class IgaBpfif(_Assisted):
    """Fuzzy interval fitness from a score, measures of form and hesitation.

    Assisted, it evolves as many generations as there are places on the screen, and shows the best of each.
    """

    Options = FuzzyOptions

    def __init__(self, medium: Medium, options: Any = None, *, population: int = 9) -> None:
        super().__init__(medium, options, population=population)
        if self.options.style_weight < 1 and not isinstance(medium, Measurable):
            raise UserError(
                f"iga_bpfif weighs layout and tone, which {type(medium).__name__} cannot measure; "
                "use the batik medium, or set style_weight to 1 and layout_weight to 0"
            )
        if self.options.tone_weight and isinstance(medium, Measurable) and medium.reference is None:
            raise UserError(
                "tone_weight needs a picture to compare with; set `reference`, or tone_weight to 0"
            )

    def fitness(self, generation: Generation, given: Floats, seconds: Floats) -> Floats:
        options = self.options
        centres = options.style_weight * given.mean(1) + self._form(generation["genomes"])
        sigmas = np.minimum(options.sigma_per_second * seconds, options.sigma_cap)
        return super().fitness(generation, operators.fuzzy_interval(centres, sigmas, options.cut), seconds)

    def next(
        self, history: Sequence[Rated], rng: np.random.Generator, *, assisted: bool = False
    ) -> Generation:
        if not assisted:
            return super().next(history, rng)
        network = self._surrogate(history, rng)
        genomes, fitness = history[-1]["genomes"], history[-1]["fitness"]
        searched, leaders = [], []
        for _ in range(self.population):
            genomes, _parents = self._breed(genomes, fitness, rng)
            fitness = self._predict(network, genomes)
            searched.append(genomes)
            leaders.append(genomes[fitness.mean(1).argmax()])
        shown = np.stack(leaders)
        fitness = self._predict(network, shown)
        # The person corrects a score, so the part of fitness that they never gave is taken out again.
        scores = ((fitness.mean(1) - self._form(shown)) / self.options.style_weight).clip(0, TOP_RATING)
        return {
            "genomes": shown,
            "required": [],
            "optional": list(range(self.population)),
            "searched": np.concatenate(searched),
            "predicted": np.column_stack([scores, scores]),
            "predicted_fitness": fitness,
            "surrogate": network,
        }

    def _form(self, genomes: Genomes) -> Floats:
        """The weighted layout and tone."""
        options, medium, form = self.options, self.medium, np.zeros(len(genomes))
        if options.layout_weight and isinstance(medium, Measurable):
            form += options.layout_weight * np.average(medium.layout(genomes), 1, options.layout_shares)
        if options.tone_weight and isinstance(medium, Measurable):
            form += options.tone_weight * medium.tone(genomes)
        return TOP_RATING * form
