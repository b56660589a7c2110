"""The evolution study in Chromium, against the real command."""

import base64
import io
import json

import numpy as np
import pytest
from PIL import Image

from tests.browser.walking import PHONE
from tests.serving import Server
from tests.studies import SMALL, write_study

STEP = "**/component_server/**"
TYPED = 'Más suave 🎨\n=1+1, "quoted" <b>bold</b>'
QUESTIONS = [
    {"id": "age", "type": "number", "text": "Age", "minimum": 18, "step": 1},
    {"id": "hand", "type": "choice", "text": "Hand <i>used</i>", "options": ["left", "right"]},
    {"id": "media", "type": "multiple", "text": "Media", "options": ["oil", "ink", "clay"]},
    {"id": "mood", "type": "slider", "text": "Mood", "labels": ["Low", "High"]},
    {"id": "note", "type": "text", "text": "Note"},
]


def pick(tab, *positions, touch=False):
    for position in positions:
        tile = tab.page.locator(".choice").nth(position)
        tile.tap() if touch else tile.click()


def sources(tab):
    return tab.page.locator(".choice img").evaluate_all("images => images.map((image) => image.src)")


def heading(tab):
    return tab.part("heading").text_content()


def events_of(server, tab, kind):
    return [
        row
        for row in server.export()["events"]
        if (row["participant"], row["kind"]) == (tab.participant, kind)
    ]


def evolve(tab, selections, final, touch):
    """Returns the pixels of the picture that was chosen."""
    for selection in selections[:-1]:
        pick(tab, *selection, touch=touch)
        tab.press("Next generation")
        assert tab.page.locator(".choice[aria-pressed=true]").count() == 0
    pick(tab, *selections[-1], touch=touch)
    is_last = tab.part("next").is_hidden()
    tab.press("Finish")
    if not is_last:
        tab.press("Yes, finish")
    pick(tab, final, touch=touch)
    chosen = Image.open(io.BytesIO(base64.b64decode(sources(tab)[final].partition(",")[2])))
    tab.press("This is my best picture")
    return np.asarray(chosen, float)


def test_both_arms_reach_their_code_and_the_export_holds_what_they_did(serve, visit):
    server, people = serve("demo"), []
    for device, touch in (({}, False), (PHONE, True)):
        tab = visit(server.url, **device)
        assert tab.serious_findings() == []
        evolve(tab.go_on(), [[0], [1]], 0, touch)
        tab.go_on().part("mutation").fill("0.85")
        tab.part("foreigners").fill("19")
        assert tab.serious_findings() == []
        first = evolve(tab, [[2, 9], [4], [0], [19]], 2, touch)
        second = evolve(tab.go_on(), [[5], []], 0, touch)
        for name, value in {
            "success.1": 2,
            "usefulness.1": 3,
            "success.2": 5,
            "usefulness.2": 1,
            "preference": 2,
        }.items():
            tab.page.check(f"input[name='{name}'][value='{value}']")
        tab.page.fill("[name=strategy]", TYPED)
        assert tab.serious_findings() == []
        code = tab.press("Continue").part("value").text_content()
        assert tab.serious_findings() == []
        assert tab.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        with tab.page.expect_download() as download:
            tab.page.get_by_role("link", name="Download PNG").first.click()
        assert Image.open(download.value.path()).size == first.shape[:2]
        assert tab.reload().part("value").text_content() == code
        people.append((tab.participant, code, [first, second]))

    tables = server.export()
    assert sorted(row["sequence"] for row in tables["participants"]) == ["AB", "BA"]
    assert [(row["viewport_width"]) for row in tables["participants"]] == ["1280", "390"]
    assert {row["input_device"] for row in tables["events"]} >= {"mouse"}
    for id, code, seen in people:
        own = {name: [row for row in rows if row.get("participant") == id] for name, rows in tables.items()}
        order = {"AB": ["deep_ie", "style_ie"], "BA": ["style_ie", "deep_ie"]}[
            own["participants"][0]["sequence"]
        ]
        columns = [
            "condition",
            "total_generations",
            "best_generation",
            "generation_ratio",
            "success",
            "usefulness",
        ]
        assert [[row[name] for name in columns] for row in own["measures"]] == [
            [order[0], "4", "2", "0.5", "2", "3"],
            [order[1], "2", "1", "0.5", "5", "1"],
        ]
        clicks = [row for row in own["events"] if row["kind"] == "next" and row["period"]]
        assert [
            (row["condition"], row["selected"], row["mutation"], row["foreigners"]) for row in clicks
        ] == [
            *((order[0], selected, "0.85", "19") for selected in ("2 9", "4", "0")),
            (order[1], "5", "0.5", "2"),
        ]
        assert all(float(row["wait_ms"]) > 0 for row in clicks)
        assert (own["participants"][0]["preference"], own["participants"][0]["strategy"]) == (order[1], TYPED)
        assert own["recruitment"][0]["completion_code"] == code
        for period, pixels in enumerate(seen, 1):
            kept = np.asarray(Image.open(server.folder / "export" / "pictures" / f"{id}_period{period}.png"))
            # The screen shows a lossy copy.
            assert np.abs(kept - pixels).mean() < 8


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    folder = tmp_path_factory.mktemp("small")
    server = Server(
        write_study(folder, task=SMALL["task"] | {"generations": 60, "targets": 1}), folder
    ).start()
    yield server
    server.kill()


def test_reload_back_button_and_double_click_neither_lose_nor_repeat_a_step(small, visit):
    tab = visit(small.url).go_on()
    pick(tab, 1)
    tab.button("Next generation").dblclick()
    shown = sources(tab.ready())
    assert sources(tab.reload()) == shown
    tab.page.goto("about:blank")
    tab.page.go_back()
    assert (heading(tab.ready()), sources(tab)) == ("Generation 2 of 60", shown)
    assert len(events_of(small, tab, "next")) == 1


def test_a_second_tab_is_brought_up_to_date_and_overwrites_nothing(small, visit):
    tab = visit(small.url).go_on()
    other = type(tab)(tab.page.context, small.url)
    pick(other, 2)
    other.press("Next generation")
    tab.page.bring_to_front()
    pick(tab, 3)
    assert sources(tab.press("Next generation")) == sources(other)
    assert "another tab" in tab.part("alert").text_content()
    assert [row["selected"] for row in events_of(small, tab, "next")] == ["2"]


def test_a_lost_answer_or_a_broken_picture_is_asked_for_again(small, visit):
    tab, faults = visit(small.url).go_on(), ["drop", "cut"]

    def interfere(route):
        if route.request.post_data_json["data"]["op"] == "ahead":
            return route.abort()
        reply = route.fetch().json()
        fault = faults.pop(0) if faults else None
        if fault == "cut":
            reply["pictures"] = {id: uri[:60] for id, uri in reply["pictures"].items()}
        return route.abort() if fault == "drop" else route.fulfill(json=reply)

    tab.page.route(STEP, interfere)
    pick(tab, 1)
    assert heading(tab.press("Next generation")) == "Generation 2 of 60"
    assert faults == []
    assert tab.page.locator(".choice img").evaluate_all(
        "images => images.every((image) => image.naturalWidth > 0)"
    )
    assert len(events_of(small, tab, "next")) == 1


def test_a_step_made_while_the_server_is_dead_arrives_after_its_restart(small, visit):
    tab = visit(small.url).go_on()
    pick(tab, 4)
    small.kill()
    tab.button("Next generation").click()
    tab.part("trouble").wait_for()
    tab.page.goto("about:blank")
    small.start()
    tab.page.goto(small.url)
    tab.page.get_by_role("heading", name="Generation 2 of 60").wait_for()
    assert [row["selected"] for row in events_of(small, tab, "next")] == ["4"]


def test_forty_rounds_by_keyboard_lose_no_key_and_leave_nothing_behind(small, visit):
    tab, sizes = visit(small.url).go_on(), []
    for _ in range(40):
        for key in ("ArrowRight", "Space", "ArrowRight", "Space", "End", "Space", "n"):
            tab.page.keyboard.press(key)
        sizes.append(tab.ready().page.locator("#study *:not(.picks *)").count())
    rows = events_of(small, tab, "next")
    assert [(row["selected"], row["input_device"]) for row in rows] == [("1 2 5", "keyboard")] * 40
    assert len(set(sizes)) == 1


def test_with_storage_and_cookies_blocked_in_a_frame_the_study_still_resumes(small, visit, tmp_path):
    tab = visit(small.url)
    tab.page.context.add_init_script(
        "for (const name of ['localStorage', 'sessionStorage'])"
        "  Object.defineProperty(window, name, { get() { throw new DOMException('no', 'SecurityError'); } });"
    )
    (tmp_path / "outer.html").write_text(f"<iframe width=1200 height=700 src='{small.url}'></iframe>")
    tab.page.goto((tmp_path / "outer.html").as_uri())
    frame = tab.page.frame_locator("iframe")
    frame.get_by_role("button", name="I agree to take part").click()
    frame.locator("[data-kind=intro] [aria-busy=false]").wait_for()
    who = frame.locator("[data-part=participant]").text_content()
    inner = tab.page.frames[1]
    with inner.expect_navigation():
        inner.evaluate("location.reload()")
    assert frame.locator("footer:not([hidden]) [data-part=participant]").text_content() == who
    assert tab.page.context.cookies() == []


def test_the_personal_link_works_elsewhere_and_withdrawal_ends_it_everywhere(small, visit):
    tab = visit(small.url).go_on()
    link = tab.press("Continue later").part("value").text_content()
    elsewhere = visit(link, **PHONE)
    assert sources(elsewhere) == sources(tab)
    assert "resume" not in elsewhere.page.url
    elsewhere.press("Withdraw").button("Erase my data").click()
    elsewhere.ready("notice")
    assert heading(tab.reload()) == "You have withdrawn"


def test_every_kind_of_question_in_spanish_with_media_a_minimum_wait_and_a_full_study(serve, visit, tmp_path):
    Image.new("RGB", (40, 30), "teal").save(tmp_path / "how.png")
    pages = ["One <script>x</script>", {"text": "Two", "picture": "how.png", "description": "A grid"}]
    settings = {"language": "es", "quota": 1, "minimum_wait_ms": 700, "text": {"select.next": "Otra"}}
    server = serve(
        write_study(tmp_path, questionnaires={"before": QUESTIONS}, instructions=pages, **settings)
    )
    refuser = visit(server.url)
    refuser.button("No acepto").click()
    assert heading(refuser.ready("notice")) == "No te hemos inscrito"

    tab = visit(server.url).press("Acepto participar")
    tab.page.fill("[name=age]", "17")
    assert tab.press("Continuar").page.locator(".problem:visible").count() == 4
    tab.page.fill("[name=age]", "31")
    for label in ("right", "oil", "clay"):
        tab.page.get_by_label(label).check()
    tab.page.fill("[name=mood]", "72")
    tab.page.fill("[name=note]", TYPED)
    assert tab.reload().page.get_by_text("Hand <i>used</i>").is_visible()
    assert tab.serious_findings() == []
    assert tab.press("Continuar").part("text").text_content().strip() == "One <script>x</script>"
    tab.press("Continuar").page.wait_for_function(
        "document.querySelector('img[alt=\"A grid\"]').naturalWidth === 40"
    )
    pick(tab.press("Continuar").press("Empezar"), 0)
    tab.press("Otra")
    assert heading(visit(server.url)) == "El estudio está completo"

    tables = server.export()
    (person,) = tables["participants"]
    columns = ["age", "hand", "media_1", "media_2", "media_3", "mood", "note"]
    assert [person[name] for name in columns] == ["31", "right", "1", "0", "1", "72", TYPED]
    assert float(tables["events"][-1]["wait_ms"]) >= 700
    assert json.loads((server.folder / "export" / "study.json").read_text())["declined"] == 1
