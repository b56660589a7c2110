from evostudy.study import export_parts, oversight
from evostudy.study.export import Export
from tests.studies import enrol, finish_periods, write_study


def test_an_export_shared_among_processes_is_the_same_as_from_one(hosts_at, location, tmp_path, monkeypatch):
    (server,) = hosts_at(location, write_study(tmp_path, questionnaires={"after": ["styleie"]}))
    first, *_ = [finish_periods(enrol(server)) for _ in range(4)]
    enrol(server).act({"type": "begin"})
    oversight.exclude(server.database, first.view["participant"], "=a reason")

    def written(out):
        export = Export(server.study, server.database)
        export.write(out, for_report=True)
        files = {path.name: path.read_bytes() for path in out.rglob("*.*") if path.name != "study.json"}
        return files, repr(export.sections())

    alone = written(tmp_path / "alone")
    monkeypatch.setattr(export_parts, "PEOPLE_IN_A_PART", 2)
    monkeypatch.setattr(export_parts, "PARTS_PER_PROCESS", 1)
    assert written(tmp_path / "shared") == alone
    assert alone[0]["measures.csv"].count(b"\r\n") == 1 + 4 * 2
