from contextlib import closing
from typing import TYPE_CHECKING, Annotated

import typer

from evostudy.app import options

if TYPE_CHECKING:
    from evostudy.study.study import Study


def register(cli: typer.Typer) -> None:
    cli.command(rich_help_panel=options.PANEL)(withdraw)


def withdraw(
    name: options.StudyName,
    code: Annotated[
        str, typer.Argument(metavar="CODE", help="Their public id, completion code or recruiter's id.")
    ],
    data: options.DataPlace = None,
    overrides: options.Overrides = None,
) -> None:
    """Erase one participant for good, leaving only a count."""
    from evostudy.study.oversight import withdraw_by_code

    study = options.read_study(name, overrides)
    if data and options.is_bucket(data):
        participant = _withdraw_from_bucket(study, data, code)
    else:
        with closing(options.open_database(study, data, must_exist=True)) as database:
            participant = withdraw_by_code(database, study, code)
    typer.echo(f"{participant} is erased. Exports and reports made earlier still hold them: replace those.")


def _withdraw_from_bucket(study: "Study", address: str, code: str) -> str:
    """The notice goes first: with it, a running server erases the person too, and a restore skips them."""
    from evostudy.study.mirror import access, layout, notices
    from evostudy.study.mirror.bucket import Bucket, patiently
    from evostudy.study.oversight import withdraw_by_code
    from evostudy.study.store.log import tombstone

    bucket = Bucket(address)
    with access.scratch_folder() as downloads, access.copy_of(bucket, downloads) as copy:
        participant = withdraw_by_code(copy, study, code)
        digest = tombstone(participant)
        with copy.read() as log:
            path = layout.withdrawal_path(digest, notices.tombstones(log)[digest])
    patiently(lambda: bucket.write({path: digest.encode()}))
    patiently(lambda: bucket.delete(layout.of_withdrawn(bucket.listing())))
    return participant
