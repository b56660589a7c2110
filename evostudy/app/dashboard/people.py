"""The list of people, and what the experimenter can decide about one of them."""

from collections.abc import Callable, Sequence
from typing import Any

import gradio as gr

from evostudy.app.dashboard.markup import notice
from evostudy.app.dashboard.parts import (
    POOLS,
    STANDINGS,
    cells,
    is_blind,
    moment,
    on,
    step_name,
    table,
    unless_saved,
)
from evostudy.app.dashboard.person import describe
from evostudy.common.errors import UserError
from evostudy.study import monitoring, oversight
from evostudy.study.durability import Unavailable
from evostudy.study.host import Host
from evostudy.study.participant import load

Updates = dict[Any, Any]


class People:
    def __init__(self, host: Host) -> None:
        self._host = host

    def lay_out(self, pool: gr.Radio, refreshes: Sequence[Callable[..., Any]]) -> None:
        with gr.Row(elem_classes="bar"):
            code = gr.Textbox(label="Public id, completion code or recruiter's id", max_length=200, scale=4)
            find = gr.Button("Find", variant="primary", scale=0, min_width=120)
            refresh = gr.Button("Refresh list", scale=0, min_width=140)
        self._list = table("Choose a row to see that person", "people", max_height=300, wrap=False)
        # In the browser, so that the decisions below apply to the person on its screen.
        self._shown = gr.Textbox(visible="hidden")
        self._person = gr.HTML(elem_id="person")
        with gr.Row(visible=False) as self._decisions:
            with gr.Column(variant="panel"):
                self._reason = gr.Textbox(
                    label="Reason for excluding",
                    info="Frees their place and leaves them out of the analysis. The report lists it.",
                    max_length=oversight.LONGEST_REASON,
                )
                self._exclude = gr.Button("Exclude")
                self._include = gr.Button("Include again")
            with gr.Column(variant="panel"):
                self._is_sure = gr.Checkbox(
                    label="This person asked to withdraw",
                    info="Erases their answers and pictures for good, leaving only a count.",
                )
                self._erase = gr.Button("Erase", variant="stop")
        self._message = gr.HTML(elem_id="person-message")

        card = [self._message, self._shown, self._person, self._decisions]
        card += [self._reason, self._exclude, self._include, self._is_sure, self._erase]
        everything = [self._list, *card]
        on([*refreshes, refresh.click], self.refresh, [pool, self._shown], everything)
        on([find.click, code.submit], self.find, [code], card)
        on([self._list.select], self.choose, [], card)
        on([self._exclude.click], self.exclude, [pool, self._shown, self._reason], everything)
        on([self._include.click], self.include, [pool, self._shown], everything)
        on([self._erase.click], self.withdraw, [pool, self._shown, self._is_sure], everything)

    def refresh(self, pool: str, shown: str | None) -> Updates:
        with self._host.database.read() as log:
            people, blind = monitoring.people(log, POOLS[pool]), is_blind(log, pool)
        rows = [
            [
                person.id,
                "hidden" if blind else person.sequence,
                STANDINGS[person.standing],
                step_name(person.step),
                moment(person.enrolled_at),
                round((person.updated_at - person.enrolled_at) / 60, 1),
            ]
            for person in people
        ]
        listed = cells(["Public id", "Arm", "Status", "Step", "Enrolled (UTC)", "Minutes"], rows)
        is_listed = any(person.id == shown for person in people)
        return {self._list: listed} | self._card(shown if is_listed else None)

    def choose(self, chosen: gr.SelectData) -> Updates:
        return self._card(str(chosen.row_value[0]))

    def find(self, code: str | None) -> Updates:
        host = self._host
        try:
            with host.database.read() as log:
                id = oversight.identify(log, host.study, host.keys, code or "")
                return self._card(id, notice(f"{id} has withdrawn") if log.has_withdrawn(id) else "")
        except UserError as error:
            return self._card(None, notice(str(error), is_problem=True))

    def exclude(self, pool: str, shown: str, reason: str | None) -> Updates:
        return self._decide(pool, shown, lambda: oversight.exclude(self._host.database, shown, reason or ""))

    def include(self, pool: str, shown: str) -> Updates:
        return self._decide(pool, shown, lambda: oversight.include(self._host.database, shown))

    def withdraw(self, pool: str, shown: str, is_sure: bool) -> Updates:
        def erase() -> str:
            if not is_sure:
                raise UserError("tick the box first: erasing cannot be undone")
            id = oversight.withdraw_by_code(self._host.database, self._host.study, shown)
            try:
                self._host.durability.wait_for_erasure(id)
            except Unavailable:
                return notice(
                    f"{id} is erased here, but not yet in the bucket; watch Storage on the Overview tab",
                    is_problem=True,
                )
            return notice(f"{id} is erased. Replace any export or report that you downloaded earlier")

        return self._decide(pool, shown, erase)

    def _decide(self, pool: str, shown: str, decision: Callable[[], str | None]) -> Updates:
        try:
            message = decision() or unless_saved(self._host)
        except UserError as error:
            return {self._message: notice(str(error), is_problem=True)}
        return self.refresh(pool, None) | self._card(shown, message)

    def _card(self, id: str | None, message: str = "") -> Updates:
        host = self._host
        with host.database.read() as log:
            person = load(host.study, log, id) if id else None
            is_excluded = bool(person and oversight.exclusion(log, person.id))
            return {
                self._message: message,
                self._shown: person.id if person else "",
                self._person: describe(host.study, log, person) if person else "",
                self._decisions: gr.update(visible=person is not None),
                self._reason: gr.update(value="", interactive=not is_excluded),
                self._exclude: gr.update(value=f"Exclude {id}", visible=not is_excluded),
                self._include: gr.update(value=f"Include {id} again", visible=is_excluded),
                self._is_sure: False,
                self._erase: f"Erase {id}",
            }
