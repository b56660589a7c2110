"""The example package, found through its entry points as it would be once installed."""

import json
import os
import subprocess
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples" / "stripes"


def test_a_medium_and_task_from_another_package_run_an_ab_ba_study(serve, visit, tmp_path):
    groups = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]["entry-points"]
    record = tmp_path / "stripes-1.0.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Name: stripes\nVersion: 1.0\n")
    lines = [f"[{group}]\n{name} = {target}\n" for group in groups for name, target in groups[group].items()]
    (record / "entry_points.txt").write_text("".join(lines))
    env = {"PYTHONPATH": os.pathsep.join(map(str, [ROOT, EXAMPLE, tmp_path]))}

    server = serve(EXAMPLE / "study.yaml", env=env)
    tab = visit(server.url)
    for sides in ("LRRLR", "LLLLR"):
        tab.go_on()
        for side in sides:
            tab.press({"L": "Left", "R": "Right"}[side])
    assert tab.kind == "end"
    assert [row["switches"] for row in server.export()["measures"]] == ["3", "1"]

    for command in (["pilot", "-n", "6", "--url", server.url], ["report", "--simulated", "--out", tmp_path]):
        subprocess.run(server.command(*command), check=True, env=os.environ | env)
    results = json.loads((tmp_path / "results.json").read_text())
    assert results["outcomes"]["switches"]["n_complete_by_sequence"] == {"AB": 3, "BA": 3}
