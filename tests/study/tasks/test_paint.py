import base64
import io

import numpy as np
import pytest
from PIL import Image

from evostudy.common.errors import UserError
from evostudy.common.pictures import decode
from evostudy.study.file.reading import load_study
from evostudy.study.tasks.paint.task import MAX_OWN_WORKS
from tests.painting import csv_file, eeg_table, enter, export, need_network, picture_file

GREY = picture_file(Image.new("L", (64, 64), 120))
PLACE = "Canon at 51.5N"


def upload(content, name="private name.png"):
    return {"name": name, "content": base64.b64encode(content).decode()}


def eeg(strength=3, **columns):
    return {
        "type": "eeg",
        "recordings": [
            upload(csv_file(eeg_table(seed, strength=strength)), f"{seed}.csv") for seed in range(2)
        ],
        "imagined": upload(csv_file(eeg_table(5, ["sketch"]).assign(**columns)), "now.csv"),
    }


@pytest.fixture
def studio(host):
    need_network()
    return host("bioman", "task.size=128", "task.max_paintings=2")


@pytest.fixture
def person(studio):
    browser = enter(studio)
    browser.act({"type": "draft", "source": "uploaded", "file": upload(GREY)})
    return browser


def paint(person, style="oil", **fields):
    work = next(work for work in person.view["task"]["works"] if work["style"] == style)
    return person.act({"type": "paint", "work": work["id"], **fields})


def finish(person, studio, folder, **fields):
    person.act({"type": "finish", "painting": 0, **fields})
    person.act({"type": "answer", "answers": {"style_match": 4, "draft_kept": 5}})
    tables, sections = export(studio, folder)
    return tables["measures"].iloc[0], sections


def test_with_no_recording_the_data_says_that_the_person_chose(person, studio, tmp_path):
    paint(person, "cartoon", valence=-0.5)
    row, _ = finish(person, studio, tmp_path)
    sources = ["style", "style_source", "work_source", "draft_source", "valence", "valence_source"]
    assert list(row[sources]) == ["cartoon", "chosen", "example", "uploaded", -0.5, "self_report"]
    assert row[["eeg_accuracy", "training_seconds", "transport_seconds"]].isna().all()
    assert Image.open(tmp_path / "pictures" / f"{row.participant}_period1.png").size == (128, 128)


def test_eeg_fixes_the_style_and_its_valence_column_the_mood(person, studio, tmp_path):
    assert person.act(eeg(valence=0.75))["task"]["reading"]["style"] == "sketch"
    paint(person, "oil")
    assert person.reply["message"] == "paint.needs_work"
    paint(person, "sketch", valence=-1)
    row, sections = finish(person, studio, tmp_path, previous_wait_ms=600_000)
    assert list(row[["style_source", "valence", "valence_source", "eeg_trials"]]) == [
        "eeg",
        0.75,
        "column",
        16,
    ]
    assert 500 < row.transport_seconds < 600
    assert [delay["Measurements"] for delay in sections["Delays"].blocks[1].rows] == [1, 1, 1]


def test_eeg_at_chance_leaves_the_choice_to_the_person(person, studio, tmp_path):
    assert person.act(eeg(strength=0))["task"]["reading"]["style"] is None
    paint(person, valence=0)
    row, sections = finish(person, studio, tmp_path)
    assert row.style_source == "chosen_after_eeg"
    assert sections["Paintings"].blocks[-1].rows[0]["Result"] == "no better than chance"


def test_an_own_work_lends_its_colour_and_the_mood_shifts_it(person):
    person.act({"type": "add_work", "style": "oil", "file": upload(GREY)})
    paint(person, valence=1)
    warm, cold = (
        decode(each["picture"]).mean(axis=(0, 1)) for each in paint(person, valence=-1)["task"]["paintings"]
    )
    assert warm[0] > 120 > warm[2] and cold[0] < 120 < cold[2]
    paint(person, valence=0)
    assert person.reply["message"] == "paint.no_more_paintings"


def test_an_upload_loses_its_metadata_is_private_and_goes_on_withdrawal(person, studio, tmp_path):
    exif = Image.Exif()
    exif[0x010F] = PLACE
    photo = picture_file(np.random.default_rng(0).integers(0, 256, (48, 48, 3), np.uint8), "JPEG", exif=exif)
    work = person.act({"type": "add_work", "style": "oil", "file": upload(photo)})["task"]["works"][0]
    assert not Image.open(io.BytesIO(work["picture"])).getexif()

    def stored():
        return b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())

    assert work["picture"][100:140] in stored()
    assert PLACE.encode() not in stored() and b"private name" not in stored()

    stranger = enter(studio)
    stranger.act({"type": "draft", "source": "drawn", "file": upload(GREY)})
    stranger.act({"type": "paint", "work": work["id"], "valence": 0})
    assert stranger.reply["message"] == "paint.needs_work"

    studio.answer_here({"op": "withdraw", "token": person.token})
    assert work["picture"][100:140] not in stored()


def test_bad_input_is_explained_and_changes_nothing(person):
    before = person.view
    huge = upload(picture_file(Image.new("1", (9000, 8000))), "huge.png")
    cut = eeg() | {"imagined": upload(csv_file(eeg_table(1))[:-25], "now.csv")}
    fewer = eeg() | {"imagined": upload(csv_file(eeg_table(5).drop(columns="O2")), "now.csv")}
    for action, message in [
        ({"type": "draft", "source": "uploaded", "file": huge}, "huge.png is over 64 megapixels"),
        (cut, "cut short"),
        (fewer, "now.csv lacks the channels O2"),
        ({"type": "paint", "work": before["task"]["works"][0]["id"]}, "paint.needs_mood"),
        ({"type": "finish", "painting": 0}, "paint.no_painting"),
    ]:
        assert person.act(action) == before
        assert message in person.reply["message"]


def test_a_person_holds_a_limited_number_of_works(person):
    for shade in range(MAX_OWN_WORKS + 1):
        person.act(
            {
                "type": "add_work",
                "style": "oil",
                "file": upload(picture_file(Image.new("L", (32, 32), 20 * shade))),
            }
        )
    assert person.reply["message"] == "paint.too_many_works"
    assert person.act({"type": "remove_work", "work": person.view["task"]["works"][0]["id"]})["task"][
        "can_add_work"
    ]


def test_a_supplied_work_without_a_style_is_a_mistake_in_the_study_file(tmp_path):
    (tmp_path / "boiler.png").write_bytes(GREY)
    with pytest.raises(UserError, match=r"boiler\.png in `works` has no style"):
        load_study("bioman", [f"task.works={tmp_path}"])
