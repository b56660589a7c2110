import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evostudy.common.errors import UserError
from evostudy.engine.media import MEDIA
from evostudy.engine.media.base import BoundedMedium, Medium
from evostudy.engine.media.biomorph import Biomorph
from evostudy.engine.methods.immune.filter import FilterOptions, ImmuneFilter

RADIUS = np.array([6] * 8 + [2])
seeds = st.integers(0, 2**32)
distances = st.sampled_from(["max", "sum"])


class Box(BoundedMedium):
    def __init__(self, lower, upper, is_categorical=False):
        self.lower, self.upper, self.is_categorical = np.array(lower), np.array(upper), is_categorical
        self.gene_names = tuple("abcd"[: len(lower)])

    def render(self, genomes):
        raise NotImplementedError


def covered(points, detectors, radius, distance="max", categories=False):
    differences = points[:, None] != detectors if categories else np.abs(points[:, None] * 1.0 - detectors)
    differences = differences / np.maximum(radius, 1e-12)
    return ((differences.max(2) if distance == "max" else differences.sum(2)) <= 1 + 1e-9).any(1)


def tiling():
    """512 detectors that between them cover every Biomorph."""
    return np.array(list(itertools.product(*[(-6, 7)] * 8, (4, 7))), np.int16)


@pytest.fixture(scope="module")
def immune():
    return ImmuneFilter(Biomorph())


def test_a_rejection_reaches_six_on_the_first_eight_genes_and_two_on_depth(immune):
    centre = np.array([[1, -2, 0, 2, -1, 0, 1, 2, 5]])
    for side in (-1, 1):
        assert not immune.survives(centre + side * np.diag(RADIUS), centre).any()
        assert not immune.survives(centre + side * RADIUS, centre).any()
        assert immune.survives(centre + side * np.diag(RADIUS + 1), centre).all()


def test_one_detector_covers_the_share_that_counting_genotypes_gives(immune):
    everything = 19**8 * 8
    assert immune.exact_coverage(np.array([[0] * 8 + [5]])) == pytest.approx(13**8 * 5 / everything)
    assert immune.exact_coverage(np.array([[9] * 9])) == pytest.approx(7**8 * 3 / everything)


@given(seeds, distances, st.integers(0, 60), st.tuples(*[st.integers(0, 6)] * 4), st.booleans())
def test_counting_and_consensus_agree_with_trying_every_genotype(seed, distance, count, radius, categories):
    rng, medium = np.random.default_rng(seed), Box([-4, 0, 2, -3], [4, 6, 5, 3], categories)
    immune = ImmuneFilter(medium, FilterOptions(distance=distance, radius=radius))
    everything = np.array(list(itertools.product(*map(range, medium.lower, medium.upper + 1))))
    detectors = medium.sample(count, rng)
    expected = covered(everything, detectors, radius, distance, categories)
    assert (immune.survives(everything, detectors) == ~expected).all()
    assert immune.exact_coverage(detectors) == pytest.approx(expected.mean())
    assert immune.has_survivors(detectors) == (not expected.all())
    assert immune.survivors(detectors, 5, rng).verdict == ("none" if expected.all() else "found")


@pytest.mark.parametrize("count", [1, 40, 150, 220])
def test_estimated_coverage_is_within_half_a_point_of_exact_counting(immune, count):
    detectors = Biomorph().sample(count, np.random.default_rng(count))
    assert immune.coverage(detectors) == pytest.approx(immune.exact_coverage(detectors), abs=0.005)


def test_gains_add_up_to_the_coverage(immune):
    detectors = Biomorph().sample(60, np.random.default_rng(0))
    gains = [immune.coverage_gain(point, detectors[:index]) for index, point in enumerate(detectors)]
    assert sum(gains) == immune.coverage(detectors)


@given(seeds, distances, st.integers(0, 1200))
def test_no_survivor_lies_in_any_detector(seed, distance, count):
    rng, radius = np.random.default_rng(seed), RADIUS * (1 if distance == "max" else 4)
    immune = ImmuneFilter(Biomorph(), FilterOptions(distance=distance, radius=tuple(radius)))
    detectors = Biomorph().sample(count, rng)
    genomes = immune.survivors(detectors, 50, rng).genomes
    assert len(genomes) == 50
    assert not covered(genomes, detectors, radius, distance).any()


def test_a_group_that_covers_everything_is_told_that_there_is_no_consensus(immune):
    rng = np.random.default_rng(0)
    survivors = immune.survivors(np.concatenate([Biomorph().sample(3000, rng), tiling()]), 50, rng)
    assert (survivors.verdict, len(survivors.genomes)) == ("none", 0)


def test_survivors_too_rare_to_draw_blindly_are_still_drawn_evenly(immune):
    # Leaves only genes of 8 and 9 free: 1,280 genotypes among 136 billion.
    detectors = np.concatenate(
        [tiling()[:-2], [[7] * 8 + [2]], np.full((16, 9), 7) - 6 * np.eye(9, dtype=int)[:8].repeat(2, 0)]
    )
    detectors[-16:, 8] = [4, 7] * 8
    survivors = immune.survivors(detectors, 2000, np.random.default_rng(0))
    assert survivors.verdict == "found" and survivors.representative
    assert not covered(survivors.genomes, detectors, RADIUS).any()
    assert survivors.genomes.mean(axis=0) == pytest.approx([8.5] * 8 + [7], abs=0.1)


def test_a_search_that_runs_out_of_work_does_not_claim_an_answer(immune):
    assert immune.exact_coverage(Biomorph().sample(150, np.random.default_rng(0)), work=10_000) is None


def test_a_sliver_between_detectors_on_continuous_genes_is_found_and_its_closing_is_proved():
    immune = ImmuneFilter(Box([0.0, 0.0, 3.0], [1.0, 1.0, 3.0]), FilterOptions(radius=0.5))
    rng = np.random.default_rng(0)
    detectors = np.array([[0, 0.5, 3], [0.5, 0, 3], [1.001, 0.5, 3], [0.5, 1.001, 3]])
    genomes = immune.survivors(detectors, 20, rng).genomes
    assert len(genomes) == 20 and ((genomes[:, :2] > 0.5) & (genomes[:, :2] < 0.501)).all()
    assert immune.survivors(detectors.clip(max=(1, 1, 3)), 20, rng).verdict == "none"


@pytest.mark.parametrize("name", MEDIA.names())
def test_every_medium_is_filtered_with_detectors_about_the_size_of_the_papers(name):
    medium, rng = MEDIA[name](), np.random.default_rng(1)
    immune = ImmuneFilter(medium)
    detectors = immune.detectors(medium.sample(120, rng))
    fresh = immune.detectors(medium.sample(2000, rng))
    share = covered(fresh, detectors, immune.radius, immune.distance, name == "batik").mean()
    assert 0.0057 / 2.5 < 1 - (1 - share) ** (1 / 120) < 0.0057 * 2.5
    assert immune.coverage(detectors) == pytest.approx(share, abs=0.04)
    survivors = immune.detectors(immune.survivors(detectors, 30, rng).genomes)
    assert not covered(survivors, detectors, immune.radius, immune.distance, name == "batik").any()


def test_stylegan_detectors_lie_along_uncorrelated_axes_measured_in_deviations():
    medium = MEDIA["stylegan"]()
    points = ImmuneFilter(medium, FilterOptions(components=4)).detectors(
        medium.sample(4000, np.random.default_rng(0))
    )
    assert np.cov(points.T) == pytest.approx(np.eye(4), abs=0.12)


def test_settings_that_cannot_work_are_refused_with_the_fix():
    class Unbounded(Medium):
        sample = render = None

    with pytest.raises(UserError, match="one for each of 9 genes"):
        ImmuneFilter(Biomorph(), FilterOptions(radius=(6, 2)))
    with pytest.raises(UserError, match="positive"):
        ImmuneFilter(Box([0.0], [1.0]), FilterOptions(radius=0))
    with pytest.raises(UserError, match="genes have bounds"):
        ImmuneFilter(Unbounded())
