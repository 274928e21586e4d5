"""`where`, and expressions in place of columns."""

import math
import shlex

import numpy as np
import pandas as pd
import pytest

from tui_infer import calculate
from tui_infer.calculators import find_calculator
from tui_infer.errors import UserError
from tui_infer.inputs.computed import condition_holds
from tui_infer.inputs.fields import column_for
from tui_infer.inputs.sources import read_table

TEXT = """n,x,g,h,day,smokes,body mass,OR,dose,code
1,1.5,a,a,13/01/2024,yes,50,1,5,12345678901234567891
2,-2,b,a,02/03/2024,no,60,0,refused,12345678901234567892
3,NA,low dose,b,03/04/2024,yes,70,1,10,12345678901234567893
4,15,NA,b,04/05/2024,NA,80,0,20,12345678901234567894
5,20,it's $5 $6,low dose,05/06/2024,no,90,1,5,12345678901234567895
"""


def kept(condition, text=TEXT):
    return (np.flatnonzero(condition_holds(condition, read_table(text)) == 1) + 1).tolist()


@pytest.mark.parametrize(
    ("condition", "rows"),
    [
        *((f"x {sign} 15", [4]) for sign in ("==", "=")),
        *((f"x {sign} 15", [1, 2, 5]) for sign in ("!=", "<>", "≠")),
        ("x>=15", [4, 5]),
        ("x ≤ 1.5", [1, 2]),
        ("x<-1", [2]),
        ("0 < x <= 15", [1, 4]),
        ("not x > 2", [1, 2]),
        ("!(x > 2)", [1, 2]),
        *((f"n > 1 {word} n < 4", [2, 3]) for word in ("and", "AND", "&", "&&")),
        *((f"n < 2 {word} n > 4", [1, 5]) for word in ("or", "Or", "|", "||")),
        ("n == 1 or n == 2 and x > 0", [1]),
        ("(n == 1 or n == 2) and x < 0", [2]),
        ("not n == 1 and n < 3", [2]),
        ("|x| > 1.7 and |x| < 3", [2]),
        ("n < 2 | n > 4 or n == 3", [1, 3, 5]),
        ("n < 2 | not n < 5", [1, 5]),
        ("x > 100 or n == 3", [3]),  # unknown or true
        ("not (x > 0 and n != 3)", [2, 3]),  # unknown and false
        ("log(x) > 0", [1, 4, 5]),
        ("2n + 1 > x", [1, 2]),
        ("missing(x) or is.na(g)", [3, 4]),
        ("not missing(g)", [1, 2, 3, 5]),
        ("n in (1, 2 + 2)", [1, 4]),
        ("x in (-2)", [2]),
        *(
            (f"g {form}", [1, 3])
            for form in ("in ('a', \"low dose\")", "%in% c('a', 'Low Dose')", "in [a, ‘low dose’]")
        ),
        ("g not in ('a', 'b')", [3, 5]),
        ("not g in ('a', 'b')", [3, 5]),
        ("g != 'a'", [2, 3, 5]),
        ("'a' == g", [1]),
        ("g==b", [2]),  # as when a shell has taken the quotes
        ('g == "it\'s $5 $6"', [5]),
        ("g == h", [1]),
        ("g != h", [2, 3, 5]),
        ("n == '2'", [2]),
        ("n > '4'", [5]),
        ("day >= '2024-04-03'", [3, 4, 5]),
        ("day >= 2024-04-03", [3, 4, 5]),
        ("'03/04/2024' > day", [1, 2]),
        ("day in ('2 March 2024')", [2]),
        ("smokes", [1, 3]),
        ("not smokes", [2, 5]),
        ("OR or n == 2", [1, 2, 3, 5]),
        ("OR == TRUE", [1, 3, 5]),
        ("body mass > 75 and `body mass` < 85", [4]),
        ("Body_Mass < 55", [1]),
        ("dose != 'refused' and dose > 5", [3, 4]),
        ("code == 12345678901234567892", [2]),
    ],
)
def test_a_condition_keeps_these_rows(condition, rows):
    assert kept(condition) == rows


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("g == 'c'", "no level of g called 'c'.*Choose from: a, b, it's"),
        ("g != 'A'", "Choose from: a, b"),
        ("g in ('a', 'lo dose')", "Did you mean 'low dose'"),
        ("g != 3", "no level of g called '3'"),
        ("x != 'abc'", "no level of x called"),
        ("gg == 'a'", "no column 'gg'"),
        ("x > nn", "no column 'nn'"),
        ("x == nn", "no column 'nn'"),
        ("'x' > 2", "backticks"),
        ("g == 'a' or 'b'", "not compared with a column"),
        ("n == 1 or 2", "neither true nor false"),
        ("x", "neither true nor false"),
        ("x + 1", "neither true nor false"),
        ("g > 'a'", "no order"),
        ("x > '2024-01-01'", "holds numbers"),
        ("g > 1", "is text"),
        ("x != NA", r"missing\(x\)"),
        ("day > 2024", "holds dates"),
        ("day > 15/03/2024", "holds dates"),
        ("day > 'soon'", "not a date"),
        ("dose > 5", "'refused' in row 2"),
        ("x > 1,5", "comma"),
        ("x > 1 000", "operator between"),
        ("g == 'a", "quote at each end"),
        ("g in 'a'", "brackets"),
        ("x >", "missing after"),
        ("x > 1 and", "missing after 'and'"),
        ("x > 1 n < 2", "operator between"),
        ("x > mean(x)", "no function 'mean'"),
        ("__import__('os').getcwd()", "no function"),
        ("(" * 200 + "x > 1" + ")" * 200, "nested"),
    ],
)
def test_a_bad_condition_is_refused(condition, message):
    with pytest.raises(UserError, match=message):
        kept(condition)


def test_random_conditions_agree_with_pandas():
    rng = np.random.default_rng(5)
    frame = pd.DataFrame({"x": rng.integers(0, 9, 200), "z": rng.normal(size=200), "g": rng.choice([*"abcd"], 200)})

    def condition(depth):
        if not depth:
            sign = rng.choice(["<", "<=", "==", "!=", ">", ">="])
            return rng.choice([f"x {sign} 4", f"2 * z {sign} x - 4", "g == 'b'", "g not in ('a', 'c')", "1 < x < 6"])
        form = rng.choice(["{} and {}", "{} or {}", "not {} or {}", "({}) and not ({})"])
        return form.format(condition(depth - 1), condition(depth - 1))

    for text in map(condition, [1, 2, 3] * 20):
        assert (condition_holds(text, read_table(frame)) == frame.eval(text)).all(), text


def test_the_result_counts_the_rows_that_were_kept():
    report = calculate("normal-mean", data=TEXT, y="n", where="x > 0")
    assert report.values["mean"] == pytest.approx(10 / 3)
    assert report.warnings == [
        {
            "code": "where",
            "message": "3 of the 5 rows were kept, where x > 0. That is not known in 1 of the others, which have "
            "missing values.",
        }
    ]


def test_the_rows_kept_decide_what_a_column_holds():
    text = "kind,value\nnote,seen\nnote,unseen\nnote,lost\nsize,1\nsize,4\n"
    assert calculate("normal-mean", data=text, y="value", where="kind == 'size'").values["mean"] == 2.5


def test_the_whole_column_settles_what_the_rows_kept_leave_in_doubt():
    days = calculate("normal-mean", data=TEXT, y="day", where="n in (2, 3)").values["mean"]
    assert days == (np.datetime64("2024-03-18") - np.datetime64("1970-01-01")).astype(int)
    text = 'k,z,y\n1,0.5,"1,250"\n1,0.5,"1,750"\n2,0.5,"2,5"\n'
    assert calculate("normal-mean", data=text, y="y", where="k == 1").values["mean"] == 1.5


def test_a_fault_is_cited_by_its_row_in_the_file():
    text = "k,y\n0,1\n0,2\n1,3\n1,0\n1,x\n1,4\n"
    with pytest.raises(UserError, match=r"'x' in row 5 \(line 6\)"):
        calculate("normal-mean", data=text, y="y", where="k == 1")
    with pytest.raises(UserError, match="in row 4, where y is 0"):
        calculate("regression", data=text, formula="log(y) ~ 1", where="k == 1 and y != 'x'")


def test_a_typed_list_loses_the_same_rows():
    assert calculate("normal-mean", data=TEXT, y=[10, 20, 30, 40, 50], where="n > 3").values["mean"] == 45
    with pytest.raises(UserError, match="3 values for 5 rows"):
        calculate("normal-mean", data=TEXT, y="1 2 3", where="n > 3")


@pytest.mark.parametrize(
    ("name", "fields", "message"),
    [
        ("normal-mean", {"y": "1 2 3"}, "give the data too"),
        ("normal-mean", {"data": TEXT, "y": "n", "where": "n > 9"}, "none of the 5 rows"),
        ("two-by-two", {"data": TEXT, "table": "1 2; 3 4"}, "no field names a column"),
    ],
)
def test_where_is_never_ignored(name, fields, message):
    with pytest.raises(UserError, match=message) as caught:
        calculate(name, **{"where": "n > 1", **fields})
    assert caught.value.field == "where"


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("a/b", [0.5, 1, math.nan]),
        ("-a", [-1, -4, -9]),
        ("2*a", [2, 8, 18]),
        ("(a + b)/2", [1.5, 4, math.nan]),
        ("sqrt(A)", [1, 2, 3]),
        ("a > 2", [0, 1, 1]),
        ("a-b", [7, 8, 9]),  # the column of exactly that name
        ("a - b", [-1, 0, math.nan]),
        ("`a-b` + 1", [8, 9, 10]),
        ("Mass (kg)", [3, 5, 6]),
    ],
)
def test_a_field_takes_an_expression(text, values):
    data = {"a": [1, 4, 9], "b": [2, 4, None], "a-b": [7, 8, 9], "mass (kg)": [3, 5, 6]}
    assert calculate("normal-mean", data=data, y=text).values["mean"] == pytest.approx(np.nanmean(values))


def test_expressions_that_look_alike_stay_apart():
    data = read_table({"a": [2]}).afresh()
    assert [data.numbers(column_for(text, data))[0] for text in ("a*1.5", "a*15")] == [3, 30]


def test_an_expression_must_be_defined_in_each_complete_row():
    with pytest.raises(UserError, match=r"y: 'log\(x\)' is not a finite number in row 2, where x is -2"):
        calculate("normal-mean", data=TEXT, y="log(x)")


def test_a_dot_leaves_out_the_columns_of_an_expression():
    data = {"dead": [1, 3, 6, 8], "alive": [9, 6, 5, 1], "dose": [1, 2, 3, 4]}
    report = calculate("glm", data=data, formula="dead ~ .", family="binomial", trials="dead + alive")
    assert list(report.tables["coefficients"]) == ["Intercept", "dose"]


def test_outcomes_and_groups_may_be_conditions():
    assert calculate("proportion", data=TEXT, y="x > 10").values["estimate"] == 0.5
    report = calculate("two-means", data=TEXT, y="body mass", group="n > 2")
    assert report.tables["difference"]["welch"]["estimate"] == 55 - 80


@pytest.mark.parametrize(
    ("condition", "typed"),
    [
        ("g != 'a'", "\"g != 'a'\""),
        ("g == '$5'", shlex.quote("g == '$5'")),
        ("!(g == 'a')", shlex.quote("!(g == 'a')")),
    ],
)
def test_the_command_quotes_a_condition_readably_where_that_is_safe(condition, typed):
    assert find_calculator("normal-mean").command({"where": condition}).endswith(f"--where {typed}")
