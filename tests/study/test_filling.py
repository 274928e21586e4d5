import pytest

from tui_infer.calculators import find_calculator
from tui_infer.errors import UserError
from tui_infer.study.filling import Filling, home_for_paste


def filled(name, *changes):
    calculator = find_calculator(name)
    filling = Filling(calculator.fields, calculator.example, example=True)
    for change in changes:
        filling.change(*change.split(":"))
    return filling


@pytest.mark.parametrize(
    ("name", "changes", "left"),
    [
        ("rate", ["counts:3 4"], {"counts": "3 4"}),
        ("rate", ["null:2", "data:mine.csv"], {"data": "mine.csv", "null": "2"}),
        ("two-means", ["data:", "first:1 2"], {"first": "1 2"}),
        ("two-by-two", ["data:mine.csv"], {"data": "mine.csv"}),
        ("fit", ["y:1 2"], {"y": "1 2", "family": "gamma"}),
        ("normal-mean", ["y:", "y:drug1"], {"data": "sleep", "y": "drug1"}),
        ("normal-mean", ["data:sleep"], {"data": "sleep", "y": "gain"}),
        ("proportion", ["trials:1"], {"successes": "7", "trials": "1", "null": "0.5"}),
    ],
)
def test_new_data_clear_what_was_said_of_the_examples_and_nothing_else(name, changes, left):
    given = filled(name, *changes).given
    assert {
        each.name: given[each.name] for each in find_calculator(name).fields if given[each.name] != each.start
    } == left


def test_what_the_user_typed_never_gives_way():
    filling = filled("distribution", "parameters:df=3", "family:normal")
    assert not filling.give_way(UserError("no such parameter", "parameters"))
    assert filling.given["parameters"] == "df=3"


@pytest.mark.parametrize(
    ("text", "home"),
    [
        ("a\tb\n1\t2\n", "data"),
        ("a,b\r\n1,2\r\n3,4", "data"),
        ("1\t2\n3\t4", "data"),
        ("body weight\n1\n2", "y"),
        ("1 2 3\n4 5 6", "y"),
        ("1\t2\t3", "y"),
        ("mean ~ normal(0, 1)\nsd ~ gamma(1, 1)", "y"),
    ],
)
def test_only_a_table_of_several_columns_is_sent_to_the_data(text, home):
    fields = find_calculator("bayes").fields
    assert home_for_paste(text, next(each for each in fields if each.name == "y"), fields).name == home
