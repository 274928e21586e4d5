from itertools import product
from math import inf

import numpy as np
import pytest
from scipy import integrate, optimize, stats

from support.lessons import ask, assert_says, feedback, keyed, numbers_in, printed, right, shows
from tui_infer.core.decision import risk_set_corners, two_state_risks
from tui_infer.course.kit import dataset

LESSON = "decision-theory"
GOOD, BAD = (stats.binom.pmf(range(3), 2, chance) for chance in (0.2, 0.6))


def least(function, low, high):
    return optimize.minimize_scalar(function, bounds=(low, high), options={"xatol": 1e-7}).x


def test_the_three_divisors():
    def risk(divisor):
        return printed(LESSON, "σ⁴{ν(ν + 2)c² − 2νc + 1}", sigma=1, nu=9, c=1 / divisor)

    assert [risk(9), risk(10), risk(11)] == pytest.approx([2 / 9, 0.19, 2 / 11])
    assert least(risk, 5, 20) == pytest.approx(11)
    direct = stats.chi2(9).expect(lambda s: (s / 7 - 1) ** 2)
    assert risk(7) == pytest.approx(direct)
    squares = 10 * dataset("sleep").numbers("gain").var()
    assert_says(LESSON, "ȳ)² = «13.616»", squares)
    for divisor, figure in ((9, "1.513"), (10, "1.362"), (11, "1.238")):
        assert_says(LESSON, f"| {divisor} | «{figure}» |", squares / divisor)


def test_the_best_multiple_of_a_maximum():
    best = least(lambda c: integrate.quad(lambda m: (c * m - 1) ** 2 * 4 * m**3, 0, 1)[0], 1, 2)
    assert keyed(f"{LESSON}/best-multiple", n=4) == pytest.approx(best)
    assert right(f"{LESSON}/best-multiple", "E(M) = n theta/(n+1)\nE(M^2) = n theta^2/(n+2)\nc = (n+2)/(n+1)")


def test_where_a_line_beats_the_mean():
    assert "from 0 to 2" in shows(f"{LESSON}/linear-rules")
    assert "from −0.732 to 2.73" in shows(f"{LESSON}/linear-rules", a=0.5, b=0.5)  # ¼ + (1 − μ)²/4 < 1
    assert "dominates" in shows(f"{LESSON}/linear-rules", a=0.5, b=1)


@pytest.mark.parametrize("seed", range(3))
def test_the_three_averages(seed):
    name, counts = f"{LESSON}/three-averages", np.arange(300)
    m, *_, theta, y = numbers_in(name, seed)

    def risk(theta):
        return np.exp(-theta) * np.cumprod(np.r_[1, theta / counts[1:]]) @ ((counts + 1) * m / (m + 1) - theta) ** 2

    posterior = stats.gamma(y + 1, scale=1 / (1 + 1 / m)).var()
    bayes = integrate.quad(lambda theta: risk(theta) * np.exp(-theta / m) / m, 0, 120)[0]
    assert right(name, f"{risk(theta)}; {posterior}; {bayes}", seed)
    assert "averages over θ" in feedback(name, f"{posterior}; {posterior}; {bayes}", seed)


def test_the_bayes_rule_for_relative_error():
    def loss(d):
        return integrate.quad(
            lambda rho: (d / rho - 1) ** 2 * rho**4 * np.exp(-2 * rho) * rho**1.5 * np.exp(-rho), 0, inf
        )[0]

    assert keyed(f"{LESSON}/relative-error", a=2.5, b=1, n=4, t=2) == pytest.approx(least(loss, 0.1, 5), rel=1e-5)


@pytest.mark.parametrize("seed", range(4))
def test_the_bayes_rule_for_absolute_error(seed):
    _, *y, _, power, _, _ = numbers_in(f"{LESSON}/absolute-error", seed)
    assert right(f"{LESSON}/absolute-error", stats.pareto(power + len(y) - 1, scale=max(y)).median(), seed)


def test_the_risk_set_of_the_batch():
    assert_says(LESSON, "| «0.64» | «0.32» | «0.04» | | Chance if bad | «0.16» | «0.48» | «0.36» |", *GOOD, *BAD)
    corners = risk_set_corners(GOOD, BAD)
    assert corners == pytest.approx(np.array([[0, 1], [0.04, 0.64], [0.36, 0.16], [1, 0]]))
    assert_says(LESSON, "you are at («0.20», «0.40»)", *corners[1:3].mean(axis=0))
    assert_says(LESSON, "at «0.2», «0.6» and «0.9» it lies", *(BAD / (GOOD + BAD)))
    assert pytest.approx([1 / 4, 3 / 2, 9]) == BAD / GOOD
    inside, rules = two_state_risks([0, 1, 0], GOOD, BAD), two_state_risks(list(product((0, 1), repeat=3)), GOOD, BAD)
    assert_says(LESSON, "is at («0.32», «0.52»)", *inside)
    assert (rules <= inside).all(axis=1).sum() == 1
    assert "reject if y = 2, or reject if y ≥ 1. The Bayes risk is 0.28" in shows(f"{LESSON}/risk-set", w=0.6)


@pytest.mark.parametrize("seed", range(6))
def test_the_priors_for_which_a_corner_is_bayes(seed):
    risks, w = np.reshape(numbers_in(f"{LESSON}/which-priors", seed), (4, 2)), np.linspace(0, 1, 10_001)
    wins = w[(risks @ [w, 1 - w]).argmin(axis=0) == 1]
    assert ask(f"{LESSON}/which-priors", seed).answer == pytest.approx((wins[0], wins[-1]), abs=2e-4)
