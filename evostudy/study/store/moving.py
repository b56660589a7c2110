"""Copies a study's data from one database to another."""

import hashlib
from collections.abc import Iterator, Sequence
from typing import Any

import sqlalchemy as sql

from evostudy.common.errors import UserError
from evostudy.study.store import tables
from evostudy.study.store.codec import pack
from evostudy.study.store.database import Database
from evostudy.study.store.log import Log

ROWS_AT_ONCE = 200


def copy_study(source: Database, target: Database) -> dict[str, int]:
    """Returns each table's number of rows. The copy is read back, and committed only if it is the same."""
    counts = {}
    # Writing to the source keeps it still meanwhile.
    with source.write(exclusive=True) as old, target.write(exclusive=True) as new:
        every_table = tables.metadata.sorted_tables
        if any(new.connection.execute(table.select().limit(1)).first() for table in every_table):
            raise UserError(
                f"{target.location} has data already, so nothing was moved; give an empty database"
            )
        for table in every_table:
            sent = Checksum()
            for rows in _rows(old, table):
                new.connection.execute(table.insert(), [row._asdict() for row in rows])
                sent.add(rows)
            arrived = Checksum()
            for rows in _rows(new, table):
                arrived.add(rows)
            if vars(arrived) != vars(sent):
                raise UserError(f"the copy of `{table.name}` differs from the original, so nothing was moved")
            counts[table.name] = sent.count
    return counts


class Checksum:
    """Of rows in any order, since databases sort text differently."""

    def __init__(self) -> None:
        self.count = self.total = 0

    def add(self, rows: Sequence[sql.Row[Any]]) -> None:
        self.count += len(rows)
        self.total += sum(int.from_bytes(hashlib.sha256(pack(list(row))).digest()) for row in rows)


def _rows(log: Log, table: sql.Table) -> Iterator[Sequence[sql.Row[Any]]]:
    with log.connection.execute(table.select().execution_options(yield_per=ROWS_AT_ONCE)) as result:
        yield from result.partitions()
