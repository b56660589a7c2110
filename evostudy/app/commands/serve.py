import signal
import threading
from contextlib import closing, suppress
from typing import Annotated

import typer

from evostudy.app import options


def register(cli: typer.Typer) -> None:
    cli.command(rich_help_panel=options.PANEL)(serve)


def serve(
    name: options.StudyName = "demo",
    data: options.DataFolder = None,
    address: Annotated[str, typer.Option("--host", help="0.0.0.0 lets other machines in.")] = "127.0.0.1",
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, show_default="the first free one from 7860")
    ] = None,
    overrides: options.Overrides = None,
    discard_trials: options.DiscardTrials = False,
) -> None:
    """Serve a study to participants."""
    study = options.read_study(name, overrides)
    from evostudy.study.capacity import check_wait
    from evostudy.study.host import Host

    with closing(Host(study, options.open_database(study, data, discard_trials=discard_trials))) as host:
        check_wait(study, host.renderer)
        from evostudy.app.server import launch

        page = launch(host, address=address, port=port)
        typer.echo(f"Participants: {page.local_url}")
        typer.echo(f"Preview:      {page.local_url}?preview={host.keys.trial}")
        typer.echo(f"Data:         {host.database.location}")
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            threading.Event().wait()
        page.close(verbose=False)
