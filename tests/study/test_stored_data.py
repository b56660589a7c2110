"""Data that a release stored must open, whole, in every later one. Add a folder for each new format."""

import shutil
from pathlib import Path

import pytest

from tests.serving import read_csv
from tests.studies import arrive, export

STORED = sorted(Path(__file__).with_name("stored").iterdir())


@pytest.mark.parametrize("folder", STORED, ids=lambda folder: folder.name)
@pytest.mark.parametrize("keeps_snapshots", [True, False])
def test_stored_data_exports_what_it_did_and_its_participants_can_go_on(
    host, tmp_path, folder, keeps_snapshots
):
    shutil.copytree(folder / "data", tmp_path / "data")
    server = host(folder / "study.yaml")
    if not keeps_snapshots:
        with server.database.write() as log:
            log.connection.exec_driver_sql("DELETE FROM snapshots")
    tables = export(server, tmp_path / "out")

    expected = {path.stem: read_csv(path) for path in (folder / "export").glob("*.csv")}
    assert len(expected) == 5
    for name, rows in expected.items():
        # Later versions may add columns.
        assert [{column: row[column] for column in rows[0]} for row in tables[name]] == rows
    pictures = (folder / "export" / "pictures.txt").read_text().split()
    assert set(pictures) <= {path.name for path in (tmp_path / "out" / "pictures").iterdir()}
    assert [arrive(server, letter * 32).view["kind"] for letter in "abc"] == ["end", "task", "notice"]
