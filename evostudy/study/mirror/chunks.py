"""Rows of the database as files. Each chunk has one owner: a participant, or the study."""

import zlib
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import sqlalchemy as sql

from evostudy.study.store import tables
from evostudy.study.store.codec import pack, unpack
from evostudy.study.store.log import STUDY, Log


def encode(data: Any) -> bytes:
    """Compressed, which also gives it a checksum."""
    return zlib.compress(pack(data), 1)


def decode(content: bytes) -> Any:
    return unpack(zlib.decompress(content))


@dataclass
class Extent:
    """How much an owner has. Rows are only ever added, until the owner is erased."""

    identity: Any = None
    """Differs for a pilot who was discarded and enrolled again, and for a study whose secrets changed."""
    is_resting: bool = False
    streams: dict[str, int] = field(default_factory=dict)
    blobs: set[str] = field(default_factory=set)

    def continues(self, earlier: "Extent") -> bool:
        has_grown = all(self.streams.get(name, 0) >= length for name, length in earlier.streams.items())
        return self.identity == earlier.identity and has_grown and self.blobs >= earlier.blobs


def survey(log: Log) -> dict[str, Extent]:
    """Reads indexes only, never an event."""
    people, events, blobs = tables.participants.c, tables.events.c, tables.blobs.c
    run = log.connection.execute
    extents: dict[str, Extent] = defaultdict(Extent)
    for id, enrolled_at, status in run(sql.select(people.id, people.enrolled_at, people.status)):
        extents[id] = Extent(enrolled_at, is_resting=status != "active")
    extents[STUDY] = Extent(log.secrets())
    for stream, length in run(sql.select(events.stream, sql.func.max(events.number)).group_by(events.stream)):
        person = stream.partition("/")[0]
        extents[person if person in extents else STUDY].streams[stream] = length
    for owner, id in run(sql.select(blobs.owner, blobs.id)):
        extents[owner].blobs.add(id)
    return dict(extents)


def cut(log: Log, owner: str, since: Extent, until: Extent) -> bytes:
    events, blobs, people = tables.events, tables.blobs, tables.participants
    queries = [
        *(
            (events, (events.c.stream == stream) & (events.c.number > since.streams.get(stream, 0)))
            for stream in until.streams
        ),
        (blobs, (blobs.c.owner == owner) & blobs.c.id.in_(until.blobs - since.blobs)),
        (tables.secrets, sql.true()) if owner == STUDY else (people, people.c.id == owner),
    ]
    rows: dict[str, list[Any]] = defaultdict(list)
    for table, condition in queries:
        rows[table.name] += map(dict, log.connection.execute(table.select().where(condition)).mappings())
    return encode(rows)


def insert(log: Log, chunks: list[dict[str, Any]]) -> None:
    """One owner's chunks, in order. Each repeats the owner's row or the secrets, of which the last counts."""
    for table in (tables.events, tables.blobs, tables.participants, tables.secrets):
        counted = chunks if table in (tables.events, tables.blobs) else chunks[-1:]
        if rows := [row for chunk in counted for row in chunk.get(table.name, ())]:
            log.connection.execute(table.insert(), rows)
