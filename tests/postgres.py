"""Debian's PostgreSQL in a temporary folder, on a port of its own."""

import itertools
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import quote

from tests.serving import free_port

PROGRAMS = max(Path("/usr/lib/postgresql").glob("*/bin"), default=None)
# PostgreSQL refuses to run as root.
USER = "nobody" if os.geteuid() == 0 else None


class Postgres:
    def __init__(self, *, fsync="on"):
        self._fsync = fsync
        self._folder = Path(tempfile.mkdtemp(prefix="evostudy-postgres-"))
        self._port = free_port()
        self._numbers = itertools.count()
        if USER:
            shutil.chown(self._folder, USER)
        self._run("initdb", "--no-sync", "--auth=trust", "--username=study", "--encoding=UTF8", "--no-locale")
        self.start()

    def start(self):
        options = f"-p {self._port} -c listen_addresses=127.0.0.1 -c unix_socket_directories=''"
        self._run("pg_ctl", "start", "--wait", "--log=log", "-o", f"{options} -c fsync={self._fsync}")

    def crash(self):
        """Without a checkpoint, so the next start has to recover."""
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate")

    def new_database(self, options=""):
        """The URL of an empty schema, which stands for a database and is far quicker to make and delete."""
        import psycopg

        name, address = f"study{next(self._numbers)}", f"postgresql://study@127.0.0.1:{self._port}/postgres"
        with psycopg.connect(address) as connection:
            connection.execute(f"CREATE SCHEMA {name}")
        return f"{address}?options={quote(f'-c search_path={name} {options}')}"

    def close(self):
        if (self._folder / "data" / "postmaster.pid").exists():
            self.crash()
        shutil.rmtree(self._folder)

    def _run(self, program, *arguments):
        command = [PROGRAMS / program, *arguments, "-D", "data"]
        subprocess.run(
            command, cwd=self._folder, user=USER, check=True, stdout=subprocess.DEVNULL, timeout=120
        )
