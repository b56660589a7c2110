import io
import json

import numpy as np
import pytest
from PIL import Image

from evostudy.common.errors import UserError
from evostudy.common.pictures import decode
from evostudy.study.pilot import run_pilot
from tests.painting import enter, export


@pytest.fixture
def folders(tmp_path):
    """Human works are large, noisy and green JPEG files; the machine's are small, flat and red PNG files."""
    rng = np.random.default_rng(0)
    for shade, artist in enumerate(("Ana", "Bo")):
        for kind, name in (("human", artist), ("machine", artist.lower())):
            (tmp_path / kind / name).mkdir(parents=True)
        for number in range(4):
            noise = rng.integers(0, [40, 256, 40], (150, 200, 3), np.uint8)
            Image.fromarray(noise).save(tmp_path / "human" / artist / f"{number}.JPG", comment="by hand")
        for number in range(2):
            flat = Image.new("RGB", (80, 80), (200, 30 * number, 200 * shade))
            flat.save(tmp_path / "machine" / artist.lower() / f"{number}.png")
    return f"task.human={tmp_path / 'human'}", f"task.machine={tmp_path / 'machine'}"


def judge_all(browser, finds):
    while browser.view["kind"] == "task":
        view = browser.view["task"]
        colours = np.array([decode(picture).mean(axis=(0, 1)) for picture in view["pictures"]])
        machine = int(colours[:, 0].argmax())
        artist = "bo" if colours[machine, 2] > 100 else "ana"
        position = machine if artist in finds else (machine + 1) % 3
        browser.act({"type": "pick", "number": view["number"], "position": position})


def test_the_report_gives_equation_9_by_artist_and_the_supplied_delays(host, folders, tmp_path):
    (tmp_path / "delays.csv").write_text(
        "artist,transport_seconds,training_seconds,testing_seconds\nana,0.5,1,\nbo,0.7,,"
    )
    jury = host("verisimilitude", *folders, f"task.delays={tmp_path / 'delays.csv'}")
    judge_all(enter(jury), finds={"ana"})
    judge_all(enter(jury), finds=set())
    tables, sections = export(jury, tmp_path / "out")
    assert sorted(tables["measures"].life_like) == pytest.approx([100 / 3, 200 / 3])
    rates = {row["Artist"]: row["Verisimilitude (%)"] for row in sections["Verisimilitude"].blocks[2].rows}
    assert rates == pytest.approx({"ana": 100 / 3, "bo": 200 / 3, "All artists": 50})
    assert [row["Mean (s)"] for row in sections["Delays"].blocks[1].rows] == [0.6, 1, None]


def test_neither_size_encoding_nor_address_gives_the_machine_away(host, folders):
    jury = host("verisimilitude", *folders)
    judges = [enter(jury) for _ in range(4)]
    for judge in judges:
        files = judge.view["task"]["pictures"]
        opened = [Image.open(io.BytesIO(file)) for file in files]
        assert len({(len(file), file[:200]) for file in files}) == 1
        assert {(picture.format, picture.size, "comment" in picture.info) for picture in opened} == {
            ("JPEG", (80, 80), False)
        }
        assert not any(word in json.dumps(judge.reply["view"]["task"]) for word in ("machine", "ana", ".png"))
    assert len({id for judge in judges for id in judge.reply["pictures"]}) == 12


def test_guessing_judges_score_the_stated_chance_level_and_positions_are_even(host, tmp_path):
    jury = host("verisimilitude", "task.size=64")
    run_pilot(jury.study, jury.answer_here, count=50, seed=1)
    tables, sections = export(jury, tmp_path / "out", simulated=True)
    overall = sections["Verisimilitude"].blocks[2].rows[-1]
    # Three standard errors of 400 picks.
    assert overall["Verisimilitude (%)"] == pytest.approx(overall["Chance (%)"], abs=4.7)
    assert overall["Chance (%)"] == pytest.approx(400 / 9)
    assert "stand-ins" in sections["Verisimilitude"].blocks[0].text
    assert list(tables["events"].machine_position.value_counts(normalize=True)) == pytest.approx(
        [1 / 3] * 3, abs=0.07
    )


def test_a_pick_for_another_set_or_position_is_refused(host, folders):
    judge = enter(host("verisimilitude", *folders))
    for pick in ({"number": 2, "position": 0}, {"number": 1, "position": 3}):
        assert judge.act({"type": "pick", **pick})["task"]["number"] == 1
        assert judge.reply["status"] == "refused"


def test_folders_that_cannot_make_fair_sets_are_refused(host, folders, tmp_path):
    with pytest.raises(UserError, match="works of ana need 6 human works"):
        host("verisimilitude", *folders, "task.set_size=4")
    with pytest.raises(UserError, match="give both"):
        host("verisimilitude", folders[0])
    (tmp_path / "machine/bo/1.png").write_bytes((tmp_path / "machine/bo/0.png").read_bytes())
    with pytest.raises(UserError, match="are the same picture"):
        host("verisimilitude", *folders)
