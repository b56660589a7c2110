"""Simulated people who send what the page sends, at little cost to the server's cores."""

import asyncio
import json
import random
import re
import secrets
import time
from collections import Counter
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

from evostudy.app.guard import STEP_PATH

KEPT_ALIVE_SECONDS = 4
HELD_PICTURES = 140
NAMED_FILE = re.compile(rb"\b(?:assets|study)/[\w./-]+\.(?:js|css)\b")
CLIENT = {"width": 1280, "height": 800, "input": "simulated"}


class Http:
    """One connection to this machine. A general client would cost more than the server does."""

    def __init__(self, port: int, *headers: str) -> None:
        self._headers = headers
        self._port = port
        self._writer: asyncio.StreamWriter | None = None
        self._used_at = 0.0

    async def ask(
        self, path: str, body: bytes | None = None, kind: str = "json"
    ) -> tuple[dict[str, str], bytes]:
        if self._writer is None or time.monotonic() - self._used_at > KEPT_ALIVE_SECONDS:
            self.close()
            self._reader, self._writer = await asyncio.open_connection("127.0.0.1", self._port, limit=2**20)
        lines = [
            f"{'GET' if body is None else 'POST'} {path} HTTP/1.1",
            f"Host: 127.0.0.1:{self._port}",
            *self._headers,
        ]
        if body is not None:
            lines += [f"Content-Type: application/{kind}", f"Content-Length: {len(body)}"]
        self._writer.write("\r\n".join([*lines, "", ""]).encode() + (body or b""))
        status, *rest = (await self._reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        headers = {name.lower(): value for name, _, value in (line.partition(": ") for line in rest)}
        content = await self._reader.readexactly(int(headers.get("content-length", 0)))
        while "transfer-encoding" in headers:
            size = int(await self._reader.readline(), 16)
            content += (await self._reader.readexactly(size + 2))[:size]
            if not size:
                break
        self._used_at = time.monotonic()
        if int(status.split()[1]) >= 400:
            raise RuntimeError(f"{path}: {status}")
        return headers, content

    def close(self) -> None:
        if self._writer:
            self._writer.close()


@dataclass
class Tally:
    waits: list[float] = field(default_factory=list)
    """Seconds from each click on Next generation to the last byte of its pictures."""
    counts: Counter[str] = field(default_factory=Counter)


async def load_page(port: int) -> None:
    """The page and the files that it names. A browser then asks for some more of Gradio's scripts."""
    with closing(Http(port, "Accept-Encoding: gzip")) as http:
        _, page = await http.ask("/")
        for path in set(NAMED_FILE.findall(page)):
            await http.ask(f"/{path.decode()}")


class Person:
    """Selects two pictures in each generation, for as many generations as the study allows."""

    def __init__(self, port: int, component: int, tally: Tally, rng: random.Random) -> None:
        self._http = Http(port)
        self._call = {"component_id": component, "fn_name": "step", "session_hash": secrets.token_hex(5)}
        self._tally = tally
        self._rng = rng
        self._have: list[str] = []
        self._reply: dict[str, Any] = {}

    @property
    def has_ended(self) -> bool:
        return self._reply["view"]["kind"] == "end"

    async def arrive(self) -> None:
        """Up to their first population, through the waiting room if need be."""
        self._reply = await self._ask("open")
        self._tally.counts["sent to the waiting room"] += self._reply["view"]["key"] == "busy"
        while self._reply["view"]["key"] == "busy":
            await asyncio.sleep(3)
            self._reply = await self._ask("open")
        await self._act({"type": "consent"})
        await self._act({"type": "begin"})
        self._tally.counts["let in"] += 1

    async def play_round(self, think: float = 0, *, guesses: bool = False) -> None:
        """With `guesses`, each selection asks for rendering ahead: 3 s and 1 s before the click."""
        selected, due = self._rng.sample(range(20), 2), time.monotonic() + think
        action = {"type": "next", "selected": selected, "mutation": 0.5, "foreigners": 2}
        for count, lead in [(1, 3), (2, 1)] if guesses else []:
            await asyncio.sleep(due - lead - time.monotonic())
            reply = await self._ask("ahead", action | {"selected": selected[:count]})
            self._tally.counts["guesses answered" if reply["pictures"] else "guesses dropped"] += 1
        if think:
            await asyncio.sleep(due - time.monotonic())
        # From when the click was due, so that a delay of this process or of a guess counts too.
        await self._act(action)
        self._tally.waits.append(time.monotonic() - due)
        if (task := self._reply["view"]["task"])["generation"] == task["generations"]:
            await self._act({"type": "stop", "selected": []})
            await self._act({"type": "choose", "pick": 0})
            if not self.has_ended:
                await self._act({"type": "begin"})

    def leave(self) -> None:
        self._http.close()

    async def _act(self, action: dict[str, Any]) -> None:
        self._reply = await self._ask("act", action)

    async def _ask(self, op: str, action: dict[str, Any] | None = None) -> dict[str, Any]:
        request = {"op": op, "token": self._reply.get("token"), "client": CLIENT, "have": self._have}
        if action:
            step = {"id": secrets.token_hex(6), "after": self._reply["head"], "action": action}
            request["steps"] = [step | {"wait_ms": 50, "think_ms": 10_000, "client": CLIENT}]
        _, content = await self._http.ask(
            f"{STEP_PATH}/", json.dumps(self._call | {"data": request}).encode()
        )
        reply = json.loads(content)
        if reply["status"] != "ok":
            raise RuntimeError(f"`{op}` was answered with {content[:200]!r}")
        # The page keeps the pictures that its view names, and the latest others.
        task = reply.get("view", self._reply.get("view", {})).get("task", {})
        named = [task.get("target"), *(pick["picture"] for pick in task.get("picks", ()))]
        recent = [*self._have, *reply["pictures"]][-HELD_PICTURES:]
        self._have = list(dict.fromkeys([*recent, *(each["$picture"] for each in named if each)]))
        return reply
