import csv
import json

import pytest
import xlsxwriter

from sigapp.report.tables import COLUMNS, write_table
from sigapp.report.workbook import read_workbook
from sigapp.workbench.outputs import RESULTS


def test_cells_that_start_like_a_formula_stay_text_and_numbers_stay_numbers(tmp_path):
    texts = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\tx", " =1"]
    plain = [-1.5, "-12.50", 'O"Neil, 王\nsecond line']
    write_table(tmp_path / "t.csv", ({"=h": cell} for cell in texts + plain), columns=["=h"])
    with (tmp_path / "t.csv").open(encoding="utf-8-sig", newline="") as stream:
        cells = [cell for (cell,) in csv.reader(stream)]
    assert cells == [*(f"'{text}" for text in ["=h", *texts]), *map(str, plain)]


@pytest.mark.parametrize("rows", [[], [{"file": "=王", "box": [1, 2]}, {"error": "x"}]])
def test_json_keeps_values_as_they_are(tmp_path, rows):
    write_table(tmp_path / "t.json", rows)
    assert json.loads((tmp_path / "t.json").read_bytes()) == rows


def test_an_interrupted_table_leaves_the_earlier_file(tmp_path):
    def rows():
        yield {"file": "a"}
        raise KeyboardInterrupt

    path = tmp_path / "t.csv"
    path.write_text("earlier")
    with pytest.raises(KeyboardInterrupt):
        write_table(path, rows())
    assert (path.read_text(), list(tmp_path.iterdir())) == ("earlier", [path])


@pytest.mark.parametrize("mark", ";\r\n\t")
def test_a_formula_stays_text_where_a_spreadsheet_might_start_a_new_cell(tmp_path, mark):
    write_table(tmp_path / "t.csv", [{"a": f"x{mark}=1+1", "b": "y-z"}], columns="ab")
    with (tmp_path / "t.csv").open(encoding="utf-8-sig", newline="") as stream:
        assert list(csv.reader(stream)) == [["a", "b"], [f"x{mark}'=1+1", "y-z"]]


def test_a_workbook_keeps_text_as_text(tmp_path):
    row = {"a": "=1+1", "b": -1.5, "c": "007", "d": [1, 2], "e": None, "f": "<r>x</r>"}
    write_table(tmp_path / "t.XLSX", [row], columns=list(row))
    (rows,) = read_workbook((tmp_path / "t.XLSX").read_bytes(), "t").values()
    assert rows == [list(row), ["=1+1", "-1.5", "007", "1 2", "", "<r>x</r>"]]


def test_only_a_workbook_as_sigapp_wrote_it_is_an_earlier_table_of_results(tmp_path):
    write_table(path := tmp_path / "t.xlsx", [])
    assert RESULTS.recognises(path)
    with xlsxwriter.Workbook(path) as book:
        book.add_worksheet().write_row(0, 0, COLUMNS)
    assert not RESULTS.recognises(path)
