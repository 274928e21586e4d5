"""`frequency`, `event` and offsets in `glm` and `regression`."""

import numpy as np
import pytest

from support.models import assert_same, column, figures, random_study
from tui_infer import calculate
from tui_infer.errors import UserError

ASKED = {"compare": "g", "against": "x", "predict": "g=a, x=0.1; g=c, x=-0.2"}
MODELS = [
    ("regression", "normal", {"weights": "t", "derive": "r = x/Intercept"}),
    ("glm", "binary", {"family": "binomial"}),
    ("glm", "binary", {"family": "binomial", "method": "firth"}),
    ("glm", "successes", {"family": "binomial", "trials": "m", "link": "probit", "method": "firth"}),
    ("glm", "successes", {"family": "quasibinomial", "trials": "m", "link": "cloglog", "exposure": "t"}),
    ("glm", "count", {"family": "poisson", "exposure": "t"}),
    ("glm", "count", {"family": "negative-binomial", "exposure": "t"}),
    ("glm", "positive", {"family": "gamma", "link": "log", "rstar": "yes"}),
    ("glm", "normal", {}),
]


@pytest.mark.parametrize(("name", "response", "fields"), MODELS)
def test_frequencies_give_the_answer_of_the_expanded_table(name, response, fields, seed=0):
    data, fields = random_study(seed), {"formula": f"{response} ~ g + x", **ASKED, **fields}
    short = calculate(name, data=data, frequency="f", **fields)
    long = calculate(name, data={key: np.repeat(values, data["f"]) for key, values in data.items()}, **fields)
    assert_same(short, long)
    assert short.summary == long.summary
    leverages = [np.hstack([mark.x for mark in each.plots()[-1].marks[1:]]) for each in (short, long)]
    assert leverages[0].max() == pytest.approx(leverages[1].max())


def test_counts_in_the_billions_are_never_expanded():
    data = {"g": list("aabb"), "y": ["no", "yes"] * 2, "f": [4e9, 1e9, 3e9, 2e9]}
    result = calculate("glm", data=data, formula="y ~ .", family="binomial", frequency="f")
    row, woolf = result.tables["coefficients"]["g[T.b]"], np.sqrt(np.sum(1 / np.array(data["f"])))
    assert (row["estimate"], row["se"], row["sandwich_se"]) == pytest.approx((np.log(8 / 3), woolf, woolf))
    assert (row["upper"] - row["lower"], result.values["df"]) == pytest.approx(
        (2 * 1.959964 * woolf, 1e10 - 2), rel=1e-4
    )


def test_a_covariance_takes_no_frequencies():
    with pytest.raises(UserError, match=r"frequency: .*not both"):
        calculate("regression", data={"y": [1, 2, 4]}, formula="y ~ 1", covariance=np.eye(3), frequency=[1, 2, 1])


@pytest.mark.parametrize(("name", "fields"), [("glm", {"family": "binomial"}), ("regression", {})])
def test_the_other_event_reverses_the_slopes_and_the_summary_names_it(name, fields):
    data = random_study(1, 60)
    data["y"] = np.where(data["binary"], "lived", "died")
    default, other = (calculate(name, data=data, formula="y ~ x + I(x^2)", event=e, **fields) for e in (None, "died"))
    assert column(other, "coefficients", "estimate")[1:] == pytest.approx(
        -np.array(column(default, "coefficients", "estimate")[1:])
    )
    assert "y = lived" in default.summary
    assert "y = died" in other.summary


@pytest.mark.parametrize(
    ("name", "response", "fields"),
    [
        *MODELS[1:7],
        ("regression", "normal", {}),
        ("glm", "positive", {"family": "gamma", "rstar": "yes"}),
        ("glm", "successes", {"family": "binomial", "trials": "m", "link": "log"}),
        ("glm", "count", {"family": "poisson", "link": "identity"}),
    ],
)
def test_an_offset_in_the_models_span_only_moves_a_coefficient(name, response, fields, seed=2):
    data, fields = random_study(seed), {"predict": ASKED["predict"], "against": "x", **fields}
    plain = figures(calculate(name, data=data, formula=f"{response} ~ g + x", **fields))
    moved = figures(calculate(name, data=data, formula=f"{response} ~ g + x + offset(0.7*x)", **fields))
    for key, value in plain.items():
        if key[:2] == ("coefficients", "x") and key[2].endswith(("estimate", "lower", "upper")):
            assert moved[key] == pytest.approx(value - 0.7, rel=1e-5, abs=1e-6, nan_ok=True), key
        elif key[1:2] != ("x",) and key != "r_squared":
            assert moved[key] == pytest.approx(value, rel=1e-5, abs=1e-6, nan_ok=True), key


@pytest.mark.parametrize(
    "fields",
    [
        {"formula": "count ~ g + x", "family": "poisson"},
        {"formula": "count ~ g + x", "family": "negative-binomial"},
        {"formula": "successes ~ g + x", "family": "binomial", "trials": "m", "link": "cloglog"},
    ],
)
def test_an_exposure_is_the_offset_of_its_log(fields):
    fields = {"data": random_study(3), "predict": "g=b, x=0, t=2.5", **fields}
    offset = calculate("glm", **fields | {"formula": fields["formula"] + " + offset(log(t))"})
    assert_same(calculate("glm", exposure="t", **fields), offset)


def test_gee_takes_an_offset_too():
    fields = {"data": random_study(3, 60), "family": "poisson", "cluster": "m", "correlation": "exchangeable"}
    offset = calculate("gee", formula="count ~ x + offset(log(t))", **fields)
    assert_same(calculate("gee", formula="count ~ x", exposure="t", **fields), offset)
