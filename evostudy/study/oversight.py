"""What the experimenter decides while a study runs. Every decision is an event."""

from typing import Literal

from evostudy.common.errors import UserError
from evostudy.study.pinning import record_amendments
from evostudy.study.store.database import Database
from evostudy.study.store.log import STUDY, Event, Log, review_stream, tombstone
from evostudy.study.study import Study

Admission = Literal["open", "paused", "closed"]


def admission(log: Log) -> Admission:
    changes = [event.data["state"] for event in log.events(STUDY) if event.kind == "admission"]
    return changes[-1] if changes else "open"


def set_admission(database: Database, state: Admission) -> None:
    """Only newcomers are turned away; people who have begun can always finish."""
    with database.write(exclusive=True) as log:
        log.note(STUDY, "admission", {"state": state})


def first_reveal(log: Log) -> Event | None:
    return next((event for event in log.events(STUDY) if event.kind == "revealed"), None)


def reveal(database: Database, study: Study, how: str) -> None:
    """Records that outcomes by condition were seen, and the plan in force. There are none before anyone enrols."""
    with database.write(exclusive=True) as log:
        record_amendments(log, study, only="analysis.")
        if log.has_participants("real"):
            log.note(STUDY, "revealed", {"how": how, "plan": study.file.analysis.model_dump(mode="json")})


def exclusion(log: Log, participant: str) -> Event | None:
    decisions = log.events(review_stream(participant))
    return decisions[-1] if decisions and decisions[-1].kind == "excluded" else None


def exclude(database: Database, participant: str, reason: str) -> None:
    """Frees the person's place and leaves them out of the analysis. Their data stay in the export."""
    if not reason.strip():
        raise UserError("give a reason for the exclusion; the report lists it")
    _review(database, participant, "excluded", reason.strip())


def include(database: Database, participant: str) -> None:
    _review(database, participant, "included", "")


def _review(database: Database, participant: str, decision: str, reason: str) -> None:
    with database.write(exclusive=True) as log:
        if not log.set_excluded(participant, decision == "excluded"):
            raise UserError(f"there is no participant {participant}")
        log.note(
            review_stream(participant), decision, {"reason": reason, "after_reveal": bool(first_reveal(log))}
        )


def withdraw(database: Database, participant: str, pool: str) -> None:
    """Erases a person for good. The tombstone keeps a resent step from bringing them back."""
    with database.write(exclusive=True) as log:
        log.erase(participant)
        log.add_tombstone(tombstone(participant), pool)
    database.scrub()


def discard_trials(database: Database) -> None:
    with database.write(exclusive=True) as log:
        log.erase_pool("pilot")
        log.erase_pool("preview")
