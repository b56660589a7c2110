import asyncio
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from ipaddress import ip_address
from pathlib import Path
from typing import Any

import gradio as gr
import jinja2
from starlette.responses import JSONResponse

from evostudy.app.page.assets import STATIC, Assets
from evostudy.study.host import Host

THREADS = 64
"""Mostly idle: a thread waits for the database, a mirror or its turn to compute."""
PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-real-ip")


def participant_page(host: Host) -> gr.Blocks:
    host.open_waiting_room()
    threads = ThreadPoolExecutor(THREADS, thread_name_prefix="step")

    async def step(message: Any, request: gr.Request) -> JSONResponse:
        answer = partial(host.answer, message, is_local=_is_local(request))
        loop, rendered = asyncio.get_running_loop(), asyncio.Event()
        reply = await loop.run_in_executor(threads, answer)
        reply.when_rendered(partial(loop.call_soon_threadsafe, rendered.set))
        await rendered.wait()
        return JSONResponse(reply.finish())

    with gr.Blocks(title=host.study.file.title, analytics_enabled=False, fill_width=True) as page:
        gr.HTML(
            html_template='<div id="study"></div>',
            js_on_load=(STATIC / "boot.js").read_text(encoding="utf-8"),
            apply_default_css=False,
            server_functions=[step],
        )
    return page


def page_head(assets: Assets) -> str:
    template = Path(__file__).with_name("head.html").read_text(encoding="utf-8")
    return jinja2.Template(template, autoescape=True).render(scripts=assets.scripts)


def _is_local(request: Any) -> bool:
    """A proxy here makes everyone look local, but it adds a header or passes on another host name."""
    is_proxied = any(name in request.headers for name in PROXY_HEADERS)
    names_this_machine = request.url.hostname in ("localhost", "127.0.0.1", "::1")
    return ip_address(request.client.host).is_loopback and names_this_machine and not is_proxied
