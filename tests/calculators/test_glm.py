"""`glm`, `gee` and `robust` as a user calls them. Figures are from R 4.2, with MASS, car, brglm2 and geepack."""

import subprocess
import sys

import numpy as np
import pytest

from tui_infer import calculate
from tui_infer.calculators.catalogue.glm import glm
from tui_infer.errors import UserError
from tui_infer.inputs.sources import read_table

ENDOMETRIAL = {"data": "endometrial", "formula": "HG ~ NV + PI + EH", "family": "binomial"}
SMALL = {"x": [0, 1, 2, 3, 4, 5], "y": [0, 1, 0, 1, 1, 1], "n": [2, 3, 1, 4, 2, 1], "id": list("aabbcc")}


def column(result, name, table="coefficients"):
    return [row[name] for row in result.tables[table].values()]


def codes(result):
    return [warning["code"] for warning in result.warnings]


def columns_of(name):
    table = read_table(name)
    words = {each: table.factor(each) for each in table.names if not table.is_numeric(each)}
    numbers = {each: table.numbers(each) for each in table.names if each not in words}
    return numbers | {each: np.array(factor.levels)[factor.codes] for each, factor in words.items()}


def test_quasi_poisson_with_exposure():
    result = calculate(
        "glm", data="ships", formula="incidents ~ type + period", family="quasipoisson", exposure="service"
    )
    expected = [0.0335356506941, 0.0124037708057, 0.00943297363094, 0.0581765281563, 0.015965805677]
    row = result.tables["coefficients"]["period"]
    assert [row[key] for key in ("estimate", "se", "lower", "upper", "sandwich_se")] == pytest.approx(
        expected, rel=1e-8
    )
    assert (result.values["dispersion"], result.values["df"]) == pytest.approx((2.78345260098, 28))
    assert "where type is B and not A" in result.summary


def test_grouped_binomial_as_counts_or_proportions():
    data = columns_of("menarche")
    for response in ("reached", "I(reached / total)"):
        result = calculate("glm", data=data, formula=f"{response} ~ age", family="binomial", trials="total")
        assert column(result, "lower") == pytest.approx([-22.786557464, 1.52009916625], rel=1e-8)
        assert result.values["deviance"] == pytest.approx(26.7034516358)
        assert "multiplied by 5.114 for each unit of age" in result.summary


@pytest.mark.parametrize(
    ("family", "statistics", "p_values"),
    [
        ("poisson", [21.28863333, 76.1054634, 41.175804461], [3.9506716033e-6, 2.9778896578e-17, 1.1449530209e-9]),
        (
            "quasipoisson",
            [6.4703472533, 11.5655328465, 6.2573709916],
            [0.014557726625, 9.1968894868e-5, 0.004058825692],
        ),
    ],
)
def test_terms_are_tested_given_those_that_do_not_contain_them(family, statistics, p_values):
    data = {name: values[4:] for name, values in columns_of("warpbreaks").items()}
    result = calculate("glm", data=data, formula="breaks ~ wool * tension", family=family)
    assert column(result, "statistic", "terms") == pytest.approx(statistics)
    assert column(result, "p_value", "terms") == pytest.approx(p_values, rel=1e-6, abs=0)
    assert ("overdispersion" in codes(result)) == ("fit_p_value" in result.values) == (family == "poisson")


def test_separation_and_firths_cure():
    result = calculate("glm", **ENDOMETRIAL)
    assert column(result, "estimate") == pytest.approx([4.30451778306, np.inf, -0.0421834032568, -2.90260561378])
    assert codes(result) == ["infinite-estimate"]
    assert "fit_p_value" not in result.values
    reduced = calculate("glm", **ENDOMETRIAL, method="firth")
    assert column(reduced, "estimate") == pytest.approx([3.77455971365, 2.9292733532, -0.0347517598704, -2.60416392529])
    assert column(reduced, "se") == pytest.approx([1.48869166344, 1.55076372945, 0.0395781473478, 0.776017642502])


def test_the_log_link_needs_no_start_and_a_boundary_is_announced():
    data = {"x": range(10), "y": [0, 0, 1, 0, 1, 1, 1, 1, 0, 1]}
    result = calculate("glm", data=data, formula="y ~ x", family="binomial", link="log")
    assert column(result, "estimate") == pytest.approx([-0.9615828386, 0.08999612014])
    assert not result.warnings
    assert codes(calculate("glm", data=SMALL, formula="y ~ x", family="binomial", link="log")) == ["boundary"]


def test_rows_and_columns_left_out_are_counted():
    data = {"x": [0, 1, 2, 3, np.nan, 5, 6], "y": [1, 0, 2, 5, 1, 4, 3], "t": [1, 0, 1, 2, 1, np.nan, 2]}
    result = calculate("glm", data=data, formula="y ~ . + I(2 * x)", family="poisson", exposure="t")
    assert codes(result) == ["aliased", "zero-weight", "missing"]
    assert "2 rows" in result.warnings[-1]["message"]
    assert (result.values["n"], list(result.tables["coefficients"])) == (4, ["Intercept", "x"])


def test_a_long_fit_gives_its_estimates_before_its_limits():
    rng = np.random.default_rng(1)
    data = {"x": rng.normal(size=15_000), "y": rng.integers(0, 2, 15_000)}
    opening, first, *_, last = glm.stream({"data": data, "formula": "y ~ x", "family": "binomial"})
    assert opening.progress < first.progress < last.progress == 1
    assert column(first, "estimate") == column(last, "estimate")
    assert np.isnan(column(first, "lower")).all()
    assert np.isfinite(column(last, "lower")).all()


def test_even_a_separated_fit_leaves_scipys_optimisers_unloaded():
    script = (
        f"import sys, tui_infer; tui_infer.calculate('glm', **{ENDOMETRIAL}); exit('scipy.optimize' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@pytest.mark.parametrize(
    ("correlation", "estimates", "errors", "rho"),
    [
        (
            "exchangeable",
            [1.29097581, -0.236942858, 0.0217428182],
            [0.145643812, 0.189537847, 0.00110042103],
            0.40802426,
        ),
        ("ar1", [1.29519281, -0.28762793, 0.0221635232], [0.145284498, 0.188471754, 0.00108382199], 0.56539906),
    ],
)
def test_gee_with_gaps_agrees_with_geepack(correlation, estimates, errors, rho):
    data = columns_of("epilepsy")
    gaps = ((data["subject"] % 3 == 0) & (data["period"] == 2)) | ((data["subject"] % 5 == 0) & (data["period"] == 4))
    order = np.random.default_rng(0).permutation(np.flatnonzero(~gaps))
    data = {name: values[order] for name, values in data.items()}
    fields = {"family": "poisson", "cluster": "subject", "correlation": correlation, "time": "period"}
    result = calculate("gee", data=data, formula="seizures ~ treatment + base", **fields)
    assert column(result, "estimate") == pytest.approx(estimates)
    assert column(result, "sandwich_se") == pytest.approx(errors)
    assert result.values["correlation"] == pytest.approx(rho)


def test_gee_reports_an_infinite_estimate():
    data = {**SMALL, "x": [0, 0, 0, 0, 1, 1]}
    result = calculate("gee", data=data, formula="y ~ x", family="binomial", cluster="id")
    assert column(result, "estimate") == [0, np.inf]
    assert codes(result) == ["infinite-estimate", "singular-sandwich"]


def test_robust_agrees_with_rlm():
    result = calculate("robust", data="stackloss", formula="loss ~ air + temperature + acid")
    assert column(result, "estimate") == pytest.approx(
        [-41.0264853733, 0.829385770254, 0.926059415549, -0.127846317965]
    )
    assert result.values["scale"] == pytest.approx(2.44048904599)


def test_robust_says_when_it_has_no_errors():
    exact = calculate("robust", data={"x": range(9), "y": [5, 7, 9, 11, 60, 15, 17, 19, 21]}, formula="y ~ x")
    assert codes(exact) == ["boundary"]
    loose = calculate("robust", data={"g": list("aaaaaabb"), "y": [1, 2, 3, 2, 1, 2.5, 0, 50]}, formula="y ~ g")
    assert codes(loose) == ["non-regular"]
    assert np.isnan(column(loose, "se")).tolist() == [False, True]


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        ("glm", ENDOMETRIAL),
        ("glm", {**ENDOMETRIAL, "method": "firth", "link": "probit"}),
        ("glm", {"formula": "y ~ x", "family": "binomial", "link": "identity"}),
        ("glm", {"formula": "n ~ x", "family": "gamma"}),
        ("glm", {"formula": "I(0 * y) ~ 1", "family": "poisson"}),
        ("gee", {"formula": "y ~ x", "family": "poisson", "exposure": "n", "cluster": "id"}),
        ("robust", {"formula": "n ~ x"}),
        ("robust", {"formula": "n ~ 1"}),
    ],
)
def test_every_result_has_captioned_plots(name, fields):
    plots = calculate(name, **{"data": SMALL, **fields}).plots()
    assert plots
    for plot in plots:
        assert "undefined" not in plot.caption
        assert any(mark.segments().size for mark in plot.marks)


@pytest.mark.parametrize(
    ("name", "fields", "field", "words"),
    [
        ("glm", {"formula": "n ~ x", "family": "binomial"}, "formula", "is 2 in row 1.*give the trials"),
        ("glm", {"formula": "n ~ x", "family": "binomial", "trials": 3}, "trials", "is 4 in row 4"),
        ("glm", {"family": "binomial", "trials": 2.5}, "trials", "2.5 is not a whole"),
        ("glm", {"family": "binomial", "trials": "1 2"}, "trials", "2 for 6 rows"),
        ("glm", {"family": "binomial", "exposure": "n"}, "exposure", "as the trials"),
        ("glm", {"family": "poisson", "trials": "n"}, "trials", "as the exposure"),
        ("glm", {"formula": "n ~ y", "family": "poisson", "exposure": "x"}, "exposure", "impossible with exposure 0"),
        ("glm", {"formula": "I(n / 2) ~ x", "family": "poisson"}, "formula", "1.5 in row 2.*quasipoisson"),
        ("glm", {"formula": "I(-n) ~ x", "family": "poisson"}, "formula", "negative"),
        ("glm", {"family": "gamma"}, "formula", "is 0 in row 1"),
        ("glm", {"family": "poisson", "link": "logit"}, "link", "log, identity"),
        ("glm", {"formula": "n ~ 0 + I(x - 2)", "family": "gamma"}, "link", "Add an intercept"),
        ("glm", {"method": "firth"}, "method", "binomial and poisson"),
        ("glm", {"formula": "y ~ C(x)"}, "data", "at least 7 rows"),
        ("gee", {"cluster": "id", "correlation": "ar1"}, "time", "name the column"),
        ("gee", {"cluster": "id", "correlation": "ar1", "time": "y"}, "time", "two rows at time 1"),
        ("gee", {"data": {**SMALL, "id": [1] * 6}, "cluster": "id"}, "cluster", "at least 2"),
        ("robust", {"formula": "y ~ C(x)"}, "data", "at least 7 rows"),
    ],
)
def test_bad_input_is_refused_plainly(name, fields, field, words):
    with pytest.raises(UserError, match=words) as refusal:
        calculate(name, **{"data": SMALL, "formula": "y ~ x", **fields})
    assert refusal.value.field == field


@pytest.mark.parametrize(("name", "fields"), [("glm", {}), ("gee", {"cluster": "id", "correlation": "exchangeable"})])
def test_a_gaussian_response_keeps_its_digits_far_from_zero(name, fields):
    x = np.arange(30)
    y = np.round(64 * (x / 3 + np.sin(7 * x))) / 64
    near, far = (
        calculate(name, data={"x": x, "y": y + origin, "id": x // 3}, formula="y ~ x", **fields) for origin in (0, 1e12)
    )
    assert far.values == pytest.approx(near.values, rel=1e-9)
    assert far.tables["coefficients"]["x"] == pytest.approx(near.tables["coefficients"]["x"], rel=1e-9)
    for figure in ("estimate", "lower", "upper"):
        assert column(far, figure)[0] - 1e12 == pytest.approx(column(near, figure)[0], abs=1e-3)


def test_a_line_far_from_zero_is_still_seen_to_be_exact():
    assert calculate("glm", data={"x": range(9), "y": 1e9 + np.arange(9) / 10}, formula="y ~ x").values["pearson"] == 0


def test_dates_as_times_count_in_days():
    fields = {"formula": "y ~ x", "cluster": "id", "correlation": "ar1", "time": "day"}
    days = [1, 2, 4, 5, 6, 9]
    dated = calculate("gee", data=SMALL | {"day": [f"2020-01-0{day}" for day in days]}, **fields)
    assert dated.tables == calculate("gee", data=SMALL | {"day": days}, **fields).tables
