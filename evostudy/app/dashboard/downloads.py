"""Sends an export or a report as one ZIP file, which never enters Gradio's public cache."""

import asyncio
import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response, StreamingResponse

from evostudy.study.durability import Unavailable
from evostudy.study.host import Host


class Downloads:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._one_at_a_time = asyncio.Lock()

    async def serve(self, request: Request) -> Response:
        kind, pool = request.query_params.get("kind"), request.query_params.get("pool")
        if kind not in ("export", "report") or pool not in ("real", "trials"):
            return Response(status_code=400)
        # It has no name on the disk, so it is gone once closed, however the download ends.
        archive = tempfile.TemporaryFile()  # noqa: SIM115
        async with self._one_at_a_time:
            problem = await asyncio.to_thread(self._make, archive, kind, pool == "trials")
        if problem:
            archive.close()
            return PlainTextResponse(problem, 422)
        headers = {
            "content-disposition": f'attachment; filename="{"simulated-" * (pool == "trials")}{kind}.zip"',
            "content-length": str(archive.seek(0, os.SEEK_END)),
        }
        return StreamingResponse(_chunks(archive), media_type="application/zip", headers=headers)

    def _make(self, archive: IO[bytes], kind: str, simulated: bool) -> str | None:
        """In a process of its own, which cannot hold this one's interpreter or keep its memory."""
        study, database = self._host.study, self._host.database
        with database.read() as log:
            url = log.connection.engine.url
        location = (
            Path(url.database or "").parent
            if database.is_sqlite
            else url.render_as_string(hide_password=False)
        )
        order = pickle.dumps((study.file, study.path, location, kind, simulated))
        command = [sys.executable, "-m", "evostudy.app.dashboard.archive"]
        done = subprocess.run(command, input=order, stdout=archive, stderr=subprocess.PIPE, check=False)
        if done.returncode:
            return done.stderr.decode().strip() or f"the {kind} was stopped, perhaps for lack of memory"
        # Gives the reveal time to be saved. While a mirror is failing, a download is what rescues the data.
        with suppress(Unavailable):
            self._host.durability.wait_for_all()
        return None


def _chunks(archive: IO[bytes]) -> Iterator[bytes]:
    with archive:
        archive.seek(0)
        while chunk := archive.read(1 << 20):
            yield chunk
