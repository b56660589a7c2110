"""A study served from this process, and an experimenter who sends what the dashboard's page sends."""

import io
import zipfile
from contextlib import contextmanager

import httpx

from evostudy.app.dashboard.password import password_of
from tests.serving import free_port
from tests.studies import enrol, finish_periods, write_study

HOSTILE = '<img src=x onerror="window.hacked=1"> ${window.hacked=1} {{constructor}} **bold** $$x$$ 🎨'
ASKING = {
    "recruiter": "prolific",
    "completion_code": "DONE1234",
    "questionnaires": {
        "before": [{"id": "job", "type": "text", "text": "What is your job?"}],
        "after": [
            {"id": "fun", "type": "likert", "text": "It was fun.", "points": 5, "each_version": True},
            {"id": "comment", "type": "text", "text": "Any comments?"},
        ],
    },
    "analysis": {"primary": "fun"},
}


def asking_study(folder, **keys):
    return write_study(folder, **ASKING | keys)


def take_part(host, name, *, fun=(2, 4), job="baker"):
    """`fun` is what they say of the first and of the second condition. Returns their public id."""
    browser = enrol(host, PROLIFIC_PID=name, STUDY_ID="s", SESSION_ID="t")
    browser.act({"type": "answer", "answers": {"job": job}})
    id = finish_periods(browser).view["participant"]
    with host.database.read() as log:
        arm = next(row.sequence for row in log.participants() if row.id == id)
    first, second = fun if arm == "AB" else reversed(fun)
    browser.act({"type": "answer", "answers": {"fun.1": first, "fun.2": second, "comment": "a late remark"}})
    assert browser.view["kind"] == "end"
    return id


@contextmanager
def served(host):
    from evostudy.app.server import launch

    page = launch(host, address="127.0.0.1", port=free_port())
    try:
        yield page.local_url
    finally:
        page.close(verbose=False)


class Experimenter:
    def __init__(self, url, host):
        self.client = httpx.Client(base_url=url + "dashboard/", timeout=300)
        assert self.client.post("", data={"password": password_of(host.database)}).status_code == 303
        self.config = self.client.get("config").json()
        self._props = {each["id"]: each["props"] for each in self.config["components"]}

    def event(self, name, *inputs, **extra):
        """The request that using a tab or button sends, and the ids of its outputs."""
        [id] = [
            id
            for id, props in self._props.items()
            if name in (props.get("label"), props.get("value"), props.get("elem_id"))
        ]
        event = next(each for each in self.config["dependencies"] if id in [t[0] for t in each["targets"]])
        return {"fn_index": event["id"], "data": inputs, "session_hash": "test", **extra}, event["outputs"]

    def use(self, name, *inputs, **extra):
        """What then changes, by element id."""
        body, outputs = self.event(name, *inputs, **extra)
        response = self.client.post("gradio_api/run/predict", json=body).raise_for_status()
        values = [
            each.get("value", each) if isinstance(each, dict) else each for each in response.json()["data"]
        ]
        return {
            self._props[id].get("elem_id") or id: value for id, value in zip(outputs, values, strict=True)
        }

    def download(self, kind, pool="real"):
        response = self.client.post("download", params={"kind": kind, "pool": pool})
        assert response.status_code == 200, response.text
        return zipfile.ZipFile(io.BytesIO(response.content))
