"""Talks to a running study over HTTP, as its page does."""

import httpx

from evostudy.app.guard import STEP_PATH
from evostudy.common.errors import UserError
from evostudy.study.tasks.base import Data


class RemoteStudy:
    def __init__(self, url: str) -> None:
        try:
            self._client = httpx.Client(base_url=url, timeout=120)
            components = self._client.get("config").raise_for_status().json()["components"]
            self.component = next(
                each["id"] for each in components if "step" in each["props"].get("server_fns", ())
            )
        except (httpx.HTTPError, httpx.InvalidURL, ValueError, KeyError, StopIteration) as error:
            raise UserError(
                f"no study answers at {url}; give the link that `evostudy serve` printed"
            ) from error

    def send(self, request: Data) -> Data | None:
        call = {"component_id": self.component, "fn_name": "step", "session_hash": "pilot", "data": request}
        try:
            return self._client.post(STEP_PATH.lstrip("/"), json=call).raise_for_status().json()
        except httpx.HTTPError:
            return None

    def close(self) -> None:
        self._client.close()
