from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from evostudy.app import options
from evostudy.common.errors import UserError

if TYPE_CHECKING:
    from evostudy.study.store.database import Database
    from evostudy.study.study import Study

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
    data: options.DataPlace = None,
    simulated: Simulated = False,
    overrides: options.Overrides = None,
) -> None:
    """Write a study's data as CSV files, with a codebook and the chosen pictures."""
    from evostudy.study.export import Export

    study = options.read_study(name, overrides)
    with _stored(study, data, reveal=None if simulated else "export") as database:
        count = Export(study, database, simulated=simulated).write(out)
    typer.echo(f"Wrote {count} {'simulated ' * simulated}participants to {out}")
    if not count and not simulated:
        typer.echo("Pilots and previews are exported with --simulated.")


def report(
    name: options.StudyName,
    out: Out,
    data: options.DataPlace = None,
    simulated: Simulated = False,
    codes: Annotated[
        Path | None, typer.Option(help="A table of participant and code, for their comments.")
    ] = None,
    overrides: options.Overrides = None,
) -> None:
    """Write a study's statistical report, beside the export that it rests on."""
    from evostudy.app.reporting import report_study

    study = options.read_study(name, overrides)
    with _stored(study, data, reveal=None if simulated else "report") as database:
        finding = report_study(study, database, out, simulated=simulated, codes=codes)["finding"]
    for line in [finding["plain"], *finding["cautions"], f"Wrote {out / 'report.html'}"]:
        typer.echo(line)


@contextmanager
def _stored(study: "Study", place: str | None, *, reveal: str | None) -> Iterator["Database"]:
    if not (place and options.is_bucket(place)):
        with closing(options.open_database(study, place, must_exist=True)) as database:
            yield database
        return

    from evostudy.study.mirror import access, notices
    from evostudy.study.mirror.bucket import Bucket
    from evostudy.study.pinning import check_design

    bucket = Bucket(place)
    with access.scratch_folder() as downloads, access.copy_of(bucket, downloads) as copy:
        with copy.read() as log:
            if not log.secrets():
                raise UserError(
                    f"{bucket.address} holds no study data; give the bucket that `deploy` printed"
                )
            check_design(log, study)
        if reveal:
            # First, so that no outcome is seen unless the bucket knows of it.
            notices.post_reveal(bucket, copy, study, reveal)
        yield copy
