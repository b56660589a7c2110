import csv
import json

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

from evostudy.app.cli import build
from evostudy.common.errors import UserError
from evostudy.engine.media.gray_scott import GrayScott


def explore(*arguments):
    return CliRunner().invoke(build(), ["explore", *map(str, arguments)], catch_exceptions=False).stdout


def test_the_table_bears_out_the_scores_and_its_parameters_give_the_same_patterns(evostudy, tmp_path):
    options = "--samples", 400, "--initial", 150, "--roi", "volume=0.3:0.9", "--roi", "contrast=0.1:"
    scores = json.loads(evostudy("explore", "gray-scott", *options, "--json", "--out", tmp_path).stdout)
    rows = list(csv.DictReader((tmp_path / "samples.csv").read_text().splitlines()))
    inside = [0.3 <= float(row["volume"]) <= 0.9 and float(row["contrast"]) >= 0.1 for row in rows]
    assert [row["inlier"] == "1" for row in rows] == inside
    assert scores["acceptance"] == sum(inside[150:]) / 250 > 0
    assert 0 < scores["constrained_diversity"] < scores["global_diversity"] and scores["seconds"] > 0
    fields = GrayScott().observe(np.array([(row["feed"], row["kill"]) for row in rows], np.float32))
    np.testing.assert_allclose(
        fields.mean(axis=(1, 2)), [float(row["brightness"]) for row in rows], atol=1e-6
    )
    assert Image.open(tmp_path / "inliers.png").width == 10 * 128 + 9 * 2


def test_an_empty_region_says_what_was_found_and_leaves_no_earlier_sheet(tmp_path):
    explore("lenia", "--samples", 20, "--set", "grid=40", "--roi", "volume=0:1", "--out", tmp_path)
    assert (tmp_path / "inliers.png").exists()
    assert "The samples span contrast=0:" in explore(
        "gray-scott", "--samples", 20, "--roi", "contrast=0.49:", "--out", tmp_path
    )
    assert not (tmp_path / "inliers.png").exists()


def test_json_alone_writes_no_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert json.loads(explore("biomorph", "--samples", 20, "--json"))["global_diversity"] > 10
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("life", "no medium named 'life'"),
        ("stylegan", "no bounded parameters"),
        ("lenia --policy best", "use one of: r, n, nra, nrab, screened"),
        ("lenia --policy nra --balance 0.5", "ignores the region"),
        ("lenia --samples 10 --initial 20", "at least 20"),
        ("lenia --set size=32", "lenia has: grid"),
    ],
)
def test_a_mistake_names_its_cause(arguments, message):
    with pytest.raises(UserError, match=message):
        explore(*arguments.split())
