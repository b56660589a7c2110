import numpy as np
import pytest
import torch
from safetensors.torch import save_file

from evostudy.common.errors import UserError
from evostudy.engine.media.stylegan.generator import Generator
from evostudy.engine.media.stylegan.loading import load_generator, load_weights
from evostudy.engine.media.stylegan.training.distiller import Teacher
from evostudy.engine.media.stylegan.training.weights import new_generator


def test_a_student_of_any_format_has_the_w_of_the_reference_code(model, reference, tmp_path):
    model(
        "distill", reference.file, "--out", tmp_path, "--pixels", 32, "--width", 4, "--steps", 1, "--batch", 2
    )

    student = load_generator(tmp_path / "model.safetensors")
    w = student.map(torch.from_numpy(reference.expected["z"]), reference.labels)
    np.testing.assert_allclose(student.truncate(w, 0.7), reference.expected["w_trunc"], atol=1e-4)
    assert student.band_of_row == load_generator(reference.file).band_of_row
    assert student.synthesize(student.truncate(w, 1)).shape == (4, 3, 32, 32)


def test_a_student_as_wide_as_its_teacher_starts_as_its_copy():
    weights = new_generator(32, 8, seed=0)
    teacher = Teacher(weights)
    w = torch.randn(3, 8, 128, generator=torch.Generator().manual_seed(0))

    copy = Generator(teacher.new_student(8, seed=0))

    torch.testing.assert_close(copy.synthesize(w), teacher.generator.synthesize(w), atol=1e-4, rtol=0)


def test_a_student_learns_its_teacher_and_resumes_exactly(model, tmp_path, monkeypatch):
    monkeypatch.setattr("evostudy.engine.media.stylegan.training.distiller._LESSON_PICTURES", 40)
    weights, teacher = new_generator(32, 16, seed=0), tmp_path / "teacher.safetensors"
    # A z of two numbers makes few enough pictures to learn in seconds.
    weights["mapping.fc0.weight"] = weights["mapping.fc0.weight"][:, :2].clone()
    save_file(weights, teacher)
    command = ("distill", teacher, "--width", 8, "--steps", 50, "--batch", 4, "--out")
    model(*command, tmp_path / "whole")
    model(*command, tmp_path / "halves", "--stop-after", 21)
    model(*command, tmp_path / "halves")

    student = load_generator(tmp_path / "whole" / "model.safetensors")
    assert student.fingerprint == load_generator(tmp_path / "halves" / "model.safetensors").fingerprint
    w = student.truncate(student.map(torch.randn(32, 2, generator=torch.Generator().manual_seed(7))), 1)
    wanted = load_generator(teacher).synthesize(w)
    untrained = Generator(Teacher(weights).new_student(8, seed=0))
    errors = [(one.synthesize(w) - wanted).abs().mean() for one in (student, untrained)]
    assert errors[0] < 0.6 * errors[1]
    learnt = load_weights(tmp_path / "whole" / "model.safetensors")
    assert torch.equal(learnt["synthesis.b8.conv1.bias"], weights["synthesis.b8.conv1.bias"])


def test_a_student_cannot_be_larger_than_its_teacher(model, tmp_path):
    with pytest.raises(UserError, match="paints 128 px"):
        model("distill", "builtin", "--pixels", 256, "--out", tmp_path)
