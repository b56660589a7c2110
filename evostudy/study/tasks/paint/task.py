import base64
import logging
import time
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import Field

from evostudy.common.errors import UserError
from evostudy.common.pictures import decode, encode
from evostudy.common.sections import Cell, Section
from evostudy.common.settings import LocalPath
from evostudy.engine.painter import eeg
from evostudy.engine.painter.examples import WORKS
from evostudy.engine.painter.examples.scenes import flat, landscape
from evostudy.engine.painter.styles import STYLES, style_named
from evostudy.engine.painter.uploads import MAX_BYTES, pictures_in, read_picture
from evostudy.study.pictures import File, Picture, Stored, digest
from evostudy.study.tasks.base import (
    Data,
    Outcome,
    Period,
    Refused,
    SimulatedPerson,
    Task,
    TaskOptions,
)
from evostudy.study.tasks.paint import measures
from evostudy.study.tasks.paint.actions import (
    MAX_RECORDINGS,
    MAX_UPLOAD_BYTES,
    AddWork,
    Finish,
    Paint,
    ReadEeg,
    RemoveWork,
    SetDraft,
    Upload,
)
from evostudy.study.turn import Turn

MAX_OWN_WORKS = 10
MAX_UPLOADS = 60
MAX_STUDY_WORKS = 40
MAX_READINGS = 3
"""Trying many sets of recordings would sooner or later beat chance by luck."""


class PaintOptions(TaskOptions):
    works: LocalPath | None = None
    """A folder of works offered to everyone, each with its style in its path; by default, the examples."""
    own_works: bool = True
    """Whether people may add works of their own."""
    eeg: bool = True
    """Whether people may upload recordings. Without one, they choose the style."""
    size: int = Field(512, ge=128, le=1024)
    """Pixels on a painting's longer side."""
    max_paintings: int = Field(6, ge=1, le=20)


class PaintTask(Task):
    Options = PaintOptions
    actions = (AddWork, RemoveWork, SetDraft, ReadEeg, Paint, Finish)
    screen = Path(__file__).parent
    largest_action = MAX_UPLOAD_BYTES * 4 // 3 + 20_000
    measures = measures.MEASURES

    def __init__(self, options: PaintOptions, medium: None = None) -> None:
        super().__init__(options, medium)
        self._reads_eeg = options.eeg and eeg.is_installed()
        folder = options.works or WORKS
        self._styles = {path: style_named(str(path.relative_to(folder))) for path in pictures_in(folder)}
        if not 0 < len(self._styles) <= MAX_STUDY_WORKS:
            raise UserError(
                f"`works` must be a folder of 1 to {MAX_STUDY_WORKS} pictures, not {len(self._styles)}"
            )
        if unnamed := [path.name for path, style in self._styles.items() if style is None]:
            raise UserError(
                f"{unnamed[0]} in `works` has no style; put one of {', '.join(STYLES)} in its path"
            )
        if options.eeg and not options.own_works and (lacking := set(STYLES) - set(self._styles.values())):
            raise UserError(
                f"EEG may pick {min(lacking)}, but `works` has no such work and `own_works` is off"
            )

    @cached_property
    def _offered(self) -> dict[str, tuple[File, Data]]:
        source = "supplied" if self.options.works else "example"
        files = ((self._clean(path.name, path.read_bytes()), style) for path, style in self._styles.items())
        return {file.id: (file, {"style": style, "source": source}) for file, style in files}

    def prepare(self, fetch: Callable[[str], bytes]) -> str:
        from evostudy.engine.painter.transfer import transfer

        # Fetches the network and compiles the kernels before anyone waits for them.
        work = decode(next(iter(self._offered.values()))[0].content)
        transfer(work, work, side=64)
        if self.options.eeg and not self._reads_eeg:
            logging.getLogger(__name__).warning("People will choose their style, since %s", eeg.INSTALL_HINT)
        return digest(*(f"{style} ".encode() + path.read_bytes() for path, style in self._styles.items()))

    def warm_up(self) -> None:
        if self._reads_eeg:
            from evostudy.study.tasks.paint.reading import warm_up

            warm_up()

    def begin(self, turn: Turn) -> Outcome:
        empty: Data = {"works": [], "draft": None, "reading": None, "paintings": [], "kept": None}
        return Outcome(empty | {"uploads": 0, "readings": 0, "transports": [], "last_server_seconds": None})

    def propose(self, turn: Turn, state: Data, action: Any) -> Outcome:
        started = time.perf_counter()
        try:
            match action:
                case AddWork():
                    outcome = self._add_work(turn, state, action)
                case SetDraft():
                    outcome = self._keep_upload(turn, state, action.file)
                case ReadEeg():
                    outcome = self._read_eeg(turn, state, action)
                case Paint():
                    outcome = self._paint(turn, state, action)
                case Finish() if action.painting >= len(state["paintings"]):
                    raise Refused("paint.no_painting")
                case _:
                    return Outcome()
        except UserError as error:
            raise Refused(f"{error}.") from error
        return Outcome(outcome.data | {"server_seconds": time.perf_counter() - started}, outcome.keep)

    def _clean(self, name: str, content: bytes) -> File:
        return File.of(encode(read_picture(name, content, side=self.options.size * 3 // 2)))

    def _keep_upload(self, turn: Turn, state: Data, upload: Upload) -> Outcome:
        if state["uploads"] >= MAX_UPLOADS:
            raise Refused("paint.too_many_uploads")
        file = turn.compute(lambda: self._clean(upload.name, upload.content))
        return Outcome({"id": file.id}, [file])

    def _add_work(self, turn: Turn, state: Data, action: AddWork) -> Outcome:
        if not self.options.own_works or len(state["works"]) >= MAX_OWN_WORKS:
            raise Refused("paint.too_many_works")
        return self._keep_upload(turn, state, action.file)

    def _can_read(self, state: Data) -> bool:
        has_style = bool(state["reading"] and state["reading"]["style"])
        return self._reads_eeg and not (has_style or state["paintings"]) and state["readings"] < MAX_READINGS

    def _read_eeg(self, turn: Turn, state: Data, action: ReadEeg) -> Outcome:
        if not self._can_read(state):
            raise Refused("paint.no_more_eeg")
        from evostudy.study.tasks.paint.reading import read_style

        return Outcome({"reading": turn.compute(lambda: read_style(action))})

    def _works(self, state: Data) -> dict[str, tuple[Picture, Data]]:
        own = {
            work["id"]: (Stored(work["id"]), {"style": work["style"], "source": "own"})
            for work in state["works"]
        }
        return own | {key: work for key, work in self._offered.items() if key not in own}

    def _paint(self, turn: Turn, state: Data, action: Paint) -> Outcome:
        from evostudy.engine.painter.transfer import shift_hue, transfer

        reading = state["reading"] or {"style": None, "valence": None}
        picture, work = self._works(state).get(action.work, (None, {}))
        valence = action.valence if reading["valence"] is None else reading["valence"]
        if len(state["paintings"]) >= self.options.max_paintings:
            raise Refused("paint.no_more_paintings")
        if not state["draft"]:
            raise Refused("paint.needs_draft")
        if picture is None or reading["style"] not in (None, work["style"]):
            raise Refused("paint.needs_work")
        if valence is None:
            raise Refused("paint.needs_mood")
        draft, source = map(decode, turn.files([Stored(state["draft"]["id"]), picture]))
        seed = int(turn.rng("painting", len(state["paintings"])).integers(2**31))
        painted = turn.compute(lambda: transfer(draft, source, side=self.options.size, seed=seed))
        file = File.of(encode(shift_hue(painted, valence), "png"))
        painting = {
            "id": file.id,
            "style": work["style"],
            "style_source": "eeg"
            if reading["style"]
            else "chosen_after_eeg"
            if state["reading"]
            else "chosen",
            "work": action.work,
            "work_source": work["source"],
            "draft": state["draft"]["id"],
            "draft_source": state["draft"]["source"],
            "valence": valence,
            "valence_source": "self_report" if reading["valence"] is None else "column",
        }
        return Outcome({"painting": painting}, [file])

    def fold(self, state: Data, action: Data, outcome: Data) -> Data:
        waited, worked = action.get("previous_wait_ms"), state["last_server_seconds"]
        if waited is not None and worked is not None:
            state["transports"].append(max(waited / 1000 - worked, 0))
        state["last_server_seconds"] = outcome.get("server_seconds")
        state["uploads"] += "id" in outcome
        match action["type"]:
            case "add_work":
                others = [work for work in state["works"] if work["id"] != outcome["id"]]
                state["works"] = [*others, {"id": outcome["id"], "style": action["style"]}]
            case "remove_work":
                state["works"] = [work for work in state["works"] if work["id"] != action["work"]]
            case "draft":
                state["draft"] = {"id": outcome["id"], "source": action["source"]}
            case "eeg":
                state |= {"reading": outcome["reading"], "readings": state["readings"] + 1}
            case "paint":
                state["paintings"].append(outcome["painting"])
            case "finish":
                state["kept"] = action["painting"]
        return state

    def view(self, turn: Turn, state: Data) -> Data:
        shown = ("style", "trials", "accuracy", "low", "high", "chance", "valence")
        return {
            "styles": list(STYLES),
            "works": [
                {"id": key, "picture": picture} | work for key, (picture, work) in self._works(state).items()
            ],
            "can_add_work": self.options.own_works and len(state["works"]) < MAX_OWN_WORKS,
            "can_read_eeg": self._can_read(state),
            "reading": state["reading"] and {key: state["reading"][key] for key in shown},
            "draft": state["draft"] and state["draft"] | {"picture": Stored(state["draft"]["id"])},
            "paintings": [{"picture": Stored(painting["id"])} for painting in state["paintings"]],
            "paintings_left": self.options.max_paintings - len(state["paintings"]),
            "limits": {"picture": MAX_BYTES, "eeg": MAX_UPLOAD_BYTES, "recordings": MAX_RECORDINGS},
        }

    def is_finished(self, state: Data) -> bool:
        return state["kept"] is not None

    def measure(self, state: Data, condition: str | None) -> Mapping[str, Cell]:
        return measures.measure(state)

    def simulate(self, person: SimulatedPerson, view: Data) -> Data:
        """Draws a landscape, and paints it once from any work and in any mood. They have no EEG."""
        if not view["draft"]:
            drawing = encode(flat(landscape(person.rng), 384, line=6, coloured=False), "png")
            file = {"name": "drawing.png", "content": base64.b64encode(drawing).decode()}
            return {"type": "draft", "source": "drawn", "file": file}
        if not view["paintings"]:
            work = view["works"][person.rng.integers(len(view["works"]))]
            return {"type": "paint", "work": work["id"], "valence": int(person.rng.integers(-2, 3)) / 2}
        return {"type": "finish", "painting": 0}

    def results(self, state: Data) -> Mapping[str, str]:
        kept = state["paintings"][state["kept"]]
        own_work = {"_work.webp": kept["work"]} if kept["work_source"] == "own" else {}
        return {".png": kept["id"], "_draft.webp": kept["draft"]} | own_work

    def sections(self, periods: Sequence[Period]) -> list[Section]:
        return measures.sections(periods) if periods else []

    def summary(self) -> str:
        return (
            "Each participant's draft was repainted in the style of one work by patch-based style transfer "
            "guided by ResNet-18 features, and its hue was warmed or cooled by their mood."
        )
