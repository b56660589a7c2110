"""Who may see the dashboard. A login is a signed cookie, so any server process can check it."""

import hmac
import secrets
import time
from collections import defaultdict, deque
from collections.abc import Callable

from starlette.requests import Request
from starlette.responses import Response

from evostudy.study.keys import Keys

DAY = 86_400
LIFETIMES = {"session": DAY // 2, "browser": 365 * DAY}
"""A `browser` cookie opens nothing. It shows that this browser has logged in before."""
ATTEMPTS = 5
WINDOW_SECONDS = 60


class Logins:
    """Wrong passwords are counted by lane, so that no address is needed and no stranger can block the owner.

    Strangers share one lane. Each browser that has logged in before has its own, and so has the preview key.
    """

    def __init__(self, password: str, keys: Keys, clock: Callable[[], float] = time.time) -> None:
        self._password = password.encode()
        self._keys = keys
        self._clock = clock
        self._failures: dict[str, deque[float]] = defaultdict(lambda: deque(maxlen=ATTEMPTS))

    def is_logged_in(self, request: Request) -> bool:
        return self._holder(request, "session") is not None

    def seconds_to_wait(self, request: Request) -> float:
        failures = self._failures[self._lane(request)]
        return max(0, failures[0] + WINDOW_SECONDS - self._clock()) if len(failures) == ATTEMPTS else 0

    def accepts(self, request: Request, password: str) -> bool:
        is_right = hmac.compare_digest(password.strip().encode(), self._password)
        if not is_right:
            self._failures[self._lane(request)].append(self._clock())
        return is_right

    def log_in(self, request: Request, response: Response) -> None:
        for kind, lifetime in LIFETIMES.items():
            claim = f"{secrets.token_hex(8)}.{int(self._clock()) + lifetime}"
            self._set(request, response, kind, f"{claim}.{self._sign(kind, claim)}", lifetime)

    def log_out(self, request: Request, response: Response) -> None:
        self._set(request, response, "session", "", 0)

    def _lane(self, request: Request) -> str:
        has_key = self._keys.opens_trials(request.query_params.get("preview", ""))
        return self._holder(request, "browser") or ("preview" if has_key else "strangers")

    def _holder(self, request: Request, kind: str) -> str | None:
        claim, _, signature = request.cookies.get(self._name(kind), "").rpartition(".")
        if not hmac.compare_digest(signature.encode(), self._sign(kind, claim).encode()):
            return None
        holder, expires = claim.split(".")
        return holder if int(expires) > self._clock() else None

    def _sign(self, kind: str, claim: str) -> str:
        """The password is part of the key, so changing it logs everyone out."""
        return hmac.digest(
            self._keys.signing.encode() + self._password, f"{kind} {claim}".encode(), "sha256"
        ).hex()

    def _name(self, kind: str) -> str:
        # Browsers share cookies between ports, where other studies may run.
        return f"evostudy-{self._keys.study_id}-{kind}"

    def _set(self, request: Request, response: Response, kind: str, value: str, lifetime: int) -> None:
        is_secure = request.headers.get("x-forwarded-proto", request.url.scheme).startswith("https")
        # Without a path, the cookie goes to the dashboard's folder alone.
        response.set_cookie(
            self._name(kind), value, lifetime, path=None, secure=is_secure, httponly=True, samesite="strict"
        )
