"""What people preferred, made and said, and how the measures relate."""

from functools import partial

import pandas as pd

from evostudy.analysis.chapters.outcomes import COUNT_TESTS
from evostudy.analysis.chapters.wording import Row, arm_heading, counted, reasons, statistic, tests_table
from evostudy.analysis.layout import plots
from evostudy.analysis.layout.blocks import Block, Chapter, Drawing, Heading, Note, Quotes
from evostudy.analysis.layout.numbers import bounded, percent
from evostudy.analysis.questions import NO_PREFERENCE
from evostudy.analysis.results import Analysis
from evostudy.analysis.stats.estimates import Result
from evostudy.common.sections import Paragraph, Pictures, Table

MOST_PICTURES = 240
MOST_COMMENTS = 100
_MOST_CORRELATED = 12
_MOST_OPTIONS = 20


def preferences_chapter(analysis: Analysis) -> Chapter:
    blocks: list[Block] = []
    for preference in analysis.results["preferences"].values():
        blocks.append(Heading(preference["label"]))
        blocks += (
            _preference(preference, analysis) if preference["n"] else [Paragraph("No one has answered yet.")]
        )
    return Chapter("Preferences", blocks)


def choices_chapter(analysis: Analysis) -> Chapter:
    blocks: list[Block] = []
    for column, variable in analysis.data.measured.items():
        if variable.type != "category":
            continue
        rows = analysis.measures[analysis.measures[column] != ""]
        if 0 < rows[column].nunique() <= _MOST_OPTIONS:
            counts = pd.crosstab(rows[column], rows["condition"]).reindex(
                columns=analysis.study.conditions, fill_value=0
            )
            table = [{"Answer": str(answer), **row} for answer, row in counts.to_dict("index").items()]
            blocks.append(Table(f"{variable.label}: counts by condition", table))
    return Chapter("Categories by condition", blocks)


def pictures_chapter(analysis: Analysis) -> Chapter:
    folder, study = analysis.data.pictures, analysis.study
    if folder is None or not folder.is_dir():
        return Chapter("", [])
    files = {file.stem: file for file in folder.iterdir() if file.suffix in (".png", ".webp", ".svg", ".jpg")}
    rows = analysis.measures[["participant", "sequence", "period", "condition"]]
    rows = rows.assign(stem=rows["participant"] + "_period" + rows["period"].astype(str))
    cells = rows[rows["stem"].isin(files)].drop_duplicates("stem").groupby(["sequence", "period"])
    blocks: list[Block] = []
    for _, cell in cells:
        first, shown = cell.iloc[0], cell.head(max(MOST_PICTURES // cells.ngroups, 1))
        caption = first["condition"] if study.design != "interleaved" else "All conditions"
        if study.design == "crossover":
            caption = f"Sequence {first['sequence']}, period {first['period']}: {caption}"
        if len(shown) < len(cell):
            caption += f" (the first {len(shown)} of {len(cell):,}; all are in the export)"
        pairs = zip(shown["participant"], shown["stem"], strict=True)
        blocks.append(Pictures(caption, [(name, files[stem].read_bytes()) for name, stem in pairs]))
    return Chapter("Pictures", blocks)


def comments_chapter(analysis: Analysis) -> Chapter:
    data = analysis.data
    blocks = _codes(analysis)
    if data.comments is None:
        return Chapter("Comments", blocks)
    variables = data.measured | data.asked
    preferred = next(iter(analysis.results["preferences"]), None)
    comments = data.comments[data.comments["participant"].isin(analysis.people.index)]
    for question, rows in comments.groupby("question", sort=False):
        quotes = []
        for row in rows.head(MOST_COMMENTS).to_dict("records"):
            person = analysis.people.loc[row["participant"]]
            choice = person[preferred] if preferred else ""
            about = "no preference" if choice == NO_PREFERENCE else f"preferred {choice}" if choice else ""
            who = [row["participant"], arm_heading(person["sequence"], analysis.study)]
            quotes.append(
                (
                    " · ".join(filter(None, [*who, f"on {row['condition']}" if row["condition"] else about])),
                    row["answer"],
                )
            )
        count = counted(len(rows), "answer") + (
            f"; the first {len(quotes)} here, all in responses.csv" if len(quotes) < len(rows) else ""
        )
        variable = variables.get(str(question))
        label = (variable.meaning or variable.label) if variable else str(question)
        blocks.append(Quotes(f"{label} ({count})", quotes))
    return Chapter("Comments", blocks)


def relations_chapter(analysis: Analysis) -> Chapter:
    blocks: list[Block] = []
    scales = {
        " in ".join(filter(None, (scale["scale"], scale["condition"]))): scale
        for scale in analysis.results["reliability"]
    }
    if scales:
        note = "Reversed items are turned first. People with every item are counted."
        blocks += tests_table("Reliability of scales", "Scale", scales, _reliability_row, note)
    for condition in analysis.study.conditions:
        blocks += _correlations(analysis, condition)
    return Chapter("Reliability and correlations" if scales else "Correlations", blocks)


def _option(name: str) -> str:
    return "No preference" if name == NO_PREFERENCE else name


def _preference(preference: Result, analysis: Analysis) -> list[Block]:
    study = analysis.study
    arms = {
        arm_heading(label, study): {_option(name): count for name, count in counts.items()}
        for label, counts in preference["by_sequence"].items()
    }
    everyone = {_option(name): count for name, count in preference["counts"].items()}
    counts: list[Row] = [{"Arm": name, **row} for name, row in (arms | {"All": everyone}).items()]
    tests = {}
    for test in preference["binomial"].values():
        first, second = test["conditions"]
        share = ""
        if test["ci95"]:
            low, high = map(percent, test["ci95"])
            votes = preference["counts"][first], preference["counts"][second]
            share = (
                f"{votes[0]} of {sum(votes)} for {first}: {percent(test['share'])}, 95% CI [{low}, {high}]"
            )
        many = {"Holm p": test["p_holm"]} if len(preference["binomial"]) > 1 else {}
        tests[f"Exact binomial, {first} against {second}"] = test | {
            "row": {"Result": share, "p": test["p"], **many}
        }
    if overall := preference.get("equal_shares"):
        tests["Equal shares for all conditions"] = {"row": {"Result": statistic(overall), "p": overall["p"]}}
    for key, name in (COUNT_TESTS | {"order_p": "Preference depends on order (Fisher)"}).items():
        if key in preference:
            reason = {"not_estimable": preference["not_estimable"]} if preference[key] is None else {}
            tests[name] = {"row": {"p": preference[key]}, **reason}
    table = Table(
        "Tests of preference (exploratory)", [{"Test": name, **test["row"]} for name, test in tests.items()]
    )
    ties = f"The binomial test leaves out the {preference['counts'][NO_PREFERENCE]:,} with no preference."
    figure = Drawing(
        "Preferences, by arm.", partial(plots.stacked_counts, counts=arms), 1.1 + 0.35 * len(arms)
    )
    return [figure, Table("Preferences", counts), table, Note(" ".join([*reasons(tests), ties]))]


def _codes(analysis: Analysis) -> list[Block]:
    codes = analysis.results["codes"]
    if not codes:
        return []
    labels = {column: each["label"] for column, each in analysis.results["preferences"].items()}
    blocks: list[Block] = []
    for column, label in labels.items() or [(None, None)]:
        rows: list[Row] = [
            {"Code": code, "Participants": coded["n"]}
            | {_option(name): count for name, count in coded["preferred"].get(column, {}).items()}
            for code, coded in codes.items()
        ]
        blocks.append(
            Table(f"Coded comments, by the answer to “{label}”" if label else "Coded comments", rows)
        )
    return [*blocks, Note("The codes were supplied by the experimenter. One person can have several.")]


def _reliability_row(scale: Result) -> Row:
    limits = f"[{', '.join(map(bounded, scale['ci95']))}]" if scale["ci95"] else None
    return {
        "Items": scale["items"],
        "n": scale["n"],
        "Cronbach's α": bounded(scale["alpha"]),
        "95% CI": limits,
    }


def _correlations(analysis: Analysis, condition: str) -> list[Block]:
    outcomes = analysis.results["outcomes"]
    pairs = {
        tuple(each["columns"]): each
        for each in analysis.results["correlations"]
        if each["condition"] == condition
    }
    columns = [column for column in outcomes if any(column in pair for pair in pairs)][:_MOST_CORRELATED]
    if not pairs:
        return []

    def cell(row: int, column: int) -> str:
        pair = pairs.get((columns[min(row, column)], columns[max(row, column)]), {})
        return bounded(pair.get("r" if row > column else "spearman")) if row != column else ""

    rows: list[Row] = [
        {
            "Outcome": f"{row + 1}. {outcomes[name]['label']}",
            **{str(column + 1): cell(row, column) for column in range(len(columns))},
        }
        for row, name in enumerate(columns)
    ]
    note = "Pearson's r below the diagonal, Spearman's ρ above. Intervals and p values are in results.json."
    return [Table(f"Correlations between outcomes with {condition} (exploratory)", rows), Note(note)]
