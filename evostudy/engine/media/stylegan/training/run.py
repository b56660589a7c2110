"""The loop that training and distillation share: a folder with the state, the model and sample sheets."""

import io
import json
import math
import os
import signal
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from threading import Event
from typing import Any, Protocol

import torch
from filelock import FileLock, Timeout
from safetensors.torch import save

from evostudy.common.errors import UserError
from evostudy.common.pictures import Pixels, encode
from evostudy.engine.media.stylegan.tensors import Weights

MODEL_FILE = "model.safetensors"
STATE_FILE = "state.pt"
LOG_FILE = "log.jsonl"

Figures = dict[str, float]


class Job(Protocol):
    """A step's randomness comes from the seed and the step's number, so that the state holds none."""

    def step(self, number: int) -> Figures: ...

    def model(self) -> Weights: ...

    def sheet(self) -> Pixels: ...

    def state_dict(self) -> dict[str, Any]: ...

    def load_state_dict(self, state: dict[str, Any]) -> None: ...


class Run:
    """A new run in `folder`, or the one that is there already, which must have the same settings."""

    def __init__(self, folder: Path, settings: Mapping[str, Any]) -> None:
        self.folder = folder
        self.settings = dict(settings)
        self._saved = self._read_state()
        self.step: int = self._saved.get("step", 0)
        self._log: list[Figures] = self._saved.get("log", [])

    def advance(
        self,
        job: Job,
        *,
        until: int,
        save_every: int,
        on_step: Callable[[], None],
        on_save: Callable[[Figures], None],
    ) -> None:
        """Ctrl-C or SIGTERM finishes the step and saves; a second one does not wait."""
        if self._saved:
            job.load_state_dict(self._saved.pop("job"))
            self._saved = {}
            # The last process may have been killed between saving its state and its model.
            self._publish(job)
        recent: list[Figures] = []
        with _stop_requests() as stop:
            while self.step < until and not stop.is_set():
                recent.append(job.step(self.step))
                if not all(map(math.isfinite, recent[-1].values())):
                    raise UserError(
                        "training diverged; start again in a new folder with a lower learning rate"
                    )
                self.step += 1
                on_step()
                if self.step % save_every == 0:
                    on_save(self._save(job, recent))
                    recent = []
            if recent:
                on_save(self._save(job, recent))

    def _read_state(self) -> dict[str, Any]:
        path = self.folder / STATE_FILE
        if not path.exists():
            if (self.folder / MODEL_FILE).exists():
                raise UserError(f"{self.folder} holds a model that would be overwritten; name another folder")
            return {}
        try:
            state = torch.load(path, map_location="cpu", weights_only=True)
            before = state["settings"]
        except Exception as error:  # torch raises many kinds for a damaged file.
            raise UserError(f"{path} is damaged; name another folder to start again") from error
        changes = [
            f"{name} was {before.get(name)} and is now {value}"
            for name, value in self.settings.items()
            if name != "steps" and before.get(name) != value
        ]
        if changes:
            raise UserError(
                f"{self.folder} holds a different run ({'; '.join(changes)}); "
                "repeat its settings to resume it, or name another folder"
            )
        return state

    def _save(self, job: Job, recent: list[Figures]) -> Figures:
        means = {name: round(sum(one[name] for one in recent) / len(recent), 4) for name in recent[0]}
        self._log.append({"step": self.step} | means)
        record = {"settings": self.settings, "step": self.step}
        state = io.BytesIO()
        torch.save(record | {"log": self._log, "job": job.state_dict()}, state)
        _write(self.folder / STATE_FILE, state.getvalue())
        self._publish(job)
        return means

    def _publish(self, job: Job) -> None:
        record = json.dumps({"settings": self.settings, "step": self.step})
        _write(self.folder / MODEL_FILE, save(job.model(), {"training": record}))
        _write(self.folder / LOG_FILE, "".join(json.dumps(line) + "\n" for line in self._log).encode())
        _write(self.folder / f"samples-{self.step:07}.png", encode(job.sheet(), "png"))


@contextmanager
def exclusive(folder: Path) -> Iterator[None]:
    """Keeps a second process from writing to the same run."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / ".lock", blocking=False):
            yield
    except Timeout as error:
        raise UserError(
            f"another process is training in {folder}; stop it, or name another folder"
        ) from error


def _write(path: Path, content: bytes) -> None:
    """Whole or not at all, even if the process is killed or the disk fills."""
    draft = path.with_name(".draft")
    with draft.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


@contextmanager
def _stop_requests() -> Iterator[Event]:
    stop = Event()

    def request(*_: object) -> None:
        if stop.is_set():
            raise KeyboardInterrupt
        stop.set()

    handlers = {number: signal.signal(number, request) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield stop
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
