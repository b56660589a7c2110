from pathlib import Path
from typing import Any

import gradio as gr
import jinja2
from starlette.responses import Response

from evostudy.app.page.assets import STATIC, Assets
from evostudy.app.page.steps import Steps


def participant_page(title: str, steps: Steps) -> gr.Blocks:
    async def step(message: Any, request: gr.Request) -> Response:
        return await steps.answer(message, request)

    with gr.Blocks(title=title, analytics_enabled=False, fill_width=True) as page:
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
