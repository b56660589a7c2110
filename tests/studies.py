"""A small study on a medium that needs no model, and ways to take part in it without a browser."""

import itertools

from ruamel.yaml import YAML

from evostudy.study.export import Export
from evostudy.study.pilot import Browser
from tests.serving import read_csv

SMALL = {
    "title": "A small study",
    "consent": "Please take part.",
    "task": {"name": "select", "medium": "biomorph", "population": 6, "generations": 4},
    "conditions": {"dawkins": {"method": "dawkins"}, "blend": {"method": "variations"}},
    "practice": False,
}
NEXT = {"type": "next", "selected": [1, 4], "mutation": 0.5, "foreigners": 1}

_ids = itertools.count()


def write_study(folder, **keys):
    path = folder / "study.yaml"
    writer = YAML(typ="safe")
    writer.default_flow_style = False
    writer.sort_base_mapping_type_on_output = False
    writer.dump(SMALL | keys, path)
    return path


def arrive(host, token=None, **query):
    return Browser(host.answer_here, token=token, query=query)


def enrol(host, **query):
    browser = arrive(host, **query)
    browser.act({"type": "consent"})
    return browser


def step(action, after):
    return {"id": f"step{next(_ids)}", "after": after, "action": action}


def send(host, browser, *steps):
    return host.answer_here({"op": "act", "token": browser.token, "steps": list(steps)})


def play_period(browser, generations=2, pick=0):
    browser.act({"type": "begin"})
    for _ in range(generations - 1):
        browser.act(NEXT)
    browser.act({"type": "stop", "selected": [0]})
    return browser.act({"type": "choose", "pick": pick})


def finish_periods(browser):
    while browser.view["kind"] == "intro":
        play_period(browser)
    return browser


def export(host, folder, **options):
    Export(host.study, host.database, **options).write(folder)
    return {path.stem: read_csv(path) for path in folder.glob("*.csv")}


def whole_log(host):
    with host.database.read() as log:
        return [
            log.connection.exec_driver_sql(f"SELECT * FROM {name}").all()
            for name in ("events", "blobs", "participants")
        ]
