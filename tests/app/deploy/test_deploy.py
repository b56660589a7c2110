import json
import os
import shutil
import subprocess
import zipfile
from contextlib import closing, contextmanager

import httpx
import pytest
from PIL import Image
from typer.testing import CliRunner

from evostudy.app.cli import build
from evostudy.app.deploy import archive, folder, hardware
from evostudy.app.remote import RemoteStudy
from evostudy.common.errors import UserError
from evostudy.engine.media.stylegan.sources import BUILTIN_FILE
from evostudy.study import pinning
from evostudy.study.file.reading import built_in_names, load_study
from evostudy.study.host import Host
from evostudy.study.mirror import access, layout
from evostudy.study.mirror.bucket import Bucket
from evostudy.study.pilot import run_pilot
from tests.app.deploy import building
from tests.hub.people import ADDRESS, NAME, STUDY, Person
from tests.hub.server import TOKEN, Space
from tests.serving import free_port, read_csv

SPACE = "lab/study"
OWN = """
instructions: [{text: Look closely., picture: stimuli/example.png}]
recruiter: prolific
completion_code: PAYME123
seed: 987654321
wait_budget_seconds: 600
"""
PROLIFIC = {"PROLIFIC_PID": "a", "STUDY_ID": "b", "SESSION_ID": "c"}


def run(*arguments):
    result = CliRunner().invoke(build(), list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def deploy(*arguments):
    lines = (line.partition(":") for line in run("deploy", *arguments).splitlines())
    return {label: fact.strip() for label, _, fact in lines}


@pytest.fixture(autouse=True)
def own_environment(monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    monkeypatch.delenv("EVOSTUDY_PASSWORD", raising=False)


@pytest.fixture
def little_code(monkeypatch, tmp_path):
    """For tests that deploy several times and never run what they upload."""
    package = tmp_path / "checkout" / "evostudy"
    package.mkdir(parents=True)
    (package / "old.py").write_text("print()")
    shutil.copy(folder.PACKAGE.parent / "pyproject.toml", package.parent)
    monkeypatch.setattr(folder, "PACKAGE", package)
    return package


@pytest.fixture
def study(tmp_path):
    (tmp_path / "mine" / "stimuli").mkdir(parents=True)
    Image.new("RGB", (64, 64), "teal").save(tmp_path / "mine" / "stimuli" / "example.png")
    (tmp_path / "mine" / "notes.txt").write_text("not part of the study")
    path = tmp_path / "mine" / "study.yaml"
    path.write_text(STUDY.read_text() + OWN)
    return path


@contextmanager
def serving(study):
    with access.scratch_folder() as downloads, access.take_over(Bucket(ADDRESS), downloads) as opened:
        host = Host(load_study(study), *opened)
        with closing(host.renderer):
            yield host


def test_the_dry_run_is_what_is_deployed_and_boots_in_a_clean_environment(hub, study, tmp_path):
    shown = tmp_path / "shown"
    deploy(study, SPACE, "--dry-run", shown)
    assert not hub.calls
    facts = deploy(study, SPACE)

    space = hub.spaces[SPACE]
    files = {
        path.relative_to(shown).as_posix(): path.read_bytes() for path in shown.rglob("*") if path.is_file()
    }
    assert files.keys() == space.files.keys() and not space.private and not hub.public
    # Binary files went through Xet, and the stand-in keeps only their hash.
    assert all(files[path] == sent for path, sent in space.files.items() if isinstance(sent, bytes))
    assert {path.partition("/")[0] for path in files} == {
        "README.md",
        "requirements.txt",
        "app.py",
        "evostudy",
    }
    private = ["PAYME123", "987654321", "A short study", TOKEN, space.secrets["EVOSTUDY_PASSWORD"]]
    assert not [text for text in private for content in files.values() if text.encode() in content]
    assert facts["Participants"] == "https://lab-study.hf.space/"
    assert facts["Dashboard"] == "https://lab-study.hf.space/dashboard/"
    assert facts["Password"].startswith(space.secrets["EVOSTUDY_PASSWORD"])

    python, port, header = building.build(shown, tmp_path / "env"), free_port(), building.header_of(shown)
    assert subprocess.run([python, "-I", "-c", "import pytest"], capture_output=True).returncode
    assert header["sdk"] == "gradio" and isinstance(header["python_version"], str)
    platform = {"SPACE_ID": SPACE, "SYSTEM": "spaces", "HOME": str(tmp_path), "TMPDIR": str(tmp_path)}
    platform |= {"GRADIO_SERVER_NAME": "127.0.0.1", "GRADIO_SERVER_PORT": str(port), "PATH": os.defpath}
    command, env = [python, "-u", header["app_file"]], hub.env | space.secrets | platform
    local, moved = load_study(study), study.parent.rename(tmp_path / "elsewhere")
    with subprocess.Popen(command, cwd=shown, env=env, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert any(line.startswith("Data:") for line in server.stdout)
            url = f"http://127.0.0.1:{port}/"
            with closing(RemoteStudy(url)) as remote:
                person = Person(remote.send, study=local, query=PROLIFIC).go(1)
                picture = httpx.get(f"{url}study/media/{person.browser.view['pages'][0]['picture']}")
                assert picture.content == (moved / "stimuli" / "example.png").read_bytes()
                assert person.finish().browser.view["way_back"]["url"].endswith("cc=PAYME123")
            login = httpx.post(url + "dashboard/", data={"password": facts["Password"].split()[0]})
            assert login.is_redirect
        finally:
            server.kill()

    run("report", moved, "--data", facts["Data"], "--out", tmp_path / "report")
    assert [row["status"] for row in read_csv(tmp_path / "report/export/participants.csv")] == ["finished"]
    assert len(layout.under(layout.REVEALS, hub.buckets[NAME])) == 1


def test_deploying_again_keeps_the_data_links_password_and_hardware(hub, study, little_code, tmp_path):
    first = deploy(study, SPACE, "--hardware", "gpu")
    space = hub.spaces[SPACE]
    secrets = dict(space.secrets)
    with serving(study) as host:
        Person(host.answer_here, study=host.study, query=PROLIFIC).go(1)
        (little_code / "old.py").rename(little_code / "new.py")
        second = deploy(study, SPACE, "--set", "debrief=Thank you.")
        host.durability.wait_for_all()

    assert first["Preview"] == second["Preview"] == f"https://lab-study.hf.space/?preview={host.keys.trial}"
    assert (space.secrets, space.hardware, space.restarts) == (secrets, "t4-small", 1)
    assert second["Password"].startswith("unchanged")
    assert [path for path in space.files if "/" in path] == ["evostudy/new.py"]
    [packed] = Bucket(ADDRESS).download([Bucket(ADDRESS).listing()["study.zip"]], tmp_path)
    with zipfile.ZipFile(packed) as files:
        assert sorted(files.namelist()) == ["stimuli/example.png", "study.yaml"]
        assert b"Thank you." in files.read("study.yaml") and b"PAYME123" not in files.read("study.yaml")

    before = dict(hub.buckets[NAME])
    for flags in ([], ["--discard-trials"]):
        with pytest.raises(UserError, match=r"(?s)population: 4 -> 6.*--bucket"):
            deploy(study, SPACE, "--set", "population=6", *flags)
    assert (hub.buckets[NAME], space.restarts) == (before, 1)


def test_a_design_that_only_pilots_have_used_can_be_replaced(hub, study, little_code, tmp_path):
    deploy(study, SPACE)
    with serving(study) as host:
        run_pilot(host.study, host.answer_here, count=1, seed=1)
    export = ["export", study, "--data", ADDRESS, "--out", tmp_path / "out", "--simulated"]
    assert "Wrote 1 simulated" in run(*export) and not layout.under(layout.REVEALS, hub.buckets[NAME])

    with pytest.raises(UserError, match="--discard-trials"):
        deploy(study, SPACE, "--set", "population=6")
    deploy(study, SPACE, "--set", "population=6", "--discard-trials", "--hardware", "zerogpu")

    assert "Wrote 0 simulated" in run(*export) and hub.spaces[SPACE].hardware == "zero-a10g"


def test_no_outcome_is_exported_unless_the_bucket_records_the_reveal(hub, study, tmp_path, monkeypatch):
    monkeypatch.setattr("evostudy.study.mirror.bucket.PAUSE_SECONDS", 0)
    hub.buckets[NAME] = {}
    export = ["export", study, "--data", ADDRESS, "--out", tmp_path / "out"]
    with pytest.raises(UserError, match="holds no study data"):
        run(*export)
    with serving(study) as host:
        Person(host.answer_here, study=host.study, query=PROLIFIC).go(1)
    hub.fault = lambda call: 403 if call == "batch" else None

    with pytest.raises(UserError, match="token that may write"):
        run(*export)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"HF_TOKEN": "hf_oauth_abc"}, "does not expire"),
        ({"EVOSTUDY_PASSWORD": "short"}, "at least 12"),
        ("public bucket", "is public"),
        ("private Space", "404"),
        ("unpaid", "paid plan"),
    ],
)
def test_what_would_leak_or_stop_the_study_stops_the_deployment(
    hub, little_code, monkeypatch, change, message
):
    match change:
        case "public bucket":
            hub.buckets[NAME], hub.public = {}, {NAME}
        case "private Space":
            hub.spaces[SPACE] = Space("cpu-basic", private=True)
        case "unpaid":
            hub.fail("create_space", 402)
        case _:
            monkeypatch.setenv(*next(iter(change.items())))

    with pytest.raises(UserError, match=message):
        deploy(STUDY, SPACE)
    assert not hub.calls["batch"] and not hub.calls["commit"] and not hub.calls["change_space"]


def test_the_wait_budget_allows_for_the_spaces_hardware(little_code, monkeypatch, tmp_path):
    monkeypatch.setattr(hardware, "screen_seconds", lambda study, renderer: 8)
    dry_run = [STUDY, SPACE, "--dry-run", tmp_path / "shown"]

    with pytest.raises(UserError, match=r"about 6 s on cpu-basic, over the study's budget of 3 s"):
        deploy(*dry_run)
    assert not (tmp_path / "shown").exists()
    assert deploy(*dry_run, "--hardware", "cpu-upgrade")["Wait"].startswith("about 1.5 s")
    assert hardware.check_wait_on("t4-small", load_study("demo")).startswith("not timed here")


def test_zero_gpu_gets_the_versions_on_its_list(little_code, tmp_path):
    for flags in ([], ["--hardware", "ZeroGPU"]):
        deploy(STUDY, SPACE, "--dry-run", tmp_path / "shown", "--set", "wait_budget_seconds=600", *flags)

    assert building.header_of(tmp_path / "shown")["python_version"] == "3.12.12"
    assert {"spaces", "torch==2.11.0"} < set((tmp_path / "shown/requirements.txt").read_text().split())


def test_a_dry_run_never_writes_among_other_files(study):
    with pytest.raises(UserError, match="holds other files"):
        deploy(study, SPACE, "--dry-run", study.parent)


@pytest.mark.parametrize("name", built_in_names())
def test_every_built_in_study_is_the_same_after_packing(name, tmp_path):
    study = load_study(name)
    codes = archive.pack(study, tmp_path / "study.zip")
    unpacked = archive.unpack(tmp_path / "study.zip", tmp_path / "there", codes)

    assert pinning.design_of(unpacked) == pinning.design_of(study)
    assert pinning.document_of(unpacked) == pinning.document_of(study)


def test_a_model_and_targets_from_outside_the_studys_folder_travel_with_it(tmp_path):
    for place, colour in (("a", "red"), ("b", "blue")):
        (tmp_path / place).mkdir()
        Image.new("RGB", (8, 8), colour).save(tmp_path / place / "target.png")
    model = shutil.copy(BUILTIN_FILE, tmp_path / "mine.safetensors")
    targets = json.dumps([str(tmp_path / place / "target.png") for place in "ab"])
    study = load_study("demo", [f"model={model}", f"targets={targets}"])

    unpacked = archive.unpack(tmp_path / "s.zip", tmp_path / "there", archive.pack(study, tmp_path / "s.zip"))

    task = unpacked.conditions["deep_ie"]
    paths = [task.medium.options.model, *task.options.targets]
    assert all(path.startswith(str(tmp_path / "there")) for path in paths)
    colours = [Image.open(path).getpixel((0, 0)) for path in paths[1:]]
    assert colours == [(255, 0, 0), (0, 0, 255)] and pinning.design_of(unpacked) == pinning.design_of(study)


@pytest.mark.parametrize(
    ("data", "message"), [("folder", "evostudy deploy"), (ADDRESS, "is public"), ("hf://lab/x", "OWNER/NAME")]
)
def test_a_space_without_a_private_bucket_takes_no_participants(hub, monkeypatch, tmp_path, data, message):
    monkeypatch.setenv("SPACE_ID", SPACE)
    monkeypatch.delenv("DATABASE_URL", raising=False)
    monkeypatch.setattr("signal.signal", lambda *arguments: None)
    monkeypatch.chdir(tmp_path)
    hub.buckets[NAME], hub.public = {}, {NAME}

    with pytest.raises(UserError, match=message):
        run("serve", STUDY, "--data", data, "--set", "wait_budget_seconds=600")
    assert not hub.buckets[NAME]
