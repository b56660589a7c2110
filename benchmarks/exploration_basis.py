"""Fits the frozen texture bases. Diversity measured before and after a refit cannot be compared."""

import json

import numpy as np

from evostudy.engine.media.gray_scott import GrayScott
from evostudy.engine.media.lenia import Lenia
from evostudy.engine.methods.imgep.diversity import Basis
from evostudy.engine.methods.imgep.explorer import (
    INITIAL_SAMPLES,
    PAPER_REGION,
    TOTAL_SAMPLES,
    begin,
    explore,
)
from evostudy.engine.methods.imgep.samples import haralick_of

SEEDS = range(9000, 9003)


def main() -> None:
    for medium in GrayScott(), Lenia():
        genomes = []
        for seed in SEEDS:
            # Only the paper's policies, which never look at textures and so do not depend on a basis.
            for policy in "r", "n", "nra", "nrab":
                rng = np.random.default_rng(seed)
                start = begin(medium, INITIAL_SAMPLES, rng)
                history = explore(medium, start, TOTAL_SAMPLES, rng, policy=policy, region=PAPER_REGION)
                genomes.append(history["genomes"])
        basis = Basis.fit(haralick_of(medium, np.concatenate(genomes)))
        numbers = {"matrix": basis.matrix.tolist(), "offset": basis.offset.tolist()}
        medium.basis_file.write_text(json.dumps(numbers, indent=1) + "\n")
        print(f"Wrote {medium.basis_file}")


if __name__ == "__main__":
    main()
