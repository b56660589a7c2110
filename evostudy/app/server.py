import gradio as gr
from starlette.middleware import Middleware
from starlette.routing import Route

from evostudy.app.guard import Guard
from evostudy.app.page.assets import STATIC, Assets
from evostudy.app.page.blocks import page_head, participant_page
from evostudy.common.errors import UserError
from evostudy.study.host import Host
from evostudy.study.moves import LARGEST_ANSWERS

DEFAULT_PORTS = "7860 and the 99 after it"


def launch(host: Host, *, address: str, port: int | None) -> gr.Blocks:
    """Starts serving in a thread. Without a port, the first free one from 7860 is used."""
    study = host.study
    assets = Assets(study, host.keys.study_id)
    # Room for a step that is sent again beside the next one.
    largest_request = 3 * max(LARGEST_ANSWERS, *(task.largest_action for task in study.tasks))
    page = participant_page(host)
    try:
        page.launch(
            server_name=address,
            server_port=port,
            prevent_thread_lock=True,
            quiet=True,
            share=False,
            head=page_head(assets),
            theme=gr.themes.Base(font=["system-ui", "sans-serif"], font_mono=["ui-monospace", "monospace"]),
            favicon_path=STATIC / "icon.svg",
            footer_links=[],
            run_history=False,
            enable_monitoring=False,
            ssr_mode=False,
            pwa=False,
            mcp_server=False,
            max_file_size=0,
            # Nothing of ours is in Gradio's sessions, and each holds a copy of the page's configuration.
            state_session_capacity=16,
            app_kwargs={
                "routes": [Route("/study/{name:path}", assets.serve)],
                "middleware": [Middleware(Guard, largest_request=largest_request)],
            },
        )
    except OSError as error:
        raise UserError(
            f"cannot listen on {address}, port {port or DEFAULT_PORTS}; try another --port"
        ) from error
    return page
