"""Outcomes by condition and the downloads, all of which are a logged reveal."""

from collections.abc import Callable, Sequence
from typing import Any

import gradio as gr
import numpy as np

from evostudy.app.dashboard.markup import render
from evostudy.app.dashboard.parts import POOLS, UNQUEUED, cells, is_blind, moment, on, table, unless_saved
from evostudy.study import monitoring, oversight
from evostudy.study.host import Host

KINDS = ("report", "export")


class Results:
    def __init__(self, host: Host) -> None:
        self._host = host

    def lay_out(self, pool: gr.Radio, refreshes: Sequence[Callable[..., Any]]) -> None:
        state = gr.HTML(elem_id="reveal")
        with gr.Row(elem_classes="bar"):
            reveal = gr.Button("Reveal outcomes", variant="primary", visible=False, scale=0, min_width=200)
            downloads = [gr.Button(f"Download {kind}", scale=0, min_width=260) for kind in KINDS]
        gr.HTML(render("download.html"))
        outcomes = table(
            "Mean ± SD (n) of completed periods; the report adds the plan's rules and tests",
            "outcomes",
            wrap=False,
        )
        outputs = [state, reveal, outcomes, *downloads]
        on(refreshes, self.show, [pool], outputs)
        on([reveal.click], self.reveal, [pool], outputs)
        for kind, button in zip(KINDS, downloads, strict=True):
            saving = button.click(None, [pool], js=f"(pool) => dashboard.download('{kind}', pool)")
            saving.then(self.show, [pool], outputs, **UNQUEUED)

    def reveal(self, pool: str) -> tuple[Any, ...]:
        if pool == "real":
            oversight.reveal(self._host.database, self._host.study, "dashboard")
        return self.show(pool, unless_saved(self._host))

    def show(self, pool: str, warning: str = "") -> tuple[Any, ...]:
        study = self._host.study
        with self._host.database.read() as log:
            blind, first = is_blind(log, pool), oversight.first_reveal(log)
            has_people = any(map(log.has_participants, POOLS[pool]))
            outcomes = [] if blind else monitoring.outcomes(study, log, POOLS[pool])
        rows = [
            [(column.label or column.name) + " (primary)" * (column.name == study.file.analysis.primary)]
            + [_summary(values) for values in by_condition.values()]
            for column, by_condition in outcomes
        ]
        verb = "Reveal and download" if blind else "Download"
        return (
            warning
            + render(
                "reveal.html", pool=pool, revealed_at=first and moment(first.time), has_people=has_people
            ),
            gr.update(visible=blind, interactive=has_people),
            gr.update(value=cells(["Outcome", *study.conditions], rows), visible=has_people and not blind),
            *(gr.update(value=f"{verb} {kind}", interactive=has_people) for kind in KINDS),
        )


def _summary(values: np.ndarray) -> str:
    if not len(values):
        return "–"
    spread = f" ± {values.std(ddof=1):,.2f}" if len(values) > 1 else ""
    return f"{values.mean():,.2f}{spread} ({len(values)})"
