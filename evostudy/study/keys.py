"""The study's secrets, and what is derived from them."""

import hmac
import secrets
from base64 import b32encode
from dataclasses import dataclass

from evostudy.study.store.database import Database


@dataclass(frozen=True)
class Keys:
    seed: str
    signing: str
    trial: str
    """Opens pilots and previews to someone who is not at the server's own machine."""

    @classmethod
    def of(cls, database: Database) -> "Keys":
        """Drawn when the study's data is first opened."""
        names = ("seed", "signing", "trial")
        with database.write() as log:
            log.add_secrets({name: secrets.token_hex(16) for name in names})
            stored = log.secrets()
        return cls(*(stored[name] for name in names))

    @property
    def study_id(self) -> str:
        """Public; it keeps a browser's memory of two studies at one address apart."""
        return self._sign("study", "").hex()[:12]

    def token_for(self, recruit_id: str) -> str:
        """The same link leads to the same place, from any browser."""
        return self._sign("token", recruit_id).hex()

    def completion_code(self, participant: str) -> str:
        return "C" + b32encode(self._sign("code", participant)).decode()[:7]

    def opens_trials(self, key: str) -> bool:
        return hmac.compare_digest(key.encode(), self.trial.encode())

    def _sign(self, purpose: str, text: str) -> bytes:
        return hmac.digest(self.signing.encode(), f"{purpose} {text}".encode(), "sha256")
