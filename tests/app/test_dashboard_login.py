from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from starlette.requests import Request
from starlette.responses import Response

from evostudy.app.dashboard.login import Logins
from evostudy.app.dashboard.password import describe_password, password_of
from evostudy.common.errors import UserError
from evostudy.study.keys import Keys
from tests.overseeing import served
from tests.studies import write_study

KEYS = Keys("seed", "signing", "trial-key")
PASSWORD = "a long pässword"


class Clock:
    now = 1_000_000.0

    def __call__(self):
        return self.now


def request(cookie="", query="", **headers):
    fields = [
        (name.replace("_", "-").encode(), value.encode())
        for name, value in {"cookie": cookie, **headers}.items()
    ]
    return Request({"type": "http", "path": "/", "headers": fields, "query_string": query.encode()})


def cookies_from(logins, **headers):
    response = Response()
    logins.log_in(request(**headers), response)
    return response.headers.getlist("set-cookie")


def logged_in(logins):
    return request("; ".join(cookie.partition(";")[0] for cookie in cookies_from(logins)))


def test_a_password_is_generated_once_per_study_unless_one_is_set(host, tmp_path, monkeypatch):
    study = write_study(tmp_path)
    database = host(study).database
    generated = password_of(database)
    assert (
        generated
        == describe_password(host(study).database)
        != password_of(host(study, data="other").database)
    )

    monkeypatch.setenv("EVOSTUDY_PASSWORD", PASSWORD + "\n")
    assert password_of(database) == PASSWORD
    assert PASSWORD not in describe_password(database)
    monkeypatch.setenv("EVOSTUDY_PASSWORD", "secret")
    with pytest.raises(UserError, match="at least 12 characters"):
        password_of(database)


def test_a_login_holds_in_another_process_until_it_runs_out_or_the_password_changes():
    clock = Clock()
    browser = logged_in(Logins(PASSWORD, KEYS, clock))
    assert Logins(PASSWORD, KEYS, clock).is_logged_in(browser)
    assert not Logins("another password", KEYS, clock).is_logged_in(browser)
    clock.now += 12 * 3600
    assert not Logins(PASSWORD, KEYS, clock).is_logged_in(browser)


def test_an_altered_cookie_is_no_login():
    logins = Logins(PASSWORD, KEYS)
    session, remembered = (cookie.partition(";")[0] for cookie in cookies_from(logins))
    name, value = session.split("=")
    holder, expires, signature = value.split(".")
    for forged in ["", "é", "..", f"{holder}.9{expires}.{signature}", remembered.split("=")[1]]:
        assert not logins.is_logged_in(request(f"{name}={forged}"))
    assert logins.is_logged_in(request(session))


def test_the_cookie_is_secure_behind_https_and_hidden_from_scripts_and_other_sites():
    logins = Logins(PASSWORD, KEYS)
    for cookie in cookies_from(logins, x_forwarded_proto="https"):
        assert {"Secure", "HttpOnly", "SameSite=strict"} <= set(cookie.split("; "))
    assert "Secure" not in "".join(cookies_from(logins))


def test_a_stranger_who_guesses_all_day_gets_five_tries_a_minute_and_locks_nobody_out():
    clock = Clock()
    logins = Logins(PASSWORD, KEYS, clock)
    known, tries = logged_in(logins), 0
    for _ in range(3600):
        clock.now += 1
        stranger = request(query="preview=guess", x_forwarded_for=f"10.0.0.{tries}")
        if not logins.seconds_to_wait(stranger):
            tries += 1
            assert not logins.accepts(stranger, "guess")
    assert tries == 5 * 60
    assert logins.seconds_to_wait(known) == logins.seconds_to_wait(request(query="preview=trial-key")) == 0
    assert logins.accepts(known, PASSWORD)


def test_guesses_that_arrive_together_are_throttled_and_then_even_the_password_waits(
    host, tmp_path, monkeypatch
):
    monkeypatch.setenv("EVOSTUDY_PASSWORD", PASSWORD)
    study = host(write_study(tmp_path))
    with (
        served(study) as url,
        httpx.Client(base_url=url, timeout=120) as client,
        ThreadPoolExecutor(12) as pool,
    ):
        answers = list(pool.map(lambda n: client.post("dashboard/", data={"password": n}), range(12)))
        assert sorted(answer.status_code for answer in answers) == [401] * 5 + [429] * 7
        right = {"password": PASSWORD}
        assert "Too many wrong passwords" in client.post("dashboard/", data=right).text
        assert client.post(f"dashboard/?preview={study.keys.trial}", data=right).status_code == 303
        assert client.post("dashboard/logout").status_code == 204
        assert client.get("dashboard/config").status_code == 401
        assert client.post("dashboard/", data=right).status_code == 303
