"""Writes the R script that lets a reader check the main result without this package."""

import re
from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from evostudy.analysis.dataset import KEYS
from evostudy.analysis.results import Analysis


def write_r_script(analysis: Analysis, out: Path) -> None:
    study, column = analysis.study, analysis.headline
    if column is None or not study.compares:
        return
    templates = Environment(
        loader=PackageLoader(__package__, "."), trim_blocks=True, undefined=StrictUndefined
    )
    script = templates.get_template("recompute.R.j2").render(
        outcome=_string(column),
        conditions=_vector(study.conditions),
        excluded=_vector([entry["participant"] for entry in analysis.results["exclusions"]]),
        within=study.is_within,
        periods=study.design == "crossover",
        mixed=study.is_within and study.plan.missing == "mixed_model",
        rows_each=study.rows_each,
        simulated=study.simulated,
    )
    (out / "recompute.R").write_text(script + "\n", encoding="ascii")
    rows = analysis.data.measures[[*KEYS, column]].copy()
    for name in ("participant", "sequence", "condition"):
        rows[name] = rows[name].map(_guarded)
    rows.rename(columns=_guarded).to_csv(out / "recompute.csv", index=False)


def _guarded(text: str) -> str:
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "\t", "\r")) else text


def _string(text: str) -> str:
    """Escapes all but plain characters, so the script reads the same in every locale."""
    return '"' + re.sub(r"[^A-Za-z0-9 _.+-]", lambda match: f"\\U{{{ord(match[0]):x}}}", text) + '"'


def _vector(texts: Sequence[str]) -> str:
    lines = (", ".join(map(_string, texts[start : start + 8])) for start in range(0, len(texts), 8))
    return "c(" + ",\n  ".join(lines) + ")"
