from datetime import date

import pytest
import xlsxwriter

from sigapp import InputError
from sigapp.imaging.region import Box
from sigapp.workbench import read_manifest


def manifest_of(tmp_path, text):
    path = tmp_path / "manifest.csv"
    path.write_bytes(text.encode())
    return read_manifest(path)


def workbook_of(tmp_path, **sheets):
    with xlsxwriter.Workbook(tmp_path / "m.xlsx", {"default_date_format": "d/m/yy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in rows.items():
                sheet.write_row(number - 1, 1, row)
    return read_manifest(tmp_path / "m.xlsx")


@pytest.mark.parametrize(
    "text",
    [
        'file,writer,page,box,case,Amount\nin/a b.png,Zoë,2,"1,2,30,40",007,5\n',
        "\ufeffsep=;\r\nCheques;;\r\n\r\n File ;WRITER;Page;Box;Case;Amount;\r\n;;;\r\n"
        "in\\a b.png; Zoë ;2,0;1,2,30,40;007;5;\r\n",
        "Amount\tcase\tbox\tpage\twriter\tfile\r5\t007\t[1, 2, 30, 40]\t2.0\tZoë\tin/a b.png",
    ],
)
def test_a_manifest_is_read_as_spreadsheets_save_it(tmp_path, text):
    (item,) = manifest_of(tmp_path, text)
    assert (item.file, item.writer, item.problem) == (tmp_path / "in" / "a b.png", "Zoë", "")
    assert (item.page, item.box, item.filing.case) == (2, Box(1, 2, 30, 40), "007")
    assert item.extra == {"Amount": "5"}


def test_a_file_is_found_however_its_accents_are_encoded(tmp_path):
    (tmp_path / "ch\u00e8que.png").touch()
    (item,) = manifest_of(tmp_path, "file,writer\nche\u0300que.png,A")
    assert item.file.exists()


def test_a_bad_row_names_its_line_and_spoils_no_other(tmp_path):
    rows = ["a,A,x", "a,", "a,A,1,1,2,3,4", '"a,A', "a,A,1,1 2 3", "a,A"]
    manifest = manifest_of(tmp_path, "\n".join(["file,writer,page,box", *rows]))
    *bad, good = manifest
    causes = ["page 'x'", "no writer", "more cells", "quotation", "box '1 2 3'"]
    for line, (item, cause) in enumerate(zip(bad, causes, strict=True), start=2):
        assert item.problem.startswith(f"Line {line} of ")
        assert cause in item.problem
    assert (good.problem, len(manifest)) == ("", 6)


def test_a_passed_column_never_takes_the_place_of_a_result(tmp_path):
    (item,) = manifest_of(tmp_path, "file,writer,verdict,,x,x\na,A,genuine,1,2,3")
    assert item.extra == {"input_verdict": "genuine", "column 4": "1", "x": "2", "input_x": "3"}


def test_a_manifest_that_cannot_be_read_says_what_to_do(tmp_path):
    with pytest.raises(InputError, match="'file' and 'writer'"):
        manifest_of(tmp_path, "scan,name\na,A")
    path = tmp_path / "windows.csv"
    path.write_bytes("file,writer\na,Zoë".encode("cp1252"))
    with pytest.raises(InputError, match="--encoding"):
        read_manifest(path)
    assert [item.writer for item in read_manifest(path, "cp1252")] == ["Zoë"]


def test_a_workbook_is_read_from_the_sheet_that_has_the_columns(tmp_path):
    rows = {
        2: ["Cheques"],
        4: ["File name", "Writer", "Page No.", "Case No", "Amount", "Paid"],
        5: ["a.png", "Zoë", 2, 20260000017, 0.1 + 0.2, date(2026, 3, 1)],
        7: ["b.png", None],
    }
    good, bad = workbook_of(tmp_path, Notes={1: ["none"]}, Items=rows)
    assert (good.file, good.page, good.filing.case) == (tmp_path / "a.png", 2, "20260000017")
    assert good.extra == {"Amount": "0.3", "Paid": "2026-03-01"}
    assert bad.problem.startswith("Line 7 of")
    with pytest.raises(InputError, match="sheets 'May' and 'June'"):
        workbook_of(tmp_path, May=rows, June=rows)


def test_a_workbook_that_is_damaged_or_vast_is_refused(tmp_path):
    with pytest.raises(InputError, match="too large"):
        workbook_of(tmp_path, Items={1: ["file", "writer"], 1_000_000: [None] * 999 + ["x"]})
    (path := tmp_path / "m.xlsx").write_bytes(path.read_bytes()[:2000])
    with pytest.raises(InputError, match=r"m.xlsx is damaged"):
        read_manifest(path)


def test_a_huge_manifest_is_refused_unread(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(3 * 10**9)
    with pytest.raises(InputError, match="may have 50 MB"):
        read_manifest(tmp_path / "huge.csv")


def test_a_null_in_a_name_spoils_only_its_row(tmp_path):
    bad, good = manifest_of(tmp_path, "file,writer\n~a\0b.png,A\nb.png,B")
    assert ("null character" in bad.problem, good.problem) == (True, "")


def test_two_stray_quotes_do_not_merge_the_rows_between_them(tmp_path):
    rows = ['a.png,A,"urgent', "b.png,B,", 'c.png,C,5"', 'd.png,D,"1 High St,\nLeeds, UK, Earth"']
    a, b, c, d = manifest_of(tmp_path, "\n".join(["file,writer,note", *rows]))
    assert "Line 2" in a.problem
    assert [(item.writer, item.problem) for item in (b, c, d)] == [("B", ""), ("C", ""), ("D", "")]
    assert d.extra == {"note": "1 High St,\nLeeds, UK, Earth"}


@pytest.mark.parametrize(
    ("cell", "place"),
    [
        ('"""{home}/a b.png"""', "a b.png"),
        ("'~/a b.png'", "a b.png"),
        ("file://{home}/a%20b.png", "a b.png"),
        (r"\\NAS\Scans\in\a.png", "gvfs/smb-share:server=nas,share=scans/in/a.png"),
    ],
)
def test_a_path_is_found_as_people_paste_it(tmp_path, monkeypatch, cell, place):
    file = (home := tmp_path / "home") / place
    file.parent.mkdir(parents=True)
    file.touch()
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(home))
    (item,) = manifest_of(tmp_path, f"file,writer\n{cell.format(home=home)},A")
    assert (item.file, item.problem) == (file, "")


def test_a_share_that_is_not_connected_is_named_as_the_cause(tmp_path):
    (item,) = manifest_of(tmp_path, "file,writer\n" + r"\\nas\scans\a.png,A")
    assert "not connected" in item.problem


def test_a_column_under_its_own_name_goes_before_a_similar_one(tmp_path):
    (item,) = manifest_of(tmp_path, "file,File No,writer,case,Case No\na,1,A,2,3")
    assert (item.filing.case, item.extra) == ("2", {"File No": "1", "Case No": "3"})
