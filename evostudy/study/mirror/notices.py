"""Withdrawals and reveals, which hold whichever machine recorded them."""

import secrets
import tempfile
from pathlib import Path
from typing import Any

import sqlalchemy as sql

from evostudy.study import oversight
from evostudy.study.mirror import chunks, layout
from evostudy.study.mirror.bucket import Bucket, patiently
from evostudy.study.store import tables
from evostudy.study.store.database import Database
from evostudy.study.store.log import STUDY, Event, Log, tombstone
from evostudy.study.study import Study


def tombstones(log: Log) -> dict[str, str]:
    query = sql.select(tables.tombstones.c.digest, tables.tombstones.c.pool)
    return {row.digest: row.pool for row in log.connection.execute(query)}


def post_reveal(bucket: Bucket, copy: Database, study: Study, how: str) -> None:
    """Logs a reveal in a copy of the study, and leaves it in the bucket for the server to log as well."""
    with copy.read() as log:
        before = log.length(STUDY)
    oversight.reveal(copy, study, how)
    with copy.read() as log:
        events = log.events(STUDY)[before:]
    if events:
        path = f"{layout.REVEALS}{events[-1].time:.3f}-{secrets.token_hex(4)}"
        patiently(lambda: bucket.write({path: chunks.encode([vars(event) for event in events])}))


def obey(bucket: Bucket, database: Database, listing: dict[str, Any]) -> bool:
    """Whether any notice was news to this database."""
    with database.read() as log:
        known = tombstones(log)
        withdrawals = {key: pool for key, pool in layout.withdrawals(listing).items() if key not in known}
        ids = {tombstone(row.id): row.id for row in log.participants()} if withdrawals else {}
        reveals = [name for name in layout.under(layout.REVEALS, listing) if not log.has_action(STUDY, name)]
    for digest, pool in withdrawals.items():
        if digest in ids:
            oversight.withdraw(database, ids[digest], pool)
        else:
            with database.write() as log:
                log.add_tombstone(digest, pool)
    for name in reveals:
        with tempfile.TemporaryDirectory() as folder:
            [path] = bucket.download([listing[layout.REVEALS + name]], Path(folder))
            events = chunks.decode(path.read_bytes())
        with database.write(exclusive=True) as log:
            for event in events:
                log.append(STUDY, [Event(**event | {"number": log.length(STUDY) + 1, "action_id": name})])
    return bool(withdrawals or reveals)
