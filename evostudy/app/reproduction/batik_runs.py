"""The batik paper's four methods and Thompson sampling, on simulated raters at equal numbers of ratings."""

from typing import TYPE_CHECKING, Any

import numpy as np

from evostudy.common.pictures import encode
from evostudy.common.sections import PairedTests, Paragraph, Pictures, Plot, Section, Table
from evostudy.engine.media.batik.medium import Batik
from evostudy.engine.methods.iga.variants import FuzzyOptions, IgaBpfif, IgaIif, IgaNnisf, IgaT
from evostudy.engine.methods.thompson import Thompson
from evostudy.study.tasks.rate.raters import HELD_OUT, RATERS
from evostudy.study.tasks.rate.simulation import comparison

if TYPE_CHECKING:
    from pandas import DataFrame, Series

PAPER = "batik"

_BUDGETS = [54, 90, 135, 270]


def sections(*, quick: bool) -> list[Section]:
    from joblib import Parallel, delayed
    from pandas import DataFrame

    batik, raters = Batik(), 1 if quick else 12
    methods = {
        "IGA-T": IgaT(batik),
        "IGA-IIF": IgaIif(batik),
        "IGA-NNISF": IgaNnisf(batik),
        "IGA-BPFIF": IgaBpfif(batik),
        "IGA-BPFIF, one-hot": IgaBpfif(batik, FuzzyOptions(inputs="one_hot")),
        "thompson": Thompson(batik),
    }
    # The quick run stops early, except for the baseline that is quoted at the full budget.
    plan = {
        name: (each, _BUDGETS[:2] if quick and name != "IGA-T" else _BUDGETS)
        for name, each in methods.items()
    }
    jobs = (delayed(comparison)(plan, kind, seed) for kind in RATERS for seed in range(raters))
    results = DataFrame(row for rows in Parallel(1 if quick else -1)(jobs) for row in rows)
    examples = batik.render(batik.sample(3, np.random.default_rng(0)))
    introduction = (
        f"Each method was run on the same {raters * len(RATERS)} simulated raters, of {len(RATERS)} kinds. "
        "Quality is the rater's true liking for the design they rated highest: 0 for an average design and 1 "
        "for their best. A rater corrects a prediction that is over 10 points out, and only corrections "
        "count as ratings. These raters ignore layout, so IGA-BPFIF's layout score cannot help it here. The "
        "results show what the methods can do, and are no evidence about people."
    )
    return [
        Section(
            "Batik: the methods at equal numbers of ratings",
            [
                Paragraph(introduction),
                Pictures(
                    "Random cloths", [(f"Cloth {n}", encode(cloth)) for n, cloth in enumerate(examples, 1)]
                ),
                *_all_methods(results),
                _thompson_against_baseline(results),
            ],
        )
    ]


def _all_methods(results: "DataFrame") -> list[Table | Plot | Paragraph | PairedTests]:
    means = results.pivot_table("quality", "method", "ratings", sort=False).dropna(axis=1)
    at_90 = results[results["ratings"] == 90]
    by_method = at_90.groupby("method", sort=False)[["patterns shown", "surrogate correlation"]].mean()
    table = means.add_suffix(" ratings").join(by_method.add_suffix(" at 90")).reset_index()
    baseline = _mean_quality(results, "IGA-T", 270).mean()
    finding = (
        "The paper's people stopped after 55 ratings on average with IGA-BPFIF, and after 253 with IGA-T. "
        f"Here IGA-BPFIF reaches a quality of {means[54]['IGA-BPFIF']:.2f} in 54 ratings. IGA-T reaches "
        f"{means[54]['IGA-T']:.2f} in as many, and {baseline:.2f} in 270."
    )
    return [
        Table("Mean quality by number of ratings", _rows(table)),
        Paragraph(finding),
        Plot("Quality by number of ratings", _rows(results), "ratings", "quality", "method"),
        PairedTests("Quality at 90 ratings, within raters", _rows(at_90), "quality", "rater", "method"),
    ]


def _rows(frame: "DataFrame") -> list[Any]:
    return frame.replace({np.nan: None}).to_dict("records")


def _mean_quality(results: "DataFrame", method: str, ratings: int) -> "Series":
    chosen = results[(results["method"] == method) & (results["ratings"] == ratings)]
    return chosen.groupby("kind", sort=False)["quality"].mean()


def _thompson_against_baseline(results: "DataFrame") -> Table:
    baseline, thompson = _mean_quality(results, "IGA-T", 270), _mean_quality(results, "thompson", 90)
    rows = [
        {
            "Kind of rater": kind,
            "Used in tuning": "no" if kind in HELD_OUT else "yes",
            "IGA-T at 270": baseline[kind],
            "thompson at 90": thompson[kind],
        }
        for kind in RATERS
    ]
    return Table("Thompson sampling with a third of the ratings", rows)
