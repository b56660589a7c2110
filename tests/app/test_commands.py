import json
import random
import subprocess
import sys
import threading
import time

import jsonschema
import pytest
from ruamel.yaml import YAML

from evostudy.app.remote import RemoteStudy
from evostudy.study.file.json_schema import json_schema
from evostudy.study.file.reading import built_in_names, load_study, locate
from evostudy.study.pilot import run_pilot
from tests.serving import read_csv
from tests.studies import SMALL, write_study


def test_a_newcomer_goes_from_new_to_a_report(evostudy, tmp_path):
    evostudy("new", tmp_path / "mine", "--from", "demo")
    study = tmp_path / "mine" / "study.yaml"
    study.write_text(study.read_text("utf-8").replace("generations: 20", "generations: 4"), "utf-8")
    assert "style_ie, deep_ie" in evostudy("check", study).stdout
    evostudy("pilot", study, "-n", 6, "--seed", 1)
    assert "--simulated" in evostudy("export", study, "--out", tmp_path / "real").stdout
    assert read_csv(tmp_path / "real" / "measures.csv") == []

    evostudy("report", study, "--simulated", "--out", tmp_path / "report")
    rows = read_csv(tmp_path / "report" / "export" / "measures.csv")
    sums = {
        name: sum(float(row["target_distance"]) for row in rows if row["condition"] == name)
        for name in ("deep_ie", "style_ie")
    }
    outcome = json.loads((tmp_path / "report" / "results.json").read_text())["outcomes"]["target_distance"]
    assert outcome["treatment"]["estimate"] == pytest.approx((sums["deep_ie"] - sums["style_ie"]) / 6)
    assert "simulated" in (tmp_path / "report" / "report.html").read_text("utf-8").lower()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["check", "dmeo"], "did you mean `demo`"),
        (["check", "demo", "--set", "quota=-1"], "--set quota"),
        (["export", "demo", "--data", "nowhere", "--out", "out"], "holds no study data"),
        (["new", ".", "--from", "absent"], "built-in study"),
    ],
)
def test_a_mistake_exits_with_one_message_and_leaves_nothing(evostudy, tmp_path, arguments, cause):
    result = evostudy(*arguments, check=False, cwd=tmp_path)
    assert result.returncode != 0
    assert cause in result.stderr
    assert "Traceback" not in result.stderr
    assert list(tmp_path.iterdir()) == []


def test_checking_any_built_in_study_imports_no_heavy_library():
    script = (
        "import sys; from evostudy.app.cli import build; from evostudy.study.file import reading; build()\n"
        "for name in reading.built_in_names(): reading.load_study(name)\n"
        "print(*{'torch', 'numba', 'gradio', 'pandas', 'scipy', 'matplotlib'} & sys.modules.keys())"
    )
    assert (
        subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout.strip() == b""
    )


def test_the_json_schema_accepts_the_built_in_studies_and_refuses_a_misspelt_key():
    validator = jsonschema.Draft202012Validator(json_schema())
    for name in built_in_names():
        validator.validate(YAML(typ="safe").load(locate(name)))
    assert validator.is_valid(SMALL)
    assert not validator.is_valid(SMALL | {"task": {"name": "select", "genrations": 3}})


def test_killing_the_server_at_any_moment_loses_no_acknowledged_step(serve, tmp_path):
    path = write_study(tmp_path, task=SMALL["task"] | {"generations": 8, "minimum_generations": 8})
    server, acknowledged, lost = serve(path), {}, []
    remote, moments = RemoteStudy(server.url), random.Random(0)
    replies, restarting = iter(range(10**6)), threading.Lock()

    def send(request):
        if next(replies) in (20, 60, 100):
            # While the other participants' steps are in flight.
            time.sleep(moments.random() / 100)
            with restarting:
                server.restart()
        known = acknowledged.get(request["token"], 0)
        reply = remote.send(request)
        if reply and "number" in reply:
            lost.extend([request["token"]] * (reply["number"] < known))
            acknowledged[request["token"]] = reply["number"]
        return reply

    assert run_pilot(load_study(path), send, count=6, seed=0, at_once=6) == 6
    assert lost == []
    tables = server.export("--simulated")
    assert len(tables["events"]) == sum(acknowledged.values()) == 6 * (1 + 2 * 10)
    assert sorted(row["sequence"] for row in tables["participants"]) == ["AB"] * 3 + ["BA"] * 3
