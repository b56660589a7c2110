import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.special import expit
from scipy.stats import binomtest

from evostudy.study.tasks.verisimilitude.scoring import life_like


def test_equation_9_by_hand():
    score = life_like(np.array([[1.0, 1, 0], [1, 0, 0]]), set_size=4)
    assert (score.rate, score.chance, score.ceiling) == (3 / 6 * 75, 56.25, 75)


def test_one_set_gets_the_plain_wilson_interval():
    score = life_like(np.array([[1.0]] * 7 + [[0]] * 3), set_size=2)
    assert (score.low / 50, score.high / 50) == pytest.approx(binomtest(7, 10).proportion_ci(method="wilson"))


@pytest.mark.parametrize(
    ("judges", "sets", "judges_differ", "sets_differ"), [(20, 8, 1, 1), (6, 20, 1.5, 0), (40, 6, 0, 1.5)]
)
def test_the_interval_covers_the_truth_when_judges_and_sets_differ(judges, sets, judges_differ, sets_differ):
    rng = np.random.default_rng(0)
    covered = []
    for _ in range(200):
        ease = judges_differ * rng.normal(size=(judges, 1)) + sets_differ * rng.normal(size=sets)
        score = life_like((rng.random((judges, sets)) < expit(ease)) * 1.0, set_size=2)
        covered.append(score.low <= 25 <= score.high)
    assert 0.91 <= np.mean(covered) <= 0.99


@given(arrays(bool, st.tuples(st.integers(1, 5), st.integers(1, 5))), st.integers(2, 10))
def test_the_interval_has_width_and_holds_the_rate_under_the_ceiling(missed, set_size):
    score = life_like(missed * 1.0, set_size)
    assert 0 <= score.low <= score.rate + 1e-9 <= score.high + 2e-9 <= score.ceiling + 2e-9
    assert score.high - score.low > 5
