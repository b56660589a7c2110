import copy
import json
import signal

import pytest
import torch
from PIL import Image

from evostudy.common.errors import UserError
from evostudy.engine.media.stylegan.loading import load_generator
from evostudy.engine.media.stylegan.training.hardware import Hardware
from evostudy.engine.media.stylegan.training.learner import Learner
from evostudy.engine.media.stylegan.training.recipes import Recipe
from evostudy.engine.media.stylegan.training.run import exclusive
from evostudy.engine.media.stylegan.training.trainer import Trainer
from evostudy.engine.media.stylegan.training.weights import new_generator

TINY = ("--from", "scratch", "--pixels", 32, "--width", 4, "--batch", 2)


def fingerprint(run):
    return load_generator(run / "model.safetensors").fingerprint


def during_step(monkeypatch, wanted, act):
    step = Trainer.step

    def disturbed(self, number):
        figures = step(self, number)
        if number == wanted:
            monkeypatch.setattr(Trainer, "step", step)
            act()
        return figures

    monkeypatch.setattr(Trainer, "step", disturbed)


def test_a_short_run_on_red_pictures_learns_to_paint_red(model, red_pictures, tmp_path):
    (red_pictures / "broken.jpg").write_bytes(b"no picture")
    run = tmp_path / "run"
    output = model(
        "train", red_pictures, *TINY, "--out", run, "--steps", 60, "--save-every", 40, "--learning-rate", 0.05
    )

    generator = load_generator(run / "model.safetensors")
    w = generator.map(torch.randn(256, 128, generator=torch.Generator().manual_seed(7)))
    red, green, blue = generator.synthesize(generator.truncate(w[:16], 1)).mean((0, 2, 3))
    assert red > max(green, blue) + 0.5
    assert (generator.mean_w - w.mean(0)).abs().mean() < 0.1
    assert "Left out: broken.jpg" in output
    assert "4 pictures at 32 px, 1 left out" in output
    assert "Step 40 of 60" in output
    assert [json.loads(line)["step"] for line in (run / "log.jsonl").read_text().splitlines()] == [40, 60]
    assert Image.open(run / "samples-0000060.png").size == (10 * 34 - 2, 7 * 34 - 2)


def test_a_run_paused_interrupted_and_killed_ends_exactly_like_an_undisturbed_one(
    model, red_pictures, tmp_path, monkeypatch
):
    # The bank of real features is then renewed at step 4.
    monkeypatch.setattr("evostudy.engine.media.stylegan.training.features._BANK_VIEWS", 8)
    monkeypatch.setattr("evostudy.engine.media.stylegan.training.trainer._BANK_REUSE", 1)
    command = ("train", red_pictures, *TINY, "--save-every", 4, "--out")
    model(*command, tmp_path / "whole", "--steps", 8)

    run = tmp_path / "broken"
    assert "Paused at step 1 of 500" in model(*command, run, "--steps", 500, "--stop-after", 1)
    during_step(monkeypatch, 2, lambda: signal.raise_signal(signal.SIGINT))
    assert "Paused at step 3 of 8" in model(*command, run, "--steps", 8)
    assert fingerprint(run) != fingerprint(tmp_path / "whole")
    during_step(monkeypatch, 5, lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        model(*command, run, "--steps", 8)
    assert "at step 4" in model(*command, run, "--steps", 8)

    assert fingerprint(run) == fingerprint(tmp_path / "whole")


def test_resuming_does_not_depend_on_the_order_in_which_a_file_lists_its_tensors():
    weights, recipe = new_generator(32, 4, seed=0), Recipe(steps=2, batch=2, learning_rate=0.01)
    first, second = (
        Learner(dict(items), recipe, Hardware.choose("cpu"), momentum=0.5)
        for items in (weights.items(), reversed(weights.items()))
    )
    w = torch.randn(2, 8, 128)
    first.descend(first.paint(w).mean(), 0)
    second.load_state_dict(copy.deepcopy(first.state_dict()))

    for learner in (first, second):
        learner.descend(learner.paint(w).mean(), 1)

    torch.testing.assert_close(first.average(), second.average(), atol=0, rtol=0)


def test_a_run_is_not_resumed_with_other_settings_or_pictures(model, red_pictures, tmp_path):
    run = red_pictures / "run"
    command = ("train", red_pictures, *TINY, "--steps", 1, "--out", run)
    model(*command)
    assert "4 pictures" in model(*command), "the run's own sample sheets are no training pictures"
    before = fingerprint(run)

    with pytest.raises(UserError, match="seed was 0 and is now 1"):
        model(*command, "--seed", 1)
    with exclusive(run), pytest.raises(UserError, match="another process"):
        model(*command)
    Image.new("RGB", (40, 40)).save(red_pictures / "0.png")
    with pytest.raises(UserError, match="pictures was"):
        model(*command)
    (run / "state.pt").write_bytes(b"cut short")
    with pytest.raises(UserError, match="damaged"):
        model(*command)
    (run / "state.pt").unlink()
    with pytest.raises(UserError, match="would be overwritten"):
        model(*command)
    assert fingerprint(run) == before


@pytest.mark.parametrize("name", ["ada-pkl-conditional", "tf-stylegan2"])
def test_fine_tuning_starts_from_the_checkpoint(model, red_pictures, references, tmp_path, name):
    reference = references[name]
    options = ("--steps", 1, "--batch", 2, "--learning-rate", 0.001)
    model("train", red_pictures, "--from", reference.file, "--out", tmp_path / "run", *options)

    generator = load_generator(tmp_path / "run" / "model.safetensors")
    w = generator.truncate(generator.map(torch.from_numpy(reference.expected["z"]), reference.labels), 1)
    before = torch.from_numpy(reference.expected["image"])
    assert 0 < (generator.synthesize(w) - before).abs().mean() < 0.02 * before.abs().mean()


def test_what_cannot_be_trained_is_refused_with_the_fix(
    model, red_pictures, references, tmp_path, monkeypatch
):
    with pytest.raises(UserError, match="need --from scratch"):
        model("train", red_pictures, "--pixels", 64)
    with pytest.raises(UserError, match="model distill"):
        model("train", red_pictures, "--from", references["stylegan3-t"].file)
    with pytest.raises(UserError, match="does not exist"):
        model("train", tmp_path / "missing")
    with pytest.raises(UserError, match="a folder of its own"):
        model("train", red_pictures, *TINY, "--out", red_pictures)
    monkeypatch.setenv("PATH", "")
    with pytest.raises(UserError, match="needs a C"):
        model("train", red_pictures, "--compile")
