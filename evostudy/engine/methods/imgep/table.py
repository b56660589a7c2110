import csv
import io
from collections.abc import Sequence

import numpy as np

from evostudy.engine.media.base import BoundedMedium
from evostudy.engine.methods.imgep.region import FEATURES, Ranges, inliers
from evostudy.engine.methods.imgep.samples import Samples


def samples_csv(
    medium: BoundedMedium,
    history: Samples,
    region: Ranges,
    initial: int,
    *,
    favourites: Sequence[int] | None = None,
) -> bytes:
    """A row per sample, with digits enough to give the same pattern again."""
    numbers = np.arange(len(history["genomes"]))
    columns = {
        "sample": numbers,
        "initial": numbers < initial,
        "inlier": inliers(history["features"], region),
        "homogeneous": history["homogeneous"],
    }
    if favourites is not None:
        columns["favourite"] = np.isin(numbers, favourites)
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow([*columns, *FEATURES, *medium.gene_names])
    rows = zip(np.column_stack(list(columns.values())), history["features"], history["genomes"], strict=True)
    table.writerows([*flags, *features, *genome] for flags, features, genome in rows)
    return text.getvalue().encode()
