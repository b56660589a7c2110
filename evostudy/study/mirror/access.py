"""The two ways to open a study that lives in a bucket. The database on this disk is a temporary copy."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from evostudy.study.keys import Keys
from evostudy.study.mirror import notices
from evostudy.study.mirror.bucket import Bucket, patiently
from evostudy.study.mirror.mirror import Mirror
from evostudy.study.mirror.restore import restore
from evostudy.study.mirror.writer import Writer
from evostudy.study.store.database import Database


@contextmanager
def copy_of(bucket: Bucket, downloads: Path) -> Iterator[Database]:
    """For reading; it does not disturb a running server."""
    with _empty_database(bucket) as database:
        restored = patiently(lambda: restore(bucket, database, downloads))
        patiently(lambda: notices.obey(bucket, database, restored.listing))
        yield database


@contextmanager
def take_over(bucket: Bucket, downloads: Path) -> Iterator[tuple[Database, Mirror]]:
    """For writing; any other server stops confirming. `downloads` is emptied: erasure cannot reach it."""
    patiently(bucket.check_private)
    with _empty_database(bucket) as database:
        mirror = Mirror(bucket, Writer(bucket, database, downloads))
        shutil.rmtree(downloads)
        downloads.mkdir()
        Keys.of(database)
        mirror.start()
        with closing(mirror):
            yield database, mirror


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="evostudy-") as folder:
        yield Path(folder)


@contextmanager
def _empty_database(bucket: Bucket) -> Iterator[Database]:
    with scratch_folder() as folder, closing(Database(folder)) as database:
        database.location = bucket.address
        yield database
