import gc

import gradio as gr
from starlette.middleware import Middleware
from starlette.routing import Mount, Route

from evostudy.app import privacy
from evostudy.app.dashboard.gate import Gate, to_folder
from evostudy.app.guard import DASHBOARD, Guard
from evostudy.app.page.assets import STATIC, Assets
from evostudy.app.page.blocks import page_head, participant_page
from evostudy.app.page.ready_files import ReadyFiles
from evostudy.app.page.steps import Steps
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
    host.open_waiting_room()
    steps = Steps(host)
    middleware = [Middleware(Guard, largest_request=largest_request), Middleware(ReadyFiles)]
    routes = [
        *steps.routes,
        Route("/study/{name:path}", assets.serve),
        Route(DASHBOARD, to_folder),
        Mount(DASHBOARD, Gate(host)),
    ]
    page = participant_page(study.file.title, steps)
    privacy.hide_space(page)
    try:
        page.launch(
            server_name=address,
            server_port=port,
            prevent_thread_lock=True,
            quiet=True,
            share=False,
            head=page_head(assets),
            theme=gr.themes.Base(**privacy.FONTS),
            favicon_path=STATIC / "icon.svg",
            state_session_capacity=privacy.SESSIONS,
            app_kwargs={"routes": routes, "middleware": middleware},
            **privacy.SETTINGS,
        )
    except OSError as error:
        raise UserError(
            f"cannot listen on {address}, port {port or DEFAULT_PORTS}; try another --port"
        ) from error
    # Or each full collection would walk all that torch and Gradio have loaded, while every click waits.
    gc.freeze()
    return page
