import pytest

from evostudy.common.errors import UserError
from evostudy.study.file.reading import load_study, locate
from evostudy.study.pinning import design_of

DEMO = locate("demo").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("right", "wrong", "advice"),
    [
        ("quota: 40", "qouta: 40", "did you mean `quota`"),
        ("quota: 40", "quota: many", "integer"),
        ("quota: 40", "quota: 0", "greater than or equal to 1"),
        ("quota: 40", "title: Again", "give each key once"),
        ("  generations: 20", "  generatons: 20", "did you mean `generations`"),
        ("  generations: 20", "\tgenerations: 20", "indent with spaces"),
        ("  model: builtin", "  modle: builtin", "did you mean `model`"),
        ("  model: builtin", "  model: absent.pkl", "absent.pkl"),
        ("  name: select", "  name: choose", "use one of: select"),
        ("  targets: 8", "  targets: [absent.png]", "does not exist"),
        ("  version: 1", "  versoin: 1", "did you mean `version`"),
        ("deep_ie: {method: deep_ie}", "deep_ie: {method: deepie}", "deep_ie, style_ie"),
        ("deep_ie: {method: deep_ie}", "deep ie: {method: deep_ie}", "letters, digits"),
        ("deep_ie: {method: deep_ie}", "deep_ie: {method: dawkins}", "needs a medium"),
        ("after: [styleie]", "after: [style]", "did you mean `styleie`"),
        ("after: [styleie]", "before: [styleie]", "move it under `after`"),
        ("after: [styleie]", "after: [styleie, styleie]", "exists already"),
        ("after: [styleie]", "after: [styleie, {id: age, type: numbr, text: Age}]", "did you mean `number`"),
        ("after: [styleie]", "after: [styleie, {id: age, type: number, txt: Age}]", "did you mean `text`"),
        ("after: [styleie]", "after: [styleie, {id: period, type: number, text: Age}]", "exists already"),
        ("style_ie: {method: style_ie}", "style_ie: {method: deep_ie}", "just what `deep_ie` runs"),
        ("style_ie: {method: style_ie}", "none: {method: style_ie}", "no preference"),
        (
            "after: [styleie]",
            "after: [styleie, {id: strategy, type: multiple, text: Q, options: [a, b]}]",
            "exists",
        ),
        (
            "after: [styleie]",
            "after: [{id: q, type: likert, text: Q, check: {kind: attention, minimum: 6}}]",
            "no possible",
        ),
        ("quota: 40", "visits: [{gap_hours: 2}]", "move it to the second"),
        ("quota: 40", "visits: [{instructions: [{text: A, picture: ~x.png}]}]", "does not exist"),
        ("quota: 40", "design: free", "free play has no end"),
        ("  primary: success", "  primary: sucess", "did you mean `success`"),
    ],
)
def test_a_mistake_names_its_line_and_the_fix(tmp_path, right, wrong, advice):
    (tmp_path / "study.yaml").write_text(DEMO.replace(right, wrong), encoding="utf-8")
    line = DEMO[: DEMO.index(right)].count("\n") + 1
    with pytest.raises(UserError) as error:
        load_study(tmp_path)
    assert f"line {line}" in str(error.value)
    assert advice in str(error.value)


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r")]
)
def test_a_file_saved_by_another_editor_is_the_same_study(tmp_path, encoding, newline):
    (tmp_path / "study.yaml").write_text(DEMO, encoding=encoding, newline=newline)
    assert load_study(tmp_path).file == load_study("demo").file


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"just words",
        b"title: caf\xe9",
        b"a: " + b"[" * 5000,
        b"a: &a [*a]",
        b"title: !!python/object/apply:os.getcwd []",
        b"a0: &a0 [x]\n" + b"".join(b"a%d: &a%d [%s]\n" % (n + 1, n + 1, b"*a%d," % n * 9) for n in range(9)),
        b"#" * 2_000_000,
    ],
    ids=["empty", "prose", "latin-1", "deep", "endless", "code", "vast", "long"],
)
def test_a_file_that_is_no_study_is_refused_by_name(tmp_path, content):
    (tmp_path / "study.yaml").write_bytes(content)
    with pytest.raises(UserError, match=r"study\.yaml"):
        load_study(tmp_path)


def test_set_reaches_the_study_the_task_and_one_condition():
    study = load_study("scream", ["model=builtin", "quota=6", "conditions.deep_ie.keep_parents=true"])
    assert study.file.quota == 6
    assert [task.medium.options.model for task in study.conditions.values()] == ["builtin", "builtin"]
    assert [task.options.keep_parents for task in study.conditions.values()] == [True, False]


@pytest.mark.parametrize(
    "setting", ["quota", "quota=few", "genrations=3", "title.x=1", "method=guided", "consent=form.md"]
)
def test_a_mistake_in_set_is_blamed_on_set(setting):
    with pytest.raises(UserError, match="--set"):
        load_study("demo", [setting])


def test_a_study_keeps_its_design_when_its_folder_moves(tmp_path):
    for folder in (tmp_path / "here", tmp_path / "there"):
        folder.mkdir()
        (folder / "target.png").touch()
        (folder / "study.yaml").write_text(
            DEMO.replace("targets: 8", "targets: target.png"), encoding="utf-8"
        )
    assert design_of(load_study(tmp_path / "here")) == design_of(load_study(tmp_path / "there"))


@pytest.mark.parametrize("code", ["0123", "12E45", "1_000", "1.10", "0x1F", "2027-01-02", "4711"])
def test_a_code_that_looks_like_a_number_is_kept_as_typed(tmp_path, code):
    (tmp_path / "study.yaml").write_text(
        f"{DEMO}completion_code: {code}\nidle_minutes: 1.50\n", encoding="utf-8"
    )
    assert load_study(tmp_path).file.completion_code == code
    assert load_study(tmp_path).file.idle_minutes == 1.5
    assert load_study("demo", [f"completion_code={code}"]).file.completion_code == code
