import re
from itertools import pairwise, product
from math import inf, log, pi, sqrt

import numpy as np
import pytest
from scipy import integrate, stats

from support.lessons import assert_says, feedback, numbers_in, right, shows
from tui_infer.course.kit import dataset

LESSON = "estimating-equations"
HOURS = dataset("aircondit7").numbers("hours")


def mean_of(function, density, edges):
    return sum(integrate.quad(lambda y: function(y) * density(y), *ends)[0] for ends in pairwise(edges))


def efficiency(g, density, score, theta, edges):
    """The bound over J/H², with H from the slope of E{g(t; Y)} in t, so that no part of the proof is assumed."""

    def expected(t, power=1):
        return mean_of(lambda y: g(t, y) ** power, density, edges(t))

    assert expected(theta) == pytest.approx(0, abs=1e-7)
    slope = (expected(theta + 1e-5) - expected(theta - 1e-5)) / 2e-5
    return slope**2 / expected(theta, 2) / mean_of(lambda y: score(y) ** 2, density, edges(theta))


def exponential_efficiency(g, theta):
    def edges(t):
        return sorted([0, t * log(2), 3, inf])

    return efficiency(g, lambda y: np.exp(-y / theta) / theta, lambda y: (y - theta) / theta**2, theta, edges)


EXPONENTIAL = {
    "mean": (lambda t, y: y - t, lambda t: 1),
    "rate": (lambda t, y: 1 - y / t, lambda t: 1),
    "mean square": (lambda t, y: y * y - 2 * t * t, lambda t: 0.8),
    "median": (lambda t, y: np.sign(y - t * log(2)), lambda t: log(2) ** 2),
    "threshold": (lambda t, y: (y > 3) - np.exp(-3 / t), lambda t: (3 / t) ** 2 / np.expm1(3 / t)),
}
LOCATION = {
    "normal": (lambda y: np.exp(-y * y / 2) / sqrt(2 * pi), np.positive, {"mean": 1, "median": 2 / pi}),
    "Laplace": (lambda y: np.exp(-abs(y)) / 2, np.sign, {"mean": 0.5, "median": 1}),
    "Cauchy": (lambda y: 1 / (pi + pi * y * y), lambda y: 2 * y / (1 + y * y), {"median": 8 / pi**2}),
}


@pytest.mark.parametrize(("name", "theta"), list(product(EXPONENTIAL, [0.7, 5])))
def test_godambes_bound_holds_for_the_waits(name, theta):
    g, expected = EXPONENTIAL[name]
    found = exponential_efficiency(g, theta)
    assert found <= 1 + 1e-4
    assert found == pytest.approx(expected(theta), rel=1e-4)


@pytest.mark.parametrize("law", LOCATION)
def test_godambes_bound_holds_in_the_race_and_the_score_attains_it(law):
    density, score, expected = LOCATION[law]
    for name, value in {**expected, "score": 1}.items():
        psi = {"mean": np.positive, "median": np.sign, "score": score}[name]
        found = efficiency(lambda t, y, psi=psi: psi(y - t), density, score, 0, lambda t: sorted([-inf, 0, t, inf]))
        assert found <= 1 + 1e-4
        assert found == pytest.approx(value, rel=1e-4)


def test_the_formulas():
    assert right(f"{LESSON}/threshold", "c/log(1/p)")
    assert right(f"{LESSON}/second-moment", "n (24 theta^4 - (2 theta^2)^2)/(4 n theta)^2")
    assert right(f"{LESSON}/cramer-rao", "(-exp(-mu))^2/(n/mu)")


def test_an_unbiased_equation_has_a_biased_root():
    assert right(f"{LESSON}/root-bias", np.mean([sqrt(np.mean(y)) for y in product([0, 2], repeat=2)]))
    assert "need not give an unbiased estimator" in feedback(f"{LESSON}/root-bias", 1)


def test_the_medians_efficiency():
    assert right(f"{LESSON}/median-efficiency", "2/pi; 8/pi^2")
    assert right(f"{LESSON}/median-efficiency", "0.637; 0.811")
    assert "upside down" in feedback(f"{LESSON}/median-efficiency", "pi/2; 0.811")


@pytest.mark.parametrize("seed", range(5))
def test_the_sandwich_is_the_delta_method(seed):
    y = np.array(numbers_in(f"{LESSON}/sandwich", seed)[:4])
    assert right(f"{LESSON}/sandwich", f"{1 / y.mean()}; {stats.sem(y, ddof=0) / y.mean() ** 2}", seed)


def test_the_figures_in_the_prose():
    estimates = {"mean": HOURS.mean(), "mean square": sqrt(np.mean(HOURS**2) / 2), "median": np.median(HOURS) / log(2)}
    for name, cells in {"mean": "«64.1» | «1»", "mean square": "«62.7» | «0.80»", "median": "«59.9» | «0.48»"}.items():
        assert_says(
            LESSON, f"| The {name} | {cells} |", estimates[name], exponential_efficiency(EXPONENTIAL[name][0], 2)
        )
    assert_says(LESSON, "had «24» failures", HOURS.size)
    errors = HOURS.mean() / sqrt(24), stats.sem(HOURS, ddof=0)
    assert_says(LESSON, "is «13.1» hours by the model, θ̃/√n, and «12.5» by the sandwich", *errors)


def widths(**fields):
    text = shows(f"{LESSON}/race", **fields)
    return [float(re.search(rf"{name} (\d+(\.\d+)?)", text)[1]) for name in ("score", "mean", "median", "bound is")]


def test_the_guess_comes_true():
    for n in (25, 400):
        score, mean, median, bound = widths(errors="Cauchy", n=n)
        assert mean == pytest.approx(2 * stats.cauchy.ppf(0.9), rel=0.25)
        assert bound == pytest.approx(2 * stats.norm.ppf(0.9) * sqrt(2 / n), rel=0.03)
        assert 0.9 * bound < score <= median < 1.3 * bound
    assert widths()[0] == widths()[1] < widths()[2]
