"""What Gradio gives away unless told otherwise, tried on both pages in the environment of a Space."""

import json
import re
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest

from evostudy.app.dashboard.password import password_of
from evostudy.study.file.reading import load_study
from evostudy.study.host import Host
from evostudy.study.store.database import Database
from tests.overseeing import Experimenter, asking_study, served, take_part
from tests.studies import whole_log

# On a Space, Gradio starts a thread that needs the `spaces` package, which only a Space has.
pytestmark = pytest.mark.filterwarnings("ignore::pytest.PytestUnhandledThreadExceptionWarning")

PAGES = ["", "dashboard/"]


@pytest.fixture(scope="module")
def space(tmp_path_factory):
    folder = tmp_path_factory.mktemp("space")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SYSTEM", "spaces")
        patch.setenv("SPACE_ID", "someone/study")
        patch.setenv("GRADIO_SSR_MODE", "true")
        patch.setenv("GRADIO_TEMP_DIR", str(folder / "cache"))
        with closing(Host(load_study(asking_study(folder), ()), Database(folder / "data"))) as host:
            id = take_part(host, "ada")
            with served(host) as url, httpx.Client(base_url=url, timeout=120) as stranger:
                owner = Experimenter(url, host)
                yield SimpleNamespace(
                    host=host, id=id, url=url, stranger=stranger, owner=owner, cache=folder / "cache"
                )


def test_a_stranger_can_call_none_of_the_dashboards_handlers(space):
    before = whole_log(space.host)
    paths = ["run/predict", "api/predict", "queue/join", "call/predict", "component_server/"]
    for event in space.owner.config["dependencies"]:
        body = {"fn_index": event["id"], "data": ["real", space.id, True], "session_hash": "x"}
        for path in paths:
            assert space.stranger.post(f"dashboard/gradio_api/{path}", json=body).status_code == 401
    assert whole_log(space.host) == before


def test_the_participant_page_has_one_handler_and_no_events(space):
    config = space.stranger.get("config").json()
    assert config["dependencies"] == []
    assert [name for each in config["components"] for name in each["props"]["server_fns"]] == ["step"]
    assert space.stranger.post("gradio_api/run/predict", json={"data": []}).status_code == 404


def test_nothing_public_holds_a_secret_a_condition_or_a_participant(space):
    keys = space.host.keys
    secrets = [keys.seed, keys.signing, keys.trial, password_of(space.host.database), "DONE1234"]
    for path in ["", "config", "study/setup.json", "dashboard/"]:
        text = space.stranger.get(path).raise_for_status().text
        assert [word for word in [*secrets, "dawkins", space.id] if word in text] == []


def test_every_route_of_the_dashboard_refuses_a_stranger(space):
    from gradio import Blocks
    from gradio.routes import App

    paths = {*App.create_app(Blocks(analytics_enabled=False)).openapi()["paths"], "/download", "/logout"} - {
        "/"
    }
    assert {"/config", "/gradio_api/upload", "/gradio_api/queue/data"} <= paths
    for path in paths:
        for method in ("GET", "POST"):
            answer = space.stranger.request(method, "dashboard" + re.sub(r"{.*?}", "x", path))
            assert (path, answer.status_code, answer.text) == (path, 401, "")


def test_pictures_and_downloads_are_for_the_experimenter_alone_and_never_cached(space):
    card = space.owner.use("Find", space.id)["person"]
    picture = re.search(r'pictures/[^"]+', card)[0]
    shown = space.owner.client.get(picture)
    assert shown.headers["content-type"].startswith("image/")
    assert shown.headers["cache-control"] == "no-store"
    assert "sandbox" in shown.headers["content-security-policy"]
    assert space.id in space.owner.download("export").read("export/measures.csv").decode()

    assert space.stranger.get("dashboard/" + picture).status_code == 401
    assert space.stranger.post("dashboard/download?kind=export&pool=real").status_code == 401
    assert [path for path in space.cache.rglob("*") if path.is_file()] == []


@pytest.mark.parametrize("page", PAGES)
def test_gradios_shared_cache_is_served_to_nobody(space, page):
    planted = space.cache / "planted.txt"
    planted.parent.mkdir(exist_ok=True)
    planted.write_text("answers")
    statuses = {
        client.get(f"{space.url}{page}{route}{planted}").status_code
        for client in (space.stranger, space.owner.client)
        for route in ("gradio_api/file=", "gradio_api/file/", "static/", "assets/")
    }
    planted.unlink()
    assert statuses <= {401, 403, 404}


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.parametrize(
    "path", ["monitoring", "monitoring/summary", "gradio_api/runs", "gradio_api/queue/status"]
)
def test_there_is_no_monitoring_or_history_page(space, page, path):
    assert space.owner.client.get(space.url + page + path).status_code == 404


@pytest.mark.parametrize("page", PAGES)
def test_nobody_can_upload_or_use_gradios_own_login(space, page):
    for client in (space.stranger, space.owner.client):
        upload = client.post(f"{space.url}{page}gradio_api/upload", files={"files": ("a.txt", b"text")})
        login = client.post(f"{space.url}{page}login", data={"username": "a", "password": "b"})
        assert {upload.status_code, login.status_code} <= {401, 404}
    assert list(space.cache.rglob("a.txt")) == []


@pytest.mark.parametrize("page", PAGES)
def test_history_analytics_the_spaces_header_ssr_and_pwa_are_off(space, page):
    answer = space.owner.client.get(space.url + page)
    config = json.JSONDecoder().raw_decode(answer.text.partition("window.gradio_config = ")[2])[0]
    off = ["run_history", "analytics_enabled", "space_id", "pwa", "mcp_server", "stylesheets"]
    assert {name: config[name] for name in off if config[name]} == {}
    assert "<gradio-app\n" in answer.text
    assert "default-src 'self'" in answer.headers["content-security-policy"]


def test_the_participant_page_needs_no_cookie_and_may_be_framed_but_the_dashboard_may_not(space):
    page = space.stranger.get("")
    assert not {"set-cookie", "x-frame-options"} & set(page.headers)
    assert space.stranger.get("dashboard/").headers["x-frame-options"] == "DENY"


def test_another_site_cannot_act_through_the_experimenters_browser(space):
    body, _ = space.owner.event("Close")
    for site in ("cross-site", "same-site"):
        answer = space.owner.client.post(
            "gradio_api/run/predict", json=body, headers={"sec-fetch-site": site}
        )
        assert answer.status_code == 403
    assert "is open" in space.owner.use("Recruiting")["admission"]


@pytest.mark.parametrize("path", ["gradio_api/component_server", "dashboard/"])
def test_an_oversized_request_is_refused(space, path):
    assert space.stranger.post(path, json="x" * 4_000_000).status_code == 413


def test_the_data_folder_is_not_served(space):
    database = Path(space.host.database.location) / "study.sqlite"
    for route in ("gradio_api/file=", "study/", "static/", "study/media/"):
        assert space.stranger.get(f"{route}{database}").status_code in (403, 404)
