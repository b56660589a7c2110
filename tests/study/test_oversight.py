import json

import pytest

from evostudy.common.errors import UserError
from evostudy.study import oversight
from tests.overseeing import asking_study, take_part
from tests.studies import arrive, enrol, export, finish_periods, whole_log, write_study

INVITED = {"recruiter": {"name": "invitation", "codes": ["Tulip-7", "Rose-2"]}}


@pytest.mark.parametrize("given", ["participant", "code", "invitation"])
def test_any_of_a_persons_codes_withdraws_them_and_nobody_else(host, tmp_path, given):
    study = host(write_study(tmp_path, **INVITED))
    leaver, stayer = (finish_periods(enrol(study, code=code)) for code in ("Tulip-7", "Rose-2"))
    code = (leaver.view | {"invitation": "Tulip-7"})[given]
    id = oversight.withdraw_by_code(study.database, study.study, f" {code.swapcase()}\n")
    assert id == leaver.view["participant"]
    assert id not in str(whole_log(study))
    assert arrive(study, code="Tulip-7").view["notice"] == "withdrawn"
    people = export(study, tmp_path / "out")["participants"]
    assert [row["participant"] for row in people] == [stayer.view["participant"]]


def test_a_shared_or_unknown_code_erases_nobody(host, tmp_path):
    study = host(asking_study(tmp_path))
    take_part(study, "ada")
    before = whole_log(study)
    for code, reason in [
        ("done1234", "many people share"),
        ("bob", "nobody has"),
        ("", "nobody has"),
        ("%", "nobody has"),
    ]:
        with pytest.raises(UserError, match=reason):
            oversight.withdraw_by_code(study.database, study.study, code)
    assert whole_log(study) == before


def test_the_command_erases_a_person_from_the_disk_of_a_running_study(host, tmp_path, evostudy):
    file = asking_study(tmp_path)
    study = host(file)
    id = take_part(study, "5f3a9c", job="lighthouse keeper")
    take_part(study, "other")
    assert f"{id} is erased" in evostudy("withdraw", file, "5f3a9c", "--data", tmp_path / "data").stdout
    disk = b"".join(path.read_bytes() for path in (tmp_path / "data").iterdir())
    assert b"baker" in disk
    assert [trace for trace in (b"lighthouse", b"5f3a9c", id.encode()) if trace in disk] == []

    assert oversight.withdraw_by_code(study.database, study.study, id) == id
    export(study, tmp_path / "out")
    assert json.loads((tmp_path / "out/study.json").read_text())["withdrawn"] == 1


def test_undoing_an_early_exclusion_after_the_reveal_is_an_amendment(host, tmp_path):
    study = host(asking_study(tmp_path))
    early, late = take_part(study, "ada"), take_part(study, "bob")
    oversight.exclude(study.database, early, "too fast")
    oversight.reveal(study.database, study.study, "dashboard")
    oversight.exclude(study.database, late, "a slip of the mouse")
    for id in (early, late):
        oversight.include(study.database, id)
    export(study, tmp_path / "out")
    [amendment] = json.loads((tmp_path / "out/study.json").read_text())["amendments"]
    assert amendment["after_reveal"]
    assert amendment["changes"] == ["an exclusion made before the reveal was undone"]
