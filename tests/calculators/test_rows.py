"""In every calculator that has them, `where` is the file cut by hand and `frequency` is the expanded table."""

import re

import numpy as np
import pytest

from tui_infer import calculate
from tui_infer.calculators import calculator_purposes, find_calculator
from tui_infer.errors import UserError
from tui_infer.inputs.fields import Numbers
from tui_infer.inputs.sources import read_table
from tui_infer.inputs.typed import read_numbers

_RNG = np.random.default_rng(15)
_X = _RNG.uniform(1, 5, 24).round(2)
TABLE = {
    "x": _X,
    "z": (2 + _X + _RNG.standard_t(3, 24)).round(2),
    "t": _RNG.gamma(3, size=24).round(2),
    "p": _RNG.beta(3, 4, 24).round(3),
    "k": _RNG.negative_binomial(2, 0.4, 24),
    "seen": np.resize([1, 1, 0, 1], 24),
    "g": np.resize(["a", "b"], 24),
    "s": np.resize(["u", "v", "w"], 24),
    "cured": _RNG.choice(["no", "yes"], 24),
    "later": _RNG.choice(["no", "yes"], 24),
    "gappy": np.where(np.arange(24) % 7 == 3, np.nan, _RNG.normal(size=24).round(2)),
}
_TWO_BY_TWO = {"group": "g", "outcome": "cured", "event": "no"}
_FAMILIES = {"z": "normal logistic cauchy uniform t", "t": "lognormal exponential gamma weibull chi2", "p": "beta"}
_FAMILIES |= {"k": "poisson negative-binomial", "seen": "bernoulli"}
# Beside each calculator's own example, where that has columns.
CASES = {
    "normal-mean": [{"y": "gappy"}, {"y": "log(t)", "sigma": 1, "prior-mean": 0, "prior-var": 4}],
    "two-means": [{"y": "gappy", "group": "g"}, {"first": "x", "second": "gappy"}],
    "proportion": [{"y": "s", "event": "v", "null": 0.3}, {"y": "gappy > 0"}],
    "rate": [{"waits": "t", "null": 1}, {"counts": "k", "exposure": "abs(gappy) + 1"}, {"counts": "k", "exposure": 2}],
    "two-by-two": [_TWO_BY_TWO, {"group": "g", "cells": "k, seen + 1"}],
    "stratified": [_TWO_BY_TWO | {"stratum": "s"}],
    "matched-pairs": [{"first": "cured", "second": "later"}],
    "poisson-fit": [{"counts": "seen"}],
    "contingency": [{"rows": "s", "columns": "cured"}],
    "fit": [
        *({"y": y, "family": family} for y, families in _FAMILIES.items() for family in families.split()),
        {"y": "gappy", "family": "logistic", "null": "scale=1", "rstar": "yes"},
        {"y": "t", "family": "weibull", "status": "seen", "derive": "m = scale*log(2)^(1/shape)"},
        {"y": "k", "logpdf": "y*(a + b*x) - exp(a + b*x) - lfactorial(y)", "start": "a=0, b=0", "rstar": "yes"},
        {"y": "z", "logpdf": "-abs(y - m)/b - log(2b)", "start": "m=1, b=1"},
    ],
    "bayes": [{"y": "gappy", "family": "normal", "prior": "mean ~ normal(0, 3); sd ~ gamma(2, 1)"}],
    "nonlinear": [{"formula": "z ~ a*x^b + d*(g == 'b') + offset(gappy)", "start": "a=1, b=1, d=0"}],
    "robust": [{"formula": "z ~ poly(x, 2) + s + offset(gappy)"}, {"formula": "z ~ 1"}],
    "regression": [{"formula": "z ~ poly(x, 2) + relevel(s, ref='v') + gappy", "weights": "t"}],
    "glm": [
        {"formula": "cured ~ x + gappy", "family": "binomial"},
        {"formula": "k ~ s + x", "family": "quasipoisson", "exposure": "t"},
        {"formula": "cured ~ x + gappy", "family": "binomial", "strata": "g"},
    ],
    "survival": [
        {"formula": "t ~ x + gappy", "status": "seen", "strata": "g"},
        {"formula": "t ~ s", "status": "seen", "model": "lognormal"},
    ],
}


def example_of(calculator):
    """Its worked example as a table and the fields that name its columns; None if it has no rows."""
    fields = dict(calculator.example)
    if "data" in fields:
        table = read_table(fields.pop("data"))
        return dict(zip(table.names, np.array(table.preview(60)).T, strict=True)), fields
    lists = [each.name for each in calculator.fields if isinstance(each, Numbers) and each.name in fields]
    columns = {name: read_numbers(fields[name]) for name in lists}
    return (columns, fields | {name: name for name in lists}) if len({*map(len, columns.values())}) == 1 else None


def jobs(field):
    for name in calculator_purposes():
        calculator = find_calculator(name)
        if field in [each.name for each in calculator.fields]:
            found = [*filter(None, [example_of(calculator)]), *((TABLE, fields) for fields in CASES.get(name, []))]
            assert found, f"{name} has {field}, so give it a case"
            for at, (table, fields) in enumerate(found):
                yield pytest.param(
                    name, table, {key: x for key, x in fields.items() if key != field}, id=f"{name}-{at}"
                )


def as_text(table, rows):
    cells = np.column_stack([np.asarray(column).astype(str) for column in table.values()])
    return "".join(",".join(f'"{cell}"' for cell in row) + "\n" for row in [table, *cells[rows]])


def figures(report):
    tables = report.tables.items()
    cells = {(name, row, key): x for name, table in tables for row, each in table.items() for key, x in each.items()}
    return {**report.values, **cells}


def codes(report):
    return sorted({each["code"] for each in report.warnings} - {"where"})


@pytest.mark.parametrize(("name", "table", "fields"), list(jobs("where")))
def test_where_is_the_file_cut_by_hand(name, table, fields):
    """The rows left out include one of words, which would spoil the numbers and add a level to each factor."""
    size = len(next(iter(table.values())))
    batch = np.append(np.random.default_rng(size).permutation(np.resize(["a", "b", "a", "c", "NA", "b"], size)), "c")
    table = {key: np.append(np.asarray(x).astype(str), "spoilt") for key, x in table.items()} | {"batch": batch}
    kept = np.isin(batch, ["a", "b"])
    whole = calculate(name, data=as_text(table, slice(None)), where="batch != 'c'", **fields)
    cut = calculate(name, data=as_text(table, kept), **fields)
    np.testing.assert_equal(figures(whole), figures(cut))
    assert (whole.summary, codes(whole)) == (cut.summary, codes(cut))
    assert any(each["message"].startswith(f"{kept.sum()} of the {size + 1} rows") for each in whole.warnings)


@pytest.mark.parametrize(("name", "table", "fields"), list(jobs("frequency")))
def test_frequency_is_the_expanded_table(name, table, fields):
    size = len(next(iter(table.values())))
    times = np.random.default_rng(size).permutation(np.resize([1, 4, 0, 2, 1, 3], size))
    short = calculate(name, data=as_text(table | {"times": times}, slice(None)), frequency="times", **fields)
    long = calculate(name, data=as_text(table, np.repeat(np.arange(size), times)), **fields)
    if "reps" in [each.name for each in find_calculator(name).fields]:  # the random draws differ
        assert short.values["estimate"] == pytest.approx(long.values["estimate"])
        return
    assert figures(short) == pytest.approx(figures(long), rel=2e-6, abs=1e-9, nan_ok=True)
    assert (short.summary, codes(short)) == (long.summary, codes(long))
    captions = [[plot.caption for plot in each.plots() if "row" not in plot.caption.lower()] for each in (short, long)]
    assert captions[0] == captions[1]


@pytest.mark.parametrize(
    ("name", "fields", "key"),
    [
        ("normal-mean", {"y": "z"}, "se"),
        ("fit", {"y": "t", "family": "weibull"}, ("parameters", "shape", "sandwich_se")),
        ("fit", {"y": "z", "logpdf": "-log(s) - log(1 + ((y-m)/s)^2)", "start": "m=1,s=1"}, ("parameters", "m", "se")),
        ("bayes", {"y": "t", "family": "gamma", "prior": "jeffreys"}, ("parameters", "shape", "sd")),
        ("nonlinear", {"formula": "z ~ a*x^b", "start": "a=1, b=1"}, ("coefficients", "b", "se")),
        ("robust", {"formula": "z ~ x"}, ("coefficients", "x", "se")),
    ],
)
def test_errors_fall_as_the_root_of_frequencies_too_large_to_expand(name, fields, key):
    few, many = (calculate(name, data=TABLE, frequency=f"(k + 1) * {times}", **fields) for times in (10**5, 10**9))
    assert many.values["n"] == (TABLE["k"] + 1).sum() * 10**9
    assert figures(many)[key] == pytest.approx(figures(few)[key] / 100, rel=1e-3)
    assert many.plots()


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"frequency": "1 -2 3"}, "value 2 is -2"),
        ({"frequency": "1 2.5 3"}, "whole number"),
        ({"frequency": "0 0 0"}, "every frequency is 0"),
        ({"frequency": "1 2"}, "3 values for 2 frequencies"),
        ({"frequency": "1e15 1 1"}, "the limit is"),
        ({"frequency": "1 0 0"}, "at least 2"),
        ({"frequency": "1 2", "data": "cars", "y": "dist"}, "the data have 50 rows"),
    ],
)
def test_bad_frequencies_are_refused(fields, message):
    with pytest.raises(UserError, match=message):
        calculate("normal-mean", **{"y": "4 5 7", **fields})


def test_typed_lists_take_frequencies():
    assert calculate("normal-mean", y="1 NA 5 9 3", frequency="3 2 1 0 NA").values["mean"] == 2
    assert calculate("proportion", y="no yes maybe", frequency="6 2 0").values["estimate"] == 0.25


def test_a_dot_leaves_out_the_frequencies():
    report = calculate("robust", data={name: TABLE[name] for name in "zxk"}, formula="z ~ .", frequency="k")
    assert list(report.tables["coefficients"]) == ["Intercept", "x"]


LONG = {"id": [*"abcdab", *"cef"], "when": [*["pre"] * 4, *["post"] * 5], "y": [1, 2, 4, 9, 2, 5, 9, 7, None]}


def test_an_id_pairs_rows_and_counts_those_with_no_partner():
    report = calculate("two-means", data=LONG, y="y", group="when", id="id")
    assert report.tables == calculate("two-means", first="2 5 9", second="1 2 4", paired=True).tables
    assert "'post' less 'pre'" in report.summary
    assert [each["message"] for each in report.warnings] == [
        "2 rows have no partner in the other group, and no part in the result: id 'd' and 'e'.",
        "1 row was left out for missing values.",
    ]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"data": LONG | {"id": [*"aacdabcef"]}}, "'a' has 2 rows in 'pre'"),
        ({"frequency": [1, 1, 1, 1, 3, 1, 1, 1, 1]}, "'a' has 3 rows in 'post'"),
        ({"data": LONG | {"id": [*"abcdefghi"]}}, "at least 2 complete pairs"),
        ({"id": None, "paired": True}, "name the column that pairs"),
    ],
)
def test_rows_that_do_not_pair_are_refused(fields, message):
    with pytest.raises(UserError, match=message) as caught:
        calculate("two-means", **{"data": LONG, "y": "y", "group": "when", "id": "id", **fields})
    assert caught.value.field == "id"


def test_an_offset_is_taken_from_the_response():
    with_offset, less = (calculate("robust", data=TABLE, formula=each) for each in ("z ~ x + offset(t)", "z - t ~ x"))
    assert with_offset.tables == less.tables


def test_a_curve_may_hold_a_comparison():
    """R: nls(rate ~ (top + d*(state == "treated"))*conc/(half + conc), Puromycin)."""
    formula = "rate ~ (top + d*(state == 'treated'))*conc/(half + conc)"
    report = calculate("nonlinear", data="puromycin", formula=formula, start="top=200, d=0, half=0.05")
    assert report.tables["coefficients"]["d"]["estimate"] == pytest.approx(42.026, abs=1e-3)
    with pytest.raises(UserError, match="only columns"):
        calculate("nonlinear", data="puromycin", formula="rate ~ top*(conc > half)", start="top=200, half=0.05")


def test_gee_takes_an_offset():
    """R: geepack's geeglm, with the same formula and an exchangeable correlation."""
    fields = {"cluster": "subject", "family": "poisson", "correlation": "exchangeable"}
    report = calculate("gee", data="epilepsy", formula="seizures ~ treatment + offset(log(base))", **fields)
    row = report.tables["coefficients"]["treatment[T.progabide]"]
    assert (row["estimate"], row["sandwich_se"]) == pytest.approx((-0.1016016705, 0.2133654512))


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        ("gee", {"formula": "cured ~ x", "family": "binomial", "cluster": "k"}),
        ("proportion", {"y": "cured"}),
        ("two-by-two", {"group": "g", "outcome": "cured"}),
        ("stratified", {"group": "g", "outcome": "cured", "stratum": "s"}),
        ("matched-pairs", {"first": "cured", "second": "later"}),
    ],
)
def test_an_event_is_the_label_coded_as_one_and_the_result_says_so(name, fields):
    coded = TABLE | {key: (TABLE[key] == "no").astype(int) for key in ("cured", "later")}
    report = calculate(name, data=TABLE, event="No", **fields)
    assert figures(report) == pytest.approx(figures(calculate(name, data=coded, **fields)), nan_ok=True)
    assert re.search(r"(cured = |odds of |success is ')no\b", report.summary)
    with pytest.raises(UserError, match="Choose from: no, yes"):
        calculate(name, data=TABLE, event="maybe", **fields)
