"""Where tables come from: paths, streams, bundled sets and frames."""

import io
import os
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from tui_infer import calculate
from tui_infer.calculators import calculator_purposes, find_calculator
from tui_infer.errors import UserError
from tui_infer.inputs.datasets import dataset, datasets
from tui_infer.inputs.sources import read_table
from tui_infer.inputs.tables import files, grid
from tui_infer.study.filling import read_data


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def pipe_in(monkeypatch, stream):
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=stream, isatty=lambda: False))


@pytest.mark.parametrize("name", datasets())
def test_each_bundled_set_is_described(name):
    assert dataset(name).names == tuple(datasets()[name].columns)
    gaps = sum(dataset(name).missing(column).sum() for column in dataset(name).names)
    assert gaps == (name == "lung")  # one patient has no performance score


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
        (b"$FL2 and no more", "cannot be read as SPSS"),
        (b"<stata_dta>", "cannot be read as Stata"),
        (b"\x89PNG\r\n\x1a\n\0\0\0", "binary"),
        (b"PK\x03\x04 and no more", "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "not an .xlsx workbook"),
        (b"x," * 6000, "5,000 columns"),
        (b"1" * 3_000_000, "longer than"),
    ],
    ids=range(10),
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


@pytest.mark.parametrize("encoding", ["cp1252", "Latin-1", "utf-16", "utf-16-be", "utf-32", "mac_roman"])
def test_text_is_read_in_the_encoding_given(encoding, tmp_path, monkeypatch):
    content = "größe\tg\r\n1\té\r\n2\té\r\n6\té\r\n".encode(encoding)
    (tmp_path / "a.txt").write_bytes(content)
    pipe_in(monkeypatch, io.BytesIO(content))
    with pytest.raises(UserError, match="field 'encoding'"):
        calculate("normal-mean", data="a.txt", y="größe")
    for data in ("a.txt", "-"):
        assert calculate("normal-mean", data=data, y="größe", encoding=encoding).values["mean"] == 3


@pytest.mark.parametrize("encoding", ["klingon", "hex", "a\0"])
def test_an_unknown_encoding_is_laid_at_its_field(encoding):
    with pytest.raises(UserError, match=r"^encoding: there is no encoding"):
        calculate("normal-mean", data="sleep", y="gain", encoding=encoding)


def test_every_calculator_with_data_has_an_encoding_and_its_form_uses_it(tmp_path):
    for name in calculator_purposes():
        fields = [field.name for field in find_calculator(name).fields]
        assert ("encoding" in fields) == ("data" in fields)
    (tmp_path / "a.csv").write_bytes("année\n1\n".encode("cp1252"))
    tables = read_data(find_calculator("regression").fields, {"data": "a.csv", "encoding": "cp1252"})
    assert tables["data"].names == ("année",)


def test_arrow_waits_for_a_table_and_pandas_is_never_imported(tmp_path):
    (tmp_path / "a.csv").write_text('Title\ng,y\n"a",1\n\nb,NA\na,2\nb,4\nb,7\n')
    pyreadstat.write_sav(pd.DataFrame({"y": [1.0, 2.0], "g": ["a", "b"]}), "a.sav")
    script = """
import subprocess
import sys
from tui_infer import calculate
calculate("two-means", first="1 2", second="3 5")
print("pyarrow" in sys.modules)
calculate("two-means", data="a.csv", y="y", group="g")
calculate("proportion", data="a.sav", y="g")
print("pyarrow" in sys.modules, "pandas" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["False", "True", "False"]
