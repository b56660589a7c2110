from pathlib import Path
from typing import Annotated

import typer

from evostudy.app import options
from evostudy.common.errors import UserError


def register(cli: typer.Typer) -> None:
    cli.command(rich_help_panel=options.PANEL)(deploy)


def deploy(
    name: options.StudyName,
    space: Annotated[str, typer.Argument(metavar="OWNER/SPACE", help="The Space to create or update.")],
    folder: Annotated[
        Path | None,
        typer.Option(
            "--dry-run", metavar="DIR", help="Only write what the Space would show; needs no account."
        ),
    ] = None,
    hardware: Annotated[
        str | None,
        typer.Option(
            help="cpu, gpu, zerogpu, or one of the Hub's names, such as cpu-upgrade. Most are billed.",
            show_default="what the Space has, or cpu",
        ),
    ] = None,
    bucket: Annotated[
        str | None,
        typer.Option(metavar="OWNER/NAME", help="The private bucket.", show_default="OWNER/SPACE-data"),
    ] = None,
    requirements: Annotated[
        list[str] | None,
        typer.Option("--requirement", help="A further package for the Space, such as that of your own task."),
    ] = None,
    overrides: options.Overrides = None,
    discard_trials: options.DiscardTrials = False,
) -> None:
    """Put a study on a Hugging Face Space, with its data in a private bucket."""
    from evostudy.study.mirror.bucket import NAME, Bucket

    if not NAME.fullmatch(space):
        raise UserError(f"{space} is not a Space's name; write OWNER/SPACE, such as my-lab/painting-study")
    study = options.read_study(name, overrides)
    from evostudy.app.deploy.hardware import hardware_named
    from evostudy.app.deploy.publish import dry_run, publish

    kind, own = hardware_named(hardware) if hardware else None, requirements or []
    if folder:
        facts = dry_run(study, space, folder, kind, own)
    else:
        store = Bucket(bucket or f"{space}-data")
        facts = publish(study, space, store, kind, own, discard_trials=discard_trials)
    for label, fact in facts.items():
        typer.echo(f"{label + ':':<14}{fact}")
