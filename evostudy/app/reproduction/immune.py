"""Chao and Forrest's aesthetic immune system, tried on simulated people."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from evostudy.common.pictures import encode
from evostudy.common.sections import PairedTests, Paragraph, Pictures, Plot, Section, Table
from evostudy.engine.media.biomorph import Biomorph
from evostudy.engine.methods.immune.filter import ImmuneFilter
from evostudy.engine.methods.immune.simulation import REJECTED_SHARE, TASTES, Taste, experiment, first_visit

if TYPE_CHECKING:
    from pandas import DataFrame

PAPER = "immune"


def sections(*, quick: bool) -> list[Section]:
    from pandas import DataFrame

    immune, rng = ImmuneFilter(Biomorph()), np.random.default_rng(2002)
    runs = 3 if quick else 20
    results = DataFrame(
        {"run": run, **row}
        for tastes in TASTES
        for run in range(runs)
        for row in experiment(immune, tastes, rng)
    )
    results["people"] = results["size"].astype(str) + " with " + results["tastes"] + " tastes"
    return [_detectors(immune, results), _rejections(results, runs), _consensus(immune, results)]


def _rows(table: Any) -> list[dict[str, Any]]:
    return table.to_dict("records")


def _detectors(immune: ImmuneFilter, results: "DataFrame") -> Section:
    rng = np.random.default_rng(0)
    example = np.array([[0, 0, 0, 0, 1, 8, 1, 1, 2], [7, 3, 6, 2, 1, 1, 3, 3, 2]])
    detectors, _ = first_visit(immune, Taste.random(rng), rng)
    exact = immune.exact_coverage(detectors)
    figures = [
        (
            "Distance between the paper's example genotypes",
            "7",
            immune.medium.distance(example, example)[0, 1],
        ),
        (
            "One person's coverage, as the screen estimates it (%)",
            "about 50",
            100 * immune.coverage(detectors),
        ),
        ("The same coverage, counted exactly (%)", None, exact and 100 * exact),
        ("Mean rejections to cover half the space", None, results["detectors"].mean()),
        ("Mean figures shown to cover half the space", None, results["shown"].mean()),
    ]
    rows = [{"Quantity": name, "Paper": printed, "Here": value} for name, printed, value in figures]
    return Section("Detectors", [Table("Distance and coverage", rows)])


def _rejections(results: "DataFrame", runs: int) -> Section:
    by_run = results.groupby(["people", "run", "stream"], sort=False, as_index=False)["rejection rate"].mean()
    means = by_run.pivot_table("rejection rate", "people", "stream", sort=False)
    return Section(
        "The experiment on simulated people",
        [
            Paragraph(
                f"The experiment was run {runs} times with one taste shared by the group, and {runs} times "
                "with independent tastes. A simulated person's liking rises in one random direction through "
                f"the genes, with noise, and they reject {REJECTED_SHARE:.0%} of unfiltered figures. Such a "
                "taste suits detectors, which assume that similar genes are liked alike. The results show "
                "what the method can do, and are no evidence about people."
            ),
            Table("Mean rejection rate", _rows(means.reset_index())),
            Plot("Rejection rate", _rows(by_run), "people", "rejection rate", "stream", "bar"),
            Paragraph(
                "The paper's table of rates was not available, so only its three findings can be compared. "
                "Each run below is one study of the paper's size, with a two-sided Wilcoxon test at .05."
            ),
            Table("Runs that give each of the paper's findings", _findings(results, runs)),
            Paragraph("Members of a group share one filter, so the tests below count each group once."),
            *(
                PairedTests(f"Groups of {people}", _rows(rows), "rejection rate", "run", "stream")
                for people, rows in by_run.groupby("people", sort=False)
            ),
        ],
    )


def _findings(results: "DataFrame", runs: int) -> list[dict[str, str]]:
    from scipy.stats import wilcoxon

    def differs(run: "DataFrame", stream: str) -> bool:
        # Rounding lets equal counts tie, whatever the error of dividing them by 50.
        return bool(wilcoxon((run[stream] - run["unfiltered"]).round(9)).pvalue < 0.05)

    findings: dict[str, tuple[int, Callable[[Any], bool]]] = {
        "Seven people reject significantly fewer figures after their own filters": (
            7,
            lambda run: differs(run, "own") and run["own"].mean() < run["unfiltered"].mean(),
        ),
        "A filter made by seven does not differ significantly from none": (
            7,
            lambda run: not differs(run, "group"),
        ),
        "A filter made by three does at least as well as their own": (
            3,
            lambda run: run["group"].mean() <= run["own"].mean(),
        ),
    }
    rates = results.pivot_table("rejection rate", ["tastes", "size", "run", "person"], "stream")
    rows = []
    for finding, (size, holds) in findings.items():
        counts = {
            tastes: sum(holds(rates.xs((tastes, size, run))) for run in range(runs)) for tastes in TASTES
        }
        rows.append(
            {"Finding": finding} | {f"With {key} tastes": f"{n} of {runs}" for key, n in counts.items()}
        )
    return rows


def _consensus(immune: ImmuneFilter, results: "DataFrame") -> Section:
    extremity = results.pivot_table("extremity", "people", "stream", sort=False)
    consensus = results[(results["stream"] == "group") & (results["size"] == 7) & (results["run"] == 0)]
    pictures = [
        encode(picture, "png") for picture in immune.medium.render(np.stack(list(consensus["example"])))
    ]
    return Section(
        "What survives",
        [
            Paragraph(
                "Detectors reach the corners of the space least often, so survivors have more extreme genes "
                "whatever the group's taste. A liking for such genes would look like an effect of filtering."
            ),
            Table("Mean size of genes 1 to 8", _rows(extremity.reset_index())),
            Pictures(
                "Consensus figures of two simulated groups of seven",
                list(zip(consensus["tastes"] + " tastes", pictures, strict=True)),
            ),
        ],
    )
