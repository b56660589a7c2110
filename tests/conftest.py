import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from tests.browser.walking import FLAGS, LAPTOP, PATIENCE_MS, Tab
from tests.serving import Server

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
        options.setdefault("env", os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])})
        result = subprocess.run(command, capture_output=True, text=True, **options)
        assert not check or result.returncode == 0, result.stderr
        return result

    return run


@pytest.fixture
def serve(tmp_path):
    """serve(study, "key=value", ...) starts a server that is killed when the test ends."""
    servers = []

    def start(study, *settings, **options):
        servers.append(Server(study, tmp_path / f"server{len(servers)}", *settings, **options))
        return servers[-1].start()

    yield start
    for server in servers:
        server.kill()


@pytest.fixture
def host(tmp_path):
    """host(study, "key=value", ...) answers requests in this process. Calls in one test share their data."""
    from evostudy.study.file.reading import load_study
    from evostudy.study.host import Host
    from evostudy.study.store.database import Database

    hosts = []

    def start(study, *settings, data="data"):
        hosts.append(Host(load_study(study, settings), Database(tmp_path / data)))
        return hosts[-1]

    yield start
    for each in hosts:
        each.close()


@pytest.fixture(scope="session")
def chromium():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        stop = pytest.fail if os.environ.get("EVOSTUDY_NEEDS_BROWSER") else pytest.skip
        stop("needs Chromium on PATH; on Debian, `apt-get install chromium`")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=FLAGS)
        yield browser
        browser.close()


@pytest.fixture
def visit(chromium):
    """visit(url, **context options) opens a fresh browser. Script errors and other hosts fail the test."""
    tabs = []

    def open_tab(url, **options):
        tabs.append(Tab(chromium.new_context(**LAPTOP | options), url))
        return tabs[-1]

    yield open_tab
    for tab in tabs:
        tab.page.context.close()
    assert [fault for tab in tabs for fault in tab.faults] == []
