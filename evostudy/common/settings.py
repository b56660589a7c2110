import os
from pathlib import Path
from typing import Annotated

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    PlainSerializer,
    SerializationInfo,
    ValidationInfo,
)


class Settings(BaseModel):
    """Validated input from a person. An unknown key is refused, since it is usually a misspelt one."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True)


def study_folder(info: ValidationInfo) -> Path:
    """The folder of the study file being read; the working folder when settings are built in Python."""
    return Path((info.context or {}).get("folder", "."))


def _locate(path: Path, info: ValidationInfo) -> Path:
    located = study_folder(info) / os.path.expanduser(path)  # noqa: PTH111, since Path's raises on ~name
    if not located.exists():
        raise ValueError(f"{located} does not exist; paths are relative to the study file")
    return located.resolve()


LocalPath = Annotated[Path, AfterValidator(_locate)]
"""An existing file or folder, named relative to the study file."""


def _hide_from_design(text: str, info: SerializationInfo) -> str | None:
    return None if info.context == "design" else text


Wording = Annotated[str, PlainSerializer(_hide_from_design), Field(max_length=50_000)]
"""Text for people to read. Changing it during a study is an amendment, not a new design."""
