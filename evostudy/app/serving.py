"""Opens a study's data, serves it until told to stop, and closes it without loss."""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress

import typer

from evostudy.app import options
from evostudy.app.dashboard.password import describe_password
from evostudy.app.quick_start import quick_imports
from evostudy.common.errors import UserError
from evostudy.study import oversight
from evostudy.study.capacity import check_wait
from evostudy.study.host import Host
from evostudy.study.mirror import access
from evostudy.study.mirror.bucket import SCHEME, Bucket
from evostudy.study.study import Study


def is_on_a_space() -> bool:
    return bool(os.environ.get("SPACE_ID"))


def serve_study(
    study: Study, place: str | None, *, address: str, port: int | None, discard_trials: bool = False
) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    opened = (
        _in_bucket(study, Bucket(place), discard_trials)
        if place and options.is_bucket(place)
        else _in_database(study, place, discard_trials)
    )
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        with quick_imports():
            # Before a bucket is taken over, so that the study is away for as short a time as can be.
            from evostudy.app.server import launch

            host = stack.enter_context(opened)
            page = launch(host, address=address, port=port)
        try:
            typer.echo(f"Participants: {page.local_url}")
            # A Space that stops on an error shows the end of its log to every visitor.
            if not is_on_a_space():
                typer.echo(f"Preview:      {page.local_url}?preview={host.keys.trial}")
            typer.echo(f"Dashboard:    {page.local_url}dashboard/")
            typer.echo(f"Password:     {describe_password(host.database)}")
            typer.echo(f"Data:         {host.database.location}")
            host.warm_up()
            threading.Event().wait()
        finally:
            # A second signal must not cut the last save short.
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
            page.close(verbose=False)


@contextmanager
def _in_database(study: Study, folder: str | None, discard_trials: bool) -> Iterator[Host]:
    if is_on_a_space() and not os.environ.get("DATABASE_URL"):
        raise UserError(
            "a Space's disk is wiped at every restart, so this study takes no participants: their answers "
            "would be lost. Publish it with `evostudy deploy`, or serve it from a private bucket with "
            f"--data {SCHEME}OWNER/NAME and an HF_TOKEN secret that may write there"
        )
    with closing(Host(study, options.open_database(study, folder, discard_trials=discard_trials))) as host:
        check_wait(study, host.renderer)
        yield host


@contextmanager
def _in_bucket(study: Study, bucket: Bucket, discard_trials: bool) -> Iterator[Host]:
    with ExitStack() as stack:
        downloads = stack.enter_context(access.scratch_folder())
        # What is slow or may fail is first done on a copy, since taking over stops the server before this.
        with access.copy_of(bucket, downloads) as copy:
            if discard_trials:
                oversight.discard_trials(copy)
            with closing(Host(study, copy)) as rehearsal:
                check_wait(study, rehearsal.renderer)
        database, mirror = stack.enter_context(access.take_over(bucket, downloads))
        if discard_trials:
            oversight.discard_trials(database)
        host = Host(study, database, mirror)
        stack.callback(host.renderer.close)
        yield host
