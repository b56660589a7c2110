import json

import pytest
import typer
from typer.testing import CliRunner

from evostudy.app.commands import analyze, power, reproduce
from evostudy.common.errors import UserError

TRIAL = "id;arm;visit;drug;Score\n" + "".join(
    f"{person};{order};{k + 1};{drug};{(person * (k + 3)) % 7},5\n"
    for person, order in enumerate(["AB", "BA"] * 3)
    for k, drug in enumerate(order)
)


def run(command):
    cli = typer.Typer()
    for module in (analyze, power, reproduce):
        module.register(cli)
    return CliRunner().invoke(cli, command, catch_exceptions=False).output


def test_analyze_takes_named_columns_and_a_plan(evostudy, tmp_path):
    (tmp_path / "trial.csv").write_text(TRIAL)
    options = "--sequence arm --period visit --condition drug --primary Score --margin 9 --mixed-model"
    printed = evostudy("analyze", tmp_path / "trial.csv", "--out", tmp_path / "out", *options.split()).stdout
    outcome = json.loads((tmp_path / "out" / "results.json").read_text())["outcomes"]["score"]
    assert (outcome["role"], outcome["main"]["method"]) == ("primary", "mixed_model")
    assert outcome["treatment"]["estimate"] == pytest.approx(((0 + 5 + 3) / 3 - (-1 - 3 - 5) / 3) / 2)
    assert "equivalent within the margin of ±9" in printed


def test_power_gives_the_textbook_sample_size_and_allows_for_dropout():
    answer = json.loads(run("power --design between --difference 5 --sd 10 --dropout 0.2 --json"))
    assert answer == {"participants": 128, "power": pytest.approx(0.8015, abs=1e-4), "recruit": 160}


def test_a_correlation_of_one_half_makes_the_two_standardised_effects_equal():
    assert run("power --difference 1 --sd 2 -n 30") == run("power --effect 0.5 -n 30")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("power", "exactly one of"),
        ("power --difference 1", "go together"),
        ("power --effect 0.5 --power 80", "between 0 and 1"),
        ("power --effect nan", "must be a number"),
        ("power --effect 0.5 -n 2", "too few"),
        ("analyze absent.csv --out unused", "there is no file absent.csv"),
        ("analyze absent.csv --out unused --margin 1", "--primary"),
        ("analyze absent.csv --out unused --alpha 5", "between 0 and 0.5"),
        ("reproduce darwin --out unused", "use one of: styleie, batik"),
    ],
)
def test_a_mistake_names_its_cause(command, message):
    with pytest.raises(UserError, match=message):
        run(command)
