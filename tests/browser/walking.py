"""Clicks through the participant page."""

from urllib.parse import urlsplit

FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
LAPTOP = {"viewport": {"width": 1280, "height": 720}}
PHONE = {
    "viewport": {"width": 390, "height": 760},
    "is_mobile": True,
    "has_touch": True,
    "color_scheme": "dark",
}
PATIENCE_MS = 90_000


class Tab:
    def __init__(self, context, url):
        self.faults = []
        self.page = context.new_page()
        self.page.set_default_timeout(PATIENCE_MS)
        self.page.on("pageerror", lambda error: self.faults.append(f"script error: {error.stack}"))
        self.page.on("request", self._note_other_hosts)
        self.page.goto(url)
        self.ready()

    def _note_other_hosts(self, request):
        if urlsplit(request.url).hostname not in (None, "127.0.0.1", "localhost"):
            self.faults.append(f"asked for {request.url}")

    @property
    def kind(self):
        """consent, instructions, intro, task, questions, gap, menu, end or notice."""
        return self.page.get_attribute("#study", "data-kind")

    @property
    def step(self):
        """Such as `practice` or `period 1`."""
        return self.page.get_attribute("#study", "data-key")

    @property
    def participant(self):
        return self.part("participant").text_content().split()[-1]

    def ready(self, kind=None):
        """Waits until the screen is painted and takes input."""
        only = f"[data-kind={kind}]" if kind else ""
        self.page.wait_for_selector(f"#study{only} .screen[aria-busy=false]")
        return self

    def reload(self):
        self.page.reload()
        return self.ready()

    def part(self, name):
        return self.page.locator(f"#study [data-part={name}]")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, name):
        self.button(name).click()
        return self.ready()

    def answer_all(self):
        """Gives each question its first option, or a plain answer."""
        for question in self.page.locator("#study fieldset").all():
            control = question.locator("input, textarea").first
            if control.get_attribute("type") in ("radio", "checkbox", "range"):
                control.click()
            else:
                control.fill(control.get_attribute("min") or "1")
        return self.press("Continue")

    def go_on(self):
        """Passes consent, instructions and questions, up to the next task, gap, menu or end."""
        buttons = {"consent": "I agree to take part", "instructions": "Continue", "intro": "Start"}
        for _ in range(30):
            if self.kind == "questions":
                self.answer_all()
            elif self.kind in buttons:
                self.press(buttons[self.kind])
            else:
                return self
        raise AssertionError(f"stuck at {self.step}")

    def serious_findings(self):
        from axe_playwright_python.sync_playwright import Axe

        violations = Axe().run(self.page).response["violations"]
        return [
            (violation["id"], [node["html"][:120] for node in violation["nodes"]])
            for violation in violations
            if violation["impact"] in ("serious", "critical")
        ]
