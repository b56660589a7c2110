"""The wait between screens in Chromium, the cost of its parts, and Thompson sampling against IGA-T."""

import shutil
import tempfile
import time
import warnings
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
from playwright.sync_api import Page, sync_playwright
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor

from evostudy.app.server import launch
from evostudy.engine.media.base import Medium
from evostudy.engine.media.batik.medium import Batik
from evostudy.engine.methods.iga import surrogate
from evostudy.engine.methods.iga.variants import IgaT
from evostudy.engine.methods.thompson import Thompson
from evostudy.study.file.reading import load_study
from evostudy.study.host import Host
from evostudy.study.store.database import Database
from evostudy.study.tasks.rate.raters import HELD_OUT, RATERS
from evostudy.study.tasks.rate.simulation import comparison

RATERS_PER_KIND = 20
SCREENS = 29
READY = ".screen[aria-busy=false]"
RATE_AND_WAIT = """async () => {
  for (const input of document.querySelectorAll(".track input:enabled")) {
    input.value = 20 + 60 * Math.random();
    input.dispatchEvent(new Event("input"));
  }
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const screen = document.querySelector(".screen");
  const start = performance.now();
  document.querySelector("[data-part=next]").click();
  await new Promise((resolve) => new MutationObserver(resolve).observe(screen, { attributes: true }));
  return [performance.now() - start, document.querySelector(".tag:not([hidden])") !== null];
}"""


def milliseconds(work: Callable[[], Any]) -> float:
    seconds = []
    for _ in range(3):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return 1000 * float(np.median(seconds))


def play(page: Page, condition: str) -> None:
    page.get_by_role("button", name=condition.replace("_", " ")).click()
    page.click(f"{READY} [data-part=start]")
    page.wait_for_selector(f"{READY} .pattern")
    waits, assisted = np.array([page.evaluate(RATE_AND_WAIT) for _ in range(SCREENS)]).T
    for label, chosen in [
        (condition, waits[assisted == 0]),
        (f"{condition}, retraining", waits[assisted == 1]),
    ]:
        if len(chosen):
            median, p95 = np.percentile(chosen, [50, 95])
            print(f"  {label:<24}{len(chosen):3} screens, median {median:4.0f} ms, p95 {p95:4.0f} ms")
    page.click("[data-part=leave]")
    page.wait_for_selector(f"{READY} .choices")


def waits() -> None:
    print("Submit to nine patterns painted (target at p95: 200 ms, or 500 ms when the surrogate retrains)")
    study = load_study(Path(__file__).with_suffix(".yaml"))
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Host(study, Database(Path(folder)))) as host,
        closing(launch(host, address="127.0.0.1", port=None)) as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.goto(server.local_url)
        page.click("[data-part=agree]")
        page.wait_for_selector(f"{READY} .choices")
        for condition in study.conditions:
            play(page, condition)


def parts(batik: Batik) -> None:
    print("Parts")
    rng = np.random.default_rng(1)
    genomes = batik.sample(9, rng)
    inputs, targets = rng.uniform(-1, 1, (270, 12)), rng.random((270, 2))
    rival = MLPRegressor(
        hidden_layer_sizes=(7,), activation="logistic", batch_size=180, max_iter=120, n_iter_no_change=120
    )
    works = {
        "nine patterns for the screen": lambda: batik.render_files(genomes),
        "  as whole WebP pictures": lambda: Medium.render_files(batik, genomes),
        "validate and train on 270 ratings": lambda: surrogate.train(
            inputs, targets, hidden=7, folds=3, rng=rng
        ),
        "  as four scikit-learn networks": lambda: [rival.fit(inputs[:180], targets[:180]) for _ in range(4)],
        "a final design's three files": lambda: batik.downloads(genomes[0]),
    }
    for label, work in works.items():
        print(f"  {label:<36}{milliseconds(work):6.0f} ms")


def quality(batik: Batik) -> None:
    print(
        f"Quality on {RATERS_PER_KIND} simulated raters a kind: IGA-T at 270, thompson at 90, difference ± SE"
    )
    plan = {"iga_t": (IgaT(batik), [270]), "thompson": (Thompson(batik), [90])}
    for kind in RATERS:
        runs = [comparison(plan, kind, seed) for seed in range(100, 100 + RATERS_PER_KIND)]
        baseline, thompson = np.array([[row["quality"] for row in rows] for rows in runs]).T
        gain = thompson - baseline
        error = gain.std(ddof=1) / len(gain) ** 0.5
        label = kind + " (held out)" * (kind in HELD_OUT)
        print(f"  {label:<18}{baseline.mean():6.2f}{thompson.mean():6.2f}{gain.mean():+7.2f} ± {error:.2f}")


if __name__ == "__main__":
    warnings.simplefilter("ignore", ConvergenceWarning)
    waits()
    parts(Batik())
    quality(Batik())
