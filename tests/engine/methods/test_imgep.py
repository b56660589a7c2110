import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evostudy.common.errors import UserError
from evostudy.engine.media.base import BoundedMedium
from evostudy.engine.media.biomorph import Biomorph
from evostudy.engine.media.gray_scott import GrayScott
from evostudy.engine.media.lenia import Lenia
from evostudy.engine.methods.imgep import region
from evostudy.engine.methods.imgep.explorer import PAPER_REGION, begin, explore, score
from evostudy.engine.methods.imgep.mutation import mutate
from evostudy.engine.methods.imgep.policies import POLICIES, propose
from evostudy.engine.methods.imgep.samples import measure


class Bar(BoundedMedium):
    """A user's own system: a grey bar on black, with one gene that cannot vary."""

    gene_names = ("width", "grey", "fixed")
    lower, upper = np.array([0, 0, 3], np.uint8), np.array([31, 255, 3], np.uint8)

    def render(self, genomes):
        rows = (np.arange(64) < genomes[:, :1]) * genomes[:, 1:2]
        return np.broadcast_to(rows[:, None, :, None], (len(genomes), 64, 64, 3)).copy()


BAR = Bar()


def run(medium, policy, ranges, *, seed=0, initial=40, total=120, **options):
    rng = np.random.default_rng(seed)
    return explore(medium, begin(medium, initial, rng), total, rng, policy=policy, region=ranges, **options)


def test_a_drawings_features_are_those_that_geometry_gives():
    samples = measure(BAR, np.array([[16, 255, 3], [8, 102, 3], [0, 9, 3]], np.uint8))
    np.testing.assert_allclose(samples["features"][:, :2], [[0.25, 0.25], [0.125, 0.05], [0, 0]], atol=1e-6)
    assert samples["homogeneous"].tolist() == [False, False, True]


@pytest.mark.parametrize("policy", POLICIES)
@pytest.mark.parametrize(
    "medium", [GrayScott(), Lenia(), Biomorph(), BAR], ids=lambda one: type(one).__name__
)
def test_every_policy_keeps_to_any_mediums_bounds_and_repeats_from_its_seed(medium, policy):
    first, second = (run(medium, policy, {"volume": (0.1, 0.7)}, initial=10, total=45) for _ in range(2))
    genomes = first["genomes"]
    assert genomes.shape == (45, len(medium.lower)) and genomes.dtype == medium.lower.dtype
    assert ((genomes >= medium.lower) & (genomes <= medium.upper)).all()
    for name, column in first.items():
        assert np.isfinite(column).all()
        np.testing.assert_array_equal(column, second[name])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("policy", POLICIES)
@pytest.mark.parametrize(
    "ranges", [{}, {"volume": (0.99, 0.99)}], ids=["everything inside", "nothing inside"]
)
def test_one_sample_is_enough_to_start_from(policy, ranges):
    assert len(run(BAR, policy, ranges, initial=1, total=20)["genomes"]) == 20


def test_an_aimed_step_mutates_an_inlier_of_the_region_given_now():
    history = begin(Lenia(), 60, np.random.default_rng(0))
    for ranges in {"volume": (0, 0.3)}, {"volume": (0.5, 1), "contrast": (0.2, 0.5)}:
        rng, span = np.random.default_rng(1), Lenia.upper - Lenia.lower
        children = propose(Lenia(), history, 30, rng, policy="nrab", region=ranges, balance=1)
        parents = Lenia().distance(children / span, history["genomes"] / span).argmin(axis=1)
        assert region.inliers(history["features"], ranges)[parents].all()


def test_nrab_without_balance_is_nra():
    unbalanced = run(BAR, "nrab", {"volume": (0.1, 0.2)}, balance=0)
    np.testing.assert_array_equal(unbalanced["genomes"], run(BAR, "nra", {})["genomes"])


def test_rounding_never_undoes_a_mutation_of_whole_numbers():
    parents = np.tile([BAR.lower, BAR.upper], (50, 1))
    children = mutate(BAR, parents, np.zeros(3), np.random.default_rng(0))
    assert (abs(children.astype(int) - parents).sum(axis=1) == 1).all()


def test_gray_scott_gives_the_papers_rates_and_screened_beats_them():
    def means(policy):
        runs = [
            run(GrayScott(), policy, PAPER_REGION, seed=seed, initial=250, total=1000) for seed in range(4)
        ]
        scores = [
            score(history, PAPER_REGION, 250) | {"flat": history["homogeneous"].mean()} for history in runs
        ]
        return {name: np.mean([one[name] for one in scores]) for name in scores[0]}

    random, nra, nrab, screened = map(means, ("r", "nra", "nrab", "screened"))
    assert 0.89 < random["flat"] < 0.94
    assert 0.004 < random["acceptance"] < 0.013
    assert nrab["acceptance"] > max(0.09, 1.6 * nra["acceptance"])
    assert screened["acceptance"] > 2 * nrab["acceptance"]
    assert screened["constrained_diversity"] > 1.3 * nrab["constrained_diversity"]


def test_acceptance_leaves_out_the_initial_samples():
    history = measure(BAR, np.array([[width, 255, 3] for width in (16, 16, 16, 2, 3, 4)], np.uint8))
    assert score(history, {"volume": (0.25, 0.25)}, 2)["acceptance"] == 0.25
    assert score(history, {"volume": (0.25, 0.25)}, 6)["acceptance"] is None


@given(
    st.dictionaries(st.sampled_from(region.FEATURES), st.lists(st.integers(0, 20), min_size=2, max_size=2))
)
def test_a_region_reads_back_from_its_description(steps):
    ranges = {
        name: tuple(np.interp(sorted(ends), (0, 20), region.LIMITS[name]).round(3))
        for name, ends in steps.items()
    }
    assert region.parse(region.describe(ranges)) == ranges


def test_a_range_may_be_open_spaced_or_in_capitals():
    assert region.parse(" Volume = :0.5, contrast=.2:") == {"volume": (0, 0.5), "contrast": (0.2, 0.5)}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("size=0:1", "one of volume, brightness"),
        ("volume=0.6-0.7", "like volume=0.6:0.7"),
        ("volume=0.7:0.6", "lower end"),
        ("volume=nan:1", "lower end"),
        ("volume=60:70", "between 0 and 1"),
        ("volume=0:1,volume=0:1", "two ranges"),
    ],
)
def test_a_region_that_cannot_be_meant_is_refused(text, message):
    with pytest.raises(UserError, match=message):
        region.parse(text)
