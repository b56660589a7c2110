"""How people arrive from a recruiter, and how they go back to be paid."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal
from urllib.parse import urlencode

from pydantic import Field

from evostudy.common.settings import Settings
from evostudy.study.file.questions import Label

MTURK_HOSTS = ("https://www.mturk.com", "https://workersandbox.mturk.com")
IDENTIFIER = re.compile(r"[\w.@-]{1,100}", re.ASCII)

Query = Mapping[str, str]


class NotAdmitted(Exception):
    """The link does not let this person in; the message is the key of the page's text that says why."""


class BaseRecruiter(Settings):
    needs_codes: ClassVar[bool] = False
    """Whether a person cannot go back without a completion code."""

    @property
    def parameters(self) -> tuple[str, ...]:
        """The link's parameters that are kept. The first identifies the person."""
        return ()

    def identify(self, query: Query) -> dict[str, str]:
        """The recruiter's ids from the link, with the person's own under `id`; none for an open link."""
        found = {name: query.get(name, "").strip() for name in self.parameters}
        if not all(IDENTIFIER.fullmatch(value) for value in found.values()):
            raise NotAdmitted("bad_link")
        return {"id": found.pop(self.parameters[0]), **found} if found else {}

    def latest(self, ids: Query, query: Query) -> Query:
        """A person who comes back may carry a newer assignment than the one that they enrolled with."""
        try:
            current = self.identify(query)
        except NotAdmitted:
            return ids
        return current if current.get("id") == ids["id"] else ids

    def way_back(self, ids: Query, code: str, *, finished: bool) -> dict[str, Any] | None:
        """A `url` to visit, with `fields` if it takes a form."""
        return None


class OpenLink(BaseRecruiter):
    name: Literal["open"] = "open"
    shared_computer: bool = False
    """The last page offers to start the next participant, for a laboratory."""


class Invitations(BaseRecruiter):
    name: Literal["invitation"]
    codes: tuple[Label, ...] = Field(min_length=1)

    @property
    def parameters(self) -> tuple[str, ...]:
        return ("code",)

    def identify(self, query: Query) -> dict[str, str]:
        given = query.get("code", "").strip().casefold()
        for code in self.codes:
            if code.casefold() == given:
                return {"id": code}
        raise NotAdmitted("wrong_code" if given else "needs_code")


class Prolific(BaseRecruiter):
    name: Literal["prolific"]
    needs_codes = True

    @property
    def parameters(self) -> tuple[str, ...]:
        return ("PROLIFIC_PID", "STUDY_ID", "SESSION_ID")

    def way_back(self, ids: Query, code: str, *, finished: bool) -> dict[str, Any] | None:
        return (
            {"url": "https://app.prolific.com/submissions/complete?" + urlencode({"cc": code})}
            if code
            else None
        )


class MTurk(BaseRecruiter):
    name: Literal["mturk"]
    needs_codes = True

    @property
    def parameters(self) -> tuple[str, ...]:
        return ("workerId", "assignmentId", "hitId")

    def identify(self, query: Query) -> dict[str, str]:
        if query.get("assignmentId") == "ASSIGNMENT_ID_NOT_AVAILABLE":
            raise NotAdmitted("accept_hit")
        host = query.get("turkSubmitTo", "").rstrip("/")
        if host not in MTURK_HOSTS:
            raise NotAdmitted("bad_link")
        return super().identify(query) | {"turkSubmitTo": host}

    def way_back(self, ids: Query, code: str, *, finished: bool) -> dict[str, Any] | None:
        fields = {"assignmentId": ids["assignmentId"], "code": code}
        return {"url": ids["turkSubmitTo"] + "/mturk/externalSubmit", "fields": fields} if code else None


class Sona(BaseRecruiter):
    name: Literal["sona"]
    school: str = Field(pattern=r"^[a-z0-9-]+$")
    """The first part of SCHOOL.sona-systems.com."""
    experiment_id: int
    credit_token: Label
    parameter: str = "survey_code"
    """The name under which the link carries %SURVEY_CODE%."""

    @property
    def parameters(self) -> tuple[str, ...]:
        return (self.parameter,)

    def way_back(self, ids: Query, code: str, *, finished: bool) -> dict[str, Any] | None:
        fields = {
            "experiment_id": self.experiment_id,
            "credit_token": self.credit_token,
            "survey_code": ids["id"],
        }
        url = f"https://{self.school}.sona-systems.com/webstudy_credit.aspx?{urlencode(fields)}"
        return {"url": url} if finished else None


Recruiter = Annotated[OpenLink | Invitations | Prolific | MTurk | Sona, Field(discriminator="name")]
