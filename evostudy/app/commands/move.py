import os
from contextlib import closing

import typer

from evostudy.app import options
from evostudy.common.errors import UserError


def register(cli: typer.Typer) -> None:
    cli.command(rich_help_panel=options.PANEL)(move)


def move(
    name: options.StudyName, data: options.DataFolder = None, overrides: options.Overrides = None
) -> None:
    """Copy a study's data from its folder to the empty PostgreSQL database at DATABASE_URL."""
    from evostudy.study.pinning import check_design
    from evostudy.study.store.database import FILE_NAME, Database
    from evostudy.study.store.moving import copy_study

    study = options.read_study(name, overrides)
    folder, url = options.data_folder(study, data), os.environ.get("DATABASE_URL")
    if not url:
        raise UserError("set DATABASE_URL to the new database, as postgresql://USER:PASSWORD@HOST/DATABASE")
    if not (folder / FILE_NAME).exists():
        raise UserError(f"{folder} holds no study data; give the folder that `serve` used with --data")
    with closing(Database(folder)) as source, closing(Database(url)) as target:
        with source.read() as log:
            check_design(log, study)
        counts = copy_study(source, target)
    typer.echo(
        f"Copied and verified {counts['participants']:,} participants, {counts['events']:,} events and "
        f"{counts['blobs']:,} files to {target.location}\n"
        f"Serve with DATABASE_URL from now on. Then delete {folder}: withdrawals no longer reach it."
    )
