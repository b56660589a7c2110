from evostudy.common.pictures import decode
from evostudy.study.pictures import from_data_uri
from tests.studies import SMALL, enrol, export, play_period, write_study

PAIRS = {"bred": SMALL["task"] | {"method": "dawkins"}, "judged": {"name": "judge", "figure_limit": 2}}


def test_people_try_what_they_like_leave_midway_and_download_only_their_own(host, tmp_path):
    server = host(write_study(tmp_path, design="free", task={"medium": "biomorph"}, conditions=PAIRS))
    browser = enrol(server)
    for action in ({"type": "play", "condition": "bred"}, {"type": "begin"}, {"type": "leave"}):
        browser.act(action)
    assert (browser.view["kind"], browser.view["made"]) == ("menu", [])

    browser.act({"type": "play", "condition": "bred"})
    play_period(browser)
    browser.act({"type": "play", "condition": "judged"})
    browser.act({"type": "begin"})
    for figure in range(2):
        browser.act(
            {"type": "judge", "figure": figure, "verdict": "accept", "reaction_ms": 300, "answered_by": "key"}
        )
    _, sheet = browser.act({"type": "finish"})["made"]

    request = {"op": "file", "file": sheet["files"][".png"]}
    (uri,) = server.answer_here(request | {"token": browser.token})["pictures"].values()
    height, width, _ = decode(from_data_uri(uri)).shape
    assert width // height == 2
    assert server.answer_here(request | {"token": enrol(server).token})["pictures"] == {}
    assert [row["condition"] for row in export(server, tmp_path / "out")["measures"]] == ["bred", "judged"]
