"""Where a model comes from: this package, a file, or the Hugging Face Hub."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from evostudy.common.errors import UserError

BUILTIN = "builtin"
BUILTIN_FILE = Path(__file__).parent / "weights" / "builtin.safetensors"
_HUB_ADDRESS = re.compile(r"hf://(\w[\w.-]*/\w[\w.-]*)@([0-9a-f]{40})/(.+)", re.ASCII)


class HubFile(NamedTuple):
    repository: str
    revision: str
    path: str


def parse_source(source: str | Path, folder: Path = Path()) -> Path | HubFile:
    """The existing file or the Hub file that is meant. Downloads nothing."""
    text = str(source)
    if text == BUILTIN:
        return BUILTIN_FILE
    if re.match(r"(hf|https?):/", text, re.IGNORECASE):
        match = _HUB_ADDRESS.fullmatch(text)
        if not match or ".." in match[3].split("/"):
            raise UserError(
                f"{text} is not a Hub address; write hf://OWNER/REPOSITORY@REVISION/FILE, where REVISION is "
                "a commit's 40-character hash, so that the model cannot change during a study"
            )
        return HubFile(*match.groups())
    # Unlike pathlib, os.path does not raise for an impossible name or an unknown user.
    path = folder / os.path.expanduser(text)  # noqa: PTH111
    if not os.path.isfile(path):  # noqa: PTH113
        raise UserError(
            f"there is no model file {path}; name a checkpoint file, {BUILTIN}, "
            "or hf://OWNER/REPOSITORY@REVISION/FILE"
        )
    return path.resolve()


def locate(source: str | Path) -> Path:
    """The model's file on this machine. A Hub file is downloaded once, with a progress bar."""
    place = parse_source(source)
    if isinstance(place, Path):
        return place

    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(place.repository, place.path, revision=place.revision))
    except Exception as error:  # The Hub client passes on the errors of several transports.
        raise UserError(
            f"could not download {source}: {' '.join(str(error).split())[:300]} "
            "Check the address and the connection, set HF_TOKEN if the model is private, "
            "or download the file yourself and give its path"
        ) from error
