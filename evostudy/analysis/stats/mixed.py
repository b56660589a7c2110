"""A random intercept for each person, which keeps people with a missing period."""

import math
from collections.abc import Sequence

import numpy as np
from scipy import optimize

from evostudy.analysis.stats.estimates import (
    CONFOUNDED,
    NO_DATA,
    NO_VARIATION,
    TOO_FEW,
    Floats,
    Result,
    condition_pairs,
    f_test,
    named_contrasts,
    no_t_test,
    noise_floor,
    t_test,
)
from evostudy.analysis.stats.within import Codes, contrast_weights, indicators


def mixed_model(
    values: Floats, person: Codes, period: Codes, given: Codes, conditions: Sequence[str]
) -> Result:
    """value ~ period + condition + (1 | person) by REML, with nlme's degrees of freedom.

    One entry per observation; `given` holds positions in `conditions`. The likelihood is profiled down to
    the ratio of the two variances, so a fit costs one pass over the data.
    """
    _, person, sizes = np.unique(person, return_inverse=True, return_counts=True)
    periods, period = np.unique(period, return_inverse=True)
    if len(np.unique(given)) < len(conditions):
        return _no_model(NO_DATA, conditions, len(sizes))
    design = np.hstack(
        [np.ones((len(values), 1)), indicators(period, len(periods)), indicators(given, len(conditions))]
    )
    rows, columns = design.shape
    df = rows - len(sizes) - (columns - 1)
    if np.linalg.matrix_rank(design) < columns:
        return _no_model(CONFOUNDED, conditions, len(sizes))
    if df < 1:
        return _no_model(TOO_FEW, conditions, len(sizes))

    data = np.column_stack([design, values - values.mean()])
    means = np.column_stack([np.bincount(person, column) for column in data.T]) / sizes[:, None]
    deviations = data - means[person]
    unexplained = (
        deviations[:, -1] - deviations[:, :-1] @ np.linalg.lstsq(deviations[:, :-1], deviations[:, -1])[0]
    )
    if unexplained.std() <= noise_floor(values):
        return _no_model(NO_VARIATION, conditions, len(sizes))
    within = deviations.T @ deviations
    between = {size: means[sizes == size].T @ means[sizes == size] for size in np.unique(sizes)}
    people_of_size = np.bincount(sizes)

    def fit(variance_ratio: float) -> tuple[Floats, Floats, float]:
        products = within + sum(size / (1 + size * variance_ratio) * part for size, part in between.items())
        information = products[:-1, :-1]
        coefficients = np.linalg.solve(information, products[:-1, -1])
        return (
            coefficients,
            information,
            (products[-1, -1] - products[:-1, -1] @ coefficients) / (rows - columns),
        )

    def deviance(log_ratio: float) -> float:
        _, information, error = fit(math.exp(log_ratio))
        clusters = people_of_size @ np.log1p(np.arange(len(people_of_size)) * math.exp(log_ratio))
        return (rows - columns) * math.log(max(error, 1e-300)) + clusters + np.linalg.slogdet(information)[1]

    # With unequal cluster sizes the deviance can have two dips, so a coarse search comes first.
    start = min(range(-20, 31, 2), key=deviance)
    search = optimize.minimize_scalar(deviance, bounds=(start - 2, start + 2), options={"xatol": 1e-8})
    coefficients, information, error = fit(math.exp(search.x))
    covariance = error * np.linalg.inv(information)
    tests = [
        t_test(float(weights @ coefficients), math.sqrt(weights @ covariance @ weights), df)
        for weights in contrast_weights(columns, len(conditions))
    ]
    effects = len(conditions) - 1
    wald = coefficients[-effects:] @ np.linalg.solve(
        covariance[-effects:, -effects:], coefficients[-effects:]
    )
    return {
        "n": len(sizes),
        "omnibus": f_test(float(wald) / effects, effects, df),
        "contrasts": named_contrasts(conditions, tests),
        "sd_participant": math.sqrt(error * math.exp(search.x)),
        "sd_residual": math.sqrt(error),
    }


def _no_model(reason: str, conditions: Sequence[str], people: int) -> Result:
    tests = [no_t_test(reason) for _ in condition_pairs(len(conditions))]
    return {
        "n": people,
        "omnibus": {"F": None, "p": None, "not_estimable": reason},
        "contrasts": named_contrasts(conditions, tests),
    }
