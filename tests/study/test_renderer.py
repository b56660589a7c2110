import threading

import numpy as np
import pytest

from evostudy.common.errors import UserError
from evostudy.engine.media.base import Medium
from evostudy.study import renderer as rendering
from evostudy.study.capacity import check_wait
from evostudy.study.pictures import drawn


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


def test_a_wait_over_the_budget_stops_the_start_and_names_the_remedies(host):
    server = host("demo", "wait_budget_seconds=0.000001", "targets=1")
    with pytest.raises(UserError, match=r"GPU, a distilled model .* larger `wait_budget_seconds`"):
        check_wait(server.study, server.renderer)
