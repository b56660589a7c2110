"""What a browser and the study say to each other."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import Field

from evostudy.common.settings import Settings
from evostudy.study.pictures import Picture, data_uri

PICTURE_KEY = "$picture"
MOST_STEPS = 200

Id = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,64}$")]
Milliseconds = Annotated[float, Field(ge=0, le=1e10)]


class Client(Settings):
    width: int = Field(0, ge=0, le=100_000)
    height: int = Field(0, ge=0, le=100_000)
    input: Literal["", "mouse", "touch", "pen", "keyboard", "simulated"] = ""


class SentStep(Settings):
    id: Id
    after: Id | Literal[""]
    """The id of the step before. Steps form a chain, so those of a tab that fell behind all fail to fit."""
    action: dict[str, Any]
    wait_ms: Milliseconds | None = None
    """How long the person waited for the screen that they acted on."""
    think_ms: Milliseconds | None = None
    client: Client = Client()


class Request(Settings):
    op: Literal["open", "act", "ahead", "decline", "withdraw", "file"]
    token: Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{32,64}$")] | None = None
    query: dict[Annotated[str, Field(max_length=100)], Annotated[str, Field(max_length=2_000)]] = Field(
        {}, max_length=50
    )
    client: Client = Client()
    steps: list[SentStep] = Field([], max_length=MOST_STEPS)
    have: list[Id] = Field([], max_length=3_000)
    """The pictures that the browser holds already."""
    file: Id | None = None
    """Which of the person's own kept files `op: file` asks for."""


@dataclass
class Reply:
    """Its pictures may still be rendering, so that a server can wait for them without holding a thread."""

    body: dict[str, Any]
    files: dict[str, bytes] = field(default_factory=dict)
    rendering: dict[str, Future[Any]] = field(default_factory=dict)

    def when_rendered(self, then: Callable[[], Any]) -> None:
        """Calls `then` once, at once or from a renderer's thread."""
        # Pictures finish roughly in order, so waiting for the last saves a call for each of the others.
        last = next((future for future in reversed(self.rendering.values()) if not future.done()), None)
        if last is None:
            then()
        else:
            last.add_done_callback(lambda _: self.when_rendered(then))

    def finish(self) -> dict[str, Any]:
        files = self.files | {id: future.result() for id, future in self.rendering.items()}
        return self.body | {"pictures": {id: data_uri(content) for id, content in files.items() if content}}


def name_pictures(value: Any, found: dict[str, Picture]) -> Any:
    """A view as JSON, with each picture replaced by its id and collected in `found`."""
    if isinstance(value, Picture):
        found.setdefault(value.id, value)
        return {PICTURE_KEY: value.id}
    if isinstance(value, dict):
        return {key: name_pictures(inner, found) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [name_pictures(inner, found) for inner in value]
    return value.tolist() if hasattr(value, "tolist") else value
