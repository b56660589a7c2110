from contextlib import suppress
from itertools import product

from evostudy.common.errors import UserError
from evostudy.engine.media import MEDIA
from evostudy.engine.methods.breeder import BREEDERS
from evostudy.engine.methods.imgep.policies import POLICIES
from evostudy.engine.methods.rating import RATING_METHODS
from evostudy.study.file.reading import load_study
from tests.studies import write_study

ANY_MEDIUM = {"style_weight": 1, "layout_weight": 0}
METHODS = [
    *({"name": "select", "method": method} for method in BREEDERS.names()),
    *({"name": "rate", "method": method} | ANY_MEDIUM for method in RATING_METHODS.names()),
    *({"name": "explore", "policy": policy} for policy in POLICIES),
    {"name": "judge"},
]


def pair(task):
    method = getattr(task.options, "method", getattr(task.options, "policy", ""))
    return type(task).__name__, method, type(task.medium).__name__


def test_free_play_offers_once_every_pair_of_method_and_medium_that_check_accepts(tmp_path):
    accepted = []
    for method, medium in product(METHODS, MEDIA.names()):
        path = write_study(tmp_path, design="free", task=method | {"medium": medium}, conditions={"only": {}})
        with suppress(UserError):
            accepted.append(pair(load_study(path, []).conditions["only"]))
    assert sorted(map(pair, load_study("play", []).conditions.values())) == sorted(accepted)


def test_free_play_has_no_arms_and_asks_nothing():
    [flow] = load_study("play", []).flows.values()
    assert [step.kind for step in flow] == ["menu"]
