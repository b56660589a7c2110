from pathlib import Path
from typing import Annotated

import typer
from pydantic import ValidationError

from evostudy.common.errors import UserError
from evostudy.common.plan import Plan

_COLUMNS, _PLAN = "Reading the file", "Analysis plan"


def register(cli: typer.Typer) -> None:
    cli.command()(analyze)


def _option(panel: str, text: str, metavar: str | None = None) -> object:
    return typer.Option(help=text, rich_help_panel=panel, metavar=metavar, show_default=False)


def analyze(
    file: Annotated[
        Path, typer.Argument(help="CSV, TSV or XLSX; a row per period or a row per participant.")
    ],
    out: Annotated[Path, typer.Option(help="Folder for report.html, results.json, tables and figures.")],
    participant: Annotated[str | None, _option(_COLUMNS, "The column of participant ids.", "COLUMN")] = None,
    sequence: Annotated[
        str | None, _option(_COLUMNS, "The column of sequences, such as AB.", "COLUMN")
    ] = None,
    period: Annotated[str | None, _option(_COLUMNS, "The column of periods.", "COLUMN")] = None,
    condition: Annotated[str | None, _option(_COLUMNS, "The column of conditions.", "COLUMN")] = None,
    outcome: Annotated[
        list[str] | None,
        _option(_COLUMNS, "An outcome; repeat for more. Default: every numeric column.", "COLUMN"),
    ] = None,
    conditions: Annotated[
        str, _option(_COLUMNS, "The conditions in order. Default: alphabetical.", "A,B")
    ] = "",
    period_columns: Annotated[
        str, _option(_COLUMNS, "In a wide file, the columns of periods 1, 2...", "X,Y")
    ] = "",
    unordered: Annotated[
        bool,
        typer.Option(
            "--unordered",
            help="Everyone had every condition; fit no period effect.",
            rich_help_panel=_COLUMNS,
        ),
    ] = False,
    worksheet: Annotated[str | None, _option(_COLUMNS, "The worksheet of an XLSX file.", "NAME")] = None,
    decimal: Annotated[
        str | None, _option(_COLUMNS, "The decimal mark, where 1,234 is ambiguous.", ".|,")
    ] = None,
    primary: Annotated[str | None, _option(_PLAN, "The primary outcome.", "COLUMN")] = None,
    secondary: Annotated[
        list[str] | None, _option(_PLAN, "A secondary outcome; repeat for more.", "COLUMN")
    ] = None,
    mixed_model: Annotated[
        bool, typer.Option("--mixed-model", help="Keep people with a missing period.", rich_help_panel=_PLAN)
    ] = False,
    margin: Annotated[
        float | None, _option(_PLAN, "Equivalence margin, in the primary outcome's units.")
    ] = None,
    alpha: Annotated[float, _option(_PLAN, "Significance level. Default: 0.05.")] = 0.05,
) -> None:
    """Analyse data collected elsewhere, and write a report."""
    from evostudy.analysis import report

    if margin is not None and primary is None:
        raise UserError("--margin is in the primary outcome's units, so name that outcome with --primary")
    try:
        plan = Plan(
            primary=primary,
            secondary=tuple(secondary or ()),
            missing="mixed_model" if mixed_model else "complete_cases",
            equivalence_margin=margin,
            alpha=alpha,
        )
    except ValidationError as error:
        raise UserError("--margin must be above 0, and --alpha between 0 and 0.5") from error
    columns = report.Columns(
        participant=participant,
        sequence=sequence,
        period=period,
        condition=condition,
        outcomes=outcome or (),
        conditions=_names(conditions),
        period_columns=_names(period_columns),
        unordered=unordered,
        worksheet=worksheet,
        decimal=decimal,
    )
    results = report.analyze(file, out, columns=columns, plan=plan)
    for line in (results["finding"]["plain"], *results["finding"]["cautions"], *results["notes"]):
        typer.echo(line)
    typer.echo(f"Report: {out / 'report.html'}")


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]
