"""Gray-Scott in jitted JAX and Lenia in CAX, for `benchmarks.exploration --rivals`."""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from cax.cs.lenia.cs import Lenia
from cax.cs.lenia.growth import GrowthParams
from cax.cs.lenia.kernel import FreeKernelParams, free_kernel_fn
from cax.cs.lenia.rule import LeniaRuleParams

BATCH = 16


def gray_scott(rates: Any, noise: Any) -> Any:
    feed, kill = rates

    def laplacian(grid: Any) -> Any:
        rows = 4 * grid + jnp.roll(grid, 1, 0) + jnp.roll(grid, -1, 0)
        return 0.05 * (4 * rows + jnp.roll(rows, 1, 1) + jnp.roll(rows, -1, 1)) - 1.8 * grid

    def step(_: int, state: Any) -> Any:
        u, v = state
        reaction = u * v * v
        next_u = u + 0.5 * laplacian(u) - reaction + feed * (1 - u)
        next_v = v + 0.25 * laplacian(v) + reaction - (feed + kill) * v
        return jnp.clip(next_u, 0, 1), jnp.clip(next_v, 0, 1)

    return jax.lax.fori_loop(0, 1000, step, (jnp.ones_like(noise), (noise > 0.7).astype(noise.dtype)))[0]


def lenia(genes: Any, noise: Any) -> Any:
    mu, sigma, weight, reach = genes[2:14].reshape(4, 3)
    height, width, centre = genes[14:].reshape(3, 3, 3)
    rule = LeniaRuleParams(
        channel_source=jnp.zeros(3, int),
        channel_target=jnp.zeros(3, int),
        weight=weight,
        kernel_params=FreeKernelParams(r=reach, b=height, a=centre, w=width),
        growth_params=GrowthParams(mean=mu, std=sigma),
    )
    system = Lenia(noise.shape, 1, R=genes[0], T=genes[1], kernel_fn=free_kernel_fn, rule_params=rule)
    # CAX's own loop would compile again for each R and T.
    return jax.lax.fori_loop(0, 100, lambda _, a: system.update(a, system.perceive(a)), noise[..., None])


def milliseconds(simulate: Callable[[Any, Any], Any], genomes: Any, noise: Any) -> float:
    """The better of one sample at a time and vmapped batches."""
    batched = jax.vmap(simulate, (0, None))
    times = []
    for function, inputs in (simulate, genomes), (batched, genomes.reshape(-1, BATCH, genomes.shape[1])):
        compiled = jax.jit(function)
        compiled(inputs[0], noise).block_until_ready()
        started = time.process_time()
        for one in inputs:
            compiled(one, noise).block_until_ready()
        times.append(1000 * (time.process_time() - started) / len(genomes))
    return min(times)


if __name__ == "__main__":
    given = np.load(sys.argv[1])
    rivals = {"GrayScott": gray_scott, "Lenia": lenia}
    print(
        json.dumps(
            {name: milliseconds(run, given[name], given[f"{name}_noise"]) for name, run in rivals.items()}
        )
    )
