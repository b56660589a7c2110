import json
import re
import threading
import time
from base64 import b64decode
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlencode, urlsplit

from tests.hub.xet import Xet

TOKEN = "hf_stand_in"
NAME = r"([\w.-]+/[\w.-]+)"
NOT_FOUND = 404, {}, {"X-Error-Code": "RepoNotFound"}
ROUTES = []


def route(method, pattern):
    return lambda handle: ROUTES.append((method, re.compile(pattern), handle)) or handle


@dataclass
class Request:
    body: bytes
    query: dict
    headers: dict
    path: str
    fault: object = None

    @property
    def range(self):
        first, last = re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers.get("range", "bytes=0-")).groups()
        return int(first), int(last or 2**62)


@dataclass
class Space:
    hardware: str
    private: bool
    files: dict = field(default_factory=dict)
    secrets: dict = field(default_factory=dict)
    restarts: int = 0


class Hub:
    """`fault(call)` gives None, a status, "stall", or for a batch "partial" or "unanswered".

    A call is named after its handler. A stalled one goes on when `resume` is set.
    """

    def __init__(self):
        self.xet = Xet()
        self._lock = threading.Lock()
        self.reset()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.socket.listen(128)
        self._server.hub = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def reset(self):
        """Xet's store is kept, because the client remembers what it has uploaded."""
        self.buckets, self.public, self.spaces = {}, set(), {}
        self.calls, self.api_times = Counter(), []
        self.page_size = 1000
        self.fault = lambda call: None
        self.resume = threading.Event()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def fail(self, call, *faults):
        """The next calls of that name meet these faults, in order."""
        waiting = list(faults)
        self.fault = lambda name: waiting.pop(0) if name == call and waiting else None
        return waiting

    def answer(self, method, request):
        tried = (
            (pattern.fullmatch(request.path), handle) for own, pattern, handle in ROUTES if own == method
        )
        match, handle = next((pair for pair in tried if pair[0]), (None, None))
        if handle is None:
            return 404, {}
        with self._lock:
            self.calls[handle.__name__] += 1
            fault = request.fault = self.fault(handle.__name__)
        if not request.path.startswith("/cas/"):
            self.api_times.append(time.monotonic())
            if request.headers.get("authorization") != f"Bearer {TOKEN}":
                return 401, {"error": "Invalid credentials"}
        if fault == "stall":
            self.resume.wait(120)
        elif isinstance(fault, int):
            return fault, {"error": "a simulated fault"}, {"Retry-After": "0"} if fault == 429 else {}
        with self._lock:
            try:
                return handle(self, request, *(unquote(part or "") for part in match.groups()))
            except KeyError:
                return NOT_FOUND

    def _entry(self, bucket, path):
        file = self.buckets[bucket][path]
        return {"type": "file", "path": path, "size": self.xet.size(file), "xetHash": file}

    @route("POST", f"/api/buckets/{NAME}")
    def create_bucket(self, request, name):
        status = 409 if name in self.buckets else 200
        if status == 200 and json.loads(request.body).get("visibility") != "private":
            self.public.add(name)
        self.buckets.setdefault(name, {})
        return status, {"url": f"{self.url}/buckets/{name}"}

    @route("GET", f"/api/buckets/{NAME}")
    def bucket_info(self, request, name):
        facts = {"createdAt": "2026-01-01T00:00:00.000Z", "size": 0, "totalFiles": len(self.buckets[name])}
        return 200, {"id": name, "private": name not in self.public, **facts}

    @route("GET", f"/api/buckets/{NAME}/tree(?:/(.*))?")
    def listing(self, request, name, prefix):
        after = request.query.get("cursor", [""])[0]
        paths = sorted(path for path in self.buckets[name] if path.startswith(prefix) and path > after)
        page, headers = paths[: self.page_size], {}
        if len(paths) > len(page):
            headers["Link"] = f'<{self.url}{request.path}?{urlencode({"cursor": page[-1]})}>; rel="next"'
        return 200, [self._entry(name, path) for path in page], headers

    @route("POST", f"/api/buckets/{NAME}/batch")
    def batch(self, request, name):
        files, failed = self.buckets[name], []
        for index, line in enumerate(map(json.loads, request.body.splitlines())):
            if request.fault == "partial" and index == 0:
                failed.append({"path": line["path"], "error": "a simulated fault"})
            elif line["type"] == "deleteFile":
                files.pop(line["path"], None)
            else:
                assert line["xetHash"] in self.xet.terms
                files[line["path"]] = line["xetHash"]
        return None if request.fault == "unanswered" else (200, {"failed": failed})

    @route("HEAD", f"/buckets/{NAME}/resolve/(.+)")
    def resolve(self, request, name, path):
        if path not in self.buckets[name]:
            return 404, {}, {"X-Error-Code": "EntryNotFound"}
        entry, tokens = self._entry(name, path), f"{self.url}/api/buckets/{name}/xet-read-token"
        headers = {"X-Xet-Hash": entry["xetHash"], "X-Linked-Size": entry["size"]}
        return 200, {}, headers | {"X-Xet-Refresh-Route": tokens}

    @route("GET", f"/api/(?:buckets|spaces)/{NAME}/xet-(?:read|write)-token(?:/main)?")
    def xet_token(self, request, name):
        url, expiry = f"{self.url}/cas", int(time.time()) + 900
        headers = {"X-Xet-Cas-Url": url, "X-Xet-Access-Token": "xet", "X-Xet-Token-Expiration": expiry}
        return 200, {"casUrl": url, "accessToken": "xet", "exp": expiry}, headers

    @route("POST", r"/cas/v1/xorbs/default/(\w+)")
    def add_xorb(self, request, name):
        self.xet.add_xorb(name, request.body)
        return 200, {"was_inserted": True}

    @route("POST", "/cas/v1/shards")
    def add_shard(self, request):
        self.xet.add_shard(request.body)
        return 200, {"result": 1}

    @route("GET", r"/cas/v1/reconstructions/(\w+)")
    def reconstruction(self, request, file):
        found = self.xet.reconstruction(file, *request.range, f"{self.url}/cas/content/")
        return (200, found) if found else (416, {})

    @route("GET", r"/cas/content/(\w+)")
    def content(self, request, xorb):
        first, last = request.range
        return 206, self.xet.xorbs[xorb][0][first : last + 1]

    @route("POST", "/api/repos/create")
    def create_space(self, request):
        asked = json.loads(request.body)
        name = f"{asked['organization']}/{asked['name']}"
        status = 409 if name in self.spaces else 200
        self.spaces.setdefault(name, Space(asked.get("hardware"), asked.get("visibility") != "public"))
        return status, {"url": f"{self.url}/spaces/{name}"}

    @route("GET", f"/api/spaces/{NAME}(?:/revision/main)?")
    def space_info(self, request, name):
        space = self.spaces[name]
        runtime = {"stage": "BUILDING", "hardware": {"requested": space.hardware}}
        host = f"https://{name.replace('/', '-')}.hf.space"
        return 200, {"id": name, "private": space.private, "host": host, "runtime": runtime, "sha": "0" * 40}

    @route("GET", f"/api/spaces/{NAME}/secrets")
    def secrets(self, request, name):
        return 200, {key: {} for key in self.spaces[name].secrets}

    @route("POST", f"/api/spaces/{NAME}/(secrets|hardware|restart)")
    def change_space(self, request, name, what):
        space, asked = self.spaces[name], json.loads(request.body or "{}")
        if what == "secrets":
            space.secrets[asked["key"]] = asked["value"]
        space.hardware = asked.get("flavor", space.hardware)
        space.restarts += what == "restart"
        return 200, {"stage": "BUILDING"}

    @route("GET", f"/api/spaces/{NAME}/tree/main")
    def space_files(self, request, name):
        return 200, [
            {"type": "file", "path": path, "size": 1, "oid": "0"} for path in self.spaces[name].files
        ]

    @route("POST", "/api/validate-yaml")
    def validate_header(self, request):
        return 200, {}

    @route("POST", f"/api/spaces/{NAME}/preupload/main")
    def preupload(self, request, name):
        files = json.loads(request.body)["files"]
        modes = {file["path"]: "xet" if b"\0" in b64decode(file["sample"]) else "regular" for file in files}
        return 200, {"files": [{"path": p, "uploadMode": m, "shouldIgnore": False} for p, m in modes.items()]}

    @route("POST", f"/api/spaces/{NAME}/commit/main")
    def commit(self, request, name):
        files = self.spaces[name].files
        for line in map(json.loads, request.body.splitlines()[1:]):
            value = line["value"]
            if line["key"] == "deletedFile":
                del files[value["path"]]
            else:
                files[value["path"]] = b64decode(value["content"]) if line["key"] == "file" else value["oid"]
        commit = "0" * 40
        return 200, {"commitUrl": f"{self.url}/spaces/{name}/commit/{commit}", "commitOid": commit}


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        # Tests kill the clients.
        with suppress(ConnectionError):
            super().handle()

    def answer(self):
        url, length = urlsplit(self.path), int(self.headers.get("content-length", 0))
        request = Request(self.rfile.read(length), parse_qs(url.query), self.headers, url.path)
        answer = len(request.body) == length and self.server.hub.answer(self.command, request)
        if not answer:
            self.close_connection = True
            return
        status, body, headers = (*answer, {})[:3]
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(content)}).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    do_GET = do_POST = do_HEAD = answer

    def log_message(self, *arguments):
        pass
