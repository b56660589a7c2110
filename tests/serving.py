"""A study served by the real command, in a process that a test can kill and start again."""

import csv
import os
import socket
import subprocess
import sys
from pathlib import Path


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def read_csv(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


class Server:
    def __init__(self, study, folder, *settings, env=None):
        self.folder = Path(folder)
        self.data = self.folder / "data"
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}/"
        # The tests' machine may be busy, and no test is about speed.
        self.settings = ["wait_budget_seconds=600", *settings]
        self._study = str(study)
        self._env = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])} | (env or {})
        self.process = None

    def command(self, name, *arguments):
        overrides = [word for setting in self.settings for word in ("--set", setting)]
        return [
            sys.executable,
            "-m",
            "evostudy",
            name,
            self._study,
            "--data",
            self.data,
            *overrides,
            *arguments,
        ]

    def start(self):
        command = self.command("serve", "--port", str(self.port))
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=self._env)
        self.printed = []
        for line in self.process.stdout:
            self.printed.append(line)
            if line.startswith("Data:"):
                return self
        raise AssertionError(f"the server ended with status {self.process.wait()}")

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def restart(self):
        self.kill()
        return self.start()

    def export(self, *flags):
        """Each exported table's rows, by the file's name without .csv."""
        out = self.folder / "export"
        subprocess.run(
            self.command("export", "--out", out, *flags), check=True, env=self._env, stdout=subprocess.PIPE
        )
        return {path.stem: read_csv(path) for path in out.glob("*.csv")}
