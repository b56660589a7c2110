import shutil

import pytest

from tests.hub.people import ADDRESS, NAME, STUDY
from tests.hub.server import TOKEN, Hub
from tests.serving import Server


class Container(Server):
    """Serves from the bucket, as on a Space. All that it writes goes under `disk`."""

    def __init__(self, folder):
        self.disk = folder / "disk"
        self.disk.mkdir()
        places = dict.fromkeys(("TMPDIR", "HF_HOME", "HF_XET_CACHE"), str(self.disk))
        super().__init__(STUDY, folder, env=places | {"SPACE_ID": "lab/study"})
        self.data = ADDRESS

    def kill_and_wipe(self):
        self.kill()
        assert list(self.disk.rglob("study.sqlite"))
        shutil.rmtree(self.disk)
        self.disk.mkdir()


@pytest.fixture(scope="session")
def running_hub(tmp_path_factory):
    hub = Hub()
    hub.env = {
        "HF_ENDPOINT": hub.url,
        "HF_HOME": str(tmp_path_factory.mktemp("hub")),
        "HF_XET_CACHE": str(tmp_path_factory.mktemp("xet")),
        "HF_TOKEN": TOKEN,
        "HF_HUB_DISABLE_XET": "0",
        "HF_HUB_OFFLINE": "0",
        "HF_HUB_DISABLE_TELEMETRY": "1",
        "HF_XET_CLIENT_RETRY_BASE_DELAY": "50ms",
    }
    yield hub
    hub.close()


@pytest.fixture
def hub(running_hub, monkeypatch):
    """An empty stand-in, which this process and those that it starts talk to in place of the Hub."""
    from huggingface_hub import constants

    running_hub.reset()
    for name, value in running_hub.env.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(constants, "ENDPOINT", running_hub.url)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", False)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
    yield running_hub
    running_hub.resume.set()


@pytest.fixture
def space(hub, tmp_path):
    hub.buckets[NAME] = {}
    container = Container(tmp_path)
    yield container.start()
    if not container.process.stdout.closed:
        container.kill()
