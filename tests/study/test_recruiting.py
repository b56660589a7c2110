import json
import re

import pytest

from evostudy.common.errors import UserError
from evostudy.study.file.reading import BUILT_IN, load_study
from evostudy.study.pilot import run_pilot
from evostudy.study.text import PAGE_TEXT, read_yaml
from tests.studies import arrive, enrol, export, finish_periods, write_study

PROLIFIC = {"PROLIFIC_PID": "5f1a", "STUDY_ID": "s1", "SESSION_ID": "x1"}
MTURK = {"workerId": "W1", "assignmentId": "A1", "hitId": "H1", "turkSubmitTo": "https://www.mturk.com"}
CHECKS = {
    "before": [
        {"id": "age", "type": "number", "text": "Age?", "check": {"kind": "screening", "minimum": 18}},
        {"id": "two", "type": "likert", "text": "Pick 2.", "check": {"kind": "attention", "accept": [2]}},
    ],
    "comprehension": [
        {"id": "aim", "type": "choice", "text": "The aim?", "options": ["speed", "likeness"]}
        | {"check": {"kind": "comprehension", "accept": ["likeness"]}}
    ],
}


def answer(browser, **answers):
    return browser.act({"type": "answer", "answers": answers})


def test_a_prolific_participant_resumes_from_another_browser_and_goes_back_with_the_code(host, tmp_path):
    server = host(write_study(tmp_path, recruiter="prolific", completion_code="C&1"))
    first = enrol(server, **PROLIFIC)
    second = finish_periods(arrive(server, **PROLIFIC | {"SESSION_ID": "x2"}))
    assert second.view["participant"] == first.view["participant"]
    assert second.view["way_back"] == {"url": "https://app.prolific.com/submissions/complete?cc=C%261"}
    assert "C&1" not in json.dumps(first.reply)
    tables = export(server, tmp_path / "out")
    assert [name for name, rows in tables.items() if "5f1a" in str(rows)] == ["recruitment"]


def test_a_second_person_on_the_same_browser_gets_their_own_place(host, tmp_path):
    server = host(write_study(tmp_path, recruiter="prolific", completion_code="C1"))
    first = enrol(server, **PROLIFIC)
    assert arrive(server, first.token, **PROLIFIC | {"PROLIFIC_PID": "other"}).view["kind"] == "consent"
    assert arrive(server, first.token).view["participant"] == first.view["participant"]
    server.answer_here({"op": "withdraw", "token": first.token})
    assert arrive(server, first.token, **PROLIFIC | {"PROLIFIC_PID": "third"}).view["kind"] == "consent"
    assert arrive(server, PROLIFIC_PID="{{%PROLIFIC_PID%}}").view["notice"] == "bad_link"


def test_mturk_previews_take_no_place_and_workers_return_by_a_form(host, tmp_path):
    server = host(write_study(tmp_path, recruiter="mturk"))
    assert arrive(server, assignmentId="ASSIGNMENT_ID_NOT_AVAILABLE").view["notice"] == "accept_hit"
    view = finish_periods(enrol(server, **MTURK)).view
    fields = {"assignmentId": "A1", "code": view["code"]}
    assert view["way_back"] == {"url": "https://www.mturk.com/mturk/externalSubmit", "fields": fields}


@pytest.mark.parametrize(
    "address", ["https://www.mturk.com.example.org", "https://www.mturk.com@example.org", "javascript:1", ""]
)
def test_a_return_address_that_is_not_amazons_is_refused(host, tmp_path, address):
    server = host(write_study(tmp_path, recruiter="mturk"))
    assert arrive(server, **MTURK | {"turkSubmitTo": address}).view["notice"] == "bad_link"


def test_sona_grants_credit_by_its_survey_code(host, tmp_path):
    sona = {"name": "sona", "school": "uni", "experiment_id": 12, "credit_token": "abc", "parameter": "id"}
    view = finish_periods(enrol(host(write_study(tmp_path, recruiter=sona)), id="7788")).view
    expected = (
        "https://uni.sona-systems.com/webstudy_credit.aspx?experiment_id=12&credit_token=abc&survey_code=7788"
    )
    assert view["way_back"] == {"url": expected}


def test_an_invitation_code_is_one_place_however_it_is_typed(host, tmp_path):
    server = host(write_study(tmp_path, recruiter={"name": "invitation", "codes": ["Oak", 1234]}))
    assert [arrive(server, **query).view["notice"] for query in ({}, {"code": "elm"})] == [
        "needs_code",
        "wrong_code",
    ]
    assert enrol(server, code="Oak").view["participant"] == arrive(server, code=" oak ").view["participant"]
    assert arrive(server, code="1234").view["kind"] == "consent"


def test_each_kind_of_check_has_its_own_exit_and_frees_the_place(host, tmp_path):
    exits = {kind: {"code": kind.upper()} for kind in ("screening", "attention", "comprehension")}
    server = host(write_study(tmp_path, questionnaires=CHECKS, exits=exits, quota=1, completion_code="PAID"))
    assert answer(enrol(server), age=17, two=2)["code"] == "SCREENING"
    assert answer(enrol(server), age=18, two=3)["code"] == "ATTENTION"
    confused = enrol(server)
    assert "accept" not in json.dumps(answer(confused, age=30, two=2))
    assert answer(confused, aim="speed")["try_again"]
    assert answer(confused, aim="speed")["code"] == "COMPREHENSION"
    learner = enrol(server)
    for answers in ({"age": 30, "two": 2}, {"aim": "speed"}, {"aim": "likeness"}):
        answer(learner, **answers)
    assert finish_periods(learner).view["code"] == "PAID"
    tables = export(server, tmp_path / "out")
    tries = [(row["attempt"], row["answer"]) for row in tables["responses"][-2:]]
    assert tries == [("1", "speed"), ("2", "likeness")]
    statuses = [row["status"] for row in tables["participants"]]
    assert statuses == ["screened_out", "failed_check", "failed_check", "finished"]


def test_simulated_participants_pass_the_checks(host, tmp_path):
    server = host(write_study(tmp_path, questionnaires=CHECKS))
    run_pilot(server.study, server.answer_here, count=3, seed=0)
    assert {row["status"] for row in export(server, tmp_path / "out", simulated=True)["participants"]} == {
        "finished"
    }


def test_sus_and_tlx_are_scored_as_their_authors_define(host, tmp_path):
    server = host(write_study(tmp_path, questionnaires={"period": ["nasa_tlx"], "after": ["sus"]}))
    browser = enrol(server)
    for _ in range(2):
        keys = [field["key"] for field in finish_periods(browser).view["fields"]]
        answer(browser, **dict(zip(keys, [10, 0, 25, 100, 55, 50], strict=True)))
    answer(
        browser, **{f"sus_{number}": given for number, given in enumerate([5, 4, 2, 1, 2, 3, 2, 4, 5, 2], 1)}
    )
    tables = export(server, tmp_path / "out")
    assert [float(row["tlx"]) for row in tables["measures"]] == [40, 40]
    # Odd items give 4+1+1+1+4 and even ones 1+4+2+1+3, and 22 times 2.5 is 55.
    assert float(tables["participants"][0]["sus"]) == 55


@pytest.mark.parametrize(
    "path", [PAGE_TEXT, *BUILT_IN.parent.glob("tasks/*/text.yaml")], ids=lambda path: path.parent.name
)
def test_spanish_has_every_text_with_the_same_blanks(path):
    blanks = {
        language: {key: sorted(re.findall(r"\{\w+\}", text)) for key, text in words.items()}
        for language, words in read_yaml(path).items()
    }
    assert blanks["es"] == blanks["en"]


def test_presets_follow_the_language():
    assert load_study("demo", ["language=es"]).file.questionnaires.after[3].text == "¿Por qué?"


def test_a_mistyped_code_never_opens_the_place_of_the_last_person_at_that_browser(host, tmp_path):
    server = host(write_study(tmp_path, recruiter={"name": "invitation", "codes": ["ash", "elm"]}))
    assert arrive(server, enrol(server, code="ash").token, code="elmm").view["notice"] == "wrong_code"


def test_a_returning_worker_submits_their_new_assignment(host, tmp_path):
    server = host(write_study(tmp_path, recruiter="mturk"))
    finish_periods(enrol(server, **MTURK))
    assert arrive(server, **MTURK | {"assignmentId": "A2"}).view["way_back"]["fields"]["assignmentId"] == "A2"


def test_a_paid_study_needs_a_code_for_each_kind_of_check(tmp_path):
    with pytest.raises(UserError, match=r"exits: \{screening"):
        load_study(write_study(tmp_path, recruiter="mturk", questionnaires=CHECKS))


def test_a_consent_text_that_changed_while_it_was_read_is_shown_again(host, tmp_path):
    read = arrive(host(write_study(tmp_path)))
    browser = arrive(host(write_study(tmp_path, consent="A new text.")), read.token)
    assert "A new text." in browser.act({"type": "consent", "digest": read.view["digest"]})["html"]
    assert browser.act({"type": "consent", "digest": browser.view["digest"]})["kind"] == "intro"


def test_failing_a_check_after_a_period_counts_against_that_condition(host, tmp_path):
    server = host(write_study(tmp_path, questionnaires={"period": CHECKS["before"][1:]}))
    answer(finish_periods(enrol(server)), two=5)
    tables = export(server, tmp_path / "out")
    assert tables["participants"][0]["condition_in_progress"] == tables["measures"][0]["condition"]
