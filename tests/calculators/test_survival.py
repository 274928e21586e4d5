"""`survival`. Figures are from R 4.2's survival package, or from the likelihood as it is defined."""

import numpy as np
import pytest
from scipy.stats import chi2

from support.lifetimes import efron, highest
from tui_infer import calculate
from tui_infer.errors import UserError

LEUKAEMIA = {"data": "leukaemia", "formula": "weeks ~ treatment", "status": "relapsed"}
LUNG = {"data": "lung", "status": "died"}
MOTORETTES = {"data": "motorettes", "status": "failed"}
MODELS = ("cox", "weibull", "lognormal")


def column(result, key, table="coefficients"):
    return [row[key] for row in result.tables[table].values()]


def codes(result):
    return [notice["code"] for notice in result.warnings]


def sample(seed, n=40):
    rng = np.random.default_rng(seed)
    x, g = rng.normal(size=n), rng.choice(list("abc"), n)
    return {"t": np.ceil(5 * rng.exponential(np.exp(-x / 2))), "e": 1 * (rng.random(n) < 0.8), "x": x, "g": g}


def fit(data, formula="t ~ x + g", **fields):
    return calculate("survival", data=data, formula=formula, status="e", **fields)


def test_two_groups():
    result = calculate("survival", **LEUKAEMIA, times="10 40")
    row = result.tables["coefficients"]["treatment[T.control]"]
    assert list(row.values())[:4] == pytest.approx([1.57212514883, 0.412396717709, 0.795059370304, 2.43083310798])
    assert column(result, "lower", "ratios") == pytest.approx([np.exp(0.795059370304)])
    assert (result.values["loglik"], result.values["logrank_statistic"]) == pytest.approx(
        (-85.0084245774, 16.7929409892)
    )
    assert column(result, "median", "groups") == [23, 8]
    assert (column(result, "median_lower", "groups"), column(result, "median_upper", "groups")) == (
        [13, 4],
        [np.inf, 11],
    )
    curve = result.tables["survival"]
    assert list(curve["6-MP at 10"].values()) == pytest.approx([15, 0.7529411765, 0.096349653, 0.50319951, 0.88936184])
    assert np.isnan(curve["6-MP at 40"]["estimate"])
    assert curve["control at 40"]["estimate"] == 0
    assert "6-MP: 21, 15, 8, 4" in result.plots()[0].caption


def test_strata():
    result = calculate("survival", **LEUKAEMIA, strata="pair")
    assert (result.values["logrank_statistic"], *column(result, "estimate")) == pytest.approx((75 / 7, np.log(6)))


def test_terms_proportionality_and_against():
    result = calculate("survival", **LUNG, formula="days ~ age + sex + C(ecog)", against="~ age + sex")
    assert column(result, "statistic", "terms") == pytest.approx([1.3619224903, 11.0847929233, 16.9904937048])
    drifts = column(result, "statistic", "proportionality")
    assert drifts == pytest.approx([0.16322458248, 2.40642606269, 5.64986362942, 7.7767313881])
    assert (result.values["comparison_statistic"], result.values["comparison_df"]) == pytest.approx((16.9904937048, 3))
    assert (result.values["n"], codes(result)) == (227, ["missing"])
    groups = calculate("survival", **LUNG, formula="days ~ C(ecog)")
    assert (groups.values["logrank_statistic"], groups.values["logrank_df"]) == pytest.approx((21.962131682, 3))


def test_crossing_hazards_are_warned_of():
    quantiles = -np.log(np.linspace(0.01, 0.99, 60))
    data = {"t": np.append(quantiles**3, quantiles**0.5), "e": np.ones(120), "x": np.repeat([0, 1], 60)}
    assert codes(fit(data, "t ~ x")) == ["not-proportional"]


def test_parametric_models():
    weibull = calculate("survival", **MOTORETTES, formula="hours ~ temperature", model="weibull", derive="k = 1/scale")
    assert column(weibull, "estimate") == pytest.approx([16.3185193824, -0.0453070534788])
    assert column(weibull, "se") == pytest.approx([0.622963863426, 0.00318582106052])
    assert (weibull.values["scale"], weibull.values["aic"]) == pytest.approx((0.334325271131, 2 * 150.365061177))
    assert weibull.tables["derived"]["k"]["upper"] == pytest.approx(1 / weibull.values["scale_lower"])
    lognormal = calculate("survival", **LUNG, formula="days ~ age + sex", model="lognormal")
    assert column(lognormal, "se") == pytest.approx([0.532375019395, 0.0083882388284, 0.155152235424])
    assert (lognormal.values["scale"], lognormal.values["loglik"]) == pytest.approx((1.05267589008, -1158.75014259))


def test_one_curve_and_a_median_on_a_flat_stretch():
    result = fit({"t": [1, 2, 4, 9], "e": ["yes"] * 4}, "t ~ 1")
    assert (result.tables["groups"]["all"]["median"], result.values["loglik"]) == pytest.approx((3, -np.log(24)))
    assert "not reached: 75%" in fit({"t": [1, 2, 4, 9], "e": [1, 0, 0, 0]}, "t ~ 1").summary


def test_a_base_with_no_events_leaves_the_differences_finite():
    contrast = "d = `C(temperature)[T.190]` - `C(temperature)[T.170]`"
    result = calculate("survival", **MOTORETTES, formula="hours ~ C(temperature)", model="weibull", derive=contrast)
    assert column(result, "estimate") == [np.inf, -np.inf, -np.inf, -np.inf]
    assert np.isfinite([column(result, "lower")[0], *column(result, "upper")[1:]]).all()
    assert (result.values["scale"], result.values["loglik"]) == pytest.approx((0.35310549056, -144.16629468042))
    assert result.tables["derived"]["d"]["estimate"] == pytest.approx(-0.99879665073, rel=1e-5)
    assert codes(result) == ["infinite-estimate"]


@pytest.mark.parametrize("seed", range(3))
def test_a_group_with_no_events_has_one_finite_limit(seed):
    data = sample(seed, 20)
    data["g"] = data["g"] == "a"
    data["e"][data["g"]] = 0
    result = fit(data | {"g": 1 * data["g"]})
    row, times, events = result.tables["coefficients"]["g"], data["t"], data["e"] == 1
    assert (row["estimate"], row["lower"]) == (-np.inf, -np.inf)
    held = highest(lambda beta: efron(beta * data["x"] + row["upper"] * data["g"], times, events), 1)
    assert 2 * (result.values["loglik"] - held) == pytest.approx(chi2.ppf(0.95, 1), rel=1e-5)
    rest = fit({name: values[~data["g"]] for name, values in data.items()}, "t ~ x")
    assert result.tables["coefficients"]["x"] == pytest.approx(rest.tables["coefficients"]["x"])


def test_hazards_that_span_more_than_a_float_can():
    times = np.arange(1.0, 1001)
    ordered = fit({"t": times, "e": times > 0, "x": -times, "z": np.sin(times)}, "t ~ x + z")
    assert column(ordered, "estimate") == pytest.approx([np.inf, np.nan], nan_ok=True)
    x = -times
    x[[5, 6]] = x[[6, 5]]
    row = fit({"t": times, "e": times > 0, "x": x}, "t ~ x").tables["coefficients"]["x"]
    assert (row["estimate"], row["p_value"]) == pytest.approx((np.log(999), 0), rel=1e-4)  # from β/e^β ≈ β/n


def test_heavy_ties_are_efrons():
    data = sample(5, 400)
    data["t"] = np.minimum(data["t"], 2)
    result = fit(data, "t ~ x")
    loglik = efron(column(result, "estimate")[0] * data["x"], data["t"], data["e"] == 1)
    assert result.values["loglik"] == pytest.approx(loglik, rel=1e-13)


@pytest.mark.parametrize("model", MODELS)
def test_units_origin_order_and_frequency(model):
    data, counts = sample(1), np.arange(40) % 4
    whole = fit({name: np.repeat(values, counts) for name, values in data.items()}, model=model)
    moved = data | {"t": data["t"] * 1e-7, "x": 1e9 + 1e5 * data["x"], "f": counts}
    short = fit({name: values[::-1] for name, values in moved.items()}, model=model, frequency="f")
    for key in ("estimate", "se", "lower", "upper"):
        assert 1e5 * short.tables["coefficients"]["x"][key] == pytest.approx(whole.tables["coefficients"]["x"][key])
    assert column(short, "statistic", "terms") == pytest.approx(column(whole, "statistic", "terms"))
    assert short.values["n"] == 60


def test_times_that_differ_by_rounding_are_tied():
    data = sample(2)
    start = 2000 + np.arange(40) / 7
    by_dates = fit(data | {"start": start, "end": start + data["t"] / 10}, "I(end - start) ~ x + g")
    assert by_dates.values["loglik"] == pytest.approx(fit(data).values["loglik"])


@pytest.mark.parametrize("model", MODELS)
def test_aliased_columns_are_left_out(model):
    result = fit(sample(3), "t ~ x + I(3 + x/10) + g", model=model)
    assert "aliased" in codes(result)
    assert column(result, "estimate") == pytest.approx(column(fit(sample(3), model=model), "estimate"))


def test_the_event_is_never_guessed():
    data = sample(4)
    for status in (data["e"] + 1, np.where(data["e"], "dead", "alive")):
        with pytest.raises(UserError, match=r"event: .*Say which"):
            fit(data | {"e": status})
    assert fit(data | {"e": 2 - data["e"]}, event=1).values == fit(data).values
    doubted = calculate("survival", data=data | {"censored": data["e"]}, formula="t ~ 1", status="censored")
    assert codes(doubted) == ["status"]


@pytest.mark.parametrize(
    ("times", "events", "fields", "message"),
    [
        ([1, -2, 3], [1, 1, 0], {}, "-2 in row 2"),
        ([1, 0, 3], [1, 1, 0], {"model": "weibull"}, "0 in row 2"),
        ([1, 2, 3], [0, 0, 0], {}, "no events"),
        ([3, 3, 2], [1, 1, 0], {"model": "lognormal"}, "no bound"),
        ([1, 2, 3], [1, 1, 0], {"formula": "Surv(t, e) ~ 1"}, "time alone"),
        ([1, 2, 3], [1, 1, 0], {"formula": "t ~ e"}, "is the status"),
        ([1, 2, 3], [1, 1, 0], {"model": "weibull", "strata": "t"}, "for cox"),
    ],
)
def test_refusals(times, events, fields, message):
    with pytest.raises(UserError, match=message):
        fit({"t": times, "e": events}, **{"formula": "t ~ 1"} | fields)


def test_the_weibull_alone_has_hazard_ratios():
    weibull, lognormal = (calculate("survival", **LEUKAEMIA, model=model) for model in MODELS[1:])
    assert column(weibull, "hazard_ratio", "ratios") == pytest.approx([np.exp(1.267335 / 0.7321944)], rel=1e-5)
    assert "hazard_ratio" not in lognormal.tables["ratios"]["treatment[T.control]"]


@pytest.mark.parametrize("time", ["log(t + 1)", "log10(t + 1)", "I(log(t) + 1)"])
def test_a_time_is_not_logged_twice(time):
    with pytest.raises(UserError, match="logged twice"):
        fit(sample(1), f"{time} ~ x", model="lognormal")
    assert column(fit(sample(1), f"{time} ~ x"), "estimate") == pytest.approx(
        column(fit(sample(1), "t ~ x"), "estimate")
    )


def test_a_condition_says_for_itself_what_the_event_is():
    data = sample(1)
    result = calculate("survival", data={**data, "censored": 1 - data["e"]}, formula="t ~ 1", status="censored == 0")
    assert result.summary.endswith("An event is censored == 0.")
    assert (result.values["events"], codes(result)) == (data["e"].sum(), [])


def test_round_times_stay_among_the_data_and_stop_once_a_curve_has_ended():
    data = {"t": [*range(1, 16), *range(15, 60), 5000], "e": [1] * 61, "g": ["a"] * 15 + ["b"] * 46}
    assert list(fit(data, "t ~ g").tables["survival"]) == ["a at 10", "a at 20", *(f"b at {k}0" for k in range(1, 6))]
