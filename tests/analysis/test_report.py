import html
import json
import re
import shutil
import subprocess

import numpy as np
import openpyxl
import pandas as pd
import pingouin
import pytest
from matplotlib.figure import Figure
from pytest import approx
from scipy import stats

from benchmarks.report import synthetic_export
from evostudy.analysis.export_files import read_export
from evostudy.analysis.layout import plots
from evostudy.analysis.layout.blocks import Document
from evostudy.analysis.layout.document import section_tables, write_document
from evostudy.analysis.layout.numbers import bounds, number, p_value
from evostudy.analysis.r_script import write_r_script
from evostudy.analysis.report import analyze, write_report
from evostudy.analysis.results import run_analysis
from evostudy.common.errors import UserError
from evostudy.common.pictures import encode
from evostudy.common.sections import PairedTests, Paragraph, Pictures, Plot, Section, Table

HOSTILE = '=<script>alert("$\\x_1$")</script> & 100%'
THREE = {"conditions": ["x", "y", "z"]}
DESIGNS = {
    "ab_ba": {},
    "williams": THREE | {"sequences": ["ABC", "BCA", "CAB", "CBA", "ACB", "BAC"]},
    "between": THREE | {"sequences": ["A", "B", "C"], "design": "between"},
    "interleaved": THREE | {"sequences": ["ABC"], "design": "interleaved"},
    "single": {"conditions": ["x"], "sequences": ["A"], "design": "single"},
}


def page_text(out):
    page = re.sub(r"<style>.*?</style>", "", (out / "report.html").read_text(), flags=re.S)
    return html.unescape(re.sub(r"<[^>]+>", "", re.sub(r"</t[dh]>", " ", page)))


def read(export, name):
    return pd.read_csv(export / f"{name}.csv", keep_default_na=False)


def rewrite(export, name, change):
    change(read(export, name)).to_csv(export / f"{name}.csv", index=False, encoding="utf-8-sig")


def only_one_outcome(export):
    rewrite(
        export,
        "codebook",
        lambda book: book[(book["file"] != "measures.csv") | (book["column"] == "success")],
    )
    return export


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """A whole report on 24 people: two excluded before the reveal, one after, and hostile text throughout."""
    folder = tmp_path_factory.mktemp("study")
    plan = {"primary": "success", "exclude": [{"column": "minutes", "below": 1, "reason": "Too quick"}]}
    facts = {
        "title": HOSTILE,
        "plan": plan | {"alpha": 0.1},
        "plan_at_reveal": plan,
        "revealed_at": 1_800_000_000,
        "amendments": [
            {"time": "2027-01-16T09:00:00Z", "changes": ["alpha: 0.05 to 0.1"], "after_reveal": True}
        ],
        "declined": 3,
        "quota": 30,
    }
    export = synthetic_export(folder / "export", 24, dropout=0.2, picture_pixels=16, study=facts)

    def mark(people):
        people = people.astype(object)
        people.loc[0, "minutes"] = 0.5
        people.loc[1, "excluded"] = f"'{HOSTILE}"
        people.loc[2, ["excluded", "excluded_after_reveal"]] = "An outlier", 1
        return people

    rewrite(export, "participants", mark)
    rewrite(export, "responses", lambda answers: answers.assign(answer=f"'{HOSTILE}"))
    rewrite(
        export,
        "codebook",
        lambda book: book.assign(
            label=book["label"].where(book["column"] != "usefulness", f"'{HOSTILE}"),
            scale=np.where(book["column"].isin(["success", "usefulness", "target_distance"]), "quality", ""),
            reversed=(book["column"] == "target_distance") * 1,
        ),
    )
    (folder / "codes.csv").write_text("Participant;Code\np00003;Traits\np00004;traits\np00004;likeness\n")
    section = Section("From the task", [Paragraph("Said by the task.")])
    results = write_report(export, folder / "out", lambda excluded: [section], codes=folder / "codes.csv")
    return export, folder / "out", results


def test_the_report_is_one_file_with_every_chapter(study):
    _, out, results = study
    page, text = (out / "report.html").read_text(), page_text(out)
    assert json.loads((out / "results.json").read_text()) == results
    assert all(address.startswith(("data:", "#")) for address in re.findall(r'(?:src|href)="([^"]*)', page))
    for words in (
        "Participant flow",
        "Generation ratios",
        "Preferences",
        "Said by the task",
        "Sequence BA, period 2: deep_ie",
        "The StyleIE paper's tests",
        "alpha: 0.05 to 0.1",
        "3 declined consent",
        "planned 30",
        results["finding"]["apa"],
    ):
        assert words in text
    assert not re.search(r"\b(nan|None|inf)\b", text)
    figures = page.count("<b>Figure ")
    assert len(list(out.glob("figures/*.svg"))) == len(list(out.glob("figures/*.pdf"))) == figures
    assert len(list(out.glob("tables/*.tex"))) == page.count("<b>Table ")


def test_exclusions_apply_and_late_ones_are_also_undone(study):
    export, out, results = study
    assert {
        entry["participant"]: (entry["reason"], entry["after_reveal"]) for entry in results["exclusions"]
    } == {
        "p00000": ("Too quick", False),
        "p00001": (HOSTILE, False),
        "p00002": ("An outlier", True),
    }
    measures = read(export, "measures")
    now, before = results["outcomes"]["success"], results["as_planned_at_reveal"]
    for first_kept, main in (("p00003", now["main"]), ("p00002", before["main"])):
        assert (
            main["p"]
            == analyze(measures[measures["participant"] >= first_kept])["outcomes"]["success"]["main"]["p"]
        )
    assert now["main"]["n"] + 1 == before["main"]["n"]
    assert "changed (“alpha”) and 1 participant came to be excluded" in page_text(out)


def test_attrition_and_waiting_are_counted_by_condition(study):
    export, _, results = study
    left = read(export, "participants")["condition_in_progress"].value_counts()
    waits = read(export, "events").groupby("condition")["wait_ms"].median()
    for name in ("deep_ie", "style_ie"):
        assert results["flow"]["attrition"]["conditions"][name]["left"] == left.get(name, 0)
        assert results["flow"]["waiting"][name]["median_ms"] == waits[name]


def test_leaving_during_a_periods_questions_counts_as_leaving(tmp_path):
    export = synthetic_export(tmp_path, 1, dropout=1)
    rewrite(export, "participants", lambda people: people.assign(condition_in_progress="deep_ie"))
    counts = run_analysis(read_export(export)).results["flow"]["attrition"]["conditions"]["deep_ie"]
    assert (counts["started"], counts["completed"], counts["left"]) == (1, 0, 1)


def test_free_play_is_described_by_first_goes_and_never_tested(tmp_path):
    export = synthetic_export(tmp_path / "export", 5, sequences=["AB"], design="single")
    first = read(export, "measures")
    rewrite(export, "measures", lambda rows: pd.concat([rows, rows.assign(period=2, success=1)]))
    results = write_report(export, tmp_path / "out")
    outcome = results["outcomes"]["success"]
    assert "main" not in outcome
    assert outcome["conditions"]["style_ie"]["mean"] == first["success"].iloc[1::2].mean()
    assert "10 later ones" in page_text(tmp_path / "out")


def test_a_faulty_earlier_plan_does_not_block_the_report(tmp_path):
    export = synthetic_export(tmp_path, 8, study={"plan_at_reveal": {"primary": "sucess"}})
    assert "'sucess'" in run_analysis(read_export(export)).results["as_planned_at_reveal"]["not_estimable"]


def test_preferences_codes_and_reliability_match_a_direct_count(study):
    export, _, results = study
    people = read(export, "participants").iloc[3:]
    counts = pd.crosstab(people["sequence"], people["better"])
    preference = results["preferences"]["better"]
    deep, style = counts["deep_ie"], counts["style_ie"]
    assert preference["counts"]["none"] == counts["none"].sum()
    assert preference["binomial"]["deep_ie-style_ie"]["p"] == approx(
        stats.binomtest(deep.sum(), (deep + style).sum()).pvalue
    )
    assert preference["mainland_gart_p"] == approx(
        stats.fisher_exact([[deep["AB"], style["AB"]], [style["BA"], deep["BA"]]]).pvalue
    )
    coded = people.loc[[3, 4], "better"].tolist()
    assert results["codes"]["Traits"]["preferred"]["better"] == {
        name: coded.count(name) for name in preference["counts"]
    }

    rows = read(export, "measures").query("participant >= 'p00003' and condition == 'deep_ie'")
    alpha, interval = pingouin.cronbach_alpha(
        rows[["success", "usefulness"]].assign(near=-rows["target_distance"])
    )
    assert results["reliability"][0]["alpha"] == approx(alpha)
    assert results["reliability"][0]["ci95"] == approx(list(interval), abs=1e-3)


def test_a_code_for_an_unknown_participant_is_refused(study, tmp_path):
    (tmp_path / "codes.csv").write_text("participant,code\nnobody,traits\n")
    with pytest.raises(UserError, match="row 2: there is no participant 'nobody'"):
        run_analysis(read_export(study[0]), tmp_path / "codes.csv")


def test_peoples_text_stays_text_in_every_file(study):
    _, out, _ = study
    assert "<script" not in (out / "report.html").read_text()
    assert HOSTILE in page_text(out)
    assert f"'{HOSTILE}" not in page_text(out)
    assert not any("<script" in path.read_text() for path in out.glob("figures/*.svg"))
    cells = [cell for sheet in openpyxl.load_workbook(out / "tables.xlsx") for row in sheet for cell in row]
    assert {cell.data_type for cell in cells if cell.value == HOSTILE} == {"s"}
    latex = "".join(path.read_text() for path in out.glob("tables/*.tex"))
    assert r'alert("\$\textbackslash{}x\_1\$")$<$/script$>$ \& 100\%' in latex
    assert r"\x_1" not in latex


def test_a_simulated_study_says_so_in_every_table_and_figure(study):
    _, out, _ = study
    assert all("imulated" in path.read_text() for path in [*out.glob("*/*.svg"), *out.glob("*/*.tex")])


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext, from poppler-utils")
def test_a_simulated_study_says_so_on_every_printed_page(study, chromium):
    _, out, _ = study
    with chromium.new_page() as page:
        page.goto((out / "report.html").as_uri())
        pdf = page.pdf(format="A4")
    pages = subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True, check=True).stdout.split(
        b"\f"
    )[:-1]
    assert len(pages) > 5
    assert all(b"Simulated participants, not people" in text for text in pages)


@pytest.mark.parametrize("people", [0, 1, 18])
@pytest.mark.parametrize("design", DESIGNS)
def test_every_design_reports_at_any_stage(tmp_path, design, people):
    export = only_one_outcome(
        synthetic_export(tmp_path / "export", people, study={"simulated": False}, **DESIGNS[design])
    )
    results = write_report(export, tmp_path / "out")
    text = page_text(tmp_path / "out")
    assert "imulated" not in text
    assert not re.search(r"\b(nan|None|inf)\b", text)
    if design == "single":
        assert ("averaged" if people else "cannot be estimated") in results["finding"]["plain"]
    else:
        assert ("not estimable" in results["finding"]["plain"]) == (people < 2)


@pytest.mark.parametrize(
    ("values", "estimate", "reason"),
    [
        ([0.3, 0.1, 0.7, 0.9, 0.5, 0.3, 1.1, 1.3], 0.2, "do not vary"),
        ([3, 3, 4, 4, 2, 2, 5, 5], 0, "do not vary"),
        ([3, 3, 3, 3, 3, 3, 3, 3], 0, "do not vary"),
        ([5, 3, 2, 3], 1.5, "too few participants"),
    ],
    ids=["constant differences", "all ties", "one value", "two participants"],
)
def test_what_cannot_be_estimated_is_said_with_the_reason(crossover, tmp_path, values, estimate, reason):
    table = crossover({"AB": 2, "BA": 2}).iloc[[0, 1, 4, 5, 2, 3, 6, 7][: len(values)]].assign(value=values)
    outcome = analyze(table, tmp_path)["outcomes"]["value"]
    assert outcome["treatment"]["estimate"] == approx(estimate)
    assert (
        outcome["treatment"]["p"] is outcome["treatment"]["t"] is outcome["anova"]["treatment"]["F"] is None
    )
    assert re.search(f"is not estimable: [^.]*{reason}", page_text(tmp_path))


def test_the_finding_names_the_higher_condition(crossover):
    results = analyze(crossover({"AB": 20, "BA": 20}))
    test = results["outcomes"]["value"]["treatment"]
    low, high = test["ci95"]
    assert (
        f"{-test['estimate']:.2f} higher with B than with A (95% CI {-high:.2f} to {-low:.2f})"
        in results["finding"]["plain"]
    )
    assert f"t(38) = −{-test['t']:.2f}, p " in results["finding"]["apa"]


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R")
@pytest.mark.parametrize(
    ("design", "missing"),
    [
        ("ab_ba", "complete_cases"),
        ("ab_ba", "mixed_model"),
        ("williams", "complete_cases"),
        ("williams", "mixed_model"),
        ("between", "complete_cases"),
        ("interleaved", "complete_cases"),
    ],
)
def test_the_r_script_recomputes_the_primary_result_from_the_export(tmp_path, design, missing):
    plan = {
        "primary": "target_distance",
        "missing": missing,
        "exclude": [{"column": "seconds", "above": 400}],
    }
    options = {"conditions": ['é"); stop("', "b\\"]} | DESIGNS[design]
    export = synthetic_export(tmp_path / "export", 25, dropout=0.2, study={"plan": plan}, **options)
    analysis = run_analysis(read_export(export))
    write_r_script(analysis, tmp_path)
    main = analysis.results["outcomes"]["target_distance"]["main"]
    source = ["export/measures.csv"] if missing == "complete_cases" else []
    printed = subprocess.run(
        ["Rscript", "recompute.R", *source], cwd=tmp_path, capture_output=True, text=True, check=True
    ).stdout
    tolerance = 1e-3 if missing == "mixed_model" else 1e-6
    assert analysis.results["exclusions"]
    assert [float(p) for p in re.findall(r"p = (\S+)", printed)] == approx(
        [main["p"], *(test["p"] for test in main["contrasts"].values())], rel=tolerance
    )
    assert [float(x) for x in re.findall(r"estimate = (\S+),", printed)] == approx(
        [test["estimate"] for test in main["contrasts"].values()], rel=tolerance
    )


def test_every_kind_of_block_is_laid_out_even_when_empty(tmp_path):
    rows = [
        {"participant": k, "condition": name, "y": k * len(name) + 0.5}
        for k in range(1, 7)
        for name in ("a", "bb")
    ]
    picture = encode(np.zeros((600, 600, 3), np.uint8))

    def blocks(rows):
        plots = [
            Plot(kind, rows, "participant", "y", "condition", kind) for kind in ("line", "bar", "scatter")
        ]
        return [
            *plots,
            Table("Rows", rows),
            PairedTests("Ranks", rows, "y"),
            PairedTests("Means", rows, "y", test="t"),
        ]

    sections = [
        Section("Full", [*blocks(rows), Pictures("Made", [("one", picture), ("two", b"<svg/>")])]),
        Section("Empty", blocks([])),
    ]
    (tmp_path / "figures").mkdir()
    (tmp_path / "figures" / "figure-09-old.svg").touch()
    write_document(Document("Title", "", sections), tmp_path)
    assert page_text(tmp_path).count("no data yet") == 6
    assert len(list(tmp_path.glob("figures/*.svg"))) == 3
    _, ranks, means = (table["rows"][0] for table in section_tables(sections)[0]["tables"])
    assert (ranks["Contrast"], ranks["Mean difference"], ranks["p"]) == ("a − bb", -3.5, 2 / 2**6)
    assert means["p"] == approx(stats.ttest_1samp(range(1, 7), 0).pvalue)


def test_numbers_are_written_without_misleading_rounding():
    assert [p_value(p) for p in (0.0004, 0.0496, 0.05, 0.2, 1)] == [
        "< .001",
        ".0496",
        ".0500",
        ".200",
        "> .999",
    ]
    assert [number(x) for x in (-1.234, 0.00123, 12, 123456.7, -1e-17, None)] == [
        "−1.23",
        "0.0012",
        "12",
        "123,457",
        "0.00",
        "—",
    ]
    assert [bounds(pair) for pair in ([-0.091, 0.55], [0.001, 0.55])] == ["[−0.09, 0.55]", "[0.0010, 0.55]"]


@pytest.mark.parametrize("rows", [1, 5, 200])
def test_a_legend_of_any_length_leaves_the_plot_its_height(rows):
    figure = Figure(figsize=(7, 3))
    (axes,) = plots.panels(figure, legend_rows=rows)
    assert axes.get_position().height * figure.get_figheight() == approx(2.1)
