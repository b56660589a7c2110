"""The demo study in Chromium: start-up, click to twenty pictures painted, and the server's memory.

python -m benchmarks.click [--rounds N] [--population N]
"""

import argparse
import shutil
import tempfile
import time

import httpx
import numpy as np
import psutil
from playwright.sync_api import Browser, sync_playwright

from tests.browser.walking import FLAGS, LAPTOP, Tab
from tests.serving import Server

# The last pick and the click happen in one script, so that "at once" leaves no time to render ahead.
ROUND = """async ([picks, pause]) => {
  const tiles = document.querySelectorAll(".choice");
  for (const pick of picks) tiles[pick].click();
  if (pause) await new Promise((resolve) => setTimeout(resolve, pause));
  const screen = document.querySelector(".screen");
  const start = performance.now();
  document.querySelector("[data-part=next]").click();
  await new Promise((resolve) => new MutationObserver(resolve).observe(screen, { attributes: true }));
  return performance.now() - start;
}"""


def waits(browser: Browser, url: str, *, rounds: int, population: int, pause_ms: int) -> list[float]:
    """Half the rounds in each arm's first condition, so that both methods are timed."""
    rng, measured = np.random.default_rng(0), []
    for arm in ("AB", "BA"):
        with browser.new_context(**LAPTOP) as context:
            page = Tab(context, f"{url}?preview=&arm={arm}").go_on().page
            for _ in range(rounds // 2):
                picks = rng.choice(population, 3, replace=False).tolist()
                measured.append(page.evaluate(ROUND, [picks, pause_ms]))
    return measured


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=20, help="with a pause; three times as many without")
    parser.add_argument("--population", type=int, default=20)
    arguments = parser.parse_args()
    settings = ["practice=false", "generations=200", f"population={arguments.population}"]
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        start = time.perf_counter()
        server = Server("demo", folder, *settings).start()
        try:
            httpx.get(server.url).raise_for_status()
            print(f"From `serve` to its first page: {time.perf_counter() - start:.1f} s")
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
            for label, rounds, pause_ms in [
                ("at once", 3 * arguments.rounds, 0),
                ("3 s later", arguments.rounds, 3000),
            ]:
                measured = waits(
                    browser, server.url, rounds=rounds, population=arguments.population, pause_ms=pause_ms
                )
                median, p95 = np.percentile(measured, [50, 95])
                print(
                    f"Next pressed {label}: median {median:.0f} ms, p95 {p95:.0f} ms, {len(measured)} rounds"
                )
            print(f"Server: {psutil.Process(server.process.pid).memory_info().rss / 1e6:.0f} MB")
        finally:
            server.kill()


if __name__ == "__main__":
    main()
