from playwright.sync_api import expect

from tests.browser.walking import PHONE

SETTINGS = ("practice=false", "groups.size=1", "visits.1.gap_hours=0", "coverage=0.2")

# Notes the figure that is on screen as each key goes down, before the screen handles the key.
WATCH_KEYS = """() => {
  window.seen = [];
  addEventListener("keydown", () => seen.push(document.querySelector(".judge").dataset.figure), true);
}"""


def press_rapidly(page, verdicts):
    """Returns each answer, with the figure that it was given to."""
    page.evaluate(WATCH_KEYS)
    for verdict in verdicts:
        page.keyboard.press("ArrowLeft" if verdict == "reject" else "ArrowRight")
    return list(zip(page.evaluate("seen"), verdicts, strict=True))


def answers(export, step):
    return [row for row in export["events"] if row["step"] == step and row["kind"] in ("judge", "undo")]


def test_150_rapid_keys_give_150_ordered_rows_in_both_visits_across_a_restart(serve, visit):
    server = serve("biomorphs", *SETTINGS)
    tab = visit(server.url).go_on()
    # With the server gone, every next figure must already be in the browser.
    server.kill()
    first = press_rapidly(tab.page, ["reject", "accept", "accept", "accept", "accept"] * 30)
    server.start()
    tab.reload().page.wait_for_selector(".judge :is(.figure, [data-part=done]):visible")
    while not tab.part("done").is_visible():
        tab.page.keyboard.press("f")
        tab.page.wait_for_timeout(30)
    link = tab.press("Continue").ready("gap").page.locator(".card code").text_content()

    tab = visit(link).press("Continue").go_on()
    second = press_rapidly(tab.page, ["reject", "accept", "accept"] * 50)
    assert tab.part("reached").text_content() == "150 of 150 judged"
    tab.press("Continue").ready("end")

    export = server.export()
    assert [(row["figure"], row["verdict"]) for row in answers(export, "visit 1")][:150] == first
    tested = answers(export, "period 1")
    assert [(row["figure"], row["verdict"]) for row in tested] == second
    rejected = [row["condition"] for row in tested[::3]]
    assert {row["condition"]: float(row["rejection_rate"]) for row in export["measures"]} == {
        name: rejected.count(name) / 50 for name in ("unfiltered", "own", "group")
    }


def test_a_phone_answers_by_swipe_and_tap_and_takes_an_answer_back(serve, visit):
    server = serve("biomorphs", *SETTINGS, "ahead=12")
    tab = visit(server.url, **PHONE).go_on()
    page, image = tab.page, tab.page.locator(".judge img")
    touch = page.context.new_cdp_session(page)

    def swipe(distance):
        for kind, x in (("Start", 0), ("Move", distance / 2), ("Move", distance), ("End", distance)):
            points = [{"x": 195 + x, "y": 330}]
            touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})

    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    expect(tab.button("Accept")).to_be_in_viewport(ratio=1)
    assert tab.serious_findings() == []
    first = image.get_attribute("src")
    swipe(-30)
    swipe(-120)
    expect(image).not_to_have_attribute("src", first)
    tab.press("Undo")
    expect(image).to_have_attribute("src", first)
    page.evaluate("new Promise(requestAnimationFrame)")
    page.wait_for_timeout(400)
    swipe(120)
    expect(image).not_to_have_attribute("src", first)
    tab.press("Reject")
    for _ in range(5):
        page.keyboard.down("j")
    page.keyboard.up("j")
    tab.press("Continue later")
    page.keyboard.press("j")
    tab.reload().page.wait_for_selector(".judge .figure:visible")

    rows = answers(server.export(), "visit 1")
    assert [(row["kind"], row["verdict"], row["answered_by"]) for row in rows] == [
        ("judge", "reject", "swipe"),
        ("undo", "", ""),
        ("judge", "accept", "swipe"),
        ("judge", "reject", "click"),
        ("judge", "accept", "key"),
    ]
    assert [row["figure"] for row in rows[:4]] == ["0", "0", "0", "1"]
    assert float(rows[2]["reaction_ms"]) >= 390
