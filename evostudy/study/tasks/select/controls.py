"""The four optional controls: where each can work, what a person may send, and how much it was used."""

from collections.abc import Sequence

import numpy as np

from evostudy.common.errors import UserError
from evostudy.engine.media.base import Genomes
from evostudy.engine.methods.breeder import Breeder
from evostudy.study.tasks.base import Column, Data, Refused
from evostudy.study.tasks.select.options import Marked, SelectOptions

MOST_SAVED = 20
"""Beyond this, the oldest can no longer be bred from; it stays in the final choice."""

USES = {
    "saving": Column("pictures_saved", "count", "Pictures saved for later", "Pictures saved"),
    "stars": Column("stars_given", "count", "Parents that were starred", "Stars given"),
    "going_back": Column("steps_back", "count", "Returns to an earlier generation", "Steps back"),
    "locks": Column("locked_generations", "count", "Generations bred with a lock on", "Locked generations"),
}


def offered(options: SelectOptions) -> list[str]:
    return [control for control in USES if getattr(options, control)]


def check(options: SelectOptions, breeder: Breeder) -> None:
    if options.generations == 1 and (controls := offered(options)):
        raise UserError(f"`{controls[0]}` needs a second generation; raise `generations`, or switch it off")
    if options.locks and not breeder.has_bands:
        raise UserError(
            f"`locks` needs a genome with bands of style, which `{options.method}` does not have here; "
            "use `style_ie` or `guided` on the medium `stylegan`, or switch `locks` off"
        )


def uses(action: Data) -> dict[str, int]:
    return {
        "saving": len(action.get("saved", ())),
        "stars": len(action.get("starred", ())),
        "going_back": int(action["type"] == "back"),
        "locks": int(bool(action.get("locked"))),
    }


def permit(options: SelectOptions, state: Data, action: Marked) -> None:
    """Refuses a control that is switched off, and marks that do not fit the screen."""
    sent = action.model_dump()
    selected, starred, locked = (sent.get(key, []) for key in ("selected", "starred", "locked"))
    size = len(state["genomes"])
    if (
        any(count and not getattr(options, control) for control, count in uses(sent).items())
        or any(len(set(marks)) < len(marks) for marks in (selected, starred, locked, action.saved))
        or any(position >= size + len(state["saved"]) for position in selected)
        or any(position >= size for position in action.saved)
        or not set(starred) <= set(selected)
    ):
        raise Refused("not_allowed")


def on_screen(state: Data) -> Genomes:
    """The population, then the saved pictures."""
    return np.stack([*state["genomes"], *(state["picks"][index]["genome"] for index in state["saved"])])


def mating_pool(size: int, selected: Sequence[int]) -> list[int]:
    """`size` grid positions, in which each saved picture that was selected stands in for one passed over."""
    if len(selected) > size:
        raise Refused("select.too_many")
    recalled = [position for position in selected if position >= size]
    return [recalled.pop() if recalled and position not in selected else position for position in range(size)]
