import pytest

from tests.hub.server import TOKEN, Hub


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
