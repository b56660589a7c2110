class Unavailable(Exception):
    """The server cannot answer safely right now. The browser keeps its steps and sends them again."""


class Durability:
    """How far the log would outlive this machine's disk. This one trusts the disk."""

    def durable_number(self, participant: str, committed: int) -> int:
        """The last of the person's events that is safe; their browser keeps the later steps."""
        return committed

    def wait(self, participant: str, number: int) -> None:
        """Returns once the person's events up to `number` are safe, or raises `Unavailable`."""

    def wait_for_erasure(self, participant: str) -> None:
        """Returns once no copy of a withdrawn person is left, or raises `Unavailable`."""

    def wait_for_all(self) -> None:
        """Returns once all that is committed so far is safe, or raises `Unavailable`."""

    def check_may_enrol(self) -> None:
        """Raises `Unavailable` if another server has taken over the study."""

    def health(self) -> dict[str, str]:
        """For the dashboard: each fact under its label."""
        return {"Mirror": "none; the data are as safe as this machine's disk"}
