"""The arguments that commands on a study share."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from evostudy.common.errors import UserError

if TYPE_CHECKING:
    from evostudy.study.store.database import Database
    from evostudy.study.study import Study

PANEL = "Studies"

StudyName = Annotated[
    str, typer.Argument(metavar="STUDY", help="A YAML file, or a built-in name such as demo.")
]
Overrides = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Override a setting, such as model=builtin."),
]
DataFolder = Annotated[
    Path | None, typer.Option("--data", help="The study's data folder.", show_default="data/STUDY")
]
DataPlace = Annotated[
    str | None,
    typer.Option(
        "--data",
        metavar="DIR",
        help="The study's data folder, or its bucket as hf://buckets/OWNER/NAME.",
        show_default="data/STUDY",
    ),
]
DiscardTrials = Annotated[
    bool, typer.Option("--discard-trials", help="First erase stored pilots and previews.")
]


def read_study(name: str, overrides: list[str] | None) -> "Study":
    from evostudy.study.file.reading import load_study

    return load_study(name, overrides or ())


def is_bucket(place: str | Path | None) -> bool:
    return str(place).startswith("hf:")


def data_folder(study: "Study", given: str | Path | None) -> Path:
    """A user's study keeps its data beside its file; a built-in one, under the working folder."""
    from evostudy.study.file.reading import BUILT_IN

    if is_bucket(given):
        raise UserError("this command cannot use a bucket; to pilot a Space, give its preview link as --url")
    home = Path() if study.path.parent == BUILT_IN else study.path.parent
    return Path(given) if given else home / "data" / study.path.stem


def open_database(
    study: "Study", given: str | Path | None, *, must_exist: bool = False, discard_trials: bool = False
) -> "Database":
    from evostudy.study import oversight
    from evostudy.study.store.database import FILE_NAME, Database

    folder, url = data_folder(study, given), os.environ.get("DATABASE_URL")
    if must_exist and not url and not (folder / FILE_NAME).exists():
        raise UserError(
            f"{folder} holds no study data; give the folder that `serve` or `pilot` used with --data"
        )
    if url and given:
        typer.echo(f"DATABASE_URL is set, so the data are there and not in {given}.", err=True)
    database = Database(url or folder)
    if discard_trials:
        oversight.discard_trials(database)
    return database
