import hashlib
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sql
from sqlalchemy.dialects import postgresql, sqlite

from evostudy.study.store import tables
from evostudy.study.store.codec import pack, unpack

STUDY = "study"
"""The stream of the study's own events, and the owner of its own blobs."""


@dataclass(frozen=True)
class Event:
    number: int
    action_id: str
    kind: str
    time: float
    data: dict[str, Any]


def review_stream(participant: str) -> str:
    """The experimenter's decisions about a person; apart from their own stream, which their browser leads."""
    return f"{participant}/review"


def tombstone(participant: str) -> str:
    return hashlib.sha256(participant.encode()).hexdigest()


# Every click runs these, and building a query takes longer than running it.
_events, _people, _blobs = tables.events.c, tables.participants.c, tables.blobs.c
_EVENTS = (
    sql.select(_events.number, _events.action_id, _events.kind, _events.time, _events.data)
    .where(_events.stream == sql.bindparam("stream"))
    .order_by(_events.number)
)
_APPEND = tables.events.insert()
_ADVANCE = tables.participants.update().where(
    _people.id == sql.bindparam("participant"), _people.number == sql.bindparam("expected")
)
_SNAPSHOT = sql.select(tables.snapshots.c.data).where(tables.snapshots.c.stream == sql.bindparam("stream"))
_SAVE_SNAPSHOT = sql.text(
    "INSERT INTO snapshots (stream, data) VALUES (:stream, :data) "
    "ON CONFLICT (stream) DO UPDATE SET data = excluded.data"
)
_BLOBS = sql.select(_blobs.id, _blobs.content).where(_blobs.owner == sql.bindparam("owner"))
_NAMED_BLOBS = _BLOBS.where(_blobs.id.in_(sql.bindparam("ids", expanding=True)))
_KEEP = sql.text(
    "INSERT INTO blobs (owner, id, content) VALUES (:owner, :id, :content) ON CONFLICT DO NOTHING"
)
_TOMBSTONE = sql.select(tables.tombstones.c.pool).where(tables.tombstones.c.digest == sql.bindparam("digest"))


class Log:
    """The queries of one connection."""

    def __init__(self, connection: sql.Connection) -> None:
        self.connection = connection

    def events(self, stream: str) -> list[Event]:
        rows = self.connection.execute(_EVENTS, {"stream": stream}).all()
        return [Event(number, id, kind, time, unpack(data)) for number, id, kind, time, data in rows]

    def length(self, stream: str) -> int:
        table = tables.events
        last = sql.select(sql.func.max(table.c.number)).where(table.c.stream == stream)
        return self.connection.scalar(last) or 0

    def has_action(self, stream: str, action_id: str) -> bool:
        table = tables.events
        found = sql.exists().where(table.c.stream == stream, table.c.action_id == action_id)
        return bool(self.connection.scalar(sql.select(found)))

    def append(self, stream: str, events: Sequence[Event]) -> None:
        rows = [{**vars(event), "stream": stream, "data": pack(event.data)} for event in events]
        self.connection.execute(_APPEND, rows)

    def note(self, stream: str, kind: str, data: dict[str, Any], *, action_id: str = "") -> None:
        """Adds an event to a stream that no browser leads. Needs an exclusive transaction."""
        self.append(stream, [Event(self.length(stream) + 1, action_id, kind, time.time(), data)])

    def participants(self, pool: str | None = None) -> Sequence[sql.Row[Any]]:
        table = tables.participants
        query = table.select().order_by(table.c.enrolled_at, table.c.id)
        return self.connection.execute(query if pool is None else query.where(table.c.pool == pool)).all()

    def has_participants(self, pool: str | None = None) -> bool:
        table = tables.participants
        query = sql.select(table.c.id).limit(1)
        return bool(self.connection.scalar(query if pool is None else query.where(table.c.pool == pool)))

    def add_participant(self, row: Mapping[str, Any]) -> None:
        self.connection.execute(tables.participants.insert(), {"excluded": False, **row})

    def advance(self, row: Mapping[str, Any], *, expected_number: int) -> bool:
        """False if another request got there first, or the person has withdrawn."""
        changes = {name: value for name, value in row.items() if name not in ("id", "pool")}
        which = {"participant": row["id"], "expected": expected_number}
        return self.connection.execute(_ADVANCE, changes | which).rowcount == 1

    def set_excluded(self, participant: str, excluded: bool) -> bool:
        table = tables.participants
        update = table.update().where(table.c.id == participant).values(excluded=excluded)
        return self.connection.execute(update).rowcount == 1

    def snapshot(self, stream: str) -> Any:
        content = self.connection.scalar(_SNAPSHOT, {"stream": stream})
        return content and unpack(content)

    def save_snapshot(self, stream: str, data: Any) -> None:
        self.connection.execute(_SAVE_SNAPSHOT, {"stream": stream, "data": pack(data)})

    def blobs(self, owner: str, ids: Iterable[str] | None = None) -> dict[str, bytes]:
        query, named = (_BLOBS, {}) if ids is None else (_NAMED_BLOBS, {"ids": list(ids)})
        return dict(self.connection.execute(query, {"owner": owner, **named}).all())

    def keep(self, owner: str, files: Mapping[str, bytes]) -> None:
        if files:
            rows = [{"owner": owner, "id": id, "content": content} for id, content in files.items()]
            self.connection.execute(_KEEP, rows)

    def secrets(self) -> dict[str, str]:
        return {row.name: row.value for row in self.connection.execute(tables.secrets.select())}

    def add_secrets(self, values: Mapping[str, str]) -> None:
        """A secret that exists already keeps its value."""
        rows = [{"name": name, "value": value} for name, value in values.items()]
        self.connection.execute(self._insert(tables.secrets).on_conflict_do_nothing(), rows)

    def erase(self, participant: str) -> None:
        streams = [participant, review_stream(participant)]
        # The participant's row goes first: it is the lock that a step in flight holds or then fails to get.
        for table, condition in [
            (tables.participants, tables.participants.c.id == participant),
            (tables.events, tables.events.c.stream.in_(streams)),
            (tables.snapshots, tables.snapshots.c.stream == participant),
            (tables.blobs, tables.blobs.c.owner == participant),
        ]:
            self.connection.execute(table.delete().where(condition))

    def erase_pool(self, pool: str) -> None:
        for row in self.participants(pool):
            self.erase(row.id)
        self.connection.execute(tables.events.delete().where(tables.events.c.stream.like(f"group/{pool}/%")))

    def add_tombstone(self, digest: str, pool: str) -> None:
        insert = self._insert(tables.tombstones).on_conflict_do_nothing()
        self.connection.execute(insert, {"digest": digest, "pool": pool})

    def has_withdrawn(self, participant: str) -> bool:
        return self.connection.scalar(_TOMBSTONE, {"digest": tombstone(participant)}) is not None

    def withdrawals(self, pool: str) -> int:
        return (
            self.connection.scalar(sql.select(sql.func.count()).where(tables.tombstones.c.pool == pool)) or 0
        )

    def _insert(self, table: sql.Table) -> Any:
        return (sqlite if self.connection.dialect.name == "sqlite" else postgresql).insert(table)
