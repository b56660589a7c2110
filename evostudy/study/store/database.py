"""Opens a study's database and brings it to the current format."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import sqlalchemy as sql

from evostudy.common.errors import UserError
from evostudy.study.durability import Unavailable
from evostudy.study.store.log import Log

FORMAT = "1"
FILE_NAME = "study.sqlite"
POSTGRES_LOCK = 0x45564F
POSTGRES_CONNECTIONS = 10
POSTGRES_DEFAULTS = {"connect_timeout": "5", "tcp_user_timeout": "15000", "keepalives_idle": "15"}
"""So that a database machine which vanishes is noticed in seconds. The URL may say otherwise."""
SECONDS_BETWEEN_WARNINGS = 10


class DatabaseAway(Unavailable, UserError):
    """A browser tries again; a command ends with the message."""


class Database:
    def __init__(self, location: Path | str) -> None:
        """`location` is a data folder, or a PostgreSQL URL."""
        self.address = location
        """For opening it again in another process. It may hold a password."""
        self.is_sqlite = isinstance(location, Path)
        self._engine = _sqlite(location) if isinstance(location, Path) else _postgres(location)
        self.location = str(location if self.is_sqlite else self._engine.url)
        """For people to read; a password is starred out."""
        # SQLite makes other writers sleep and retry, and in PostgreSQL each would wait on a connection that
        # people in a task need. A lock does neither.
        self._writer = threading.Lock()
        self._sharer = threading.Lock()
        self._to_share: deque[tuple[Callable[[Log], bool], Future[bool]]] = deque()
        # In both databases each query sees the last commit, and a reader holds nothing between queries.
        self._reader = (
            self._engine if self.is_sqlite else self._engine.execution_options(isolation_level="AUTOCOMMIT")
        )
        self._warned_at = time.monotonic()
        try:
            self._migrate()
        except (DatabaseAway, sql.exc.DatabaseError) as error:
            cause = _cause(error.__cause__ if isinstance(error, DatabaseAway) else error)
            raise UserError(f"the study's data at {self.location} cannot be opened: {cause}") from error
        self._warned_at -= SECONDS_BETWEEN_WARNINGS

    @contextmanager
    def read(self) -> Iterator[Log]:
        with self._noticing_absence(), self._reader.connect() as connection:
            yield Log(connection)

    @contextmanager
    def write(self, *, exclusive: bool = False) -> Iterator[Log]:
        """One transaction. An exclusive one also waits for every other exclusive one, in any process."""
        turn = self._writer if self.is_sqlite or exclusive else nullcontext()
        with self._noticing_absence(), turn, self._engine.begin() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            elif exclusive:
                connection.execute(sql.select(sql.func.pg_advisory_xact_lock(POSTGRES_LOCK)))
            yield Log(connection)

    def write_with_others(self, work: Callable[[Log], bool]) -> bool:
        """Returns what `work` did, once it is committed. Work that returns False must have changed nothing.

        SQLite waits for the disk at each commit, one writer at a time, so all who queued meanwhile share the
        next one, and fail together. PostgreSQL shares that wait by itself.
        """
        if not self.is_sqlite:
            with self.write() as log:
                return work(log)
        own: Future[bool] = Future()
        self._to_share.append((work, own))
        with self._sharer:
            if not own.done():
                self._write_all([self._to_share.popleft() for _ in range(len(self._to_share))])
        return own.result()

    def _write_all(self, jobs: list[tuple[Callable[[Log], bool], Future[bool]]]) -> None:
        try:
            with self.write() as log:
                results = [work(log) for work, _ in jobs]
        except BaseException as error:
            for _, future in jobs:
                future.set_exception(error)
        else:
            for (_, future), result in zip(jobs, results, strict=True):
                future.set_result(result)

    def scrub(self) -> None:
        """Erased rows linger in SQLite's write-ahead file until it is emptied."""
        if self.is_sqlite:
            with self._noticing_absence(), self._writer, self._engine.connect() as connection:
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _noticing_absence(self) -> Iterator[None]:
        """A full disk or a lock that is not released counts too: trying again later is the remedy for all."""
        try:
            yield
        except (sql.exc.DBAPIError, sql.exc.TimeoutError) as error:
            is_passing = isinstance(error, sql.exc.OperationalError | sql.exc.TimeoutError)
            if not (is_passing or getattr(error, "connection_invalidated", False)):
                raise
            message = f"the database at {self.location} is unavailable: {_cause(error)}"
            if time.monotonic() > self._warned_at + SECONDS_BETWEEN_WARNINGS:
                self._warned_at = time.monotonic()
                logging.getLogger(__name__).warning(message)
            raise DatabaseAway(message) from error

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


def _cause(error: BaseException | None) -> str:
    """The driver's words, without the query, whose values may be a participant's answers."""
    return str(getattr(error, "orig", error)).partition("\n")[0]


def _sqlite(folder: Path) -> sql.Engine:
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    url = sql.URL.create("sqlite", database=str(folder / FILE_NAME))
    engine = sql.create_engine(url, connect_args={"timeout": 60}, pool_size=8, max_overflow=-1)

    @sql.event.listens_for(engine, "connect")
    def configure(connection: Any, record: Any) -> None:
        # FULL: a commit survives a power cut, not only a killed process.
        connection.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON")

    return engine


def _postgres(address: str) -> sql.Engine:
    try:
        url = sql.make_url(address)
    except (sql.exc.ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() not in ("postgres", "postgresql"):
        raise UserError("DATABASE_URL must have the form postgresql://USER:PASSWORD@HOST/DATABASE")
    try:
        engine = sql.create_engine(
            url.set(drivername="postgresql+psycopg"),
            connect_args={key: value for key, value in POSTGRES_DEFAULTS.items() if key not in url.query},
            # Under a stricter default, a transaction would not see what the one that it waited for wrote.
            isolation_level="READ COMMITTED",
            pool_size=POSTGRES_CONNECTIONS,
            max_overflow=0,
            pool_timeout=10,
            pool_pre_ping=True,
        )
    except ImportError as error:
        raise UserError("PostgreSQL needs a driver: pip install 'evostudy[postgres]'") from error

    @sql.event.listens_for(engine, "connect")
    def configure(connection: Any, record: Any) -> None:
        # A server that freezes in a transaction must not keep its locks from the others.
        connection.execute("SET idle_in_transaction_session_timeout = '30s'")
        connection.commit()

    return engine
