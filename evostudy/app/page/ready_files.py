"""Serves Gradio's own scripts and styles from memory.

Gradio compresses each of them afresh for every visitor, on the thread that also answers clicks.
"""

import asyncio
import gzip
import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

UNCHANGING = re.compile(r"/theme\.css|/(assets|static)/([\w-]+/)*[\w.-]+\.(js|css|svg)")
MOST_BYTES = 32_000_000


class ReadyFiles:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._files: dict[str, tuple[bytes, dict[str, str]]] = {}
        self._bytes = 0
        self._one_at_a_time = asyncio.Lock()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope.get("path", "")
        is_wanted = scope.get("method") == "GET" and UNCHANGING.fullmatch(path)
        if is_wanted and "gzip" in Headers(scope=scope).get("accept-encoding", ""):
            if path not in self._files and self._bytes < MOST_BYTES:
                async with self._one_at_a_time:
                    if path not in self._files:
                        await self._fetch(scope, receive)
            if path in self._files:
                content, headers = self._files[path]
                return await Response(content, headers=headers)(scope, receive, send)
        return await self._app(scope, receive, send)

    async def _fetch(self, scope: Scope, receive: Receive) -> None:
        messages: list[Message] = []

        async def collect(message: Message) -> None:
            messages.append(message)

        await self._app({**scope, "extensions": {}}, receive, collect)
        if messages[0]["status"] != 200:
            return
        content = await asyncio.to_thread(gzip.compress, b"".join(each["body"] for each in messages[1:]), 6)
        headers = {
            "content-type": MutableHeaders(scope=messages[0])["content-type"],
            "content-encoding": "gzip",
            "vary": "accept-encoding",
            # The name of an asset holds a hash of its contents.
            "cache-control": "max-age=31536000, immutable"
            if scope["path"].startswith("/assets/")
            else "no-cache",
        }
        self._files[scope["path"]] = content, headers
        self._bytes += len(content)
