import shutil
import socket
import subprocess
import time
import zipfile
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from evostudy.app.dashboard.password import password_of
from tests.browser.walking import LAPTOP, PATIENCE_MS, Tab
from tests.overseeing import HOSTILE, asking_study, served, take_part
from tests.serving import Server, free_port
from tests.studies import enrol, whole_log

NGINX = """
daemon off; master_process off; pid nginx.pid; events {}
http {
  log_format upstream '$upstream_addr $status $uri'; access_log access.log upstream;
  client_body_temp_path body; proxy_temp_path proxy;
  upstream study { server 127.0.0.1:%d; server 127.0.0.1:%d; }
  server {
    listen 127.0.0.1:%d;
    location / {
      proxy_pass http://study;
      proxy_set_header Host $http_host;
      proxy_set_header X-Forwarded-Proto $scheme;
    }
  }
}
"""

expect.set_options(timeout=PATIENCE_MS)


class Dashboard(Tab):
    def ready(self, kind=None):
        return self

    def log_in(self, password):
        self.page.get_by_label("Password").fill(password)
        self.press("Log in")

    def open(self, tab):
        self.page.get_by_role("tab", name=tab).click()

    def tile(self, name):
        return self.page.locator(".tile", has_text=name).locator(".figure")


@pytest.fixture
def dashboard(chromium):
    with chromium.new_context(**LAPTOP) as context:
        tabs = []
        yield lambda url: tabs.append(Dashboard(context, url + "dashboard")) or tabs[-1]
        assert [fault for tab in tabs for fault in tab.faults] == []


def test_an_experimenter_runs_a_study_from_login_to_withdrawal(host, tmp_path, dashboard):
    study = host(asking_study(tmp_path, title=HOSTILE))
    ada, bob = take_part(study, "ada", job=HOSTILE), take_part(study, "bob")
    with served(study) as url:
        tab = dashboard(url)
        page = tab.page
        tab.log_in("not the password")
        expect(page.get_by_role("alert")).to_have_text("That is not the password.")
        assert tab.serious_findings() == []
        tab.log_in(password_of(study.database))
        expect(tab.tile("Finished")).to_have_text("2")
        expect(page.locator("h1")).to_have_text(HOSTILE)
        enrol(study, PROLIFIC_PID="cy", STUDY_ID="s", SESSION_ID="t")
        expect(tab.tile("Active")).to_have_text("1")

        tab.open("People")
        page.locator("#people .virtual-row").get_by_text(ada).click()
        expect(page.locator("#person dd", has_text="bold")).to_have_text(HOSTILE)
        page.wait_for_function("document.querySelector('#person .made img').naturalWidth > 0")
        assert tab.serious_findings() == []
        page.get_by_label("Reason for excluding").fill(HOSTILE)
        tab.press(f"Exclude {ada}")
        expect(page.locator("#person .notice")).to_have_text(f"Excluded: {HOSTILE}")
        tab.press(f"Include {ada} again")
        expect(page.locator("#person .notice")).to_have_count(0)

        page.get_by_label("Public id, completion code").fill("bob")
        tab.press("Find")
        expect(page.locator("#person h2")).to_contain_text(bob)
        page.get_by_label("This person asked to withdraw").check()
        tab.press(f"Erase {bob}")
        expect(page.locator("#person-message")).to_contain_text(f"{bob} is erased.")
        expect(page.locator("#people")).not_to_contain_text(bob)
        assert bob not in str(whole_log(study))

        tab.open("Results")
        with page.expect_download() as download:
            tab.press("Reveal and download export")
        assert ada in zipfile.ZipFile(download.value.path()).read("export/measures.csv").decode()
        expect(page.locator("#outcomes")).to_contain_text("fun (primary)")

        tab.open("Recruiting")
        tab.press("Pause")
        expect(page.locator("#admission")).to_contain_text("Recruiting is paused")
        assert page.evaluate("window.hacked") is None
        assert "bold" not in page.evaluate("JSON.stringify([localStorage, sessionStorage])")
        with page.expect_popup() as popup:
            page.get_by_text("BA: blend, dawkins").click()
        popup.value.get_by_role("button", name="I agree to take part").click()
        popup.value.get_by_text("What is your job?").wait_for()
        with study.database.read() as log:
            assert [row.sequence for row in log.participants("preview")] == ["BA"]

        tab.press("Log out")
        expect(page.get_by_label("Password")).to_be_visible()


def test_the_dashboard_works_behind_nginx_when_two_servers_take_turns(host, tmp_path, dashboard):
    nginx = shutil.which("nginx") or shutil.which("/usr/sbin/nginx") or pytest.skip("needs nginx")
    file = asking_study(tmp_path)
    study = host(file)
    ada = take_part(study, "ada")
    other, port = Server(file, tmp_path), free_port()
    with ExitStack() as stack:
        first = int(stack.enter_context(served(study)).split(":")[2].strip("/"))
        stack.callback(other.start().kill)
        (tmp_path / "nginx.conf").write_text(NGINX % (first, other.port, port))
        proxy = stack.enter_context(
            subprocess.Popen([nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"])
        )
        stack.callback(proxy.terminate)
        while proxy.poll() is None and stack.enter_context(socket.socket()).connect_ex(("127.0.0.1", port)):
            time.sleep(0.05)

        tab = dashboard(f"http://127.0.0.1:{port}/")
        tab.log_in(password_of(study.database))
        expect(tab.tile("Finished")).to_have_text("1")
        tab.open("People")
        tab.page.locator("#people .virtual-row").get_by_text(ada).click()
        tab.page.get_by_label("Reason for excluding").fill("A bot")
        tab.press(f"Exclude {ada}")
        expect(tab.page.locator("#person .notice")).to_have_text("Excluded: A bot")

    requests = [line.split() for line in (tmp_path / "access.log").read_text().splitlines()]
    assert len({server for server, _, path in requests if "/assets/" in path}) == 2
    assert [
        path
        for _, status, path in requests
        if path.startswith("/dashboard") and status in ("401", "404", "500")
    ] == []
