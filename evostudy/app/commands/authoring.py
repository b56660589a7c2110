import json
from pathlib import Path
from typing import Annotated

import typer

from evostudy.app import options
from evostudy.common.errors import UserError

SCHEMA_FILE = "study.schema.json"


def register(cli: typer.Typer) -> None:
    cli.command(rich_help_panel=options.PANEL)(new)
    cli.command(rich_help_panel=options.PANEL)(check)


def new(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    source: Annotated[
        str, typer.Option("--from", metavar="NAME", help="The built-in study to start from.")
    ] = "demo",
) -> None:
    """Start a study of your own from a built-in one."""
    from evostudy.study.file.json_schema import json_schema
    from evostudy.study.file.reading import locate

    text, path = locate(source).read_text(encoding="utf-8"), folder / "study.yaml"
    if path.exists():
        raise UserError(f"{path} exists already; choose another folder")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / SCHEMA_FILE).write_text(json.dumps(json_schema(), indent=1), encoding="utf-8")
    path.write_text(f"# yaml-language-server: $schema={SCHEMA_FILE}\n{text}", encoding="utf-8")
    typer.echo(f"Wrote {path}. Edit it, then run: evostudy check {path}")


def check(
    name: options.StudyName,
    timed: Annotated[
        bool, typer.Option("--time", help="Also load the model and time it on this machine.")
    ] = False,
    overrides: options.Overrides = None,
) -> None:
    """Check a study file, and say what it will run."""
    study = options.read_study(name, overrides)
    file = study.file
    typer.echo(f"{file.title}: no mistakes found.")
    typer.echo(f"Design:  {file.design}, {f'{file.quota} participants' if file.quota else 'no quota'}")
    for label, conditions in study.sequences.items():
        typer.echo(f"Arm {label}:".ljust(8) + f" {', '.join(conditions)}")
    typer.echo(f"Steps:   consent, {', '.join(step.key for step in next(iter(study.flows.values())))}")
    typer.echo(f"Primary: {file.analysis.primary or 'none, so every result will be exploratory'}")
    if file.quota and file.quota % len(study.sequences):
        typer.echo(f"Note:    the quota does not divide evenly among {len(study.sequences)} arms.")
    if timed:
        from evostudy.study.capacity import describe_capacity

        typer.echo(describe_capacity(study))
