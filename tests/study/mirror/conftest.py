from tests.hub.fixtures import hub, running_hub  # noqa: F401
