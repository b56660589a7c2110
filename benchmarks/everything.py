"""Every task and command through each interface, at its usual size and ten times that, with peak memory.

python -m benchmarks.everything [studies] [browser] [commands] [--only NAME ...]

Rivals and loads have benchmarks of their own. `portrait` and `scream` are `demo` on another model.
"""

import argparse
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import numpy as np
import psutil
from PIL import Image
from playwright.sync_api import sync_playwright

from benchmarks.bioman import motor_imagery_labels
from benchmarks.commands import measure
from benchmarks.report import synthetic_export
from evostudy.app.remote import RemoteStudy
from evostudy.engine.media.stylegan.medium import StyleGan
from evostudy.study.file.reading import load_study
from evostudy.study.host import Host
from evostudy.study.pilot import Browser, Send, SimulatedParticipant, run_pilot
from evostudy.study.store.database import Database
from evostudy.study.tasks.base import Data
from tests.browser.walking import FLAGS, LAPTOP, Tab
from tests.serving import Server

STUDIES = ["demo", "guided", "batik", "biomorphs", "exploration", "bioman", "verisimilitude"]
PARTS = ["studies", "browser", "commands"]
SCALES = (1, 10)
READING_SECONDS = 3
"""For the consent form, during which a server that has just started warms up."""
RECORDINGS = Path(__file__).parents[2] / "shared" / "data" / "eeg"


def show(label: str, figures: str) -> None:
    print(f"  {label:<42}{figures}", flush=True)


def command(label: str, *arguments: object) -> None:
    show(label, measure("-m", "evostudy", *arguments))


def steps(label: str, name: str, send: Send) -> None:
    """The time that the study takes to answer each step of one simulated participant."""
    times = []

    def timed(request: Data) -> Data | None:
        start = time.perf_counter()
        reply = send(request)
        times.append(1000 * (time.perf_counter() - start))
        return reply

    run_pilot(load_study(name), timed, count=1, seed=99)
    median, p95, worst = np.percentile(times, [50, 95, 100])
    show(label, f"median {median:.0f} ms, p95 {p95:.0f} ms, worst {worst:.0f} ms of {len(times)}")


def studies(name: str, folder: Path) -> None:
    command("check", "check", name)
    for people in SCALES:
        data, out = ("--data", folder / f"data{people}"), ("--simulated", "--out", folder / f"out{people}")
        command(f"pilot of {people}", "pilot", name, "-n", people, "--seed", 1, *data)
        command(f"export of {people}", "export", name, *data, *out)
        command(f"report of {people}", "report", name, *data, *out)
    with closing(Host(load_study(name), Database(folder / "python"))) as host:
        host.warm_up()
        steps("a step, from Python", name, host.answer_here)


def browser(name: str, folder: Path) -> None:
    start = time.perf_counter()
    server = Server(name, folder).start()
    try:
        with closing(RemoteStudy(server.url)) as remote, sync_playwright() as playwright:
            show("serve, to its first page", f"{time.perf_counter() - start:4.1f} s")
            time.sleep(READING_SECONDS)
            steps("a step, over HTTP", name, remote.send)
            chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
            person = SimulatedParticipant(load_study(name), Browser(remote.send, query={"pilot": ""}), 0, 0)
            for actions in _task_screens(person):
                start = time.perf_counter()
                tab = Tab(chromium.new_context(**LAPTOP), f"{server.url}#resume={person.browser.token}")
                show(f"Chromium opens it after {actions} actions", f"{time.perf_counter() - start:4.1f} s")
                tab.page.context.close()
        show("the server then holds", f"{psutil.Process(server.process.pid).memory_info().rss / 1e6:.0f} MB")
    finally:
        server.kill()


def _task_screens(person: SimulatedParticipant) -> Iterator[int]:
    actions = 0
    while not person.has_ended and actions < max(SCALES):
        person.step()
        if person.browser.view["kind"] == "task":
            actions += 1
            if actions in SCALES:
                yield actions


def commands(folder: Path) -> None:
    pictures = folder / "pictures"
    pictures.mkdir()
    medium = StyleGan()
    for index, pixels in enumerate(medium.render(medium.sample(32, np.random.default_rng(0)))):
        Image.fromarray(pixels).save(pictures / f"{index}.png")
    command("--help", "--help")
    command("new", "new", folder / "new")
    command("power", "power", "--effect", 0.5)
    command("reproduce --tables-only", "reproduce", "--tables-only", "--out", folder / "papers")
    command("deploy --dry-run", "deploy", "demo", "owner/space", "--dry-run", folder / "space")
    if RECORDINGS.is_dir():
        (folder / "labels.csv").write_text(motor_imagery_labels())
        command("eeg, six recordings", "eeg", RECORDINGS, "--labels", folder / "labels.csv")
    for scale in SCALES:
        out = folder / f"times{scale}"
        table = synthetic_export(out / "export", 60 * scale, picture_pixels=32) / "measures.csv"
        command(f"analyze, {60 * scale} people", "analyze", table, "--out", out / "report")
        command(
            f"model render, {20 * scale}",
            "model",
            "render",
            "builtin",
            "-n",
            20 * scale,
            "--out",
            out / "a.png",
        )
        for job, source in (("train", pictures), ("distill", "builtin")):
            command(
                f"model {job}, {5 * scale} steps",
                "model",
                job,
                source,
                "--steps",
                5 * scale,
                "--out",
                out / job,
            )
        for system in ("gray-scott", "lenia"):
            command(
                f"explore {system}, {1000 * scale}", "explore", system, "--samples", 1000 * scale, "--json"
            )
        side = round(486 * scale**0.5) - 1
        command(
            f"paint, {side} px",
            "paint",
            pictures / "0.png",
            "--style",
            "oil",
            "--size",
            side,
            "--out",
            out / "b.png",
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=PARTS)
    parser.add_argument("--only", nargs="+", default=STUDIES)
    arguments = parser.parse_args()
    for name in arguments.only:
        for part in (studies, browser):
            if part.__name__ in arguments.parts:
                print(f"{name}: {part.__name__}")
                with tempfile.TemporaryDirectory() as folder:
                    part(name, Path(folder))
    if "commands" in arguments.parts:
        print("commands")
        with tempfile.TemporaryDirectory() as folder:
            commands(Path(folder))


if __name__ == "__main__":
    main()
