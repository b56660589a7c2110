from typing import Annotated, Literal

from pydantic import Base64Bytes, Field

from evostudy.common.settings import Settings
from evostudy.engine.painter.styles import Style
from evostudy.study.tasks.base import Action

MAX_RECORDINGS = 24
MAX_UPLOAD_BYTES = 30_000_000
"""For all the files of one action."""


class Upload(Settings):
    name: Annotated[str, Field(max_length=255)]
    content: Base64Bytes


class TimedAction(Action):
    previous_wait_ms: float | None = Field(None, ge=0, le=3_600_000)
    """How long the browser waited for the answer to the action before this one."""


class AddWork(TimedAction):
    type: Literal["add_work"]
    style: Style
    file: Upload = Field(exclude=True)


class RemoveWork(TimedAction):
    type: Literal["remove_work"]
    work: str = Field(max_length=64)


class SetDraft(TimedAction):
    type: Literal["draft"]
    source: Literal["drawn", "uploaded"]
    file: Upload = Field(exclude=True)


class ReadEeg(TimedAction):
    type: Literal["eeg"]
    recordings: list[Upload] = Field(min_length=1, max_length=MAX_RECORDINGS, exclude=True)
    labels: Upload | None = Field(None, exclude=True)
    imagined: Upload = Field(exclude=True)


class Paint(TimedAction):
    type: Literal["paint"]
    work: str = Field(max_length=64)
    valence: float | None = Field(None, ge=-1, le=1)
    """The person's own report; None where their recording had a valence column."""


class Finish(TimedAction):
    type: Literal["finish"]
    painting: int = Field(ge=0, le=100)
