from tests.hub.fixtures import hub, running_hub, space  # noqa: F401
