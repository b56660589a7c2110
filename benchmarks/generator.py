"""The generator beside NVIDIA's reference code, on the same weights and in the same run.

python -m benchmarks.generator PATH_OF_A_CHECKOUT_OF_NVlabs/stylegan2-ada-pytorch [builtin] [256] [1024]
"""

import argparse
import multiprocessing
import resource
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save_file

from evostudy.engine.media.stylegan.loading import load_generator, load_weights
from evostudy.engine.media.stylegan.stylegan2 import block_sizes

MODELS = ("builtin", "256", "1024")


def best_seconds(work: Callable[[], Any], repeats: int) -> float:
    """On one thread this is processor time, which other programs on the machine barely change."""
    clock = time.process_time if torch.get_num_threads() == 1 else time.perf_counter
    durations = []
    for _ in range(repeats):
        start = clock()
        work()
        durations.append(clock() - start)
    return min(durations)


def reference_builtin(networks: Any) -> Any:
    weights = load_weights("builtin")
    w_dim = len(weights["mapping.w_avg"])
    sizes = block_sizes(weights)
    synthesis = networks.SynthesisNetwork(w_dim, sizes[-1], 3, channel_max=8)
    inputs = 0
    for size in sizes:
        outputs = len(weights[f"synthesis.b{size}.conv1.weight"])
        block = networks.SynthesisBlock(inputs, outputs, w_dim, size, 3, is_last=size == sizes[-1])
        setattr(synthesis, f"b{size}", block)
        inputs = outputs
    own = {name.removeprefix("synthesis."): tensor for name, tensor in weights.items()}
    synthesis.load_state_dict({name: own.get(name, value) for name, value in synthesis.state_dict().items()})
    return synthesis


def reference_full_width(networks: Any, pixels: int, file: Path) -> Any:
    generator = networks.Generator(512, 0, 512, pixels, 3).requires_grad_(False)
    for name, parameter in generator.synthesis.named_parameters():
        if name.endswith(("noise_strength", "bias")):
            parameter += 0.1 * torch.randn_like(parameter)
    save_file({name: tensor.clone() for name, tensor in generator.state_dict().items()}, file)
    return generator.synthesis


def peak_gigabytes(source: str, count: int) -> float:
    """Of a process that only loads the model and renders."""
    generator = load_generator(source, device="cpu")
    generator.synthesize(torch.zeros(count, generator.rows, generator.w_dim))
    status = Path("/proc/self/status")
    if status.exists():  # On Linux, getrusage counts the parent's peak too.
        return int(status.read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e9
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e9


@torch.no_grad()
def compare(networks: Any, model: str, folder: Path) -> None:
    torch.manual_seed(0)
    if model == "builtin":
        source, count, batches, repeats = model, 20, (1, 2, 4, 10, 20), 3
        reference = reference_builtin(networks).eval()
    else:
        source, count, batches, repeats = str(folder / f"{model}.safetensors"), 1, (1,), 2
        reference = reference_full_width(networks, int(model), Path(source)).eval()
    generator = load_generator(source, device="cpu")
    w = generator.truncate(generator.map(torch.randn(count, generator.z_dim)), 1)

    def theirs(batch: int, fused: bool) -> torch.Tensor:
        return torch.cat(
            [reference(part, noise_mode="const", fused_modconv=fused) for part in w.split(batch)]
        )

    difference = (generator.synthesize(w) - theirs(1, True)).abs().max()
    if not difference <= 1e-3:
        sys.exit(f"{model}: the pictures differ by {difference:.1e}, so the timings would mean nothing")
    ours = best_seconds(lambda: generator.synthesize(w), repeats)
    their_best, batch, fused = min(
        (best_seconds(lambda b=batch, f=fused: theirs(b, f), repeats), batch, fused)
        for batch in batches
        for fused in (True, False)
    )
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        memory = pool.apply(peak_gigabytes, (source, count))
    print(
        f"{model}, {count} picture(s): ours {ours * 1000:.0f} ms, reference {their_best * 1000:.0f} ms "
        f"(batch {batch}, fused_modconv={fused}), {their_best / ours:.1f} times as fast; "
        f"largest difference {difference:.1e}; our peak memory {memory:.2f} GB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument(
        "models", nargs="*", default=MODELS, help="builtin, or the pixels of a full-width model"
    )
    parser.add_argument("--threads", type=int, default=torch.get_num_threads())
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    sys.path.insert(0, str(options.checkout))
    warnings.simplefilter("ignore")
    from training import networks

    print(f"{torch.get_num_threads()} thread(s), torch {torch.__version__}")
    with tempfile.TemporaryDirectory() as folder:
        for model in options.models:
            compare(networks, model, Path(folder))


if __name__ == "__main__":
    main()
