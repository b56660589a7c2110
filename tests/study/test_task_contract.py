"""What every built-in study must do, whatever its task."""

import copy
import json

import numpy as np
import pytest

from evostudy.app.reporting import report_study
from evostudy.study.file.reading import built_in_names, load_study
from evostudy.study.participant import load, replay
from evostudy.study.pilot import Browser, SimulatedParticipant
from evostudy.study.store.codec import pack
from tests.painting import need_network
from tests.serving import read_csv
from tests.studies import send, step

# Shorter runs, on the built-in model.
SETTINGS = {
    "demo": ["generations=3"],
    "portrait": ["model=builtin", "generations=2"],
    "scream": ["model=builtin", "generations=2", "targets=1"],
    "guided": ["generations=4", "minimum_generations=4", "population=6", "practice=false"]
    + [f"{control}=true" for control in ("saving", "stars", "going_back", "locks")],
    "batik": ["max_generations=2", "practice=false"],
    "biomorphs": ["coverage=0.05", "figures=4", "ahead=8"],
    "exploration": ["initial=20", "samples=44", "batch_seconds=0.05"],
    "bioman": ["size=128"],
}
ODD_VALUES = [
    None,
    -1,
    10**30,
    1e308,
    0.5,
    True,
    "",
    "x" * 300,
    "<b>",
    [],
    [-1],
    [[0]],
    [10**6] * 3,
    {},
    {"a": 1},
]
FUZZED_STEPS = 12


def spoil(action, rng):
    """The action with one of its values, at any depth, replaced or removed."""
    spoilt = holder = copy.deepcopy(action)
    while True:
        key = (
            list(holder)[rng.integers(len(holder))] if isinstance(holder, dict) else rng.integers(len(holder))
        )
        if not (holder[key] and isinstance(holder[key], dict | list) and rng.random() < 0.6):
            break
        holder = holder[key]
    if rng.random() < 0.15:
        del holder[key]
    else:
        holder[key] = ODD_VALUES[rng.integers(len(ODD_VALUES))]
    return spoilt


@pytest.mark.parametrize("name", built_in_names())
def test_a_built_in_study_survives_odd_actions_and_replays_to_the_same_state(host, tmp_path, name):
    if name == "bioman":
        need_network()
    server, rng = host(name, *SETTINGS.get(name, [])), np.random.default_rng(0)
    browser = Browser(server.answer_here, token="t" * 32, query={"pilot": ""})
    person, fuzzed, seen = SimulatedParticipant(server.study, browser, 0, 0), {}, []
    while not person.has_ended:
        action = person.choose()
        fuzzed[action["type"]] = fuzzed.get(action["type"], 0) + 1
        for _ in range(FUZZED_STEPS if fuzzed[action["type"]] <= 2 and action["type"] != "consent" else 0):
            reply = send(server, browser, step(spoil(action, rng), browser.reply["head"]))
            if reply["status"] != "refused":
                # The odd value happened to be a valid one, so the study has moved on.
                browser.open()
                break
            assert reply["number"] == browser.reply["number"]
        else:
            browser.act(action)
            assert browser.reply["status"] == "ok"
        seen.append(browser.reply["view"].get("task"))

    with server.database.read() as log:
        id = browser.view["participant"]
        assert pack(vars(replay(server.study, log.events(id)))) == pack(vars(load(server.study, log, id)))
    if server.study.file.design not in ("free", "single"):
        said = json.dumps(seen)
        assert not [condition for condition in server.study.conditions if f'"{condition}"' in said]

    # A study that was never prepared, since an export loads no model.
    study = load_study(name, SETTINGS.get(name, []))
    results = report_study(study, server.database, tmp_path / "out", simulated=True)
    rows = read_csv(tmp_path / "out" / "export" / "measures.csv")
    assert server.study.file.design == "free" or {row["condition"] for row in rows} == set(
        server.study.conditions
    )
    primary = server.study.file.analysis.primary
    assert all(row[primary] != "" for row in rows if primary)
    assert results["outcomes"]
    for outcome in results["outcomes"].values():
        assert set(outcome["conditions"]) == {row["condition"] for row in rows}
