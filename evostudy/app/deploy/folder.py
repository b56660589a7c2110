"""The Space's repository. Anyone can read it, so nothing in it comes from the study file."""

import re
import shutil
import sys
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from importlib import metadata
from pathlib import Path

import jinja2

import evostudy
from evostudy.app.deploy.hardware import ZERO_GPU
from evostudy.common.errors import UserError
from evostudy.study.study import Study

PACKAGE = Path(evostudy.__file__).parent
README = Path(__file__).with_name("README.md.j2")
ENTRY = "from evostudy.app.deploy.boot import main\n\nmain()\n"
WRITTEN = {"README.md", "requirements.txt", "app.py", "evostudy"}

ZERO_GPU_PYTHON = "3.12.12"
ZERO_GPU_TORCH = "2.11.0"
"""ZeroGPU runs only the versions on its own list."""


def write_folder(folder: Path, study: Study, space: str, hardware: str, own: Sequence[str]) -> None:
    """`own` are further requirements, such as the package of the user's own task."""
    lines = _requirements(study, hardware, own)
    _make_room(folder)
    shutil.copytree(
        PACKAGE, folder / "evostudy", ignore=shutil.ignore_patterns("__pycache__", "builtin", ".*")
    )
    python = "{}.{}".format(*sys.version_info)
    readme = jinja2.Template(README.read_text(encoding="utf-8"), keep_trailing_newline=True).render(
        title=space.partition("/")[2],
        gradio=metadata.version("gradio"),
        python=ZERO_GPU_PYTHON if hardware == ZERO_GPU else python,
    )
    (folder / "README.md").write_text(readme, encoding="utf-8")
    (folder / "requirements.txt").write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    (folder / "app.py").write_text(ENTRY, encoding="utf-8")


def _make_room(folder: Path) -> None:
    present = {path.name for path in folder.iterdir()} if folder.exists() else set()
    if present and (present != WRITTEN or (folder / "app.py").read_bytes().split() != ENTRY.encode().split()):
        raise UserError(f"{folder} holds other files; give --dry-run a new or empty folder")
    shutil.rmtree(folder / "evostudy", ignore_errors=True)


def _requirements(study: Study, hardware: str, own: Sequence[str]) -> list[str]:
    """Pinned to what is installed here, which is what the study was piloted with."""
    parts = [part for task in study.tasks for part in (task, task.medium) if part]
    foreign = {type(part).__module__.partition(".")[0] for part in parts} - {"evostudy"}
    if foreign and not own:
        raise UserError(
            f"the study uses {', '.join(sorted(foreign))}, which the Space must install; say how with "
            "--requirement, such as --requirement git+https://github.com/OWNER/NAME"
        )
    lines = {}
    for line in _declared(with_eeg="paint" in study.task_names.values()):
        name = re.split(r"[^\w.-]", line, maxsplit=1)[0]
        lines[name] = line
        with suppress(metadata.PackageNotFoundError):
            # Without a local label such as +cpu, which the package index does not have.
            lines[name] = f"{name}=={metadata.version(name).partition('+')[0]}"
    # The README's header chooses Gradio.
    del lines["gradio"]
    if hardware == ZERO_GPU:
        lines |= {"torch": f"torch=={ZERO_GPU_TORCH}", "spaces": "spaces"}
    return [*lines.values(), *own]


def _declared(*, with_eeg: bool) -> list[str]:
    checkout = PACKAGE.parent / "pyproject.toml"
    project = (
        tomllib.loads(checkout.read_text(encoding="utf-8")).get("project", {}) if checkout.exists() else {}
    )
    if project.get("name") == "evostudy":
        return project["dependencies"] + project["optional-dependencies"]["eeg"] * with_eeg
    marked = (line.partition(";") for line in metadata.requires("evostudy") or ())
    return [line for line, _, marker in marked if not marker or (with_eeg and '"eeg"' in marker)]
