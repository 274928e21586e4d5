"""Where tables come from: paths, streams, bundled sets, frames and workbooks."""

import datetime
import io
import os
import sys
import zipfile
from types import SimpleNamespace

import numpy as np
import openpyxl
import pandas as pd
import pytest

from tui_infer.errors import UserError
from tui_infer.inputs.datasets import dataset, datasets
from tui_infer.inputs.tables import files, grid, read_table


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def pipe_in(monkeypatch, stream):
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=stream, isatty=lambda: False))


@pytest.mark.parametrize("name", datasets())
def test_each_bundled_set_is_described(name):
    assert dataset(name).names == tuple(datasets()[name].columns)
    assert not any(dataset(name).missing(column).any() for column in dataset(name).names)


def test_a_bundled_set_cannot_be_changed():
    speed = read_table("cars").numbers("speed")
    assert (len(speed), speed.mean()) == (50, 15.4)
    with pytest.raises(ValueError, match="read-only"):
        speed[0] = 0


def test_a_file_wins_over_a_bundled_set_but_a_folder_does_not(tmp_path):
    (tmp_path / "cars").write_text("x\n1\n")
    (tmp_path / "sleep").mkdir()
    assert (read_table("cars").rows, read_table("sleep").rows) == (1, 10)


def test_a_path_may_be_quoted_or_start_at_home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "my #1.csv").write_text("x\n1\n")
    assert read_table("~/my #1.csv").names == read_table("'my #1.csv' ").names == ("x",)


def test_a_file_is_read_again_only_when_it_changes(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("x\n1\n")
    assert read_table(path) is read_table("a.csv")
    path.write_text("x\n2\n")
    os.utime(path, ns=(0, 0))
    assert read_table(path).numbers("x").tolist() == [2]


def test_standard_input(monkeypatch):
    pipe_in(monkeypatch, io.BytesIO(b"x\n1\n2\n"))
    assert read_table("-").description == "2 rows and 1 column from standard input"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        ("x\ncafé\n".encode("latin-1"), r"not UTF-8 text \(see line 2\)"),
        ("x\n1\n".encode("utf-16"), "not UTF-8"),
        (b"\x89PNG\r\n\x1a\n\0\0\0", "binary"),
        (b"PK\x03\x04 and no more", "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "not an .xlsx workbook"),
        (b"x," * 6000, "5,000 columns"),
        (b"1" * 3_000_000, "longer than"),
    ],
    ids=range(8),
)
def test_a_file_that_is_no_table_is_refused(content, message, tmp_path):
    (tmp_path / "a.csv").write_bytes(content)
    with pytest.raises(UserError, match=message):
        read_table("a.csv")


@pytest.mark.parametrize(
    ("source", "message"),
    [(".", "is a folder"), ("carz", "cars"), ("a\0b", "no file"), (3, "not a table"), ("x\n\udce9", "not UTF-8")],
)
def test_a_source_that_is_no_file_is_refused(source, message):
    with pytest.raises(UserError, match=message):
        read_table(source)


@pytest.mark.parametrize(("unit", "message"), [(b"\0", "binary"), (b"1,2\n", "bytes"), (b"y", "longer than")])
def test_an_endless_stream_is_refused(unit, message, monkeypatch):
    monkeypatch.setattr(files, "MOST_BYTES", 5_000_000)
    pipe_in(monkeypatch, SimpleNamespace(read=lambda size: unit * (size // len(unit))))
    with pytest.raises(UserError, match=message):
        read_table("-")


def test_too_many_rows_are_refused(monkeypatch):
    monkeypatch.setattr(grid, "MOST_ROWS", 3)
    assert read_table("x\n1\n2\n3\n").rows == 3
    with pytest.raises(UserError, match="more than 3 rows"):
        read_table("x\n1\n2\n3\n4\n")


def test_a_data_frame():
    frame = pd.DataFrame(
        {
            "x": [0.1, np.nan, 3],
            "n": pd.array([1, None, 3], dtype="Int64"),
            "g": ["b", None, "a\tc"],
            "k": pd.Categorical([10, 9, None]),
            "yes": [True, False, True],
            "maybe": pd.array([True, None, False]),
            7: [2**53, 2**53 + 1, 0],
        }
    )
    table = read_table(frame)
    assert [table.is_numeric(name) for name in table.names] == [True, True, False, False, True, True, True]
    for name, values in {"x": [0.1, np.nan, 3], "n": [1, np.nan, 3], "yes": [1, 0, 1], "maybe": [1, np.nan, 0]}.items():
        np.testing.assert_array_equal(table.numbers(name), values)
    assert (table.factor("g").levels, table.factor("g").codes.tolist()) == (("a c", "b"), [1, -1, 0])
    assert (table.factor("k").levels, table.factor("k").codes.tolist()) == (("9", "10"), [1, 0, -1])
    assert table.factor("7").codes.tolist() == [1, 2, 0]


def test_a_named_index_may_be_asked_for_but_is_not_a_column():
    table = read_table(pd.DataFrame({"dose": [1, 2], "arm": ["b", "a"], "y": [3, 4]}).set_index(["dose", "arm"]))
    assert (table.names, table.preview()) == (("y",), [["3"], ["4"]])
    assert (table.numbers("Dose").tolist(), table.factor("arm").codes.tolist()) == ([1, 2], [1, 0])


def test_a_mapping_keeps_its_gaps_and_its_owner_keeps_its_arrays():
    own = np.array([1.0, 2.0])
    table = read_table({"a": own, "b": [None, 0.1], "c": np.ma.array([1, 2], mask=[True, False])})
    np.testing.assert_array_equal([table.numbers(name) for name in "abc"], [[1, 2], [np.nan, 0.1], [np.nan, 2]])
    assert own.flags.writeable


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"x": [1, 2], "y": [1]}, "'y' has 1 values but 'x' has 2"),
        ({"x": 3}, "not a list"),
        ({"x": [[1], [1, 2]]}, "not a list"),
        ({}, "no rows"),
        ({"x": [1, np.inf]}, "row 2"),
        ({"x": [1, "two", 3]}, "'two' in row 2"),
        (pd.DataFrame([[1, 2]], columns=["x", "x"]), "two columns"),
    ],
)
def test_bad_columns_are_refused(columns, message):
    with pytest.raises(UserError, match=message):
        read_table(columns).numbers("x")


def save_workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save("book.xlsx")
    return book


def test_a_workbook_gives_its_first_sheet_of_numbers_or_the_one_named():
    day = datetime.date(2024, 1, 5)
    rows = [[], [None, "Trial"], [None, "x", "g", "day"], [None, 1.234, "a", day], [], [None, "2.5", 7, day]]
    save_workbook(Notes=[["Read me"]], Data=[*rows, [None, None, "b", day], [None, 1 / 4, "a"]], More=[["z"], [1]])
    table = read_table("book.xlsx")
    assert table.description.startswith("4 rows and 3 columns from sheet 'Data' of 'book.xlsx'")
    np.testing.assert_array_equal(table.numbers("x"), [1.234, 2.5, np.nan, 0.25])
    assert (table.factor("g").levels, table.factor("day").levels) == (("7", "a", "b"), ("2024-01-05",))
    assert read_table("book.xlsx#more").names == ("z",)
    with pytest.raises(UserError, match="Choose from: Notes, Data, More"):
        read_table("book.xlsx#Other")


def test_an_error_in_a_sheet_is_reported_with_its_line():
    save_workbook(Data=[[], ["x"], [1], ["#DIV/0!"], ["#N/A"], [2]])
    with pytest.raises(UserError, match=r"'#DIV/0!' in row 2 \(line 4\)"):
        read_table("book.xlsx").numbers("x")


def test_a_formula_with_no_saved_value_is_not_taken_as_missing():
    save_workbook(Data=[["g", "x", "y"], ["a", 1, 2], ["b", 2, "=B3*2"], ["c", 3, 6], ["Total", "=SUM(B2:B4)"]])
    table = read_table("book.xlsx")
    assert table.numbers("x").tolist() == [1, 2, 3]
    with pytest.raises(UserError, match=r"'=B3\*2' in row 2 .* no saved value"):
        table.numbers("y")


def test_an_empty_workbook_is_refused():
    save_workbook(Data=[])
    with pytest.raises(UserError, match="is empty"):
        read_table("book.xlsx")


def test_a_far_cell_is_refused_but_far_formatting_is_not():
    book = save_workbook(Data=[["x"], [1], [2]])
    book["Data"]["Z1000000"].number_format = "0.0"
    book.save("formatted.xlsx")
    book["Data"]["Z1000000"] = 1
    book.save("far.xlsx")
    assert read_table("formatted.xlsx").rows == 2
    with pytest.raises(UserError, match="12,000,000 cells"):
        read_table("far.xlsx")


def test_far_cells_that_do_not_name_their_places_are_refused():
    with zipfile.ZipFile("book.xlsx", "w") as archive:
        archive.writestr("xl/workbook.xml", "<workbook/>")
        archive.writestr("xl/worksheets/sheet1.xml", f'<row r="900000">{"<c/>" * 50}<c><v>1</v></c></row>')
    with pytest.raises(UserError, match="12,000,000 cells"):
        read_table("book.xlsx")


def test_a_workbook_whose_text_would_fill_the_memory_is_refused():
    with zipfile.ZipFile("book.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", "<workbook/>")
        archive.writestr("xl/sharedStrings.xml", f"<sst><si><t>{'a' * 30_000}</t></si></sst>")
        archive.writestr("xl/worksheets/sheet1.xml", '<row><c t="s"><v>0</v></c></row>' * 20_000)
    with pytest.raises(UserError, match="bytes of text"):
        read_table("book.xlsx")
