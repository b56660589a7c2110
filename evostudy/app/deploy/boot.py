"""What a Space runs."""

import os
import sys
from pathlib import Path

from evostudy.app.deploy import BUCKET, CODES, archive
from evostudy.app.serving import serve_study
from evostudy.common.errors import UserError
from evostudy.study.mirror.access import scratch_folder
from evostudy.study.mirror.bucket import Bucket, patiently
from evostudy.study.mirror.layout import STUDY_ARCHIVE
from evostudy.study.study import Study


def main() -> None:
    if os.environ.get("SPACES_ZERO_GPU"):
        _satisfy_zero_gpu()
    try:
        if missing := [name for name in (BUCKET, CODES) if not os.environ.get(name)]:
            raise UserError(
                f"this Space lacks the secret {missing[0]}, so it has no study and nowhere to keep answers; "
                "publish a study to it with `evostudy deploy STUDY OWNER/SPACE`"
            )
        bucket = Bucket(os.environ[BUCKET])
        with scratch_folder() as folder:
            study = patiently(lambda: _fetch_study(bucket, folder))
            serve_study(
                study, bucket.address, address=os.environ.get("GRADIO_SERVER_NAME", "0.0.0.0"), port=None
            )
    except UserError as error:
        sys.exit(f"Error: {error}")


def _fetch_study(bucket: Bucket, folder: Path) -> Study:
    entry = bucket.listing().get(STUDY_ARCHIVE)
    if entry is None:
        raise UserError(f"{bucket.address} has no {STUDY_ARCHIVE}; run `evostudy deploy` again")
    [packed] = bucket.download([entry], folder)
    return archive.unpack(packed, folder / "study", os.environ[CODES])


def _satisfy_zero_gpu() -> None:
    """Renders on the CPU: a visitor's GPU quota, 2 minutes a day, could run out in the middle of a study."""
    # `spaces` refuses to load once torch has looked for a GPU, and then makes torch report one.
    import spaces
    import torch

    torch.cuda.is_available = lambda: False
    # ZeroGPU stops a Space that declares no such function.
    spaces.GPU(lambda: None)
