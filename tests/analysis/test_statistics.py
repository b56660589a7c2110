import json
from itertools import combinations, product

import numpy as np
import pandas as pd
import pingouin
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from evostudy.analysis.report import Columns, Plan, analyze
from evostudy.analysis.stats import exact, two_period

REFERENCE_SETS = """cerebrovascular_binary jones_kenward_copd jones_kenward_copd_missing patel_fev1
senn_3period senn_4period senn_pef senn_rating_binary senn_rating_ordinal
wobbrock_effort_likert wobbrock_scroll_time"""
WILLIAMS = {"ABC": 4, "BCA": 2, "CAB": 3, "CBA": 3, "ACB": 5, "BAC": 2}
small_numbers = st.lists(st.integers(-3, 3), min_size=1, max_size=6).map(lambda x: np.array(x, float))


def outcome_of(table, **options):
    return analyze(table, **options)["outcomes"]["value"]


def leaves(value, path=()):
    if not isinstance(value, dict | list):
        return {path: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {key: leaf for name, item in items for key, leaf in leaves(item, (*path, name)).items()}


@pytest.mark.parametrize("name", REFERENCE_SETS.split())
def test_every_number_agrees_with_r(shared_data, name):
    expected = json.loads((shared_data / "crossover" / f"{name}.expected.json").read_text())
    del expected["software"], expected["signs"]
    ours = leaves(outcome_of(shared_data / "crossover" / f"{name}.csv"))
    for path, value in leaves(expected).items():
        floor = 0 if "p" in path else 1e-12
        assert ours[path] == (value if isinstance(value, str) else approx(value, rel=1e-6, abs=floor)), path


def test_the_primary_test_holds_its_level_with_unequal_arms_and_a_period_effect():
    rng = np.random.default_rng(2021)
    a_first = np.arange(20) < 14
    studies = rng.normal(size=(10_000, 2, 20)) + rng.normal(size=(10_000, 1, 20)) + [[0], [1]]
    tests = [two_period.treatment(two_period.Crossover(*study, a_first)) for study in studies]
    assert 0.04 <= np.mean([test["p"] < 0.05 for test in tests]) <= 0.06
    assert 0.94 <= np.mean([test["ci95"][0] <= 0 <= test["ci95"][1] for test in tests]) <= 0.96
    differences = np.where(a_first, 1, -1) * (studies[:, 0] - studies[:, 1])
    assert np.mean(stats.ttest_1samp(differences, 0, axis=1).pvalue < 0.05) > 0.1


def test_ab_ba_results_agree_with_pingouin_where_it_is_right(crossover):
    table = crossover({"AB": 14, "BA": 6})
    outcome = outcome_of(table)
    mixed = pingouin.mixed_anova(
        table, dv="value", within="period", subject="participant", between="sequence"
    )
    by_source = mixed.set_index("Source")["p_unc"]
    assert outcome["main"]["p"] == outcome["treatment"]["p"] == approx(by_source["Interaction"])
    assert outcome["anova"]["treatment"]["p"] == approx(by_source["Interaction"])
    assert outcome["carryover_totals"]["p"] == approx(by_source["sequence"])

    wide = table.pivot(index=["sequence", "participant"], columns="condition", values="value")
    battery = outcome["styleie_battery"]
    arms = wide.loc["AB", "B"], wide.loc["BA", "B"]
    cells = table.assign(cell=table["sequence"] + table["condition"])
    for ours, theirs in [
        (outcome["paired_t"], pingouin.ttest(wide["A"], wide["B"], paired=True)),
        (battery["paired_t_by_arm"]["BA"], pingouin.ttest(*wide.loc["BA"].to_numpy().T, paired=True)),
        (battery["between_arms"]["B"]["student"], pingouin.ttest(*arms, correction=False)),
        (battery["between_arms"]["B"]["welch"], pingouin.ttest(*arms, correction=True)),
    ]:
        assert (ours["t"], ours["p"]) == approx(tuple(theirs[["T", "p_val"]].iloc[0]))
    assert battery["one_way_four_cells"]["F"] == approx(pingouin.anova(cells, "value", "cell")["F"].item())


def test_repeated_measures_tests_agree_with_pingouin(crossover):
    table = crossover(WILLIAMS)
    outcome = outcome_of(table)
    layout = {"dv": "value", "within": "condition", "subject": "participant"}
    theirs = pingouin.rm_anova(table, correction=True, **layout).iloc[0]
    ours = outcome["rm_anova_ignoring_period"]
    assert [ours[key] for key in ("F", "epsilon", "p_greenhouse_geisser", "mauchly_p")] == approx(
        list(theirs[["F", "eps", "p_GG_corr", "p_spher"]])
    )
    assert outcome["friedman"]["p"] == approx(pingouin.friedman(table, **layout)["p_unc"].item())
    pairs = pingouin.pairwise_tests(table, padjust="holm", **layout)
    assert [test["p_holm"] for test in outcome["pairwise_paired_t"].values()] == approx(list(pairs["p_corr"]))


@pytest.mark.parametrize("arms", [WILLIAMS, {"ABB": 5, "BAA": 7}, {"AB": 4, "BC": 5, "CA": 3, "BA": 4}])
def test_any_crossover_matches_a_model_with_a_term_for_each_person(crossover, arms):
    from statsmodels.formula.api import ols

    table = crossover(arms)
    fit = ols("value ~ participant + C(period) + condition", table).fit()
    contrast = next(iter(outcome_of(table)["contrasts"].values()))
    sign = 1 if contrast["conditions"] == ["B", "A"] else -1
    assert sign * contrast["estimate"] == approx(fit.params["condition[T.B]"])
    assert contrast["p"] == approx(fit.pvalues["condition[T.B]"])


def test_the_mixed_model_keeps_people_with_a_missing_period(crossover):
    from statsmodels.formula.api import mixedlm

    table = crossover(WILLIAMS, missing=0.25)
    main = outcome_of(table, plan=Plan(missing="mixed_model"))["main"]
    fit = mixedlm("value ~ C(period) + condition", table, groups="participant").fit()
    assert (main["method"], main["n"]) == ("mixed_model", 19)
    assert main["contrasts"]["C-A"]["estimate"] == approx(fit.params["condition[T.C]"], rel=1e-3)


def test_between_subjects_tests_agree_with_scipy(crossover):
    table = crossover({"A": 9, "B": 5, "C": 7})
    a, b, c = (rows["value"] for _, rows in table.groupby("condition"))
    outcome = outcome_of(table)
    assert outcome["main"]["p"] == approx(stats.f_oneway(a, b, c).pvalue)
    assert outcome["welch_anova"]["p"] == approx(stats.f_oneway(a, b, c, equal_var=False).pvalue)
    assert outcome["pairwise_rank_sum"]["C-B"]["p"] == approx(stats.mannwhitneyu(c, b, method="exact").pvalue)
    two = outcome_of(table[table["condition"] != "C"])["contrasts"]["A-B"]
    assert two["ci95"] == approx(list(stats.ttest_ind(a, b).confidence_interval()))


def test_without_an_order_the_main_test_is_the_paired_t(crossover):
    table = crossover({"AB": 5, "BA": 3}).drop(columns=["sequence", "period"])
    wide = table.pivot(index="participant", columns="condition", values="value")
    outcome = outcome_of(table, columns=Columns(unordered=True))
    assert "period" not in outcome["anova"]
    assert outcome["main"]["p"] == approx(stats.ttest_rel(wide["A"], wide["B"]).pvalue)


def test_equivalence_agrees_with_statsmodels(crossover):
    from statsmodels.stats.weightstats import ttost_ind

    table = crossover({"AB": 12, "BA": 9})
    wide = table.pivot(index=["sequence", "participant"], columns="period", values="value")
    halves = (wide[1] - wide[2]) / 2
    main = outcome_of(table, plan=Plan(primary="value", equivalence_margin=3))["main"]
    assert main["equivalence"]["A-B"]["p"] == approx(ttost_ind(halves["AB"], halves["BA"], -3, 3)[0])


def test_holm_spares_the_primary_and_shields_the_secondary_outcomes(crossover):
    table = crossover({"AB": 20, "BA": 20})
    table = table.assign(**{name: crossover({"AB": 20, "BA": 20}, seed=ord(name))["value"] for name in "xyz"})
    outcomes = analyze(table, plan=Plan(primary="y", secondary=("z",)))["outcomes"]
    main = {name: outcome["main"] for name, outcome in outcomes.items()}
    assert [outcome["role"] for outcome in outcomes.values()] == [
        "primary",
        "secondary",
        *["exploratory"] * 2,
    ]
    assert "p_holm" not in main["y"]
    assert main["z"]["p_holm"] == main["z"]["p"]
    low, middle, high = sorted((main[name] for name in ("value", "x", "z")), key=lambda each: each["p"])
    steps = np.minimum(np.maximum.accumulate([3 * low["p"], 2 * middle["p"], high["p"]]), 1)
    for each, step in zip((low, middle, high), steps, strict=True):
        assert each is main["z"] or each["p_holm"] == approx(step)


@given(small_numbers)
def test_the_signed_rank_p_counts_every_assignment_of_signs(differences):
    assume(differences.any())
    nonzero = differences[differences != 0]
    ranks = stats.rankdata(abs(nonzero))
    sums = np.array([ranks @ signs for signs in product((-1, 1), repeat=len(ranks))])
    assert exact.signed_rank(differences)["p_exact"] == approx(
        np.mean(abs(sums) >= abs(ranks @ np.sign(nonzero)))
    )


@given(small_numbers, small_numbers)
def test_the_rank_sum_p_counts_every_split(first, second):
    ranks = stats.rankdata([*first, *second])
    assume(np.ptp(ranks))
    ranks -= ranks.mean()
    sums = np.array([sum(chosen) for chosen in combinations(ranks, len(first))])
    assert exact.rank_sum(first, second)["p_exact"] == approx(
        np.mean(abs(sums) >= abs(ranks[: len(first)].sum()) - 1e-9)
    )


@given(st.lists(st.integers(0, 5), min_size=6, max_size=6))
def test_prescotts_test_counts_every_allocation(counts):
    table = np.reshape(counts, (2, 3))
    assume(table.sum(axis=1).all() and table[:, ::2].any() and table.sum() < 15)
    scores = np.repeat([1, 0, -1], table.sum(axis=0))
    centre = table[0].sum() * scores.mean()
    trends = np.array([sum(chosen) for chosen in combinations(scores, table[0].sum())])
    expected = np.mean(abs(trends - centre) >= abs(table[0, 0] - table[0, 2] - centre) - 1e-9)
    assert exact.crossover_counts(table)["prescott_trend_two_sided_p"] == approx(expected)


def test_large_samples_get_the_normal_approximation_and_say_so():
    first, second = np.random.default_rng(0).integers(1, 6, (2, 900)).astype(float)
    signed, summed = exact.signed_rank(first - second), exact.rank_sum(first, second)
    assert signed["p_exact"] is summed["p_exact"] is None
    assert signed["p"] == approx(stats.wilcoxon(first - second, correction=True, method="approx").pvalue)
    assert summed["p"] == approx(stats.mannwhitneyu(first, second).pvalue)


def test_floating_point_noise_does_not_break_ties():
    first, second = np.array([0.3, 0.5, 0.9, 0.1, 0.8]), np.array([0.1, 0.3, 0.7, 0.3, 0.1])
    noisy, whole = (
        two_period.paired(first, second),
        two_period.paired(np.rint(10 * first), np.rint(10 * second)),
    )
    assert noisy["wilcoxon_signed_rank"] == whole["wilcoxon_signed_rank"]


@pytest.mark.parametrize(("factor", "offset"), [(1e-12, 0), (1e9, 0), (1, 1e6)])
def test_units_do_not_change_a_p_value(crossover, factor, offset):
    for table in (crossover(WILLIAMS, missing=0.1), crossover({"AB": 7, "BA": 8}, missing=0.2)):
        ours = leaves(outcome_of(table.assign(value=table["value"] * factor + offset)))
        for path, p in leaves(outcome_of(table)).items():
            if str(path[-1]).split("_")[0] == "p" or path[-1] == "mauchly_p":
                assert ours[path] == approx(p, rel=1e-5), path


def test_correlations_agree_with_scipy(crossover):
    table = crossover({"AB": 8, "BA": 8}).assign(other=lambda rows: np.sin(rows["value"]))
    ours = analyze(table)["correlations"][0]
    rows = table[table["condition"] == ours["condition"]]
    theirs = stats.pearsonr(rows["value"], rows["other"])
    assert [ours["r"], ours["p"], *ours["ci95"]] == approx([*theirs, *theirs.confidence_interval()])


@given(st.data())
def test_tiny_tied_studies_give_numbers_or_reasons_and_never_fail(data):
    orders = data.draw(st.sampled_from([["AB", "BA"], ["ABC", "BCA", "CAB"], ["A", "B", "C"]]))
    people = [*orders, *data.draw(st.lists(st.sampled_from(orders), max_size=3))]
    values = st.sampled_from([0.0, 1.0, data.draw(st.sampled_from([1.0, 0.3])), None])
    rows = [
        (index, order, k + 1, name, data.draw(values))
        for index, order in enumerate(people)
        for k, name in enumerate(order)
    ]
    plan = Plan(
        primary="value",
        equivalence_margin=1,
        missing=data.draw(st.sampled_from(["mixed_model", "complete_cases"])),
    )
    table = pd.DataFrame(rows, columns=["participant", "sequence", "period", "condition", "value"])
    found = leaves(outcome_of(table, plan=plan))
    for path, value in found.items():
        assert not isinstance(value, float) or abs(value) < 1e6, path
        if path[-1] == "p" and value is None and path != ("main", "p"):
            assert found[*path[:-1], "not_estimable"]
