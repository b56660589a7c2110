"""What the experimenter decides while a study runs. Every decision is an event."""

from typing import Literal

from evostudy.common.errors import UserError
from evostudy.study.file.recruiters import Invitations
from evostudy.study.keys import Keys
from evostudy.study.participant import public_id
from evostudy.study.pinning import record_amendments
from evostudy.study.store.database import Database
from evostudy.study.store.log import STUDY, Event, Log, review_stream, tombstone
from evostudy.study.study import Study

Admission = Literal["open", "paused", "closed"]
LONGEST_REASON = 300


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
    """Records that outcomes by condition were seen, and the plan in force, once anyone has enrolled."""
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
    if len(reason) > LONGEST_REASON:
        raise UserError(f"keep the reason within {LONGEST_REASON} characters")
    _review(database, participant, "excluded", reason.strip())


def include(database: Database, participant: str) -> None:
    _review(database, participant, "included", "")


def _review(database: Database, participant: str, decision: str, reason: str) -> None:
    with database.write(exclusive=True) as log:
        if not log.set_excluded(participant, decision == "excluded"):
            raise UserError(f"there is no participant {participant}")
        earlier = exclusion(log, participant)
        if decision == "included" and earlier and not earlier.data["after_reveal"] and first_reveal(log):
            # Nothing else would show it. The id stays out, since a withdrawal does not reach this stream.
            log.note(STUDY, "amended", {"changes": ["an exclusion made before the reveal was undone"]})
        log.note(
            review_stream(participant), decision, {"reason": reason, "after_reveal": bool(first_reveal(log))}
        )


def identify(log: Log, study: Study, keys: Keys, code: str) -> str:
    """The public id behind a public id, personal completion code or recruiter's id, withdrawn or not."""
    code, file = code.strip(), study.file
    invited = file.recruiter.codes if isinstance(file.recruiter, Invitations) else ()
    spellings = [
        code,
        code.upper(),
        code.lower(),
        *(own for own in invited if own.casefold() == code.casefold()),
    ]
    present = {row.id for row in log.participants()}
    for id in [code.upper(), *(public_id(keys.token_for(spelling)) for spelling in spellings)]:
        if id in present or log.has_withdrawn(id):
            return id
    for id in present:
        if keys.completion_code(id) == code.upper():
            return id
    shared = [file.completion_code, *(exit.code for _, exit in file.exits), "PILOT", "PREVIEW"]
    if code and code.upper() in map(str.upper, shared):
        raise UserError(f"many people share the code {code}; ask for the id at the foot of their page")
    raise UserError(
        f"nobody has the public id, completion code or recruiter's id “{code[:100]}”; check its spelling. "
        "A withdrawn person's completion code is no longer known"
    )


def withdraw_by_code(database: Database, study: Study, code: str) -> str:
    """Returns the public id. Repeating it changes nothing."""
    keys = Keys.of(database)
    with database.read() as log:
        id = identify(log, study, keys, code)
        pool = next((row.pool for row in log.participants() if row.id == id), None)
    if pool:
        withdraw(database, id, pool)
    return id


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
