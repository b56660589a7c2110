from pathlib import Path

import numpy as np
from PIL import Image

from evostudy.common.pictures import Pixels
from evostudy.engine.painter.examples import IMITATIONS, WORKS
from evostudy.engine.painter.examples.brushes import BRUSHES, SIDE
from evostudy.engine.painter.examples.scenes import flat, landscape
from evostudy.engine.painter.transfer import transfer


def save(pictures: list[Pixels], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for number, picture in enumerate(pictures, 1):
        Image.fromarray(picture).save(folder / f"{number}.webp", quality=80, method=6)


rng = np.random.default_rng(7)
for style, brush in BRUSHES.items():
    works = [brush(landscape(rng), rng) for _ in range(4)]
    save(works, WORKS / style)
    save([transfer(flat(landscape(rng), SIDE), work) for work in works[:2]], IMITATIONS / style)
