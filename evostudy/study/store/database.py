"""Opens a study's database and brings it to the current format."""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any

import sqlalchemy as sql

from evostudy.common.errors import UserError
from evostudy.study.store.log import Log

FORMAT = "1"
FILE_NAME = "study.sqlite"
POSTGRES_LOCK = 0x45564F


class Database:
    def __init__(self, location: Path | str) -> None:
        """`location` is a data folder, or a PostgreSQL URL."""
        self.is_sqlite = isinstance(location, Path)
        self._engine = _sqlite(location) if isinstance(location, Path) else _postgres(location)
        self.location = str(location if self.is_sqlite else self._engine.url)
        """For people to read; a password is starred out."""
        # SQLite has one writer and makes the others sleep and retry; a lock wakes them at once.
        self._writer: AbstractContextManager[Any] = threading.Lock() if self.is_sqlite else nullcontext()
        try:
            self._migrate()
        except sql.exc.DatabaseError as error:
            raise UserError(f"the study's data at {self.location} cannot be opened: {error.orig}") from error

    @contextmanager
    def read(self) -> Iterator[Log]:
        with self._engine.connect() as connection:
            yield Log(connection)

    @contextmanager
    def write(self, *, exclusive: bool = False) -> Iterator[Log]:
        """One transaction. An exclusive one also waits for every other exclusive one, in any process."""
        with self._writer, self._engine.begin() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            elif exclusive:
                connection.execute(sql.select(sql.func.pg_advisory_xact_lock(POSTGRES_LOCK)))
            yield Log(connection)

    def scrub(self) -> None:
        """Erased rows linger in SQLite's write-ahead file until it is emptied."""
        if self.is_sqlite:
            with self._writer, self._engine.connect() as connection:
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self._engine.dispose()

    def _migrate(self) -> None:
        with self.write(exclusive=True) as log:
            if sql.inspect(log.connection).has_table("alembic_version"):
                stored = log.connection.exec_driver_sql(
                    "SELECT version_num FROM alembic_version"
                ).scalar_one()
                if stored == FORMAT:
                    return
                if int(stored) > int(FORMAT):
                    raise UserError(
                        f"this data has format {stored}, from a newer EvoStudy; upgrade to open it"
                    )
            from alembic import command, config

            settings = config.Config(attributes={"connection": log.connection})
            settings.set_main_option("script_location", "evostudy.study.store:migrations")
            command.upgrade(settings, FORMAT)


def _sqlite(folder: Path) -> sql.Engine:
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    url = sql.URL.create("sqlite", database=str(folder / FILE_NAME))
    engine = sql.create_engine(url, connect_args={"timeout": 60}, pool_size=8, max_overflow=-1)

    @sql.event.listens_for(engine, "connect")
    def configure(connection: Any, record: Any) -> None:
        # FULL: a commit survives a power cut, not only a killed process.
        connection.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON")

    return engine


def _postgres(url: str) -> sql.Engine:
    return sql.create_engine(sql.make_url(url).set(drivername="postgresql+psycopg"), pool_pre_ping=True)
