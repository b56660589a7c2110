"""A study with every file that it names, as one archive that works on another machine."""

import json
import os
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from ruamel.yaml import YAML

from evostudy.study.file.reading import load_study
from evostudy.study.study import Study

FILE_NAME = "study.yaml"
SECRET_KEYS = ("completion_code", "exits", "recruiter")
"""Those that hold codes, which are worth money."""
OUTSIDE = "outside"


def pack(study: Study, archive: Path) -> str:
    """Returns the secret keys as JSON; the archive lacks them."""
    document = study.file.model_dump(mode="json", exclude_unset=True)
    codes = {key: document.pop(key) for key in SECRET_KEYS if key in document}
    folder = study.path.parent.resolve()
    tasks = [[task.options, task.medium and task.medium.options] for task in study.tasks]
    used = sorted(set(_paths([study.pages, tasks])))
    # A file keeps its name, since the design and the exports refer to it by that.
    places = {
        path: path.relative_to(folder)
        if path.is_relative_to(folder)
        else Path(OUTSIDE, str(index), path.name)
        for index, path in enumerate(used)
    }
    files = {
        place / file.relative_to(path): file for path, place in places.items() for file in _files_in(path)
    }
    with zipfile.ZipFile(archive, "w", strict_timestamps=False) as packed:
        for place, file in files.items():
            packed.write(file, place)
        _write_document(packed.open(FILE_NAME, "w"), _relocate(document, folder, places))
    return json.dumps(codes)


def unpack(archive: Path, folder: Path, codes: str) -> Study:
    with zipfile.ZipFile(archive) as packed:
        packed.extractall(folder)
    path = folder / FILE_NAME
    document = YAML(typ="safe", pure=True).load(path) | json.loads(codes)
    _write_document(path.open("wb"), document)
    return load_study(path)


def _write_document(stream: Any, document: dict[str, Any]) -> None:
    yaml = YAML(typ="safe", pure=True)
    # The order of the conditions is part of the design.
    yaml.sort_base_mapping_type_on_output = False  # type: ignore[assignment]
    with stream:
        yaml.dump(document, stream)


def _paths(value: Any) -> Iterator[Path]:
    """Checked settings hold each of the user's files as an absolute path."""
    if isinstance(value, BaseModel):
        value = [inner for _, inner in value]
    if isinstance(value, list | tuple | dict):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _paths(inner)
    elif isinstance(value, Path):
        yield value
    # Unlike pathlib, os.path does not raise for a text that is too long to be a name.
    elif isinstance(value, str) and Path(value).is_absolute() and os.path.isfile(value):  # noqa: PTH113
        yield Path(value)


def _files_in(path: Path) -> list[Path]:
    return [path] if path.is_file() else sorted(file for file in path.rglob("*") if file.is_file())


def _relocate(value: Any, folder: Path, places: dict[Path, Path]) -> Any:
    if isinstance(value, dict):
        return {key: _relocate(inner, folder, places) for key, inner in value.items()}
    if isinstance(value, list):
        return [_relocate(inner, folder, places) for inner in value]
    if isinstance(value, str) and value and "\0" not in value:
        place = places.get(Path(os.path.realpath(folder / os.path.expanduser(value))))  # noqa: PTH111
        return place.as_posix() if place else value
    return value
