from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from evostudy.app import options

Out = Annotated[Path, typer.Option(help="The folder to write.")]
Simulated = Annotated[
    bool, typer.Option("--simulated", help="Use the pilots and previews, not the participants.")
]


def register(cli: typer.Typer) -> None:
    cli.command(rich_help_panel=options.PANEL)(export)
    cli.command(rich_help_panel=options.PANEL)(report)


def export(
    name: options.StudyName,
    out: Out,
    data: options.DataFolder = None,
    simulated: Simulated = False,
    overrides: options.Overrides = None,
) -> None:
    """Write a study's data as CSV files, with a codebook and the chosen pictures."""
    from evostudy.study.export import Export

    study = options.read_study(name, overrides)
    with closing(options.open_database(study, data, must_exist=True)) as database:
        count = Export(study, database, simulated=simulated).write(out)
    typer.echo(f"Wrote {count} {'simulated ' * simulated}participants to {out}")
    if not count and not simulated:
        typer.echo("Pilots and previews are exported with --simulated.")


def report(
    name: options.StudyName,
    out: Out,
    data: options.DataFolder = None,
    simulated: Simulated = False,
    codes: Annotated[
        Path | None, typer.Option(help="A table of participant and code, for their comments.")
    ] = None,
    overrides: options.Overrides = None,
) -> None:
    """Write a study's statistical report, beside the export that it rests on."""
    from evostudy.app.reporting import report_study

    study = options.read_study(name, overrides)
    with closing(options.open_database(study, data, must_exist=True)) as database:
        finding = report_study(study, database, out, simulated=simulated, codes=codes)["finding"]
    for line in [finding["plain"], *finding["cautions"], f"Wrote {out / 'report.html'}"]:
        typer.echo(line)
