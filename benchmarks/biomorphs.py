"""The immune filter and the judge screen, against their targets."""

import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from playwright.sync_api import sync_playwright
from scipy.spatial import KDTree

from evostudy.engine.media.base import Genomes
from evostudy.engine.media.biomorph import Biomorph
from evostudy.engine.methods.immune.filter import Detectors, ImmuneFilter
from evostudy.engine.methods.immune.simulation import Taste, first_visit
from tests.browser.walking import FLAGS, LAPTOP, Tab
from tests.serving import Server

MEDIUM = Biomorph()
IMMUNE = ImmuneFilter(MEDIUM)
RNG = np.random.default_rng(7)
PRESSES = 150
NETWORK = {"offline": False, "latency": 300, "downloadThroughput": 500_000, "uploadThroughput": 125_000}

# From the key event to just after the first frame that holds another figure, fully loaded.
TIME_KEYS = """() => {
  window.delays = [];
  const image = document.querySelector(".judge img");
  addEventListener("keydown", async (event) => {
    const before = image.src;
    do await new Promise(requestAnimationFrame);
    while (image.src === before || !image.complete);
    setTimeout(() => delays.push(performance.now() - event.timeStamp));
  }, true);
}"""


def timed(label: str, work: Callable[[], Any], *, repeats: int = 1) -> Any:
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - start)
    print(f"{label:<62}{np.median(seconds) * 1000:9.1f} ms")
    return result


def survivors_by_tree(detectors: Detectors, count: int) -> Genomes:
    """The best alternative from a library: rejection sampling against SciPy's k-d tree."""
    scale = IMMUNE.radius + 0.5
    tree, found = KDTree(detectors / scale), MEDIUM.sample(0, RNG)
    while len(found) < count:
        candidates = MEDIUM.sample(2048, RNG)
        nearest, _ = tree.query(candidates / scale, p=np.inf, distance_upper_bound=1)
        found = np.concatenate([found, candidates[np.isinf(nearest)]])
    return found[:count]


def reject_until_nothing_is_left(detectors: Detectors) -> Detectors:
    """An irregular cover that only just closes, which is the hard case for a proof."""
    while len(detectors) < 4500:
        detectors = np.concatenate([detectors, IMMUNE.survivors(detectors, 250, RNG).genomes])
    while len(gaps := IMMUNE.gaps(detectors)[0]):
        corners = RNG.permutation(gaps[:, 0])[:200]
        detectors = np.concatenate(
            [detectors, MEDIUM.clip(corners + RNG.uniform(-1, 1, corners.shape) * IMMUNE.radius)]
        )
    return detectors


def filtering() -> None:
    IMMUNE.warm_up()
    people = [first_visit(IMMUNE, Taste.random(RNG), RNG)[0] for _ in range(20)]
    group = np.concatenate(people)
    timed(
        "50 survivors, group of 7", lambda: IMMUNE.survivors(np.concatenate(people[:7]), 50, RNG), repeats=9
    )
    timed("50 survivors, group of 20 (target 100 ms)", lambda: IMMUNE.survivors(group, 50, RNG), repeats=9)
    timed("  the same with SciPy's k-d tree", lambda: survivors_by_tree(group, 50), repeats=3)
    covers = {"just closed": reject_until_nothing_is_left(group), "at random": MEDIUM.sample(200_000, RNG)}
    for name, cover in covers.items():
        label = f"Empty consensus, {len(cover):,} detectors {name} (target 2 s)"
        answer = timed(label, lambda cover=cover: IMMUNE.survivors(cover, 50, RNG))
        print(f"  answer: {answer.verdict}")
    errors = [abs(IMMUNE.coverage(own) - IMMUNE.exact_coverage(own)) for own in people[:5]]
    print(f"Largest error of coverage among 5 people (target 0.5 points){max(errors) * 100:11.2f} points")
    figures = MEDIUM.sample(1000, RNG)
    timed("1,000 figures as SVG", lambda: MEDIUM.render_files(figures), repeats=3)
    timed("1,000 figures as pixels", lambda: MEDIUM.render(figures), repeats=3)


def screen(folder: Path) -> None:
    server = Server("biomorphs", folder, "practice=false").start()
    try:
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
            page = Tab(browser.new_context(**LAPTOP), server.url).go_on().page
            network = page.context.new_cdp_session(page)
            network.send("Network.enable")
            network.send("Network.emulateNetworkConditions", NETWORK)
            page.evaluate(TIME_KEYS)
            for _ in range(PRESSES):
                page.keyboard.press("f" if RNG.random() < 0.6 else "j")
                time.sleep(0.08)
            page.wait_for_function(f"delays.length === {PRESSES}")
            median, slow = np.percentile(page.evaluate("delays"), [50, 95])
    finally:
        server.kill()
    print(f"Key to next figure, {PRESSES} presses in training, {NETWORK['latency']} ms network delay")
    print(f"  median {median:.1f} ms, p95 {slow:.1f} ms (target 50 ms)")


if __name__ == "__main__":
    filtering()
    with tempfile.TemporaryDirectory() as data:
        screen(Path(data))
