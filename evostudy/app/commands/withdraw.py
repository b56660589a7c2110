from contextlib import closing
from typing import Annotated

import typer

from evostudy.app import options


def register(cli: typer.Typer) -> None:
    cli.command(rich_help_panel=options.PANEL)(withdraw)


def withdraw(
    name: options.StudyName,
    code: Annotated[
        str, typer.Argument(metavar="CODE", help="Their public id, completion code or recruiter's id.")
    ],
    data: options.DataFolder = None,
    overrides: options.Overrides = None,
) -> None:
    """Erase one participant for good, leaving only a count."""
    from evostudy.study.oversight import withdraw_by_code

    study = options.read_study(name, overrides)
    with closing(options.open_database(study, data, must_exist=True)) as database:
        participant = withdraw_by_code(database, study, code)
    typer.echo(f"{participant} is erased. Exports and reports made earlier still hold them: replace those.")
