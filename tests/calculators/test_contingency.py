"""Two-way tables, against enumeration in exact arithmetic, SciPy, and R 4.2's fisher.test and chisq.test."""

import math
from fractions import Fraction
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from tui_infer import UserError, calculate
from tui_infer.calculators import find_calculator
from tui_infer.core.contingency import exact_test, network, simulated_test
from tui_infer.report.figures import report_lines
from tui_infer.report.lines import Paper, plain_text

JOB_SATISFACTION = [[1, 3, 10, 6], [2, 3, 10, 7], [1, 6, 14, 12], [0, 1, 9, 11]]  # Agresti's, in R's help


def exact(table):
    *_, last = exact_test(np.array(table))
    assert last.progress == 1
    return last.value


def enumerated(table):
    """Every row but the last is chosen in turn, so the last may be huge."""

    def weights(sizes, left):
        if not sizes:
            yield 1
            return
        for start in product(*(range(min(room, sizes[0]) + 1) for room in left[:-1])):
            if 0 <= (last := sizes[0] - sum(start)) <= left[-1]:
                row = (*start, last)
                ways = math.prod(map(math.comb, left, row))
                yield from (ways * rest for rest in weights(sizes[1:], [a - b for a, b in zip(left, row, strict=True)]))

    table = np.array(table)
    left = table[::-1].cumsum(0)[::-1]
    seen = math.prod(map(math.comb, left[:-1].ravel().tolist(), table[:-1].ravel().tolist()))
    every = [*weights(table.sum(1)[:-1].tolist(), left[0].tolist())]
    return float(Fraction(sum(each for each in every if each * 10**7 <= seen * (10**7 + 1)), sum(every)))


def test_the_exact_test_is_the_sum_over_every_table():
    rng = np.random.default_rng(1)
    for _ in range(60):
        shape = rng.integers(2, 5), rng.integers(2, 6)
        table = rng.multinomial(rng.integers(6, 15), rng.dirichlet(np.ones(math.prod(shape)))).reshape(shape)
        table = table[table.any(1)][:, table.any(0)]
        if min(table.shape) > 1:
            assert exact(table) == pytest.approx(enumerated(table), rel=1e-10), table


@pytest.mark.parametrize(
    "table",
    [
        [[40, 0, 0], [0, 30, 31]],
        [[9, 0, 0], [0, 9, 0], [0, 0, 9]],
        [[3, 3, 3], [3, 3, 3]],
        [[7, 0, 0, 0, 1], [0, 7, 9, 11, 30]],
        [[9, 2, 4], [3 * 10**6, 3 * 10**6 + 7, 10**7]],
        [[3, 0, 1], [0, 4, 1], [10**13, 10**13 + 1, 10**13]],
        [[20, 3], [10**12, 10**12]],
    ],
)
def test_far_tails_ties_and_huge_counts(table):
    assert exact(table) == pytest.approx(enumerated(table), rel=1e-9, abs=0)


def test_beyond_enumeration_it_agrees_with_r():
    assert exact(JOB_SATISFACTION) == pytest.approx(0.7826849389, rel=1e-8)
    wide = [[1, 2, 2, 1, 2, 0, 1], [2, 0, 0, 6, 1, 2, 7], [0, 1, 1, 2, 7, 3, 3], [1, 1, 2, 0, 0, 0, 1]]
    assert exact(wide) == pytest.approx(0.012111749657, rel=1e-8)


def test_a_million_tables_are_within_reach_whatever_their_shape():
    columns = np.arange(1, 1401)  # two cases among them make 980,000 tables
    table = np.array([np.isin(columns, [300, 700]), columns % 250 + 1])
    totals = table.sum(0)
    weights = np.append(np.outer(totals, totals)[np.triu_indices(1400, 1)], totals * (totals - 1) // 2)
    assert exact(table) == pytest.approx(weights[weights <= 52 * 202].sum() / weights.sum(), rel=1e-9)


def test_the_statistics_and_residuals():
    result = calculate("contingency", table=JOB_SATISFACTION)
    for name, p_name, kind in (("pearson", "chi2_p_value", 1), ("deviance", "deviance_p_value", 0)):
        peer = stats.chi2_contingency(JOB_SATISFACTION, lambda_=kind)
        assert (result.values[name], result.values[p_name]) == pytest.approx((peer.statistic, peer.pvalue))
    assert result.values["cramers_v"] == pytest.approx(stats.contingency.association(JOB_SATISFACTION))
    assert result.tables["residuals"]["row 4"]["column 4"] == pytest.approx(1.593638145779)
    assert "below 5 in 8 of 16 cells" in result.notes[0]


def test_simulation_is_near_the_exact_value_and_repeats():
    *_, first = simulated_test(np.array([[3, 1, 5], [2, 6, 0], [1, 2, 4]]), 1)
    assert first.value == pytest.approx(0.0315336959324, abs=4 * math.sqrt(0.03 / first.draws))
    *_, again = simulated_test(np.array([[1, 2, 4], [3, 1, 5], [2, 6, 0]]), 1)
    assert again == first


def test_past_its_reach_it_names_what_it_used(monkeypatch):
    millions = np.array([[1_000_000, 1_001_500, 999_000], [2_000_000, 1_999_000, 2_001_000]])
    peer = stats.chi2_contingency(millions).pvalue
    reports = [*find_calculator("contingency").stream({"table": millions})]
    assert [each.progress for each in reports] == sorted(each.progress for each in reports)
    result = reports[-1]
    assert result.values["p_value"] == pytest.approx(peer, abs=4 * result.values["monte_carlo_se"])
    assert result.progress == 1 and "simulation of 99,999" in result.warnings[0]["message"]
    result = calculate("contingency", table=millions * 1000 - [[0, 1_450_000, 0], [0, 0, 0]])
    assert result.values["p_value"] == result.values["chi2_p_value"]
    monkeypatch.setattr(network, "_BUDGET", 0)
    assert "simulated p ≤ 1e-5" in calculate("contingency", table="20 0 0; 0 20 20").summary


def test_columns_frequencies_and_the_typed_table_agree_whatever_the_labels():
    data = {"class": ["lower", "upper", "upper", "lower", "none", None], "df": [*"abaccb"], "n": [3, 4, 1, 2, 0, 1]}
    short = calculate("contingency", data=data, rows="df", columns="class", frequency="n")
    long = {name: np.repeat(np.array(column, dtype=object), data["n"]) for name, column in data.items()}
    assert calculate("contingency", data=long, rows="df", columns="class").values == short.values
    typed = calculate("contingency", table="3 0 1; 0 0 0; 0 0 4; 2 0 0")
    assert typed.values == short.values and "row 2 and column 2" in typed.warnings[0]["message"]
    assert short.tables["counts"]["df[a]"] == {"class[lower]": 3, "class[upper]": 1}
    assert "df by class   lower   upper\na                 3       1" in plain_text(report_lines(short, Paper(), 15))


def test_a_table_in_proportion_departs_not_at_all():
    values = calculate("contingency", table="3 6 21; 7 14 49").values
    assert (values["pearson"], values["deviance"], values["p_value"]) == (0, 0, pytest.approx(1))


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"table": "1 2 3"}, "table: at least 2 rows.*';'"),
        ({"table": "1 0; 2 0"}, "at least 2 columns"),
        ({"table": "1 2.5; 3 4"}, "whole number"),
        ({"table": "18 2 20; 11 9 20; 29 11 40"}, "totals of the others"),
        ({"table": "1 2; 3 4", "frequency": "1 2"}, "frequency: this has no use"),
        ({"data": "cars", "rows": "speed"}, "columns: name two columns"),
        ({"data": "cars", "rows": "speed", "columns": "speed"}, "gives the rows too"),
        (
            {"data": {"a": range(3000), "b": [0, 1] * 1500}, "rows": "a", "columns": "b"},
            "rows: the table is 3,000 by 2",
        ),
    ],
)
def test_bad_input_names_its_cause(fields, said):
    with pytest.raises(UserError, match=said):
        calculate("contingency", **fields)


EYES = {
    "R's CSV": '"","fair","dark"\n"blue",30,10\n"brown",5,25',
    "spreadsheet": "eye\tfair\tdark\tTotal\nblue\t30\t10\t40\nbrown\t5\t25\t30\nTotal\t35\t35\t70",
    "R's print": "      fair dark\nblue    30   10\nbrown    5   25",
}


@pytest.mark.parametrize(
    "fields",
    [
        *({"table": text} for text in EYES.values()),
        {"table": pd.DataFrame({"fair": [30, 5], "dark": [10, 25]}, index=["blue", "brown"])},
        {"data": EYES["R's CSV"], "cells": "fair, dark"},
    ],
)
def test_a_table_keeps_its_labels(fields):
    result = calculate("contingency", **fields)
    assert result.tables["counts"]["row brown"] == {"column fair": 5, "column dark": 25}
    assert "at row blue, column fair, with 30 observed and 20 expected" in result.summary


def test_a_label_of_two_words_is_not_taken_for_a_corner():
    result = calculate("contingency", table="very fair dark\nblue 30 10\nbrown 5 25")
    assert result.tables["counts"]["row blue"] == {"column 1": 30, "column 2": 10}


def test_columns_of_counts_are_added_up_by_their_rows_labels():
    data = {"g": ["z", "a", "z", "a"], "yes": [1, 2, 3, None], "no": [4, 5, 6, 7], "n": [1, 1, 2, 1]}
    result = calculate("contingency", data=data, rows="g", cells="yes no", frequency="n")
    assert [[*row.values()] for row in result.tables["counts"].values()] == [[7, 16], [2, 5]]
    assert "1 row was left out" in str(result)
