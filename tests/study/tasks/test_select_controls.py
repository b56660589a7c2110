import io

import numpy as np
import pytest
from PIL import Image

from evostudy.common.errors import UserError
from evostudy.study.file.reading import load_study
from evostudy.study.participant import load, replay
from evostudy.study.store.codec import pack
from evostudy.study.tasks.select import family
from evostudy.study.tasks.select.family import Birth
from tests.studies import NEXT, enrol, export, send, step, write_study

ON = ["saving=true", "stars=true", "going_back=true"]
PAINTINGS = {
    "task": {"name": "select", "population": 4, "generations": 4, "locks": True, "going_back": True},
    "conditions": {"guided": {"method": "guided"}, "style_ie": {"method": "style_ie"}},
}


@pytest.fixture
def begin(host, tmp_path):
    def start(*settings, **keys):
        server = host(write_study(tmp_path, **keys), *settings)
        browser = enrol(server)
        browser.act({"type": "begin"})
        return server, browser

    return start


def screen(browser):
    return browser.reply["view"]["task"]


def state(server, browser):
    with server.database.read() as log:
        person = load(server.study, log, browser.view["participant"])
        assert pack(vars(replay(server.study, log.events(person.id)))) == pack(vars(person))
    return person.blocks[person.step]


def is_refused(server, browser, action):
    return send(server, browser, step(action, browser.reply["head"]))["status"] == "refused"


def test_a_control_that_is_switched_off_is_neither_offered_nor_accepted(begin):
    server, browser = begin()
    browser.act(NEXT)
    assert screen(browser)["controls"] == []
    for action in (
        NEXT | {"saved": [0]},
        NEXT | {"starred": [1]},
        NEXT | {"locked": ["colour"]},
        {"type": "back"},
    ):
        assert is_refused(server, browser, action)


def test_marks_that_do_not_fit_the_screen_are_refused(begin):
    server, browser = begin(*ON)
    assert is_refused(server, browser, {"type": "back"})
    browser.act(NEXT | {"saved": [0]})
    for marks in (
        {"starred": [0]},
        {"saved": [6]},
        {"saved": [2, 2]},
        {"selected": [7]},
        {"selected": [*range(7)]},
    ):
        assert is_refused(server, browser, NEXT | marks)


def test_a_saved_picture_can_be_bred_from_later_and_is_in_the_final_choice(begin):
    server, browser = begin(*ON, design="single", conditions={"dawkins": {"method": "dawkins"}})
    kept, genome = screen(browser)["pictures"][3], state(server, browser)["genomes"][3]
    browser.act(NEXT | {"saved": [3]})
    browser.act(NEXT)
    assert [screen(browser)["picks"][index]["picture"] for index in screen(browser)["saved"]] == [kept]
    browser.act(NEXT | {"selected": [6], "foreigners": 0})
    children = state(server, browser)
    assert children["parents"] == [[6]] * 6
    assert ((children["genomes"] != genome).sum(axis=1) == 1).all()


def test_going_back_restores_the_screen_and_still_counts_the_generation_that_was_left(begin):
    server, browser = begin(**PAINTINGS, design="crossover")
    browser.act(NEXT | {"selected": [1]})
    second = state(server, browser)
    browser.act(NEXT | {"selected": [2]})
    third = screen(browser)["pictures"]
    browser.act({"type": "back"})
    back = state(server, browser)
    assert (back["shown"], back["generation"]) == (2, 3)
    assert pack([back["genomes"], back["method"]]) == pack([second["genomes"], second["method"]])
    browser.act(NEXT | {"selected": [2], "locked": ["colour"]})
    fourth = state(server, browser)
    assert (fourth["generation"], fourth["bred_from"], screen(browser)["locked"]) == (4, 2, ["colour"])
    assert screen(browser)["pictures"] != third
    assert (fourth["genomes"][:, 2] == second["genomes"][2, 2]).all()
    browser.act({"type": "back"})
    browser.act({"type": "back"})
    assert (screen(browser)["shown"], screen(browser)["can_go_back"]) == (1, False)
    assert is_refused(server, browser, NEXT | {"selected": [2]})


def test_each_use_is_exported_with_the_family_tree(begin, tmp_path):
    server, browser = begin(*ON)
    for _ in range(2):
        browser.act(NEXT | {"saved": [0, 2], "starred": [4]})
        browser.act({"type": "back"})
        browser.act(NEXT | {"selected": [5], "foreigners": 0})
        browser.act({"type": "stop", "selected": [3]})
        browser.act({"type": "choose", "pick": len(screen(browser)["picks"]) - 1})
        if browser.view["kind"] == "intro":
            browser.act({"type": "begin"})
    tables = export(server, tmp_path / "out")
    counts = ["pictures_saved", "stars_given", "steps_back", "total_generations", "best_generation"]
    assert [[row[name] for name in counts] for row in tables["measures"]] == [["2", "1", "1", "3", "3"]] * 2
    bred, back = (next(row for row in tables["events"] if row["kind"] == kind) for kind in ("next", "back"))
    assert (bred["saved"], bred["starred"], back["shown"]) == ("0 2", "4", "1")
    trees = list((tmp_path / "out" / "pictures").glob("*_family_tree.webp"))
    assert [Image.open(tree).size for tree in trees] == [(192, 112)] * 2


@pytest.mark.parametrize(
    ("settings", "cause"),
    [(["demo", "locks=true"], "deep_ie"), (["demo", "stars=true", "generations=1"], "second generation")],
)
def test_check_refuses_a_control_that_cannot_work(settings, cause):
    with pytest.raises(UserError, match=cause):
        load_study(settings[0], settings[1:])


def test_a_quoted_number_of_targets_is_a_number():
    assert len(load_study("guided", ['targets="3"']).conditions["guided"].target_names) == 3


def test_locks_work_in_the_practice_and_in_both_conditions_of_the_guided_study():
    assert all(task.options.locks for task in load_study("guided", ["locks=true"]).tasks)


def test_ancestry_follows_kept_saved_and_revisited_pictures_to_where_they_first_appeared():
    log = [
        {"shown": 1, "parents": [[], [], []]},
        {"picked": [[0, "a"], [1, "b"], [2, "saved"]], "shown": 2, "parents": [[0, 1], [0], [1]]},
        {"picked": [[0, "ab"], [1, "a"]], "shown": 3, "parents": [[0], [1], [0]]},
        {"picked": [], "shown": 2},
        {"picked": [[0, "ab"], [3, "saved"]], "shown": 4, "parents": [[0], [3, 0, 2], [3]]},
        {"picked": [[1, "final"]]},
    ]
    born = family.births([({}, outcome) for outcome in log])
    assert born["a"] == Birth(1, [])
    assert family.ancestry("final", born) == {1: ["saved", "a", "b"], 2: ["ab"], 4: ["final"]}


def test_a_long_wide_family_is_drawn_within_its_limits():
    born = {
        f"{generation} {index}": Birth(
            generation, [f"{generation - 1} {each}" for each in range(9) if generation]
        )
        for generation in range(60)
        for index in range(9)
    }
    red = io.BytesIO()
    Image.new("RGB", (8, 8), "red").save(red, "png")
    tree = np.asarray(
        Image.open(io.BytesIO(family.draw("59 0", born, lambda ids: [red.getvalue()] * len(ids))))
    )
    assert tree.shape[:2] == (352, 2064)
    assert tree[164, -44].tolist() == pytest.approx([255, 0, 0], abs=8)
