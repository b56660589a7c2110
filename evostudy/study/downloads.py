import httpx

from evostudy.common.errors import UserError
from evostudy.study.pictures import digest
from evostudy.study.store.database import Database
from evostudy.study.store.log import STUDY

LARGEST_DOWNLOAD = 50_000_000


def fetch_once(database: Database, url: str) -> bytes:
    """Keeps the file with the study's data, so that a change at the address cannot change the study."""
    name = digest(url.encode())
    with database.read() as log:
        if kept := log.blobs(STUDY, [name]):
            return kept[name]
    content = _download(url)
    with database.write() as log:
        log.keep(STUDY, {name: content})
        return log.blobs(STUDY, [name])[name]


def _download(url: str) -> bytes:
    content = bytearray()
    try:
        headers = {"User-Agent": "EvoStudy (research software)"}
        with httpx.stream("GET", url, headers=headers, follow_redirects=True, timeout=30) as response:
            for chunk in response.raise_for_status().iter_bytes():
                content += chunk
                if len(content) > LARGEST_DOWNLOAD:
                    raise UserError(f"{url} is over the limit of {LARGEST_DOWNLOAD:,} bytes")
    except httpx.HTTPError as error:
        raise UserError(
            f"{url} could not be fetched ({error}); save the file and name it in the study"
        ) from error
    return bytes(content)
