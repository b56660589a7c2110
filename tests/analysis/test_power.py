import numpy as np
import pingouin
import pytest
from pytest import approx

from evostudy.analysis.power import Scenario
from evostudy.analysis.stats import two_period, within
from evostudy.analysis.stats.estimates import equivalence
from evostudy.common.errors import UserError


@pytest.mark.parametrize(("d", "people"), [(0.5, 128), (0.2, 20), (2, 6), (0, 40)])
def test_power_agrees_with_pingouin(d, people):
    between, paired = (Scenario(design=name, difference=d, sd=1) for name in ("between", "interleaved"))
    assert between.power(people) == approx(pingouin.power_ttest(d=d, n=people // 2), abs=1e-5)
    assert paired.power(people) == approx(pingouin.power_ttest(d=d, n=people, contrast="paired"), abs=1e-5)


def test_the_sample_size_is_the_smallest_with_equal_arms():
    assert Scenario(design="between", difference=0.5, sd=1).sample_size(0.8) == 128
    williams = Scenario(design="crossover", difference=0.5, sd=1, conditions=3)
    people = williams.sample_size(0.9)
    assert people % 6 == 0
    assert williams.power(people - 6) < 0.9 <= williams.power(people)


def test_simulated_crossovers_reach_the_planned_power():
    a_first = np.arange(16) < 8
    studies = np.random.default_rng(1).normal(size=(3000, 2, 16)) + 0.5 * np.array([a_first, ~a_first])
    tests = [two_period.treatment(two_period.Crossover(*study, a_first)) for study in studies]
    effect = {"design": "crossover", "difference": 0.5, "sd": 2**0.5}
    assert np.mean([test["p"] < 0.05 for test in tests]) == approx(Scenario(**effect).power(16), abs=0.025)
    shown = np.mean([equivalence(test, 1.2, 0.05)["equivalent"] for test in tests])
    assert shown == approx(Scenario(**effect, margin=1.2).power(16), abs=0.025)


def test_a_williams_plan_has_the_analysis_degrees_of_freedom():
    given = np.tile([[0, 1, 3, 2], [1, 2, 0, 3], [2, 3, 1, 0], [3, 0, 2, 1]], (3, 1))
    panel = within.Panel(
        np.random.default_rng(0).normal(size=given.shape), given, given[:, 0].astype(str), "ABCD", True
    )
    model = within.linear_model(panel)
    assert (
        Scenario(design="crossover", difference=1, sd=1, conditions=4).df(12)
        == model["contrasts"]["B-A"]["df"]
    )
    assert model["contrasts"]["B-A"]["se"] == approx((2 * model["anova"]["residual"]["ms"] / 12) ** 0.5)


@pytest.mark.parametrize(
    ("options", "message"),
    [({"difference": 0}, "too small"), ({"difference": 1, "margin": 1}, "inside the margin")],
)
def test_a_hopeless_plan_is_refused(options, message):
    with pytest.raises(UserError, match=message):
        Scenario(design="crossover", sd=1, **options).sample_size(0.8)
