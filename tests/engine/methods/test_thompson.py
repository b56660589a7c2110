from itertools import combinations

import numpy as np
import pytest

from evostudy.engine.media.batik.medium import Batik
from evostudy.engine.methods.thompson import Posterior, Thompson, ThompsonOptions, liking


def kernels(first, second):
    likeness = ((first[:, None] == second) - 1 / 8) * 8 / 7
    return likeness.mean(-1), np.mean(
        [likeness[..., a] * likeness[..., b] for a, b in combinations(range(12), 2)], 0
    )


def history_of(genomes, scores):
    screens = zip(
        genomes.reshape(-1, 9, 12), np.repeat(scores, 2).reshape(-1, 9, 2).astype(float), strict=True
    )
    return [{"genomes": shown, "required": [], "given": given, "fitness": given} for shown, given in screens]


@pytest.mark.parametrize("turning", [0, 1])
def test_drawn_tastes_have_the_textbook_posterior_mean_and_spread(turning):
    rng = np.random.default_rng(0)
    genomes, ages = rng.integers(2, size=(54, 12)), np.repeat(np.arange(6, 0, -1), 9)
    ratings = 50 + 10 * genomes[:, :3].sum(1) * np.where(ages > 3, 1 - 2 * turning, 1)
    probes = np.concatenate([genomes[-3:], rng.integers(8, size=(3, 12))])
    pairwise, noise, retention = Posterior(*kernels(genomes, genomes), ages, ratings).hypothesis
    assert (retention < 1) == turning

    def taste(first, second):
        return np.average(kernels(first, second), 0, [1 - pairwise, pairwise])

    apart = np.abs(ages[:, None] - ages)
    inverse = np.linalg.inv(
        taste(genomes, genomes) * retention**apart + 10 + 0.05 * (apart == 0) + noise * np.eye(54)
    )
    across, centred = taste(probes, genomes) * retention**ages, ratings - ratings.mean()
    mean = across @ inverse @ centred / np.sqrt(centred @ inverse @ centred / 54)
    spread = np.sqrt(1 - np.diag(across @ inverse @ across.T))

    tastes = Thompson(Batik()).draw_tastes(genomes, ages, ratings, 600, rng)
    drawn = liking(*tastes, np.eye(8)[probes].reshape(6, 96))
    assert drawn.mean(0) == pytest.approx(mean, abs=0.07)
    assert drawn.std(0) == pytest.approx(spread / 2, rel=0.12)


def test_it_learns_a_taste_that_lies_wholly_in_a_pair():
    rng = np.random.default_rng(0)
    genomes = rng.integers(8, size=(270, 12))
    genomes[:, :2] %= 2
    history = history_of(genomes, 30 + 40 * (genomes[:, 0] != genomes[:, 1]))
    shown = Thompson(Batik(), ThompsonOptions(exploration=0)).next(history, rng)["genomes"]
    assert np.mean(shown[:, 0] + shown[:, 1] == 1) > 0.8


def test_it_follows_a_change_of_mind():
    rng = np.random.default_rng(0)
    genomes = rng.integers(8, size=(270, 12))
    favourite = np.where(np.arange(270) < 180, 2, 5)
    history = history_of(genomes, 30 + 15 * (genomes[:, :4] == favourite[:, None]).sum(1))
    assert (Thompson(Batik()).next(history, rng)["genomes"][:, :4] == 5).mean() > 0.7


@pytest.mark.parametrize("exploration", [0, 0.5])
def test_it_shows_nothing_twice_even_to_someone_who_rates_everything_alike(exploration):
    rng, thompson = np.random.default_rng(0), Thompson(Batik(), ThompsonOptions(exploration=exploration))
    genomes = thompson.first(rng)["genomes"]
    for _ in range(4):
        shown = thompson.next(history_of(genomes, np.full(len(genomes), 50)), rng)["genomes"]
        genomes = np.concatenate([genomes, shown])
    assert len(np.unique(genomes, axis=0)) == 45
