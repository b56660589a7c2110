import numpy as np
import pandas as pd
import pytest


@pytest.fixture(scope="session")
def crossover():
    """Makes a long table with person, period and condition effects from {sequence: number of people}."""

    def make(arms, *, seed=0, missing=0.0):
        rng = np.random.default_rng(seed)
        rows = []
        for index, order in enumerate(order for order, people in arms.items() for _ in range(people)):
            skill = rng.normal(20, 3)
            for period, condition in enumerate(order, 1):
                value = skill + period + 1.5 * "ABCD".index(condition) + rng.normal(0, 1 + period / 2)
                if period == 1 or rng.random() >= missing:
                    rows.append((f"p{index:02}", order, period, condition, round(value, 2)))
        return pd.DataFrame(rows, columns=["participant", "sequence", "period", "condition", "value"])

    return make
