"""A student's speed beside NVIDIA's reference code on its teacher, and a trained student's fidelity.

python -m benchmarks.distill speed PATH_OF_A_CHECKOUT_OF_NVlabs/stylegan2-ada-pytorch [--threads N]
python -m benchmarks.distill fidelity TEACHER STUDENT
"""

import argparse
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
import torch
from skimage.metrics import structural_similarity

from benchmarks.generator import best_seconds, reference_full_width
from evostudy.app.commands.model_training import STUDENT_WIDTH
from evostudy.engine.media.stylegan.generator import Generator
from evostudy.engine.media.stylegan.loading import load_generator, load_weights
from evostudy.engine.media.stylegan.training.distiller import Teacher
from evostudy.engine.media.stylegan.training.learner import as_rgb, draw_w

PICTURES = 200


@torch.no_grad()
def speed(checkout: Path) -> None:
    """Speed does not depend on the weights' values, so the teacher is random and the student untrained."""
    sys.path.insert(0, str(checkout))
    warnings.simplefilter("ignore")
    from training import networks

    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "teacher.safetensors"
        reference = reference_full_width(networks, 256, file).eval()
        teacher = Teacher(load_weights(file), device=torch.device("cpu"))
        student = Generator(teacher.new_student(STUDENT_WIDTH, seed=0), device="cpu")
    w = student.truncate(draw_w(student.mapping, 20, np.random.default_rng(0)), 1)
    ours = best_seconds(lambda: student.synthesize(w), 4) / len(w)
    theirs = min(
        best_seconds(lambda b=batch, f=fused: reference(w[:b], noise_mode="const", fused_modconv=f), 2)
        / batch
        for batch in (1, 2)
        for fused in (True, False)
    )
    print(
        f"256 px, {torch.get_num_threads()} thread(s), per picture: default student {ours * 1000:.1f} ms, "
        f"reference on the full-width teacher {theirs * 1000:.0f} ms, {theirs / ours:.0f} times as fast"
    )


def fidelity(teacher_source: str, student_source: str) -> None:
    student = load_generator(student_source)
    teacher = Teacher(load_weights(teacher_source), pixels=student.pixels)
    bands = draw_w(student.mapping, 3 * PICTURES, np.random.default_rng(2024)).view(PICTURES, 3, -1)
    kinds = {"plain": student.truncate(bands[:, 0], 1), "mixed": bands[:, student.band_of_row]}
    for kind, w in kinds.items():
        wanted, painted = teacher.paint(w), as_rgb(student.synthesize(w)).clamp(-1, 1) / 2 + 0.5
        nearest = torch.cdist(painted.flatten(1), wanted.flatten(1)).argmin(1)
        print(
            f"{PICTURES} unseen {kind} latents: {likeness(painted, wanted)}; "
            f"{(nearest == torch.arange(PICTURES)).float().mean():.0%} are nearest to their own original "
            f"(the teacher's picture of another latent: {likeness(wanted.roll(1, 0), wanted)})"
        )


def likeness(first: torch.Tensor, second: torch.Tensor) -> str:
    psnr = -10 * (first - second).square().mean((1, 2, 3)).log10().mean()
    pairs = zip(first.numpy(), second.numpy(), strict=True)
    ssim = np.mean([structural_similarity(*pair, channel_axis=0, data_range=1) for pair in pairs])
    return f"PSNR {psnr:.1f} dB, SSIM {ssim:.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    measures = parser.add_subparsers(dest="measure", required=True)
    timing = measures.add_parser("speed")
    timing.add_argument("checkout", type=Path)
    timing.add_argument("--threads", type=int, default=torch.get_num_threads())
    comparison = measures.add_parser("fidelity")
    comparison.add_argument("teacher")
    comparison.add_argument("student")
    options = parser.parse_args()
    if options.measure == "speed":
        torch.set_num_threads(options.threads)
        speed(options.checkout)
    else:
        fidelity(options.teacher, options.student)


if __name__ == "__main__":
    main()
