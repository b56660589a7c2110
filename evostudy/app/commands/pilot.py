import secrets
from contextlib import ExitStack, closing
from typing import Annotated

import typer

from evostudy.app import options


def register(cli: typer.Typer) -> None:
    cli.command(rich_help_panel=options.PANEL)(pilot)


def pilot(
    name: options.StudyName,
    count: Annotated[
        int, typer.Option("-n", min=1, max=100_000, help="How many simulated participants.")
    ] = 10,
    seed: Annotated[
        int | None, typer.Option(min=0, help="Repeats a pilot exactly.", show_default="random")
    ] = None,
    data: options.DataFolder = None,
    url: Annotated[
        str | None, typer.Option(help="Pilot a running server; from another machine, its preview link.")
    ] = None,
    drop_out: Annotated[float, typer.Option(min=0, max=1, help="The share who leave midway.")] = 0,
    at_once: Annotated[int, typer.Option(min=1, max=1_000, help="How many play at the same time.")] = 1,
    overrides: options.Overrides = None,
    discard_trials: options.DiscardTrials = False,
) -> None:
    """Run simulated participants through a study."""
    from urllib.parse import parse_qs, urlsplit

    from rich.console import Console
    from rich.progress import Progress

    from evostudy.study.pilot import Send, run_pilot

    study = options.read_study(name, overrides)
    seed = secrets.randbelow(1_000_000) if seed is None else seed
    console = Console(stderr=True)
    with ExitStack() as stack:
        send: Send
        if url:
            from evostudy.app.remote import RemoteStudy

            send = stack.enter_context(closing(RemoteStudy(url.partition("?")[0]))).send
        else:
            from evostudy.study.host import Host

            host = Host(study, options.open_database(study, data, discard_trials=discard_trials))
            send = stack.enter_context(closing(host)).answer_here
            # Or it would be logged as the first simulated participant's wait.
            host.warm_up()
        key = parse_qs(urlsplit(url or "").query).get("preview", [""])[0]
        progress = stack.enter_context(
            Progress(console=console, transient=True, disable=not console.is_terminal)
        )
        bar = progress.add_task("Simulated participants", total=count)
        finished = run_pilot(
            study,
            send,
            count=count,
            seed=seed,
            key=key,
            drop_out=drop_out,
            at_once=at_once,
            on_done=lambda: progress.advance(bar),
        )
    typer.echo(f"{finished} of {count} simulated participants finished (seed {seed}).")
    typer.echo("`export` and `report` show them with --simulated.")
