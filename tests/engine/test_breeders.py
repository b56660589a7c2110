import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.spatial import geometric_slerp

from evostudy.engine.likeness import colour_distance
from evostudy.engine.media.stylegan.medium import StyleGan
from evostudy.engine.methods.breeder import Choice, draw_parents
from evostudy.engine.methods.deep_ie import DeepIE
from evostudy.engine.methods.latent import slerp
from evostudy.engine.methods.style_ie import StyleIE
from evostudy.engine.methods.variations import Variations

MEDIUM = StyleGan()


def rng(seed=0):
    return np.random.default_rng(seed)


def breed(method, size=20, keep_parents=False, **choice):
    breeder = method(MEDIUM)
    first = breeder.first(20, rng())
    return first.genomes, breeder.next(
        None, first.genomes, Choice(**choice), rng(1), size=size, keep_parents=keep_parents
    )


@given(st.integers(0, 1000), st.floats(0, 1))
def test_slerp_agrees_with_scipy_at_any_length(seed, t):
    ends = rng(seed).standard_normal((2, 8))
    ends /= np.linalg.norm(ends, axis=1, keepdims=True)
    assert slerp(5 * ends[0], 5 * ends[1], t) == pytest.approx(5 * geometric_slerp(*ends, t))


def test_slerp_of_a_picture_with_itself_is_that_picture():
    z = rng().standard_normal(8)
    assert slerp(z, z, 0.3) == pytest.approx(z)


def test_parents_are_drawn_uniformly_from_the_selection():
    parents = draw_parents(Choice(selected=[2, 5, 11], mutation=0), 20, (3000, 2), rng())
    pairs, counts = np.unique(parents, axis=0, return_counts=True)
    assert set(pairs.flat) == {2, 5, 11}
    assert len(pairs) == 9
    assert stats.chisquare(counts).pvalue > 0.01


@pytest.mark.parametrize("method", [DeepIE, StyleIE])
def test_a_fifth_pick_changes_only_the_children_that_it_is_a_parent_of(method):
    _, four = breed(method, 400, selected=[1, 2, 3, 4], mutation=0.5)
    _, five = breed(method, 400, selected=[1, 2, 3, 4, 9], mutation=0.5)
    unchanged = np.array([9 not in parents for parents in five.parents])
    assert (four.genomes[unchanged] == five.genomes[unchanged]).all()
    assert unchanged.mean() == pytest.approx(0.8**2, abs=0.07)


@pytest.mark.parametrize("method", [DeepIE, StyleIE, Variations])
def test_foreigners_replace_children_and_parents_are_kept_only_on_request(method):
    population, plain = breed(method, selected=[3, 7], mutation=1, foreigners=4)
    _, keeping = breed(method, selected=[3, 7], mutation=1, foreigners=4, keep_parents=True)
    assert plain.genomes.shape == keeping.genomes.shape == population.shape
    assert plain.origins.count("foreigner") == 4
    assert "kept" not in plain.origins
    assert (keeping.genomes[np.array(keeping.origins) == "kept"] == population[[3, 7]]).all()


def test_deep_ie_mutates_half_the_children_and_keeps_their_norm():
    population, brood = breed(DeepIE, 1000, selected=[3], mutation=1)
    z, parent = brood.genomes.astype(float), population[3].astype(float)
    assert np.linalg.norm(z, axis=1) == pytest.approx(np.sqrt(z.shape[1]), rel=1e-3)
    cosines = z @ parent / np.linalg.norm(z, axis=1) / np.linalg.norm(parent)
    assert (cosines < 0.99).mean() == pytest.approx(0.5, abs=0.05)


def test_style_ie_crosses_each_band_or_all_a_quarter_of_the_time():
    population, brood = breed(StyleIE, 2000, selected=[3, 7], mutation=0)
    first, second = np.array(brood.parents).T
    changed = (np.abs(brood.genomes - population[first]).max(axis=2) > 1e-3)[first != second]
    patterns, counts = np.unique(changed[changed.any(axis=1)], axis=0, return_counts=True)
    assert patterns.astype(int).tolist() == [[0, 0, 1], [0, 1, 0], [1, 0, 0], [1, 1, 1]]
    assert stats.chisquare(counts).pvalue > 0.01


@pytest.mark.parametrize("strength", [0.25, 1])
def test_one_strength_changes_pictures_about_as_much_in_both_methods(strength):
    def change(method):
        distances = []
        for parent in range(8):
            population, brood = breed(method, selected=[parent], mutation=strength)
            mutated = brood.genomes[["mutation" in origin for origin in brood.origins]]
            distances += list(colour_distance(MEDIUM.render(mutated), MEDIUM.render(population[[parent]])[0]))
        return np.mean(distances)

    assert 2 / 3 < change(StyleIE) / change(DeepIE) < 3 / 2


def test_colour_distance_runs_from_zero_to_one():
    black, white = np.zeros((30, 50, 3), np.uint8), np.full((64, 64, 3), 255, np.uint8)
    half = white.copy()
    half[:32] = 0
    assert colour_distance([white, half, black], white) == pytest.approx([0, 0.5**0.5, 1])
