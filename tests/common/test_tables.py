import math

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from evostudy.common import tables
from evostudy.common.errors import UserError
from evostudy.common.tables import read_table


@pytest.fixture
def read(tmp_path):
    def write_and_read(text, **options):
        (tmp_path / "data.csv").write_text(text, encoding="utf-8", newline="")
        return read_table(tmp_path / "data.csv", **options)

    return write_and_read


@pytest.mark.parametrize(
    "text",
    [
        "id,group,mean score\na,x,1.5\nb,y,-1200.25\n",
        "\ufeffid,group,mean score\r\na,x,1.5\r\nb,y,-1200.25",
        "id;group;mean score\na;x;1,5\nb;y;-1200,25\n",
        "sep=;\nid;group;mean score\na;x;1,5\nb;y;-1.200,25\n",
        "id\tgroup\tmean score\na\tx\t1,5\nb\ty\t−1\u00a0200,25\n",
        'id, group, mean score\na, x, 1.5\nb, y, "-1,200.25"\n',
        "My study,,\n,,\n ID ,GROUP,Mean_Score,\na,x,1.5,\n\n,,\nb,y,-1200.25,\n",
        "Scores, spring term\nid,group,mean score\na,x,1.5\nid,group,mean score\nb,y,-1200.25\n",
        '"","id","group","mean score"\n"1","a","x",1.5\n"2","b","y",-1200.25\n',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(read, text):
    sheet = read(text)
    assert sheet.text("Id").tolist() == ["a", "b"]
    assert sheet.numbers("Mean score").tolist() == [1.5, -1200.25]


@given(st.lists(st.floats(-1e12, 1e12).map(lambda x: round(x, 6)), min_size=1, max_size=6))
def test_numbers_survive_decimal_commas(tmp_path_factory, values):
    path = tmp_path_factory.getbasetemp() / "commas.csv"
    path.write_text("id;x\n" + "".join(f"a;{value}\n".replace(".", ",") for value in values))
    assert read_table(path).numbers("x").tolist() == values


def test_markers_of_missing_values_become_nan(read):
    assert all(map(math.isnan, read("id,x\na,NA\nb,\nc,#N/A\nd,-\n").numbers("x")))


def test_an_ambiguous_number_is_refused_until_the_mark_is_stated(read):
    text = "id\tx\na\t1,234\nb\t900\n"
    with pytest.raises(UserError, match=r"row 2: '1,234'.*thousands"):
        read(text).numbers("x")
    assert read(text, decimal=",").numbers("x").tolist() == [1.234, 900]
    assert read(text, decimal=".").numbers("x").tolist() == [1234, 900]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Title\n\nid,x\na,1\nb,12kg\n", r"row 5: '12kg' in column 'x' is not a number"),
        ("id,x\na,1\nb,inf\n", "row 3: 'inf'"),
        ("id,g,x\na,u,1,5\nb,u,2,5\n", "row 2 has more cells"),
        ("id,x,X\na,1,2\n", "two columns are named 'x'"),
        ("id,y\na,1\n", "no column 'x'; its columns are: id, y"),
        ("\n\n", "is empty"),
    ],
)
def test_a_faulty_table_is_refused_with_its_cause(read, text, message):
    with pytest.raises(UserError, match=message):
        read(text).numbers("x")


@pytest.mark.parametrize(("name", "message"), [("a.csv", "CSV UTF-8"), ("a.xlsx", "not an XLSX")])
def test_a_file_of_another_kind_is_refused(tmp_path, name, message):
    (tmp_path / name).write_bytes(b"\xff\xfe\x00\xe9")
    with pytest.raises(UserError, match=message):
        read_table(tmp_path / name)


def test_an_oversized_file_is_refused(read, monkeypatch):
    monkeypatch.setattr(tables, "MAX_BYTES", 5)
    with pytest.raises(UserError, match="more than"):
        read("id,x\na,1\n")


def test_a_workbook_keeps_its_row_numbers_and_needs_a_choice_of_worksheet(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as workbook:
        workbook.add_worksheet("Notes").write_row(0, 0, ["Collected", "in May"])
        workbook.add_worksheet("Read me").write(0, 0, "A note")
        sheet = workbook.add_worksheet("Data")
        for row, cells in {1: ["Title"], 3: ["ID", "x"], 4: [7, 1.234]}.items():
            sheet.write_row(row, 0, cells)
    with pytest.raises(UserError, match="worksheets Notes, Read me, Data"):
        read_table(tmp_path / "a.xlsx")
    data = read_table(tmp_path / "a.xlsx", worksheet="Data")
    assert (data.text("id").to_dict(), data.numbers("x").to_dict()) == ({5: "7"}, {5: 1.234})
