import os
import secrets

from evostudy.common.errors import UserError
from evostudy.study.store.database import Database

VARIABLE = "EVOSTUDY_PASSWORD"
SHORTEST = 12


def password_of(database: Database) -> str:
    """The one in the environment; without it, one that is drawn once and kept with the study's secrets."""
    if given := os.environ.get(VARIABLE, "").strip():
        if len(given) < SHORTEST:
            raise UserError(
                f"give {VARIABLE} at least {SHORTEST} characters, or unset it to have one generated"
            )
        return given
    with database.write() as log:
        log.add_secrets({"password": "-".join(secrets.token_hex(3) for _ in range(4))})
        return log.secrets()["password"]


def describe_password(database: Database) -> str:
    """For a terminal or a log, where a password that the experimenter chose does not belong."""
    return f"the value of {VARIABLE}" if os.environ.get(VARIABLE, "").strip() else password_of(database)
