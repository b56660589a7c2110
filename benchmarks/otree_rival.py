"""Rounds a second of oTree's production server, on its default SQLite, showing the same grid of pictures."""

import asyncio
import json
import os
import re
import shutil
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from benchmarks.crowd import Http
from tests.serving import free_port

PEOPLE = 100
ROUNDS = 39
PICTURE = re.compile(rb'class="pick" src="(/?.....)')
FILE = re.compile(rb'class="pick" src="(/static[^"]+)"')


@contextmanager
def otree_server(program: Path, folder: Path, pictures: list[bytes]) -> Iterator[int]:
    shutil.copytree(Path(__file__).with_name("otree_app"), folder)
    (folder / "_static").mkdir()
    for index, content in enumerate(pictures):
        (folder / "_static" / f"{index}.webp").write_bytes(content)
    port = free_port()
    env = {"PATH": f"{program.parent}:{os.environ['PATH']}", "OTREE_PRODUCTION": "1"}
    command = [program, "prodserver", f"127.0.0.1:{port}"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    # A group of its own, since it starts a second process.
    with subprocess.Popen(command, cwd=folder, env=env, process_group=0, **quiet) as process:
        try:
            yield port
        finally:
            os.killpg(process.pid, signal.SIGKILL)


async def rounds_a_second(port: int, variant: str, at_once: int, seconds: float) -> float:
    """`files` has a request for each picture, as oTree's manual shows; `inline` puts them in the page."""
    codes, rounds = await _participants(port, variant), 0

    async def page(http: Http, path: str, form: bytes | None = None) -> str:
        headers, content = await http.ask(path, form, "x-www-form-urlencoded")
        while "location" in headers:
            path = urlsplit(headers["location"]).path
            headers, content = await http.ask(path)
        if len(PICTURE.findall(content)) != 20:
            raise RuntimeError(f"oTree showed no grid at {path}")
        for file in FILE.findall(content):
            await http.ask(file.decode())
        return path

    async def play() -> None:
        nonlocal rounds
        with closing(Http(port)) as http:
            while time.monotonic() < end:
                path = await page(http, f"/InitializeParticipant/{codes.pop()}")
                for _ in range(ROUNDS):
                    before, path = path, await page(http, path, b"selected=1+4")
                    if path == before:
                        raise RuntimeError("oTree did not accept the selection")
                    rounds += 1
                    if time.monotonic() > end:
                        break

    start = time.monotonic()
    end = start + seconds
    await asyncio.gather(*(play() for _ in range(at_once)))
    return rounds / (time.monotonic() - start)


async def _participants(port: int, variant: str) -> list[str]:
    order = json.dumps({"session_config_name": variant, "num_participants": PEOPLE}).encode()
    for _ in range(300):
        try:
            with closing(Http(port)) as http:
                code = json.loads((await http.ask("/api/sessions", order))[1])["code"]
                session = json.loads((await http.ask(f"/api/get_session/{code}", b"{}"))[1])
            return [person["code"] for person in session["participants"]]
        except ConnectionRefusedError:
            await asyncio.sleep(0.1)
    raise RuntimeError("oTree did not start")
