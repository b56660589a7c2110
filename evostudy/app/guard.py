"""Lets through to Gradio only what the participant page needs. The dashboard has its own gate."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

STEP_PATH = "/gradio_api/component_server"
DASHBOARD = "/dashboard"
LARGEST_DASHBOARD_REQUEST = 2_000_000
READABLE = re.compile(
    r"/(|config|theme\.css|favicon\.ico|manifest\.json|gradio_api/startup-events|(assets|static|study)/.+)"
)

# Gradio compiles its templates with eval. The point here is that no other host is ever contacted.
POLICY = "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; object-src 'none'"


class Guard:
    def __init__(self, app: ASGIApp, *, largest_request: int) -> None:
        self._app = app
        self._largest_request = largest_request

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.append("content-security-policy", POLICY)
                headers["x-content-type-options"] = "nosniff"
                headers["referrer-policy"] = "no-referrer"
            await send(message)

        refusal = self._refusal(scope)
        return await (Response(status_code=refusal) if refusal else self._app)(
            scope, receive, send_with_policy
        )

    def _refusal(self, scope: Scope) -> int | None:
        path, headers = scope["path"], Headers(scope=scope)
        is_dashboard = f"{path}/".startswith(f"{DASHBOARD}/")
        if scope["method"] in ("GET", "HEAD"):
            return None if is_dashboard or READABLE.fullmatch(path) else 404
        if scope["method"] != "POST" or not (is_dashboard or path.rstrip("/") == STEP_PATH):
            return 404
        if not (is_dashboard or headers.get("content-type", "").startswith("application/json")):
            return 415
        if "content-length" not in headers or "transfer-encoding" in headers:
            return 411
        largest = LARGEST_DASHBOARD_REQUEST if is_dashboard else self._largest_request
        return 413 if int(headers["content-length"]) > largest else None
