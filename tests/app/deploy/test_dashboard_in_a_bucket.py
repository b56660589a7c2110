"""A study as on a Space, against the stand-in for the Hub."""

from contextlib import closing

import pytest
from typer.testing import CliRunner

from evostudy.app.cli import build
from evostudy.study import oversight
from evostudy.study.file.reading import load_study
from evostudy.study.host import Host
from evostudy.study.mirror import access, bucket
from tests.hub.people import ADDRESS, NAME
from tests.overseeing import Experimenter, asking_study, served, take_part
from tests.studies import whole_log


@pytest.fixture
def files(hub, monkeypatch):
    monkeypatch.setattr(bucket, "BURST", 10_000)
    return hub.buckets.setdefault(NAME, {})


def test_decisions_and_withdrawals_by_dashboard_or_command_reach_the_bucket(files, tmp_path):
    file = asking_study(tmp_path)
    (tmp_path / "downloads").mkdir()
    with access.take_over(bucket.Bucket(ADDRESS), tmp_path / "downloads") as (database, mirror):
        study = Host(load_study(file, ()), database, mirror)
        ada, bob, cy = (take_part(study, name) for name in ("ada", "bob", "cy"))
        with closing(study.renderer), served(study) as url:
            owner = Experimenter(url, study)
            assert ADDRESS in owner.use("Overview", "real")["storage"]
            assert "is erased." in owner.use("Erase", "real", ada, True)["person-message"]
            assert ada not in str(list(files))

            result = CliRunner().invoke(build(), ["withdraw", str(file), "bob", "--data", ADDRESS])
            assert f"{bob} is erased" in result.stdout
            assert bob not in str(list(files))

            owner.use("Exclude", "real", cy, "A bot")
            people = owner.download("export").read("export/participants.csv").decode()
            assert [id in people for id in (ada, bob, cy)] == [False, False, True]
            assert bob not in str(whole_log(study))

            with access.copy_of(bucket.Bucket(ADDRESS), tmp_path) as copy, copy.read() as log:
                assert [row.id for row in log.participants()] == [cy]
                assert oversight.exclusion(log, cy) and oversight.first_reveal(log)
                assert log.withdrawals("real") == 2
