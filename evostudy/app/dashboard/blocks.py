import gradio as gr
from fastapi import FastAPI
from starlette.routing import Mount
from starlette.types import ASGIApp

from evostudy.app import privacy
from evostudy.app.dashboard.markup import STATIC, render
from evostudy.app.dashboard.overview import Overview
from evostudy.app.dashboard.people import People
from evostudy.app.dashboard.recruiting import Recruiting
from evostudy.app.dashboard.results import Results
from evostudy.app.guard import DASHBOARD
from evostudy.study.host import Host

REFRESH_SECONDS = 5


def dashboard_app(host: Host) -> ASGIApp:
    """It has no login of its own: only the gate may call it."""
    blocks = _lay_out(host)
    privacy.hide_space(blocks)
    blocks.state_session_capacity = privacy.SESSIONS
    mounted = gr.mount_gradio_app(
        FastAPI(),
        blocks,
        DASHBOARD,
        theme=_theme(),
        css_paths=STATIC / "dashboard.css",
        head=render("head.html"),
        **privacy.SETTINGS,
    )
    return next(route.app for route in mounted.routes if isinstance(route, Mount))


def _lay_out(host: Host) -> gr.Blocks:
    title = host.study.file.title
    with gr.Blocks(title=f"Dashboard: {title}", analytics_enabled=False) as blocks:
        with gr.Row(elem_id="masthead"):
            gr.HTML(render("masthead.html", title=title), scale=1, min_width=260)
            choices = [("Participants", "real"), ("Pilots and previews", "trials")]
            pool = gr.Radio(choices, value="real", label="Show", container=False, scale=0, min_width=330)
            gr.Button("Log out", size="md", scale=0, min_width=96).click(None, js="() => dashboard.logOut()")
        timer = gr.Timer(REFRESH_SECONDS)
        with gr.Tabs():
            with gr.Tab("Overview") as tab:
                Overview(host).lay_out(pool, [blocks.load, tab.select, pool.change, timer.tick])
            with gr.Tab("People") as tab:
                People(host).lay_out(pool, [tab.select, pool.change])
            with gr.Tab("Results") as tab:
                Results(host).lay_out(pool, [tab.select, pool.change])
            with gr.Tab("Recruiting") as tab:
                Recruiting(host).lay_out(pool, [tab.select])
    return blocks


def _theme() -> gr.Theme:
    theme = gr.themes.Base(primary_hue="indigo", neutral_hue="zinc", radius_size="lg", **privacy.FONTS)
    return theme.set(
        body_background_fill="#f6f5f2",
        body_text_color_subdued="*neutral_600",
        block_info_text_color="*neutral_600",
        block_label_text_color="*neutral_700",
        block_title_text_color="*neutral_700",
        button_primary_background_fill="*primary_600",
        button_cancel_background_fill="#b3261e",
        button_cancel_background_fill_hover="#8c1d18",
        button_cancel_background_fill_dark="#b3261e",
        button_cancel_text_color="white",
        button_cancel_text_color_hover="white",
        button_large_text_size="*text_md",
        color_accent="*primary_600",
        color_accent_soft_dark="*primary_950",
        link_text_color="*primary_600",
        link_text_color_dark="*primary_300",
        panel_background_fill="*block_background_fill",
    )
