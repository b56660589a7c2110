from tests.browser.conftest import chromium, visit  # noqa: F401
from tests.hub.fixtures import hub, running_hub, space  # noqa: F401
