"""The optional controls of the select screen, and free play, in Chromium."""

from tests.browser.walking import PHONE


def tile(tab, position):
    return tab.page.locator(".tile").nth(position)


def pictures(tab):
    return tab.page.locator(".choice img").evaluate_all("images => images.map((image) => image.src)")


def test_a_person_stars_saves_locks_and_goes_back_by_keyboard_and_by_touch(serve, visit):
    switches = [f"{control}=true" for control in ("saving", "stars", "going_back", "locks")]
    server = serve(
        "guided", *switches, "practice=false", "population=5", "minimum_generations=1", "targets=2"
    )
    tab = visit(server.url).go_on()
    first = pictures(tab)
    assert tab.button("Go back").is_disabled()
    for key in ("s", "ArrowRight", "Space", "ArrowRight", "k"):
        tab.page.keyboard.press(key)
    tab.page.get_by_label("Colour").check()
    tab.page.get_by_label("Shapes").check()
    assert tab.page.get_by_label("Composition").is_disabled()
    assert tab.serious_findings() == []
    tab.press("Next generation").reload()
    assert pictures(tab)[5:] == [first[2]]
    assert tab.page.get_by_label("Colour").is_checked()
    tab.press("Go back")
    assert pictures(tab)[:5] == first
    assert tab.part("heading").text_content() == "Back at generation 1 (2 of 10 used)"

    phone = visit(server.url, **PHONE).go_on()
    phone.button("Star picture 4").tap()
    phone.button("Keep picture 1 for later").tap()
    phone.press("Next generation")
    tile(phone, 5).locator(".choice").tap()
    phone.press("Next generation")

    events = [row for row in server.export()["events"] if row["kind"] == "next"]
    sent = {tuple(row[name] for name in ("selected", "starred", "saved", "locked")) for row in events}
    assert sent == {("0 1", "0", "2", "shapes colour"), ("3", "3", "0", ""), ("5", "", "", "")}


def test_free_play_leads_from_the_menu_to_a_download_and_back(serve, visit):
    tab = visit(serve("play").url).go_on()
    assert tab.serious_findings() == []
    tab.page.get_by_role("group", name="Dawkins").get_by_role("button", name="Batik").click()
    tab.ready("intro").go_on()
    tile(tab, 3).locator(".choice").click()
    tab.press("Finish").press("Yes, finish")
    tile(tab, 0).locator(".choice").click()
    assert tab.press("This is my best picture").kind == "menu"
    with tab.page.expect_download() as download:
        tab.page.get_by_role("link", name="Download PNG").click()
    assert download.value.path().read_bytes().startswith(b"\x89PNG")
