import itertools
import threading
from types import SimpleNamespace

import numpy as np
import pytest

from evostudy.common.errors import UserError
from evostudy.engine.media.base import Medium
from evostudy.study import renderer as rendering
from evostudy.study.capacity import check_wait, seats
from evostudy.study.pictures import drawn
from tests.studies import write_study


class Gated(Medium):
    """Notes the order of its work, and holds the first picture until the test lets it go."""

    def __init__(self):
        super().__init__()
        self.started, self.gate, self.order = threading.Event(), threading.Event(), []

    def sample(self, count, rng):
        raise NotImplementedError

    render = sample

    def render_files(self, genomes):
        self.started.set()
        self.gate.wait()
        if genomes[0] < 0:
            raise ValueError("cannot draw this")
        self.order += genomes.tolist()
        return [b"%d" % genome for genome in genomes]


@pytest.fixture
def busy(monkeypatch):
    """ask(owner, numbers, guess) on one worker that is busy until finish()."""
    monkeypatch.setattr(rendering, "LARGEST_BATCH", 1)
    medium, renderer = Gated(), rendering.Renderer(workers=1)
    futures = []

    def ask(owner, numbers, guess=False):
        futures.extend(renderer.request(drawn(medium, np.array(numbers)), owner, guess=guess).values())
        return futures[-len(numbers) :]

    def finish():
        medium.gate.set()
        for future in futures:
            future.exception()
        return medium.order[1:]

    ask("first", [0])
    medium.started.wait()
    yield ask, finish
    medium.gate.set()
    renderer.close()


def test_clicks_go_before_guesses_and_guesses_take_turns(busy):
    ask, finish = busy
    ask("a", [11, 12, 13], guess=True)
    ask("b", [21, 22], guess=True)
    ask("c", [31, 32])
    assert finish() == [31, 32, 11, 21, 12, 22, 13]


def test_a_click_takes_over_the_guesses_that_it_needs_and_drops_the_rest(busy):
    ask, finish = busy
    guessed = ask("a", [1, 2, 3], guess=True)
    clicked = ask("a", [2, 4])
    assert finish() == [2, 4]
    assert [future.result() for future in guessed + clicked] == [None, b"2", None, b"2", b"4"]


def test_a_picture_is_rendered_once_and_a_failure_stops_nothing_else(busy):
    ask, finish = busy
    (failed,) = ask("a", [-1])
    ask("b", [5])
    finish()
    assert ask("c", [5])[0].result() == b"5"
    assert finish() == [5]
    assert isinstance(failed.exception(), ValueError)


def test_seats_follow_the_usual_recent_speed_and_not_a_passing_stall(host, tmp_path, monkeypatch):
    server = host(write_study(tmp_path))
    medium, renderer = server.study.tasks[0].medium, rendering.Renderer(workers=1)
    ticks = itertools.accumulate([0, 9, 0, 0.01, 0, 0.01])
    monkeypatch.setattr(rendering, "time", SimpleNamespace(perf_counter=lambda: next(ticks)))
    for genome in medium.sample(3, np.random.default_rng(0)):
        renderer.files(drawn(medium, genome[None]))
    renderer.close()
    # Six pictures take 60 ms and the request 8, and 60% of every 13 s may be used.
    assert seats(server.study, renderer) == 114


def test_a_wait_over_the_budget_stops_the_start_and_names_the_remedies(host):
    server = host("demo", "wait_budget_seconds=0.000001", "targets=1")
    with pytest.raises(UserError, match=r"GPU, a distilled model .* larger `wait_budget_seconds`"):
        check_wait(server.study, server.renderer)
