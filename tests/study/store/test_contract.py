"""What the study relies on, in SQLite and in PostgreSQL."""

import math
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest
import sqlalchemy as sql
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from evostudy.common.errors import UserError
from evostudy.study.store import tables
from evostudy.study.store.database import Database
from evostudy.study.store.log import Event, review_stream, tombstone


@pytest.fixture
def database(location):
    with closing(Database(location)) as database:
        yield database


def row(id, number=1, **changes):
    return {
        **{"id": id, "pool": "real", "number": number, "sequence": "AB", "target_offset": 0, "step": "end"},
        **{"status": "finished", "enrolled_at": 1.5, "updated_at": 2.5, "expires_at": math.inf},
        **{"group_number": None, **changes},
    }


def fill(log, id, **changes):
    log.add_participant(row(id, **changes))
    log.note(id, "consent", {})
    log.note(review_stream(id), "included", {})
    log.save_snapshot(id, {"number": 1})
    log.keep(id, {"picture": b"\0\xff"})


def test_the_migrations_make_the_tables_that_the_code_uses(database):
    with database.read() as log:
        assert compare_metadata(MigrationContext.configure(log.connection), tables.metadata) == []
        for table in tables.metadata.sorted_tables:
            key = sql.inspect(log.connection).get_pk_constraint(table.name)["constrained_columns"]
            assert key == table.primary_key.columns.keys()


def test_data_from_a_newer_version_is_refused(database, location):
    with database.write() as log:
        log.connection.exec_driver_sql("UPDATE alembic_version SET version_num = '99'")
    with pytest.raises(UserError, match="format 99, from a newer EvoStudy"):
        Database(location)


def test_what_is_written_comes_back_exactly_and_in_order(database):
    data = {"text": "é 🎨\0\r\n'; --", "genes": np.arange(3, dtype=np.float16)}
    with database.write() as log:
        log.append(
            "P1", [Event(number, f"a{number}", "next", 1798912345.1234567, data) for number in (10, 2)]
        )
        log.add_participant(row("P1"))
        log.keep("P1", {"a": bytes(range(256)), "b": b""})
        log.keep("P1", {"a": b"another"})
        log.add_secrets({"seed": "first"})
        log.add_secrets({"seed": "second"})
        log.save_snapshot("P1", [1])
        log.save_snapshot("P1", [2])
    with database.read() as log:
        first, second = log.events("P1")
        assert (first.number, second.number, first.time) == (2, 10, 1798912345.1234567)
        assert (first.data["text"], first.data["genes"].tolist()) == (data["text"], [0, 1, 2])
        assert (log.length("P1"), log.has_action("P1", "a2"), log.has_action("P2", "a2")) == (10, True, False)
        assert log.participants()[0]._asdict() == row("P1", excluded=False)
        assert log.blobs("P1") == {"a": bytes(range(256)), "b": b""}
        assert (log.blobs("P1", ["b", "c"]), log.blobs("P1", []), log.blobs("P2", ["a"])) == (
            {"b": b""},
            {},
            {},
        )
        assert (log.secrets(), log.snapshot("P1"), log.snapshot("P2")) == ({"seed": "first"}, [2], None)


def test_a_transaction_that_fails_leaves_nothing(database):
    with pytest.raises(ZeroDivisionError), database.write() as log:
        fill(log, "P1")
        raise ZeroDivisionError
    with database.read() as log:
        assert (log.participants(), log.events("P1"), log.blobs("P1")) == ([], [], {})


def test_erasure_takes_all_of_one_person_and_nothing_of_another(database):
    with database.write() as log:
        for id, pool in [("P1", "real"), ("P11", "real"), ("P2", "pilot")]:
            fill(log, id, pool=pool)
        log.erase("P1")
        log.erase_pool("pilot")
        for _ in range(2):
            log.add_tombstone(tombstone("P1"), "real")
    with database.read() as log:
        for table, count in [
            (tables.events, 2),
            (tables.blobs, 1),
            (tables.snapshots, 1),
            (tables.participants, 1),
        ]:
            assert [each[0][:3] for each in log.connection.execute(table.select())] == ["P11"] * count
        assert (log.has_withdrawn("P1"), log.has_withdrawn("P11"), log.withdrawals("real")) == (
            True,
            False,
            1,
        )


def test_of_many_who_advance_from_one_number_exactly_one_succeeds(database, location):
    with database.write() as log:
        for id in "ABC":
            log.add_participant(row(id))

    def advance(index):
        changed = row("ABC"[index % 3], 2, step=str(index))
        return (database, other)[index % 2].write_with_others(
            lambda log: log.advance(changed, expected_number=1)
        )

    with closing(Database(location)) as other, ThreadPoolExecutor(12) as pool:
        winners = [index for index, has_won in enumerate(pool.map(advance, range(24))) if has_won]
    with database.read() as log:
        assert sorted(int(each.step) for each in log.participants()) == winners


def test_a_shared_commit_reports_success_only_for_what_it_stored(database):
    start = threading.Barrier(12)

    def write(index):
        def work(log):
            log.keep("P1", {str(index): b"x"})
            return bool(1 / (index % 6))

        start.wait()
        try:
            return database.write_with_others(work)
        except ZeroDivisionError:
            return False

    with ThreadPoolExecutor(12) as pool:
        confirmed = {str(index) for index, is_stored in enumerate(pool.map(write, range(12))) if is_stored}
    with database.read() as log:
        assert log.blobs("P1").keys() == confirmed
    assert not confirmed & {"0", "6"}


def test_servers_that_start_together_take_exclusive_transactions_in_turn(location):
    if not isinstance(location, str):
        Database(location).close()

    def serve(_):
        with closing(Database(location)) as database:
            for _ in range(10):
                with database.write(exclusive=True) as log:
                    log.note("study", "noted", {})

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(serve, range(4)))
    with closing(Database(location)) as database, database.read() as log:
        assert [event.number for event in log.events("study")] == list(range(1, 41))
