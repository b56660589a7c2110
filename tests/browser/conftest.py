import os
import shutil

import pytest

from tests.browser.walking import FLAGS, LAPTOP, PATIENCE_MS, Tab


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
