"""Carries the page's requests to the study, and its replies back."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from ipaddress import ip_address
from typing import Any

from pydantic_core import to_json
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from evostudy.app.guard import STEP_PATH
from evostudy.study.host import Host

THREADS = 48
"""Mostly idle: a thread waits for the database, a mirror or its turn to compute."""
PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-real-ip")


class Steps:
    def __init__(self, host: Host) -> None:
        self._host = host
        # Apart, so that a crowd at the door never takes the threads of those who are inside.
        self._inside = ThreadPoolExecutor(THREADS, thread_name_prefix="step")
        self._arriving = ThreadPoolExecutor(THREADS // 2, thread_name_prefix="arrival")

    @property
    def routes(self) -> list[Route]:
        """Ahead of Gradio's route for server functions, which builds a session for each call."""
        return [Route(STEP_PATH + ending, self._call, methods=["POST"]) for ending in ("/", "")]

    async def answer(self, message: Any, request: Any) -> Response:
        loop, rendered = asyncio.get_running_loop(), asyncio.Event()
        threads = self._inside if _is_under_way(message) else self._arriving
        reply = await loop.run_in_executor(
            threads, partial(self._host.answer, message, is_local=_is_local(request))
        )
        reply.when_rendered(partial(loop.call_soon_threadsafe, rendered.set))
        await rendered.wait()
        return Response(to_json(reply.finish(), inf_nan_mode="null"), media_type="application/json")

    async def _call(self, request: Request) -> Response:
        try:
            call = await request.json()
            name, message = call["fn_name"], call["data"]
        except (ValueError, KeyError, TypeError, RecursionError, ClientDisconnect):
            return Response(status_code=400)
        return await self.answer(message, request) if name == "step" else Response(status_code=404)


def _is_under_way(message: Any) -> bool:
    match message:
        case {"steps": [{"after": str(after)}, *_]}:
            return bool(after)
    return False


def _is_local(request: Any) -> bool:
    """A proxy here makes everyone look local, but it adds a header or passes on another host name."""
    is_proxied = any(name in request.headers for name in PROXY_HEADERS)
    names_this_machine = request.url.hostname in ("localhost", "127.0.0.1", "::1")
    return ip_address(request.client.host).is_loopback and names_this_machine and not is_proxied
