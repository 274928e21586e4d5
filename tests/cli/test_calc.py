import json
import shlex
import subprocess
import sys

import pytest

from support.commands import run
from tui_infer import calculate
from tui_infer.calculators import calculator_purposes, find_calculator

each_calculator = pytest.mark.parametrize("name", calculator_purposes())


def example(name):
    calculator = find_calculator(name)
    return shlex.split(calculator.command(calculator.example))[1:]


@each_calculator
def test_the_command_and_python_agree_on_the_example(name):
    printed = run(*example(name), "--json")
    assert json.loads(printed.out) == json.loads(calculate(name, **find_calculator(name).example).to_json())


@each_calculator
@pytest.mark.parametrize("option", ["--ascii", "--plain"])
def test_the_example_prints_with_a_plot_in_eighty_columns(name, option):
    printed = run("--ascii", option, *example(name))
    assert (printed.status, printed.err) == (0, "")
    assert printed.out.isascii()
    assert max(map(len, printed.out.splitlines())) <= 80
    assert ("Plot. " if option == "--plain" else "+---") in printed.out


@each_calculator
def test_help_has_every_field(name):
    printed = run("calc", name, "--help").out
    assert printed.isascii()
    assert all(f"--{field.name} " in printed for field in find_calculator(name).fields)
    assert len(calculator_purposes()[name]) <= 56


def test_a_value_may_begin_with_a_minus_sign():
    assert json.loads(run("calc", "normal-mean", "--y", "-1 -2 -6", "--json").out)["values"]["mean"] == -3


@pytest.mark.parametrize("flag", [["--paired"], ["--paired", "true"]])
def test_a_flag_may_have_a_value(flag):
    printed = run("calc", "two-means", "--first", "1 2 4", "--second", "0 0 1", *flag, "--json")
    assert list(json.loads(printed.out)["tables"]["difference"]) == ["paired"]


def test_data_from_standard_input():
    printed = run("calc", "normal-mean", "--data", "-", "--y", "b", "--json", typed="a,b\n1,2\n1,6\n")
    assert json.loads(printed.out)["values"]["mean"] == 4


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("calc normal-men", "Did you mean 'normal-mean'"),
        ("calc normal-mean --levl 0.9", "--level"),
        ("calc normal-mean --y '1 \x1b[2J'", "y: "),
        ("calc normal-mean --y '1,5 2,5'", "ambiguous"),
        ("lern", "learn"),
        ("print confidense", "Did you mean 'confidence'"),
        ("answer confidence/uper-limit 5", "Did you mean 'upper-limit'"),
        ("learn nothing", "no lesson 'nothing'"),
    ],
)
def test_bad_input_exits_2_with_one_line(arguments, said):
    printed = run(*shlex.split(arguments))
    assert (printed.status, printed.out) == (2, "")
    assert said in printed.err
    assert printed.err.removesuffix("\n").isprintable()


@pytest.mark.parametrize("name", ["normal-mean", "two-by-two", "regression", "glm", "fit"])
def test_a_calculation_imports_nothing_that_it_does_not_need(name):
    command = [sys.executable, "-X", "importtime", "-m", "tui_infer", *example(name), "--json"]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {row.split("|")[-1].strip() for row in log.splitlines()}
    assert "numpy" in imported
    assert not imported & {"textual", "plotext", "markdown_it", "scipy.optimize", "scipy.stats", "pandas", "sqlite3"}


def test_help_puts_the_rare_fields_under_later_headings():
    printed = run("calc", "glm", "--help").out
    order = [
        "Main fields:",
        "--formula",
        "Choosing rows",
        "--where",
        "--link",
        "Further results:",
        "--derive",
        "--save",
    ]
    assert sorted(order, key=printed.index) == order


def test_line_by_line_a_rare_field_is_explained_once_it_is_used_or_asked_for():
    def said(typed):
        return " ".join(run("--plain", typed=f"calc normal-mean\n{typed}\n").out.split())

    assert "More fields: where," in (main := said("fields")) and "the rows to keep" not in main
    assert "the rows to keep" in said("fields all") and "the rows to keep" in said("where = gain > 0\nfields")


def test_a_second_where_adds_to_the_first():
    conditions = ["--where", "speed < 8 or speed > 24", "--where", "dist > 5"]
    printed = run("calc", "normal-mean", "--data", "cars", "--y", "dist", *conditions, "--json")
    assert json.loads(printed.out)["values"]["mean"] == pytest.approx((10 + 22 + 85) / 3)
