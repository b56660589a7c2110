"""Creates or updates a study's bucket and Space. A running study is untouched until all checks pass."""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from huggingface_hub import HfApi, SpaceHardware, SpaceInfo, get_token
from huggingface_hub.errors import RepositoryNotFoundError

from evostudy.app.dashboard.password import VARIABLE as PASSWORD
from evostudy.app.dashboard.password import password_of
from evostudy.app.deploy import BUCKET, CODES, archive
from evostudy.app.deploy import hardware as kinds
from evostudy.app.deploy.folder import write_folder
from evostudy.common.errors import UserError
from evostudy.study import oversight, pinning
from evostudy.study.durability import Unavailable
from evostudy.study.host import Host
from evostudy.study.keys import Keys
from evostudy.study.mirror import access
from evostudy.study.mirror.bucket import Bucket, patiently
from evostudy.study.mirror.layout import STUDY_ARCHIVE
from evostudy.study.store.database import Database
from evostudy.study.study import Study


def _rehearse(study: Study, hardware: str, database: Database, scratch: Path) -> tuple[str, str]:
    """Packs the study and starts it from the archive, as the Space will. Returns its codes and its wait."""
    if hardware in kinds.RENDERING_CORES:
        kinds.hide_gpu()
    codes = archive.pack(study, scratch / STUDY_ARCHIVE)
    unpacked = archive.unpack(scratch / STUDY_ARCHIVE, scratch / "study", codes)
    try:
        Host(unpacked, database).renderer.close()
    except UserError as error:
        # The advice for a design that differs is written for `serve`.
        raise UserError(str(error).replace("a new --data folder", "a new --bucket")) from error
    return codes, kinds.check_wait_on(hardware, unpacked)


def dry_run(
    study: Study, space: str, folder: Path, hardware: str | None, own: Sequence[str]
) -> dict[str, str]:
    hardware = hardware or kinds.DEFAULT
    with access.scratch_folder() as scratch, closing(Database(scratch / "data")) as database:
        _, wait = _rehearse(study, hardware, database, scratch)
    write_folder(folder, study, space, hardware, own)
    return {"Wait": wait, "Wrote": f"{folder}, which is all that the Space would show. Nothing was uploaded."}


def publish(
    study: Study,
    space: str,
    bucket: Bucket,
    hardware: str | None,
    own: Sequence[str],
    *,
    discard_trials: bool,
) -> dict[str, str]:
    """Returns what the experimenter needs to know, by label."""
    api, token = HfApi(), get_token()
    if not token or token.startswith("hf_oauth"):
        raise UserError(
            "the Space needs a Hugging Face token that does not expire, as one from a browser login does; "
            f"create one with write access at {api.endpoint}/settings/tokens, and set HF_TOKEN to it"
        )
    existing = _existing_space(api, space)
    current = existing and existing.runtime and existing.runtime.requested_hardware
    hardware = hardware or current or kinds.DEFAULT

    with access.scratch_folder() as scratch:
        write_folder(scratch / "space", study, space, hardware, own)
        with _hub(f"create {bucket.address}"):
            api.create_bucket(bucket.name, private=True, exist_ok=True)
        patiently(bucket.check_private)
        with access.scratch_folder() as downloads:
            with access.copy_of(bucket, downloads) as copy:
                with copy.read() as log:
                    is_new = not log.secrets()
                if discard_trials:
                    oversight.discard_trials(copy)
                codes, wait = _rehearse(study, hardware, copy, scratch)
                keys, password = Keys.of(copy), password_of(copy)
            with _hub(f"create the Space {space}"):
                api.create_repo(
                    space,
                    repo_type="space",
                    space_sdk="gradio",
                    private=False,
                    space_hardware=SpaceHardware(hardware) if existing is None else None,
                    exist_ok=True,
                )
            if is_new or discard_trials:
                keys = _prepare_data(study, bucket, downloads)
        patiently(lambda: bucket.write({STUDY_ARCHIVE: scratch / STUDY_ARCHIVE}))

        with _hub(f"update the Space {space}"):
            for name, value in {"HF_TOKEN": token, BUCKET: bucket.address, CODES: codes}.items():
                api.add_space_secret(space, name, value)
            if existing and hardware != current:
                api.request_space_hardware(space, SpaceHardware(hardware))
            api.upload_folder(
                repo_id=space,
                repo_type="space",
                folder_path=scratch / "space",
                delete_patterns="evostudy/**",
                commit_message="Deploy with EvoStudy",
            )
            if existing:
                # A change to the study alone makes no commit.
                api.restart_space(space)
            link = f"{api.space_info(space).host}/"
            # Last, so that a failure never leaves a password that nobody was shown.
            of_password = _set_password(api, space, password)
    return {
        "Participants": link,
        "Preview": f"{link}?preview={keys.trial}",
        "Dashboard": f"{link}dashboard/",
        "Password": of_password,
        "Data": bucket.address,
        "Wait": wait,
        "Space": f"{api.endpoint}/spaces/{space} is building, which takes some minutes",
    }


def _existing_space(api: HfApi, space: str) -> SpaceInfo | None:
    with _hub(f"look up the Space {space}"):
        try:
            existing = api.space_info(space)
        except RepositoryNotFoundError:
            return None
    if existing.private:
        raise UserError(
            f"{space} is private, so participants would get a 404; make it public in its settings. "
            "The study and its data stay in the private bucket"
        )
    return existing


def _prepare_data(study: Study, bucket: Bucket, downloads: Path) -> Keys:
    """Draws a new study's secrets, or discards an old one's trials."""
    with access.take_over(bucket, downloads) as (database, mirror):
        oversight.discard_trials(database)
        with database.read() as log:
            # Someone may have enrolled since the copy was made.
            pinning.check_design(log, study)
        try:
            mirror.wait_for_all()
        except Unavailable:
            raise UserError(f"{bucket.address} could not be written; run `evostudy deploy` again") from None
        return Keys.of(database)


def _set_password(api: HfApi, space: str, password: str) -> str:
    """Returns what to say of it."""
    is_chosen = password == os.environ.get(PASSWORD, "").strip()
    if not is_chosen and PASSWORD in api.get_space_secrets(space):
        return f"unchanged; to replace it, set {PASSWORD} and deploy again"
    api.add_space_secret(space, PASSWORD, password)
    return f"the value of {PASSWORD}" if is_chosen else f"{password} (keep it: it is shown only now)"


@contextmanager
def _hub(doing: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # The client passes on the errors of several transports.
        raise UserError(
            f"could not {doing}: {' '.join(str(error).split())[:400]}\n"
            "The token needs write access, and a Space needs a paid plan unless it has --hardware zerogpu. "
            "It is safe to run `evostudy deploy` again."
        ) from error
