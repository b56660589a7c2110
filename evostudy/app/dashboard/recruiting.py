"""Opening and closing the study, previews, and the record of what was decided."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any
from urllib.parse import urlencode

import gradio as gr

from evostudy.app.dashboard.markup import render
from evostudy.app.dashboard.parts import cells, moment, on, table, unless_saved
from evostudy.study import oversight
from evostudy.study.host import Host
from evostudy.study.store.log import STUDY, Event

BUTTONS: dict[oversight.Admission, str] = {"open": "Open", "paused": "Pause", "closed": "Close"}


class Recruiting:
    def __init__(self, host: Host) -> None:
        self._host = host

    def lay_out(self, pool: gr.Radio, refreshes: Sequence[Callable[..., Any]]) -> None:
        host = self._host
        with gr.Row():
            with gr.Column(variant="panel", min_width=340):
                state = gr.HTML(elem_id="admission")
                with gr.Row():
                    buttons = [gr.Button(label, min_width=80) for label in BUTTONS.values()]
            with gr.Column(variant="panel", min_width=340):
                gr.HTML(render("previews.html"))
                with gr.Row():
                    for arm, order in host.study.sequences.items():
                        link = "../?" + urlencode({"preview": host.keys.trial, "arm": arm})
                        label = (
                            "Free play" if host.study.file.design == "free" else f"{arm}: {', '.join(order)}"
                        )
                        gr.Button(label, link=link, link_target="_blank")
        outputs = [state, table("The study's record", "record", column_widths=["20%", "80%"]), *buttons]
        on(refreshes, self.show, [], outputs)
        for admission, button in zip(BUTTONS, buttons, strict=True):
            on([button.click], partial(self.admit, admission), [], outputs)

    def admit(self, admission: oversight.Admission) -> tuple[Any, ...]:
        oversight.set_admission(self._host.database, admission)
        return self.show(unless_saved(self._host))

    def show(self, warning: str = "") -> tuple[Any, ...]:
        with self._host.database.read() as log:
            now, events = oversight.admission(log), log.events(STUDY)
        record = [[moment(event.time), text] for event in reversed(events) if (text := _told(event))]
        return (
            warning + render("admission.html", admission=now),
            cells(["When (UTC)", "What"], record),
            *(gr.update(interactive=admission != now) for admission in BUTTONS),
        )


def _told(event: Event) -> str | None:
    match event.kind:
        case "pinned":
            return "The first enrolment pinned the design"
        case "admission":
            return f"Recruiting set to {event.data['state']}"
        case "revealed":
            return f"Outcomes revealed through the {event.data['how']}"
        case "amended":
            return "Amended: " + "; ".join(event.data["changes"])
    return None
