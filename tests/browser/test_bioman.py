import numpy as np
import pytest
from PIL import Image

from tests.browser.walking import PHONE
from tests.painting import csv_file, eeg_table, export, need_network, picture_file


@pytest.fixture
def start(host):
    """Serves from this process, which has the network and the EEG libraries loaded already."""
    from evostudy.app.server import launch

    pages = []

    def start_study(*arguments):
        hosted = host(*arguments)
        pages.append(launch(hosted, address="127.0.0.1", port=None))
        return hosted, pages[-1].local_url

    yield start_study
    for page in pages:
        page.close(verbose=False)


def file(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def paint(tab, left):
    tab.part("paint").click()
    tab.button(f"Paint again ({left} left)").wait_for()
    tab.ready()


def test_a_drawing_is_painted_in_the_style_that_eeg_picks(start, visit, tmp_path):
    need_network()
    studio, url = start("bioman", "task.size=128")
    tab = visit(url).go_on()
    tab.press("Paint my draft")
    assert tab.part("alert").text_content() == "Draw or upload a draft first."

    box = tab.part("canvas").bounding_box()
    for height in (0.25, 0.75):
        tab.page.mouse.move(box["x"] + 20, box["y"] + height * box["height"])
        tab.page.mouse.down()
        tab.page.mouse.move(box["x"] + box["width"] - 20, box["y"] + height * box["height"])
        tab.page.mouse.up()
    tab.press("Undo")
    tab.part("sheet").focus()
    for key in ("Space", "ArrowDown", "ArrowDown", "ArrowDown", "Space"):
        tab.page.keyboard.press(key)

    tab.press("Let EEG pick")
    tab.part("recordings").set_input_files(
        [file(f"{seed}.csv", csv_file(eeg_table(seed))) for seed in range(2)]
    )
    tab.part("imagined").set_input_files(file("now.csv", csv_file(eeg_table(5, ["chinese"]))))
    tab.button("Read my EEG").click()
    tab.page.get_by_text(
        "Your EEG picked: Chinese painting. In a test it was right on 100% of 16 trials"
    ).wait_for()
    tab.ready().page.get_by_role("radio", name="Very good").check()
    paint(tab, left=5)
    assert tab.serious_findings() == []

    assert tab.reload().part("hint").is_hidden()
    assert tab.press("Keep this painting and go on").go_on().kind == "end"
    row = export(studio, tmp_path / "out")[0]["measures"].iloc[0]
    assert list(row[["style", "style_source", "draft_source", "valence"]]) == ["chinese", "eeg", "drawn", 1]
    assert row.transport_seconds > 0
    draft = np.asarray(Image.open(next((tmp_path / "out/pictures").glob("*_draft.webp"))).convert("L"))
    inked = [
        draft[round(len(draft) * height) - 2 :][:4, len(draft) // 2].min() < 150
        for height in (0.25, 0.54, 0.75)
    ]
    assert inked == [True, True, False]


def test_a_phone_uploads_a_work_and_a_draft_and_keeps_an_earlier_painting(start, visit, tmp_path):
    need_network()
    studio, url = start("bioman", "task.size=128")
    tab = visit(url, **PHONE).go_on()
    tab.part("draftFile").set_input_files(file("notes.txt", b"not a picture"))
    tab.page.get_by_text("notes.txt is not a picture").wait_for()
    tab.ready().part("draftFile").set_input_files(
        file("a.jpg", picture_file(Image.radial_gradient("L"), "JPEG"))
    )
    tab.part("hint").wait_for(state="hidden")
    tab.part("workFile").set_input_files(file("b.png", picture_file(Image.new("RGB", (64, 64), "teal"))))
    tab.page.get_by_role("radio", name="Yours 1", checked=True).wait_for()
    tab.ready().page.get_by_role("radio", name="Neutral").tap()
    paint(tab, left=5)
    tab.page.get_by_role("radio", name="Sketch").tap()
    paint(tab, left=4)
    assert tab.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert tab.serious_findings() == []

    tab.page.get_by_role("radio", name="Painting 1").tap()
    tab.press("Keep this painting and go on").go_on()
    row = export(studio, tmp_path / "out")[0]["measures"].iloc[0]
    assert list(row[["paintings", "style", "work_source", "draft_source"]]) == [2, "oil", "own", "uploaded"]


def test_a_judge_answers_by_keyboard_and_by_click_across_a_reload(start, visit, tmp_path):
    jury, url = start("verisimilitude", "task.sets_per_artist=1")
    tab = visit(url).go_on()
    assert tab.part("confirm").is_disabled()
    assert tab.serious_findings() == []
    for key in "31":
        tab.page.keyboard.press(key)
        tab.page.keyboard.press("Enter")
        tab.ready()
    assert tab.reload().part("heading").text_content() == "Set 3 of 4"
    for _ in range(2):
        tab.page.locator(".candidate img").nth(1).click()
        tab.press("This one is the machine's")
    assert tab.kind == "end"
    assert list(export(jury, tmp_path / "out")[0]["events"].position.dropna()) == [2, 0, 1, 1]
