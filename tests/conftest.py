import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs other people's data, which is kept in ../shared/data and not in this repository")
    return folder


@pytest.fixture(scope="session")
def evostudy():
    """Runs the command line in a process of its own, as a user would."""

    def run(*arguments, check=True, **options):
        command = [sys.executable, "-m", "evostudy", *map(str, arguments)]
        result = subprocess.run(command, capture_output=True, text=True, **options)
        assert not check or result.returncode == 0, result.stderr
        return result

    return run
