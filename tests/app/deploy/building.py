"""A Python environment with only what a Space's builder would install.

The builder installs requirements.txt before it copies the repository, and adds Gradio with two extras at the
README's `sdk_version`. With EVOSTUDY_FULL_BUILD set, pip does just that, which takes minutes. Otherwise the
same requirements are followed through the packages installed here, and those alone are linked into an empty
environment, leaving out Gradio's extras.
"""

import os
import subprocess
import sysconfig
import venv
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from ruamel.yaml import YAML


def header_of(folder):
    return YAML(typ="safe").load((folder / "README.md").read_text().split("---")[1])


def build(folder, home):
    """Returns the environment's Python."""
    is_full = bool(os.environ.get("EVOSTUDY_FULL_BUILD"))
    venv.create(home, symlinks=True, with_pip=is_full)
    python, version = home / "bin" / "python", header_of(folder)["sdk_version"]
    lines = (folder / "requirements.txt").read_text().splitlines()
    if is_full:
        install = [
            python,
            "-m",
            "pip",
            "install",
            "-q",
            "--no-compile",
            *lines,
            f"gradio[oauth,mcp]=={version}",
        ]
        subprocess.run(install, check=True, cwd=home)
    else:
        packages = Path(sysconfig.get_path("purelib", "venv", {"base": home}))
        for name, source in _needed([*lines, f"gradio=={version}"]).items():
            (packages / name).symlink_to(source)
    return python


def _needed(lines):
    waiting, seen, found = [Requirement(line) for line in lines], set(), {}
    while waiting:
        wanted = waiting.pop()
        installed = metadata.distribution(wanted.name)
        assert wanted.specifier.contains(installed.version, prereleases=True), wanted
        if (key := (installed.name, frozenset(wanted.extras))) in seen:
            continue
        seen.add(key)
        tops = {
            line.partition(",")[0].partition("/")[0] for line in installed.read_text("RECORD").splitlines()
        }
        found |= {top: installed.locate_file(top) for top in tops - {"..", "__pycache__"}}
        waiting += [
            need
            for need in map(Requirement, installed.requires or ())
            if not need.marker
            or any(need.marker.evaluate({"extra": extra}) for extra in {"", *wanted.extras})
        ]
    return found
