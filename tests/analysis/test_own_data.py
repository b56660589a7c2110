import pytest

from evostudy.analysis.report import Columns, Plan, analyze
from evostudy.common.errors import UserError

NAMES = {"A": "deep", "B": "style"}


@pytest.fixture(scope="module")
def table(crossover):
    return crossover({"AB": 5, "BA": 4})


@pytest.fixture(scope="module")
def expected(table):
    return analyze(table)["outcomes"]["value"]


def widened(table, by, name):
    wide = table.pivot(index=["participant", "sequence"], columns=by, values="value")
    return wide.rename(columns=name).reset_index()


def edited(table, row, **cells):
    """`row` as a spreadsheet numbers it."""
    table = table.astype(object)
    table.loc[row - 2, list(cells)] = list(cells.values())
    return table


def test_a_file_as_excel_saves_it_gives_the_same_results(table, expected, tmp_path):
    untidy = table.sample(frac=1, random_state=1).rename(columns=lambda name: f" {name.upper()}")
    text = untidy.to_csv(sep=";", decimal=",", index=False).replace("\n", "\r\n;;;;\r\n")
    (tmp_path / "a.csv").write_text("Our trial;;;;\r\n" + text, encoding="utf-8-sig", newline="")
    untidy.to_excel(tmp_path / "a.xlsx", index=False, startrow=2)
    for name in ("a.csv", "a.xlsx"):
        assert analyze(tmp_path / name)["outcomes"]["value"] == expected | {"label": "VALUE"}


@pytest.mark.parametrize(
    ("change", "options"),
    [
        (lambda t: t.drop(columns="sequence"), {}),
        (lambda t: t.drop(columns="period"), {}),
        (lambda t: t.drop(columns="condition"), {}),
        (lambda t: t.assign(period="Period " + t["period"].astype(str)), {}),
        (lambda t: t.assign(period=t["period"] - 1), {}),
        (lambda t: t.assign(sequence=t["sequence"].where(t["period"] == 1)), {}),
        (lambda t: edited(t, 4, condition="a ", sequence="ab"), {}),
        (lambda t: edited(t, 4, participant=t["participant"][2].replace("p", "\uff50")), {}),
        (lambda t: t.replace({"condition": NAMES}), {}),
        (lambda t: t.replace({"sequence": {"AB": 2, "BA": 1}}), {}),
        (
            lambda t: t.set_axis(["who", "arm", "visit", "drug", "pef"], axis=1),
            {"participant": "Who", "sequence": "arm", "period": "visit", "condition": "drug"},
        ),
        (lambda t: widened(t, "condition", str), {}),
        (lambda t: widened(t, "condition", "Score ({})".format), {}),
        (lambda t: widened(t, "condition", NAMES), {"conditions": ["deep", "style"]}),
        (lambda t: widened(t, "condition", NAMES).replace({"AB": "deep-style", "BA": "style-deep"}), {}),
        (lambda t: widened(t, "period", "Period {}".format), {}),
        (lambda t: widened(t, "period", "score{}".format), {}),
        (lambda t: widened(t, "period", {1: "early", 2: "late"}), {"period_columns": ["early", "late"]}),
    ],
)
def test_other_layouts_give_the_same_results(table, expected, change, options):
    (outcome,) = analyze(change(table), columns=Columns(**options))["outcomes"].values()
    for key in ("treatment", "period", "paired_t", "carryover_totals"):
        assert outcome[key] == expected[key]


def test_the_contrast_is_alphabetical_unless_an_order_is_given(table, expected):
    renamed = table.replace({"condition": {"A": "new", "B": "Control"}})
    estimate = expected["treatment"]["estimate"]
    assert analyze(renamed)["outcomes"]["value"]["contrasts"]["Control-new"]["estimate"] == pytest.approx(
        -estimate
    )
    ordered = analyze(renamed, columns=Columns(conditions=["new", "control"]))
    assert ordered["outcomes"]["value"]["treatment"]["estimate"] == estimate


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda t: t.iloc[[*range(18), 2]], "row 20: participant p01, period 1 is a duplicate of row 4"),
        (
            lambda t: edited(t, 4, condition="B"),
            "row 4: participant p01 has B in period 1, which contradicts",
        ),
        (lambda t: edited(t, 5, sequence="BA"), "row 5: participant p01 has the sequence BA here and AB"),
        (lambda t: edited(t, 5, period=3), "row 5: .* contradicts the sequence AB"),
        (lambda t: edited(t, 5, period=3).drop(columns="sequence"), "row 5: "),
        (lambda t: edited(t, 6, condition="style").replace({"condition": NAMES}), "row 6: .* contradicts"),
        (
            lambda t: t.assign(condition=t["period"].map({1: "deep", 2: "style"})),
            "sequences contradict the periods",
        ),
        (lambda t: edited(t, 7, value="about 20"), "row 7: 'about 20' in column 'value' is not a number"),
        (lambda t: edited(t, 7, participant=""), "row 7: the participant is empty"),
        (lambda t: edited(t, 7, participant="n/a"), "row 7: the participant is 'n/a'"),
        (lambda t: edited(t, 7, period="1.5"), "row 7: the period '1.5'"),
        (lambda t: edited(t, 7, condition="Bb"), "row 7: no other row has the condition 'Bb'"),
        (lambda t: t[t["sequence"] == "AB"], r"only one arm \(sequence AB\)"),
        (lambda t: t[t["condition"] == "A"], "only one condition"),
        (lambda t: t.drop(columns=["sequence", "period"]), "--unordered"),
        (lambda t: t.rename(columns={"participant": "who"}), "name it with --participant"),
        (lambda t: t.drop(columns="value"), "no column of numbers"),
        (lambda t: t.head(0), "no rows of data"),
        (lambda t: widened(t, "condition", NAMES), "--conditions or --period-columns"),
        (
            lambda t: widened(t, "condition", str).iloc[[0, 1, 6, 1]],
            "row 5: participant p01 is a duplicate of row 3",
        ),
        (lambda t: edited(widened(t, "condition", str), 3, sequence="AA"), "row 3: .* repeats a condition"),
    ],
)
def test_a_table_that_contradicts_itself_is_refused_by_row_or_cause(table, change, message):
    with pytest.raises(UserError, match=message):
        analyze(change(table))


def test_nobody_and_no_column_is_dropped_silently(table):
    results = analyze(edited(table, 3, value="NA").drop(index=5).assign(remark="fine"))
    outcome = results["outcomes"]["value"]
    assert (outcome["n_participants"], outcome["n_complete"], outcome["incomplete"]) == (9, 7, ["p00", "p02"])
    assert "7 of 9 participants" in results["finding"]["cautions"][0]
    assert "remark" in results["notes"][0]


def test_yes_and_no_are_a_binary_outcome(table):
    results = analyze(table.assign(value=(table["value"] > 22).map({True: "Yes", False: "no"})))
    assert results["outcomes"] == analyze(table.assign(value=(table["value"] > 22) * 1))["outcomes"]
    assert results["outcomes"]["value"]["type"] == "binary"


def test_a_plan_that_names_an_unknown_outcome_is_refused(table):
    with pytest.raises(UserError, match="no outcome 'score'; use one of: value"):
        analyze(table, plan=Plan(primary="Score"))
