from typing import Annotated

import typer

from evostudy.app import options


def register(cli: typer.Typer) -> None:
    cli.command(rich_help_panel=options.PANEL)(serve)


def serve(
    name: options.StudyName = "demo",
    data: options.DataPlace = None,
    address: Annotated[str, typer.Option("--host", help="0.0.0.0 lets other machines in.")] = "127.0.0.1",
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, show_default="the first free one from 7860")
    ] = None,
    overrides: options.Overrides = None,
    discard_trials: options.DiscardTrials = False,
) -> None:
    """Serve a study to participants."""
    study = options.read_study(name, overrides)
    from evostudy.app.serving import serve_study

    serve_study(study, data, address=address, port=port, discard_trials=discard_trials)
