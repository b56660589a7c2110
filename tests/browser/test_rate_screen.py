import re

from playwright.sync_api import expect

from tests.browser.walking import PHONE

# Moves the page's clock, so that hesitation is checked without waiting.
PASS_TIME = """([ms, isHidden]) => {
  const show = (hidden) => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  };
  const clock = performance.now.bind(performance);
  show(isHidden);
  performance.now = () => clock() + ms;
  show(false);
}"""


def values(tab):
    return tab.page.locator(".pattern .value").all_text_contents()


def type_ratings(tab):
    """Types 70 into every open slider, or 70 and 85 for an interval."""
    inputs = tab.page.locator("[data-state=required] input")
    is_interval = tab.page.locator(".interval").count() > 0
    keys = "\n70\n85" * (inputs.count() // 2) if is_interval else "\n70" * inputs.count()
    tab.page.keyboard.type(keys)


def next_round(tab):
    tab.page.keyboard.press("n")
    tab.ready()


def choose(tab, score):
    tab.page.get_by_role("radio").first.check()
    tab.page.get_by_role("slider").press_sequentially(score)
    tab.press("This is my design")


def test_a_participant_designs_a_cloth_with_each_of_the_four_methods(serve, visit):
    server = serve("batik", "practice=false", "surrogate_after=1")
    tab = visit(server.url)
    for _ in range(4):
        tab.go_on()
        assert "iga" not in re.findall("[a-z]+", re.sub('src="[^"]*"', "", tab.page.inner_html("#study")))
        type_ratings(tab)
        if tab.part("assist").is_visible():
            tab.part("assist").check()
        next_round(tab)
        if tab.page.locator("[data-state=optional]").count():
            tab.page.keyboard.type("\n12\n95")
            tab.button("Undo correction").first.click()
            assert tab.serious_findings() == []
        type_ratings(tab)
        next_round(tab)
        expect(tab.part("heading")).to_have_text("Round 3")
        tab.press("I am satisfied")
        choose(tab, "88")
    assert tab.go_on().kind == "end"
    for name, start in [("Download SVG", b"<svg"), ("Download PRINT PNG", b"\x89PNG")]:
        links = tab.page.get_by_role("link", name=name)
        expect(links).to_have_count(4)
        with tab.page.expect_download() as download:
            links.last.click()
        assert download.value.path().read_bytes().startswith(start)

    rows = server.export()["measures"]
    columns = ("generations", "patterns_rated", "patterns_searched", "best_rating", "final_rating")
    assert {row["condition"]: [float(row[column]) for column in columns] for row in rows} == {
        "iga_t": [3, 18, 27, 70, 88],
        "iga_iif": [3, 18, 27, 77.5, 88],
        "iga_nnisf": [3, 10, 27, 77.5, 88],
        "iga_bpfif": [3, 10, 171, 95, 88],
    }


def test_the_practice_by_touch_mouse_and_keyboard_keeps_ratings_and_times_hesitation(serve, visit):
    server = serve("batik")
    tab = visit(server.url, **PHONE).go_on()
    page, tracks = tab.page, tab.part("track")

    def spot(index, score):
        """A thumb is 20 px wide, so the scale starts 10 px in."""
        tracks.nth(index).evaluate("track => track.scrollIntoView({block: 'center'})")
        box = tracks.nth(index).bounding_box()
        return box["x"] + 10 + score / 100 * (box["width"] - 20), box["y"] + 20

    tab.press("Next round")
    expect(tab.part("alert")).to_have_text("Please rate the marked patterns first.")
    page.evaluate(PASS_TIME, [2_000_000, True])
    page.touchscreen.tap(*spot(0, 0))
    page.evaluate(PASS_TIME, [500_000, False])
    page.touchscreen.tap(*spot(1, 100))
    tab.button("Enlarge pattern 1").tap()
    page.evaluate(PASS_TIME, [1_000_000, False])
    page.keyboard.press("Escape")
    expect(tab.part("zoomDialog")).to_be_hidden()
    page.touchscreen.tap(*spot(2, 50))
    assert values(tab.reload()) == ["0", "100", "50"]
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    tab.press("Next round")

    page.mouse.move(*spot(0, 100))
    page.mouse.down()
    page.mouse.move(*spot(0, 50), steps=3)
    page.mouse.up()
    page.keyboard.type("\n\n20\n100\n60\n45")
    assert values(tab) == ["50–100", "20–100", "45–45"]
    assert tab.serious_findings() == []
    tab.press("Next round")
    assert not tab.button("Keep rating").is_visible()
    assert tab.button("This is my design").is_disabled()
    assert tab.serious_findings() == []

    first = next(row for row in server.export()["events"] if row["kind"] == "rate")
    hesitations = [int(ms) // 500_000 for ms in re.findall(r"hesitation_ms=(\d+)", first["ratings"])]
    assert hesitations == [2, 1, 0]
