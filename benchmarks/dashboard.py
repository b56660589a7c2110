"""Times the dashboard in Chromium on a large study: python -m benchmarks.dashboard

The people are copies of two simulated participants of the demo, with whole logs and no pictures.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path

import httpx
import psutil
from playwright.sync_api import Page, sync_playwright

from evostudy.study.file.reading import load_study
from evostudy.study.host import Host
from evostudy.study.participant import public_id
from evostudy.study.pilot import run_pilot
from evostudy.study.store.database import FILE_NAME, Database
from tests.browser.walking import FLAGS
from tests.serving import free_port

PASSWORD = "a benchmark's password"


def fill(folder: Path, count: int) -> None:
    with closing(Host(load_study("demo", ()), Database(folder))) as host:
        run_pilot(host.study, host.answer_here, count=2, seed=0)
        with host.database.write() as log:
            models = [(row, log.events(row.id), log.snapshot(row.id)) for row in log.participants()]
            for index in range(count):
                row, events, snapshot = models[index % len(models)]
                own = {"id": public_id(str(index)), "pool": "real"}
                events[0].data["outcome"] |= own
                for event in events:
                    event.data["wait_ms"] = 100
                log.add_participant(row._asdict() | own)
                log.append(own["id"], events)
                log.save_snapshot(own["id"], snapshot | own)


def wait_for(url: str) -> None:
    with httpx.Client() as client:
        for _ in range(1200):
            try:
                client.get(url).raise_for_status()
                return
            except httpx.HTTPError:
                time.sleep(0.05)
    raise SystemExit(f"nothing answers at {url}")


def walk(page: Page, url: str, count: int, server: psutil.Process) -> None:
    def timed(name: str, action: Callable[[], object], *selectors: str) -> None:
        started, cpu = time.perf_counter(), sum(server.cpu_times()[:2])
        action()
        for selector in selectors:
            page.wait_for_function(
                "([selector, text]) => document.querySelector(selector)?.textContent.includes(text)",
                arg=selector.split(" = "),
            )
        spent = sum(server.cpu_times()[:2]) - cpu
        print(f"{name:44}{time.perf_counter() - started:6.2f} s, server CPU {spent:.2f} s")

    def tab(name: str) -> Callable[[], None]:
        return page.get_by_role("tab", name=name).click

    overview = (f".tile .figure = {count}", "#flow = All enrolled", "#pace = Period 2", "#waits = 100 ms")
    page.goto(url + "dashboard/")
    page.get_by_label("Password").press_sequentially(PASSWORD, delay=100)
    timed("First login, with an empty browser cache", lambda: page.keyboard.press("Enter"), *overview)
    for _ in range(2):
        timed("Opening it again", page.reload, *overview)
    timed("The list of people", tab("People"), "#people = Finished")
    timed(
        "One person",
        page.locator("#people .virtual-row").get_by_text("Finished").first.click,
        "#person = Period 2",
    )
    tab("Results")()
    page.wait_for_selector("#reveal h2")
    button = page.get_by_role("button", name="Reveal outcomes")
    timed("Outcomes by condition", lambda: button.is_visible() and button.click(), "#outcomes = ±")
    timed("Left open for two refreshes", lambda: page.wait_for_timeout(10_000))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-n", type=int, default=2_000, help="how many people")
    parser.add_argument("--data", type=Path, help="keeps the people here for the next run")
    arguments = parser.parse_args()
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        folder = arguments.data or scratch / "data"
        if not (folder / FILE_NAME).exists():
            fill(folder, arguments.n)
        print(f"{arguments.n} people, {(folder / FILE_NAME).stat().st_size / 1e6:.0f} MB")

        def start(*command: object) -> subprocess.Popen[bytes]:
            quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            env = os.environ | {"EVOSTUDY_PASSWORD": PASSWORD}
            process = stack.enter_context(subprocess.Popen([*map(str, command)], env=env, **quiet))
            stack.callback(process.terminate)
            return process

        port, control, started = free_port(), free_port(), time.perf_counter()
        server = start(sys.executable, "-m", "evostudy", "serve", "--data", folder, "--port", port)
        wait_for(url := f"http://127.0.0.1:{port}/")
        print(f"{'From the command to the participant page':44}{time.perf_counter() - started:6.2f} s")
        # Started here and not by Playwright, so that it runs at the benchmark's priority.
        profile = [f"--user-data-dir={scratch / 'profile'}", f"--remote-debugging-port={control}"]
        start(shutil.which("chromium"), "--headless", "--no-sandbox", "--disable-gpu", *FLAGS, *profile)
        wait_for(f"http://127.0.0.1:{control}/json/version")
        browser = stack.enter_context(sync_playwright()).chromium.connect_over_cdp(
            f"http://127.0.0.1:{control}"
        )
        walk(browser.contexts[0].new_page(), url, arguments.n, psutil.Process(server.pid))


if __name__ == "__main__":
    main()
