"""The live view: where everyone is, how long they take and wait, and whether their data are safe."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import gradio as gr
import numpy as np

from evostudy.app.dashboard.markup import render
from evostudy.app.dashboard.parts import POOLS, STANDINGS, cells, on, step_name, table
from evostudy.study import monitoring, oversight
from evostudy.study.entrance import DECLINED
from evostudy.study.host import Host
from evostudy.study.study import END

UNDER_WAY = ("active", "waiting", "idle")
ENDINGS = ("finished", "screened_out", "failed_check", "excluded")


class Overview:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._stopwatches = {pool: monitoring.Stopwatch(host.study) for pool in POOLS}
        self._steps = [step.key for step in next(iter(host.study.flows.values())) if step is not END]

    def lay_out(self, pool: gr.Radio, refreshes: Sequence[Callable[..., Any]]) -> None:
        tiles = gr.HTML(elem_id="tiles")
        with gr.Row():
            with gr.Column(min_width=340):
                flow = table("Where people are, by arm", "flow")
                storage = gr.HTML(elem_id="storage")
            with gr.Column(min_width=340):
                pace = table("Time per step, all arms together", "pace", wrap=False)
                waits = table("Waiting for a screen", "waits")
                basis = gr.HTML(elem_id="basis")
        on(refreshes, self.show, [pool], [tiles, flow, storage, pace, waits, basis])

    def show(self, pool: str) -> tuple[Any, ...]:
        host = self._host
        with host.database.read() as log:
            people = monitoring.people(log, POOLS[pool])
            times = self._stopwatches[pool].times(log, people)
            tiles = render(
                "tiles.html",
                standings=Counter(person.standing for person in people),
                quota=host.study.file.quota if pool == "real" else None,
                withdrawn=sum(map(log.withdrawals, POOLS[pool])),
                declined=log.length(DECLINED) if pool == "real" else 0,
                admission=oversight.admission(log),
            )
        now = time.strftime("%H:%M:%S", time.gmtime())
        return (
            tiles,
            self._flow(monitoring.flow(people)),
            render("storage.html", health=host.durability.health()),
            self._pace(times),
            self._waits(times),
            render("basis.html", read=times.people, everyone=len(people), now=now),
        )

    def _in_order(self, met: Sequence[str]) -> list[str]:
        """Free play has periods that no arm lists."""
        others = set(met) - {"consent", END.key, *self._steps}
        return [*self._steps, *sorted(others, key=lambda key: (len(key), key))]

    def _flow(self, flow: Counter[tuple[str, str, str]]) -> dict[str, Any]:
        arms = list(self._host.study.sequences)

        def here(arm: str, step: str) -> str:
            counts = ((flow[arm, step, standing], standing) for standing in UNDER_WAY)
            return ", ".join(f"{count} {standing}" for count, standing in counts if count) or "–"

        def total(arm: str, standings: Sequence[str]) -> int:
            return sum(n for (own, _, standing), n in flow.items() if own == arm and standing in standings)

        steps = self._in_order([step for _, step, _ in flow])
        rows: list[list[Any]] = [[step_name(step), *(here(arm, step) for arm in arms)] for step in steps]
        rows += [[STANDINGS[ending], *(total(arm, [ending]) for arm in arms)] for ending in ENDINGS]
        rows.append(["All enrolled", *(total(arm, list(STANDINGS)) for arm in arms)])
        return cells(["Step", *(f"Arm {arm}" for arm in arms)], rows)

    def _pace(self, times: monitoring.Times) -> dict[str, Any]:
        rows = [
            [step_name(step), len(spent), *map(_duration, np.percentile(spent, [10, 50, 90]))]
            for step in ["consent", *self._in_order(list(times.seconds))]
            if (spent := times.seconds.get(step)) and not step.startswith("gap")
        ]
        return cells(["Step", "People", "Fastest 10%", "Median", "Slowest 10%"], rows)

    def _waits(self, times: monitoring.Times) -> dict[str, Any]:
        """Without counts: the number of screens in a condition is often an outcome."""
        groups = {
            step_name(step): times.waits_by_step.get(step) for step in self._in_order(list(times.seconds))
        }
        groups |= {
            f"Condition {name}": times.waits_by_condition.get(name) for name in self._host.study.conditions
        }
        rows = [
            [name, *(f"{wait:,.0f} ms" for wait in np.percentile(waits, [50, 95, 100]))]
            for name, waits in groups.items()
            if waits
        ]
        return cells(["In", "Median", "95% within", "Longest"], rows)


def _duration(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 100 else f"{seconds / 60:.1f} min"
