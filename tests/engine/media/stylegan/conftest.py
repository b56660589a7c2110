from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

CHECKPOINTS = Path(__file__).parent / "checkpoints"


class Reference(NamedTuple):
    file: Path
    expected: dict

    @property
    def labels(self):
        return self.expected["c"].argmax(1).tolist() if "c" in self.expected else None


@pytest.fixture(scope="session")
def references():
    """Each format's tiny checkpoint, with what its own code computes."""
    return {
        file.parent.name: Reference(file, dict(np.load(file.with_name("expected.npz"))))
        for file in sorted(CHECKPOINTS.glob("*/network.*"))
    }


@pytest.fixture(params=sorted(file.parent.name for file in CHECKPOINTS.glob("*/network.*")))
def reference(request, references):
    return references[request.param]
