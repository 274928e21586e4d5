"""Saving a result: from the command, line by line, and in Python."""

import csv
import json
import os
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path

import pandas as pd
import pytest
from markdown_it import MarkdownIt

import tui_infer
from support.commands import run
from tui_infer.study.store import default_path

MEAN = ("calc", "normal-mean", "--y", "1 2 6")
LINE = ("calc", "regression", "--data", "cars", "--formula", "dist ~ speed")
LABELS = ["=1+1", "-2+3", "@x", "a|b", "<img src=x>", "*a* _b_ `c`", "[a](b)", "&lt;", "$x$ ~~y~~", "a\\|b", "1. x"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, text):
        self.texts.append(text)


def labelled():
    data = {"s": LABELS, "a": range(1, 12), "b": [5] * 11, "c": [4] * 11, "d": [7] * 11}
    return tui_infer.calculate("stratified", data=data, stratum="s", cells="a, b, c, d")


def test_the_ending_says_what_is_written():
    starts = {"a.PNG": b"\x89PNG", "a.svg": b"<?xml", "a.pdf": b"%PDF", "a.json": b"{", "a.csv": b"\xef\xbb\xbftable,"}
    done = run(*MEAN, *(word for name in [*starts, "a.txt", "a.md"] for word in ("--save", name)))
    assert done.status == 0 and done.out == run(*MEAN).out and done.err.count("Saved to") == 7
    assert all(Path(name).read_bytes().startswith(start) for name, start in starts.items())
    assert Path("a.txt").read_text("utf-8") == f"{done.out}\ntui-infer calc normal-mean --y '1 2 6'\n"
    assert Path("a.json").read_text() == run(*MEAN, "--json").out
    assert "| mean | 3 |" in Path("a.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("a.jpg", ".png, .svg, .pdf, .md, .csv, .json, .txt"),
        ("a", "must end in"),
        ("a.csv#1", "picks a plot"),
        ("a.png#2", "this result has 1 plot"),
        ("nowhere/a.md", "no such folder"),
        ("a" * 300 + ".md", "cannot be written"),
    ],
)
def test_a_bad_name_is_refused_and_leaves_nothing(name, said):
    done = run(*MEAN, "--save", name)
    assert (done.status, done.out, os.listdir()) == (2, "", []) and said in done.err


def test_a_number_picks_one_plot_and_no_plot_makes_no_picture():
    run(*LINE, "--save", "all.svg", "--save", "second.svg#2")
    every, second = (Path(name).read_text("utf-8") for name in ("all.svg", "second.svg"))
    assert ">speed<" in every and ">(b)<" in every and ">speed<" not in second and ">fitted value<" in second
    done = run("calc", "poisson-fit", "--counts", "0 0", "--save", "a.md", "--save", "a.png")
    assert "has no plot" in done.err and not Path("a.md").exists()


def test_a_file_is_replaced_only_when_asked_and_keeps_its_mode():
    Path("a.md").write_text("mine")
    Path("a.md").chmod(0o600)
    assert "Add --replace" in run(*MEAN, "--save", "a.md").err and Path("a.md").read_text() == "mine"
    assert run(*MEAN, "--save", "a.md", "--replace").status == 0
    assert "| mean |" in Path("a.md").read_text("utf-8") and Path("a.md").stat().st_mode & 0o777 == 0o600


def test_the_data_and_the_progress_are_never_replaced():
    Path("y.csv").write_text("y\n1\n2\n")
    Path("link.csv").symlink_to("y.csv")
    for data, name in [("y.csv", "y.csv"), ("'y.csv' ", "./y.csv"), ("y.csv", "link.csv"), ("link.csv", "y.csv")]:
        assert "holds the data" in run("calc", "normal-mean", "--data", data, "--save", name, "--replace").err
    with pytest.raises(tui_infer.UserError, match="holds the data"):
        tui_infer.calculate("normal-mean", data=Path("y.csv")).save("y.csv", replace=True)
    with open("y.csv") as redirected:
        words = ["calc", "normal-mean", "--data", "-", "--save", "y.csv", "--replace"]
        script = f"from tui_infer.cli import main; main({words})"
        assert b"holds the data" in subprocess.run([sys.executable, "-c", script], stdin=redirected, stderr=-1).stderr
    assert Path("y.csv").read_text() == "y\n1\n2\n"
    default_path().parent.mkdir(parents=True, exist_ok=True)
    Path("store.txt").symlink_to(default_path())
    assert "progress is kept" in run(*MEAN, "--save", "store.txt", "--replace").err


def test_a_failed_save_leaves_the_old_file_and_no_other(monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    Path("a.md").write_text("mine")
    monkeypatch.setattr(os, "fsync", full)
    assert "No space left" in run(*MEAN, "--save", "a.md", "--replace").err
    assert os.listdir() == ["a.md"] and Path("a.md").read_text() == "mine"


def test_saving_keeps_to_the_one_folder():
    Path("class").mkdir()
    assert "leads outside" in run(*MEAN, "--save", "../a.md", "--files", "class").err
    assert run(*MEAN, "--save", "a.md", "--files", "class").status == 0
    assert (os.listdir(), os.listdir("class")) == (["class"], ["a.md"])


def test_line_by_line_saves_only_a_result_that_stands():
    typed = "calc normal-mean\nsave a.md\nlevel = 0.5\nsave a.md\nreplace a.md\nlevel = 7\nsave b.md\n"
    said = " ".join(run("--plain", typed=typed).out.split())
    assert said.count("Saved to") == 2 and "exists. Type replace" in said and "no finished result" in said
    assert os.listdir() == ["a.md"] and "50% interval" in Path("a.md").read_text("utf-8")


def test_a_sheet_is_one_rectangle_at_full_precision():
    result = tui_infer.calculate("regression", data="cars", formula="dist ~ speed")
    sheet = pd.read_csv(result.save("a.csv"), index_col=["table", "row"])
    intercept = result.tables["coefficients"]["Intercept"]["estimate"]
    assert intercept < 0 and sheet["estimate"]["coefficients", "Intercept"] == pytest.approx(intercept, rel=1e-15)
    assert sheet["value"]["values", "rss"] == pytest.approx(result.values["rss"], rel=1e-15)
    sheet = pd.read_csv(tui_infer.calculate("two-by-two", table="5 0; 0 5").save("b.csv"), index_col=["table", "row"])
    assert sheet["value"]["values", "upper"] == float("inf") and sheet["label"]["warnings", "infinite-estimate"]


def test_labels_stay_text():
    result = labelled()
    with result.save("a.csv").open(encoding="utf-8-sig") as file:
        cells = {cell for row in csv.reader(file) for cell in row}
    assert {"'=1+1", "'-2+3", "'@x", *LABELS[3:]} <= cells and not cells & {*LABELS[:3]}
    rendered = MarkdownIt().enable(["table", "strikethrough"]).render(result.save("a.md").read_text("utf-8"))
    for page in map(Page, (rendered, result._repr_html_())):
        assert {*LABELS} <= {*page.texts}
        assert page.tags <= {"div", "p", "strong", "table", "thead", "tbody", "tr", "th", "td"}


def test_no_escape_code_reaches_a_file_and_the_command_stays_in_its_fence():
    pasted = "y\tnote\n1\t\x1b[2J\n2\t```\n4\t<b>"
    run("calc", "normal-mean", "--data", pasted, "--y", "y", "--save", "a.txt", "--save", "a.md")
    assert "\x1b" not in Path("a.txt").read_text("utf-8") + (markdown := Path("a.md").read_text("utf-8"))
    assert "4\t&lt;b&gt;" in MarkdownIt().render(markdown)


def test_in_python_a_result_prints_as_in_the_terminal_and_is_saved_the_same_way():
    result = tui_infer.calculate("normal-mean", y=[1, 2, 6])
    assert f"{result}\n" == run(*MEAN).out and f"{result!r}\n" == run(*MEAN, "--no-plot").out
    assert json.loads(result.save(Path("a.json")).read_text())["values"]["mean"] == 3
    with pytest.raises(tui_infer.UserError, match="replace=True"):
        result.save("a.json")


def test_matplotlib_is_imported_only_for_a_picture():
    script = "import sys, tui_infer; tui_infer.calculate('rate', counts=3).save('a.txt'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "plotext" in loaded and "matplotlib" not in loaded


def test_a_field_is_not_mistaken_for_the_files_to_save():
    Path("p.csv").write_text("gene,p\nalpha,0.1\nbeta,0.01\n")
    run("calc", "multiple-tests", "--data", "p.csv", "--p", "p", "--names", "gene", "--save", "out.md")
    assert "| beta " in Path("out.md").read_text()
