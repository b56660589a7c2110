"""What the dashboard's tabs share."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from typing import Any

import gradio as gr

from evostudy.app.dashboard.markup import notice
from evostudy.study import oversight
from evostudy.study.durability import Unavailable
from evostudy.study.host import Host
from evostudy.study.store.log import Log

POOLS = {"real": ("real",), "trials": ("pilot", "preview")}
UNQUEUED: dict[str, Any] = {
    "queue": False,
    "show_progress": "hidden",
    "api_visibility": "private",
    "trigger_mode": "always_last",
}
"""One plain request per event. Gradio's queue takes two, which would have to reach the same process."""
STANDINGS = {
    "active": "Active",
    "waiting": "Between visits",
    "idle": "Idle",
    "finished": "Finished",
    "screened_out": "Screened out",
    "failed_check": "Failed a check",
    "excluded": "Excluded",
}
STEPS = {
    "before": "Opening questions",
    "comprehension": "Comprehension check",
    "after": "Closing questions",
}


def step_name(key: str) -> str:
    return (
        STEPS.get(key)
        or key.replace("questions ", "questions on period ").replace("gap", "break").capitalize()
    )


def moment(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%d %H:%M}"


def is_blind(log: Log, pool: str) -> bool:
    return pool == "real" and oversight.first_reveal(log) is None


def unless_saved(host: Host) -> str:
    """Waits until a decision would outlive a restart, and warns if it would not."""
    try:
        host.durability.wait_for_all()
    except Unavailable:
        return notice(
            "this holds here, but is not yet in the bucket; watch Storage on the Overview tab",
            is_problem=True,
        )
    return ""


def on(
    triggers: Sequence[Callable[..., Any]],
    handler: Callable[..., Any],
    inputs: Sequence[Any],
    outputs: Sequence[Any],
) -> None:
    gr.on(triggers, handler, inputs, outputs, **UNQUEUED)


def table(label: str, name: str, **options: Any) -> gr.Dataframe:
    """Its cells are text, never Markdown or HTML."""
    defaults: dict[str, Any] = {"buttons": [], "wrap": True, "max_height": 900, "headers": [" "]}
    return gr.Dataframe(
        label=label,
        elem_id=name,
        interactive=False,
        datatype="str",
        latex_delimiters=[],
        **defaults | options,
    )


def cells(headers: Sequence[str], rows: Sequence[Sequence[Any]]) -> dict[str, Any]:
    return {"headers": list(headers), "data": [list(row) for row in rows] or [["–"] * len(headers)]}
