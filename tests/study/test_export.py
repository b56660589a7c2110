import numpy as np
import pytest
import torch
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

from evostudy.engine.media.stylegan.medium import to_pixels
from evostudy.study.pilot import run_pilot
from tests.studies import enrol, export, finish_periods, play_period, write_study

COMMENT = {"after": [{"id": "comment", "type": "text", "text": "Anything else?"}]}


def exported_comment(server, folder, text):
    finish_periods(enrol(server)).act({"type": "answer", "answers": {"comment": text}})
    tables = export(server, folder)
    assert tables["participants"][-1]["comment"] == tables["responses"][-1]["answer"]
    return tables["responses"][-1]["answer"]


@settings(max_examples=10, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text("ñ😀\"',;=\n\r\t ab"))
def test_any_text_comes_out_as_it_was_typed(host, tmp_path, text):
    server = host(write_study(tmp_path, questionnaires=COMMENT))
    assert exported_comment(server, tmp_path / "out", f"🎨{text}") == f"🎨{text}"


@pytest.mark.parametrize("text", ["=1+1", "+1", "-2", "@SUM(A1)", "\t=1"])
def test_an_answer_never_becomes_a_formula(host, tmp_path, text):
    assert (
        exported_comment(host(write_study(tmp_path, questionnaires=COMMENT)), tmp_path / "out", text)
        == f"'{text}"
    )


def test_the_codebook_describes_every_column(host, tmp_path):
    server = host(write_study(tmp_path, questionnaires={"after": ["styleie", "sus"]}))
    run_pilot(server.study, server.answer_here, count=1, seed=0)
    tables = export(server, tmp_path / "out", simulated=True)
    described = {(row["file"], row["column"]) for row in tables.pop("codebook") if row["meaning"]}
    assert described == {(f"{name}.csv", column) for name, rows in tables.items() for column in rows[0]}


def test_a_dropout_keeps_their_finished_period_and_shows_where_they_stopped(host, tmp_path):
    server = host(write_study(tmp_path))
    play_period(enrol(server), generations=4, pick=0)
    tables = export(server, tmp_path / "out")
    (row,), (person,) = tables["measures"], tables["participants"]
    assert (row["total_generations"], row["best_generation"], row["generation_ratio"]) == ("4", "1", "0.25")
    assert {row["condition"], person["condition_in_progress"]} == {"dawkins", "blend"}


def test_the_saved_rows_render_the_saved_picture(host, tmp_path):
    server = host("demo", "practice=false", "instructions=[]", "targets=1", "truncation=0.8")
    finish_periods(enrol(server))
    export(server, tmp_path / "out")
    generator = server.study.tasks[0].medium.generator
    saved = sorted((tmp_path / "out" / "pictures").glob("*.npy"))
    assert len(saved) == 2
    for path in saved:
        pixels = to_pixels(generator.synthesize(torch.from_numpy(np.load(path))).numpy())[0]
        assert (pixels == np.asarray(Image.open(path.with_suffix(".png")))).all()


def test_a_pilot_repeats_exactly_from_its_seed(host, tmp_path):
    def measures(name, seed, at_once):
        server = host(write_study(tmp_path, questionnaires={"after": ["styleie"]}), data=name)
        assert run_pilot(server.study, server.answer_here, count=4, seed=seed, at_once=at_once) == 4
        return export(server, tmp_path / f"{name}_out", simulated=True)["measures"]

    assert measures("first", 1, 1) == measures("again", 1, 4) != measures("other", 2, 1)


def test_pilots_drop_out_only_when_told_to(host, tmp_path):
    server = host(write_study(tmp_path))
    finished = run_pilot(server.study, server.answer_here, count=12, seed=3, drop_out=0.8)
    people = export(server, tmp_path / "out", simulated=True)["participants"]
    assert 0 < finished == sum(row["status"] == "finished" for row in people) < 12
