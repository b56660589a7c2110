import os
from contextlib import ExitStack, closing
from importlib.util import find_spec

import pytest

from evostudy.study.file.reading import load_study
from evostudy.study.host import Host
from evostudy.study.store.database import Database
from tests.postgres import PROGRAMS, Postgres


@pytest.fixture(scope="session")
def postgres():
    if not (PROGRAMS and find_spec("psycopg")):
        give_up = pytest.fail if os.environ.get("EVOSTUDY_NEEDS_POSTGRES") else pytest.skip
        give_up("needs Debian's postgresql package and the postgres extra")
    # The tests crash processes, not the machine.
    with closing(Postgres(fsync="off")) as server:
        yield server


@pytest.fixture(params=["sqlite", "postgres"])
def location(request, tmp_path):
    if request.param == "sqlite":
        return tmp_path / "data"
    # A default that some administrators choose; under it, a lock alone does not keep allocation atomic.
    return request.getfixturevalue("postgres").new_database("-c default_transaction_isolation=serializable")


@pytest.fixture
def hosts_at():
    with ExitStack() as stack:
        yield lambda location, path, count=1: [
            stack.enter_context(closing(Host(load_study(path, ()), Database(location)))) for _ in range(count)
        ]
