import json

import pytest
from PIL import Image
from typer.testing import CliRunner

from evostudy.app.cli import build
from evostudy.common.errors import UserError
from evostudy.engine.painter.examples import WORKS
from tests.painting import csv_file, eeg_table, need_network

DRAFT = WORKS / "cartoon" / "1.webp"


def run(*arguments):
    result = CliRunner().invoke(build(), list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def record(folder, strength=3):
    for seed in range(2):
        (folder / f"run{seed}.csv").write_bytes(csv_file(eeg_table(seed, strength=strength)))
    return folder


def imagine(folder):
    (folder / "now.csv").write_bytes(csv_file(eeg_table(5, ["sketch"]).assign(valence=1)))
    return "--train", folder, "--imagined", folder / "now.csv"


def test_eeg_reports_both_classifiers(tmp_path):
    result = json.loads(run("eeg", record(tmp_path), "--json"))
    assert result["trials"] == {"oil": 4, "chinese": 4, "sketch": 4, "cartoon": 4}
    assert (set(result["scores"]), result["beats_chance"]) == ({"covariance", "lstm"}, True)


def test_eeg_picks_the_style_and_its_valence_column_warms_the_painting(tmp_path):
    need_network()
    output = run("paint", DRAFT, "--out", tmp_path / "out.png", "--size", 128, *imagine(record(tmp_path)))
    assert "Style: sketch (read from EEG)\nWork: sketch/" in output
    assert "Valence: 1 (valence column)" in output
    red, _, blue = Image.open(tmp_path / "out.png").resize((1, 1)).getpixel((0, 0))
    assert red > blue + 30


def test_eeg_at_chance_does_not_pick_a_style(tmp_path):
    with pytest.raises(UserError, match="cannot pick a style"):
        run("paint", DRAFT, "--out", tmp_path / "out.png", *imagine(record(tmp_path, strength=0)))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--out", "a.png"], "choose a style"),
        (["--out", "a.txt"], "must end in .png"),
        (["--out", DRAFT], "would overwrite"),
        (["--out", "a.png", "--train", "."], "needs both"),
        (["--out", "a.png", "--style", "oil", "--works", WORKS / "sketch"], "has no oil work"),
    ],
)
def test_a_mistaken_call_says_what_to_do(arguments, message):
    with pytest.raises(UserError, match=message):
        run("paint", DRAFT, *arguments)
