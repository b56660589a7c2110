"""Every request under /dashboard passes here, and without a login gets no further than the login form."""

import asyncio
import math
from functools import cached_property
from urllib.parse import parse_qs

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route, Router
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from evostudy.app.dashboard.downloads import Downloads
from evostudy.app.dashboard.login import Logins
from evostudy.app.dashboard.markup import render
from evostudy.app.dashboard.password import password_of
from evostudy.app.guard import DASHBOARD
from evostudy.study.host import Host
from evostudy.study.lineage import media_type

GRADIO_FILES = ("/assets/", "/static/")
GRADIO_PAGES = ("/", "/config", "/theme.css", "/gradio_api/info")
GRADIO_EVENTS = "/gradio_api/run/predict"


class Gate:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._logins = Logins(password_of(host.database), host.keys)
        to_gradio = _Forward(self)
        # Gradio's uploads, file cache, queue and monitoring are not listed, so nobody reaches them.
        routes = [
            *(Route(path, to_gradio, methods=["GET"]) for path in GRADIO_PAGES),
            *(Route(folder + "{name:path}", to_gradio, methods=["GET"]) for folder in GRADIO_FILES),
            Route(GRADIO_EVENTS, to_gradio, methods=["POST"]),
            Route("/pictures/{participant}/{id}", self._picture),
            Route("/download", Downloads(host).serve, methods=["POST"]),
            Route("/logout", self._log_out, methods=["POST"]),
        ]
        self._private = Router(routes, redirect_slashes=False)

    @cached_property
    def gradio(self) -> asyncio.Future[ASGIApp]:
        return asyncio.ensure_future(asyncio.to_thread(_build, self._host))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, path = Request(scope, receive), scope["path"].removeprefix(DASHBOARD)

        async def send_privately(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                is_program = path.startswith(GRADIO_FILES) and message["status"] == 200
                headers["cache-control"] = "private, max-age=86400" if is_program else "no-store"
                headers["x-frame-options"] = "DENY"
            await send(message)

        await (await self._choose(request, path))(scope, receive, send_privately)

    async def _choose(self, request: Request, path: str) -> ASGIApp:
        is_arrival = (
            path == "/" and request.headers.get("sec-fetch-mode") == "navigate" and request.method == "GET"
        )
        if not is_arrival and request.headers.get("sec-fetch-site", "none") not in ("same-origin", "none"):
            return Response(status_code=403)
        if path == "/" and request.method == "POST":
            return await self._log_in(request)
        if self._logins.is_logged_in(request):
            return self._private
        if path != "/":
            return Response(status_code=401)
        # Built while the password is being typed.
        _ = self.gradio
        return _form()

    async def _log_in(self, request: Request) -> Response:
        password = parse_qs((await request.body()).decode("latin-1")).get("password", [""])[0]
        # Nothing is awaited from here on, so attempts that arrive together are counted one by one.
        if wait := math.ceil(self._logins.seconds_to_wait(request)):
            return _form(429, wait=wait)
        if not self._logins.accepts(request, password):
            return _form(401, is_wrong=True)
        response = RedirectResponse("./", 303)
        self._logins.log_in(request, response)
        return response

    async def _log_out(self, request: Request) -> Response:
        response = Response(status_code=204)
        self._logins.log_out(request, response)
        return response

    def _picture(self, request: Request) -> Response:
        participant, id = request.path_params["participant"], request.path_params["id"]
        with self._host.database.read() as log:
            content = log.blobs(participant, [id]).get(id, b"") if (participant + id).isalnum() else b""
        if not (kind := media_type(content)):
            return Response(status_code=404)
        return Response(content, media_type=kind, headers={"content-security-policy": "sandbox"})


class _Forward:
    def __init__(self, gate: Gate) -> None:
        self._gate = gate

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # Shielded, since a dropped connection must not cancel the one build.
        await (await asyncio.shield(self._gate.gradio))(scope, receive, send)


async def to_folder(request: Request) -> Response:
    """Relative, so that it holds behind any proxy."""
    return RedirectResponse(f".{DASHBOARD}/")


def _build(host: Host) -> ASGIApp:
    from evostudy.app.dashboard.blocks import dashboard_app

    return dashboard_app(host)


def _form(status: int = 200, *, wait: int = 0, is_wrong: bool = False) -> Response:
    headers = {"retry-after": str(wait)} if wait else None
    return HTMLResponse(render("login.html", wait=wait, is_wrong=is_wrong), status, headers)
