import re

from playwright.sync_api import expect

from tests.browser.walking import PHONE

SHORT = ("practice=false", "task.initial=40", "task.samples=64", "task.batch_seconds=0.05", "seed=1")


def drag(page, handle, start, end):
    box = handle.bounding_box()
    left, width, middle = (
        box["x"] + box["height"] / 2,
        box["width"] - box["height"],
        box["y"] + box["height"] / 2,
    )
    page.mouse.move(left + start * width, middle)
    page.mouse.down()
    page.mouse.move(left + end * width, middle, steps=4)
    page.mouse.up()


def test_a_person_steers_by_mouse_and_keys_then_goes_on_by_touch_and_the_log_agrees(serve, visit):
    server = serve("exploration", *SHORT)
    tab = visit(server.url).go_on()
    page, dialog = tab.page, tab.page.get_by_role("dialog", name=re.compile("Pattern"))
    expect(tab.part("matches")).to_have_text("Fit your sliders: 40")
    drag(page, page.get_by_label("Area covered, at least"), 0, 0.2)
    page.get_by_label("Contrast, at most").press("ArrowLeft")
    expect(page.get_by_role("group", name="Area covered")).to_contain_text("20% to 100%")
    assert tab.serious_findings() == []

    tab.part("map").press("ArrowLeft")
    page.keyboard.press("Enter")
    expect(dialog).to_contain_text(re.compile("Pattern 40.*sigma1", re.DOTALL))
    expect(dialog.get_by_label("Moment of growth")).to_have_value(re.compile(r"\d\d"))
    tab.button("☆ Add to favourites").click()
    assert tab.serious_findings() == []
    tab.button("Close").click()
    tab.button("Start").click()
    expect(tab.part("spent")).to_contain_text("All 64 tried")
    matches = tab.part("matches").inner_text()

    phone = visit(server.url, storage_state=page.context.storage_state(), **PHONE)
    expect(phone.part("matches")).to_have_text(matches)
    expect(phone.part("favourites").locator(".open")).to_have_accessible_name(re.compile("Pattern 40"))
    assert phone.page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    assert phone.serious_findings() == []
    score = phone.part("score").inner_text()
    phone.button("Finish").tap()
    phone.ready("questions")

    tables = server.export()
    (row,) = tables["measures"]
    assert (row["final_region"], row["favourites"]) == ("volume=0.2:1,contrast=0:0.495", "1")
    assert row["constrained_diversity"] == score
    advances = [event for event in tables["events"] if event["kind"] == "advance"]
    assert [event["samples"] for event in advances] == ["48", "56", "64"]
    assert matches == f"Fit your sliders: {advances[-1]['inliers']}"
