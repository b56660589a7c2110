"""The files that the page loads. All are listed here, so no path from a request reaches the disk."""

import json
from dataclasses import dataclass
from pathlib import Path

from starlette.requests import Request
from starlette.responses import FileResponse, Response

from evostudy.study.file.recruiters import OpenLink
from evostudy.study.pictures import digest
from evostudy.study.study import Study
from evostudy.study.text import page_text
from evostudy.study.views import media_name

STATIC = Path(__file__).with_name("static")


@dataclass(frozen=True)
class Made:
    content: bytes
    media_type: str


class Assets:
    def __init__(self, study: Study, study_id: str) -> None:
        styles = [
            *sorted(STATIC.glob("*.css")),
            *(folder / "screen.css" for folder in study.screens.values()),
        ]
        self._files: dict[str, Path | Made] = {
            "setup.json": Made(json.dumps(_setup(study, study_id)).encode(), "application/json"),
            "page.css": Made(b"\n".join(path.read_bytes() for path in styles if path.exists()), "text/css"),
        }
        scripts = {"static": STATIC} | {f"screens/{name}": folder for name, folder in study.screens.items()}
        for prefix, folder in scripts.items():
            for path in folder.glob("*.js"):
                self._files[f"{prefix}/{path.name}"] = Made(path.read_bytes(), "text/javascript")
        for page in study.pages:
            self._files |= {f"media/{media_name(path)}": path for path in (page.picture, page.video) if path}

    @property
    def scripts(self) -> list[str]:
        return [name for name in self._files if name.endswith(".js") and name != "static/boot.js"]

    async def serve(self, request: Request) -> Response:
        file = self._files.get(request.path_params["name"])
        if file is None:
            return Response(status_code=404)
        if isinstance(file, Path):
            return FileResponse(file)
        headers = {"etag": f'"{digest(file.content)}"', "cache-control": "no-cache"}
        if request.headers.get("if-none-match") == headers["etag"]:
            return Response(status_code=304, headers=headers)
        return Response(file.content, media_type=file.media_type, headers=headers)


def _setup(study: Study, study_id: str) -> dict[str, object]:
    file = study.file
    return {
        "id": study_id,
        **file.model_dump(include={"title", "language", "minimum_wait_ms", "minimum_screen", "render_ahead"}),
        "shared_computer": isinstance(file.recruiter, OpenLink) and file.recruiter.shared_computer,
        "text": page_text(study),
        "templates": (STATIC / "templates.html").read_text(encoding="utf-8"),
        "screens": {
            name: (folder / "screen.html").read_text("utf-8") for name, folder in study.screens.items()
        },
    }
