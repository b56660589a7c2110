import csv
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest
from pytest import approx

from evostudy.app.reproduction import PAPERS, checks, report, styleie
from evostudy.common.sections import Paragraph, Section


@pytest.fixture(scope="module")
def papers(tmp_path_factory):
    out = tmp_path_factory.mktemp("reproduction")
    return report.write_reproduction(list(PAPERS), out, runs=False, quick=False, announce=print)["papers"]


def with_verdict(paper, verdict):
    return {check["quantity"]: check for check in paper["checks"] if check["verdict"] == verdict}


def test_the_styleie_errata_are_found_and_nothing_else(papers):
    assert {name: check["value"] for name, check in with_verdict(papers["styleie"], "differs").items()} == {
        "Images of Impressionism": 12_164,
        "BA means of whole numbers": 19,
        "Effect of order on duration": None,
        "Preferred StyleIE or had no preference (%)": 87.5,
    }
    aggregates = [check for check in papers["styleie"]["checks"] if "mean of both arms" in check["quantity"]]
    assert [check["verdict"] for check in aggregates] == ["agrees"] * 14


def test_only_usefulness_is_significant_whatever_the_raw_ratings_were(papers):
    assert with_verdict(papers["styleie"], "agrees")["Paired t of usefulness, pooled"]["value"] == approx(
        0.0337, abs=1e-4
    )
    unchecked = with_verdict(papers["styleie"], "cannot be checked")
    assert unchecked["Paired t of success, pooled"]["value"] == approx(0.0750, abs=1e-4)


def test_the_batik_errata_are_found_and_nothing_else(papers):
    differing = with_verdict(papers["batik"], "differs")
    assert differing.pop("IGA-BPFIF as % of IGA-T: generations")["value"] == approx(35.42, abs=0.005)
    assert differing.pop("IGA-BPFIF, all 9 rows")["recomputed"] == "Every row is 81 × generations − 405"
    assert differing.pop("IGA-BPFIF, searched: mean")["value"] == approx(446.76)
    assert list(differing) == [f"IGA-IIF, participant {k}: evaluated and searched" for k in (2, 23, 24, 25)]
    assert [row["F"] for row in papers["batik"]["derived"][0]["rows"]] == approx(
        [243.79, 1651.53, 24.00], abs=0.005
    )


def test_crossover_estimates_agree_with_an_independent_recomputation(papers, shared_data):
    with (shared_data / "published" / "recomputed.csv").open() as file:
        expected = {row["quantity"]: row["value"] for row in csv.DictReader(file)}
    for row in papers["styleie"]["derived"][0]["rows"]:
        key = f"exp{row['Experiment']}.{row['Measure'].replace(' ', '_')}.StyleIE_minus_DeepIE"
        assert row["StyleIE − DeepIE"] == approx(float(expected[key]))


def test_a_paper_without_data_gets_no_verdict(papers):
    assert papers["bioman"]["verdicts"] == {"agrees": 0, "differs": 0, "cannot be checked": 5}


def test_a_verdict_follows_the_table_and_is_not_written_in(monkeypatch):
    def corrected(name):
        rows = checks.published(name)
        return [row | {"images": "12164"} if row.get("images") == "121641" else row for row in rows]

    monkeypatch.setattr(styleie, "published", corrected)
    assert [check.verdict for check in styleie.printed_tables().checks if check.where == "Table 1"] == [
        "agrees"
    ]


def test_the_worst_case_is_the_largest_over_all_ratings():
    people = np.array(list(product(range(1, 6), repeat=3)))
    squares = [((a - b) ** 2).sum() for a in people[people.sum(1) == 8] for b in people[people.sum(1) == 11]]
    assert styleie.most_squared_differences(3, 8, 11) == max(squares)


def test_a_modules_runs_join_its_papers_chapter(monkeypatch, tmp_path):
    runs = SimpleNamespace(
        __name__="runs", sections=lambda quick: [Section("Runs", [Paragraph(f"quick: {quick}")])]
    )
    monkeypatch.setattr(report, "modules", lambda paper: [runs])
    report.write_reproduction(["bioman"], tmp_path, runs=True, quick=True, announce=print)
    assert "quick: True" in (tmp_path / "report.html").read_text()
