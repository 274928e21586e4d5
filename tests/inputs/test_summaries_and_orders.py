"""Summaries in a column's expression, and a chosen order of levels."""

import numpy as np
import pytest

from tui_infer import UserError, calculate

DATA = {"x": [-9, 2, 4, 7, None, 50], "y": [2, 1, 5, 6, 3, 0], "n": [2, 1, 3, 1, 1, 1], "g": [*"lmhlmh"]}
X, Y = np.array([-9, -9, 2, 4, 4, 4, 7]), np.array([2, 2, 1, 5, 5, 5, 6])  # the rows that count


@pytest.mark.parametrize(
    ("term", "centre", "unit"),
    [
        ("I(x - mean(x))", X.mean(), 1),
        ("I((x - median(x))/sd(x))", 4, X.std(ddof=1)),
        ("scale(x)", X.mean(), X.std(ddof=1)),
        ("I(-scale(2 - x))", X.mean(), X.std(ddof=1)),
        ("I(x/mean(abs(x - mean(x))))", 0, abs(X - X.mean()).mean()),
        ("I(x - mean(x > median(x)))", 1 / 7, 1),
    ],
)
def test_a_summary_is_of_the_rows_that_count_and_holds_at_a_new_case(term, centre, unit):
    result = calculate("regression", data=DATA, formula=f"y ~ {term}", where="y > 0", frequency="n", predict="x=3")
    estimates = [row["estimate"] for row in result.tables["coefficients"].values()]
    assert estimates == pytest.approx(np.polyfit((X - centre) / unit, Y, 1)[::-1])
    assert result.values["predict"] == pytest.approx(np.polyval(np.polyfit(X, Y, 1), 3))


def test_a_bootstrap_refuses_a_scale_that_would_not_follow_its_resamples():
    with pytest.raises(UserError, match="no function 'scale'"):
        calculate("bootstrap", data=DATA, statistic="mean(scale(y)^3)")


def test_a_field_takes_a_summary():
    assert calculate("normal-mean", data=DATA, y="scale(y)").values["sd"] == pytest.approx(1)
    assert calculate("proportion", data=DATA, y="y > median(y)").values["estimate"] == 0.5


@pytest.mark.parametrize("term", ["factor(g, levels=c('l', 'm', 'h'))", "C(g, levels=['l', 'm', 'absent', 'h'])"])
def test_levels_come_in_the_order_listed(term):
    result = calculate("regression", data=DATA, formula=f"y ~ {term}", compare="g")
    estimates = {name: row["estimate"] for name, row in result.tables["coefficients"].items()}
    assert list(estimates.values()) == pytest.approx([4, -2, -1.5])
    assert list(estimates) == ["Intercept", "g[T.m]", "g[T.h]"]
    assert list(result.tables["pairs"]) == ["m - l", "h - l", "h - m"]


@pytest.mark.parametrize(
    ("fields", "fault"),
    [
        ({"formula": "y ~ x", "where": "x > mean(x)"}, "where: .*rows to be settled"),
        ({"formula": "y ~ I(x - mean(x, na.rm=TRUE))"}, "takes one column"),
        ({"formula": "y ~ I(x - mean())"}, "takes a column"),
        ({"formula": "y ~ scale(x)", "where": "x == 2"}, "sd needs at least 2"),
        ({"formula": "y ~ scale(0*x)"}, "not a finite number"),
        ({"formula": f"y ~ {'scale(' * 21}x{')' * 21}"}, "may have 20 summaries"),
        ({"formula": "y ~ factor(g, levels=c('l', 'm', 'hh'))"}, "'h', which is not in levels"),
        ({"formula": "y ~ factor(g, levels=c('l', 'm', 'h'), ordered=TRUE)"}, "nothing more"),
        ({"formula": "y ~ factor(g, levels=)"}, "list all the levels"),
    ],
)
def test_a_fault_is_named(fields, fault):
    with pytest.raises(UserError, match=fault):
        calculate("regression", data=DATA, **fields)
