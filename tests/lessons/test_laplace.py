from itertools import product
from math import exp, factorial, log, pi, sqrt

import numpy as np
import pytest
from scipy import integrate, optimize, special, stats

from support.lessons import ask, assert_says, feedback, keyed, numbers_in, printed, shows
from tui_infer.core.glm import BINOMIAL, fit_glm, linear_model
from tui_infer.core.higher_order import peak
from tui_infer.course.kit import dataset

LESSON = "laplace"


def stirling(n):
    return exp(peak(lambda x: (n * log(x) - x, n / x - 1, -n / x**2), 1, (0, np.inf)).log_area)


def by_differences(g, low, high):
    x = optimize.minimize_scalar(lambda x: -g(x), bounds=(low, high), options={"xatol": 1e-10}).x
    return exp(g(x)) * sqrt(2 * pi * 1e-8 / (2 * g(x) - g(x - 1e-4) - g(x + 1e-4)))


def test_five_factorial_on_two_scales():
    logged = exp(peak(lambda u: (6 * u - exp(u), 6 - exp(u), -exp(u)), 0).log_area)
    assert (stirling(5), logged) == pytest.approx((118.0192, 118.3464), abs=5e-5)
    assert_says(LESSON, "It gives «118.35»", logged)
    assert_says(LESSON, "it gives «118.02», and even for 1! it gives «0.922»", stirling(5), stirling(1))
    short = factorial(10) - stirling(10)
    assert_says(LESSON, "about «30»,000, but that is only «0.83»%", short / 1000, 100 * short / factorial(10))
    assert_says(LESSON, "(1 + 1/60) = «119.99»", stirling(5) * 61 / 60)
    assert_says(LESSON, "«710.08»/118.02 = «6.017»", stirling(6), stirling(6) / stirling(5))
    errors = 100 * np.array([1 - stirling(6) / 720, 1 - stirling(5) / 120, stirling(6) / stirling(5) / 6 - 1])
    assert_says(LESSON, "Errors of «1.4»% and «1.7»% have left one of «0.3»%", *errors)
    rooted = by_differences(lambda u: log(2 * u**11) - u**2, 1, 5)
    for scale, area in {"x": stirling(5), "√x": rooted, "log x": logged}.items():
        assert f"gives {area:.2f} for" in shows(f"{LESSON}/scales", scale=scale)


def test_a_peak_at_the_end_is_refused():
    with pytest.raises(ValueError, match="no curved peak"):
        peak(lambda x: (-x, -1, 0), 1, (0, np.inf))


def test_the_term_in_one_over_n():
    n, p, q = 4000, 0.4, 0.7

    def excess(a):
        area = integrate.quad(lambda x: a(x) * exp(n * (-x * x + p * x**3 - q * x**4)), -0.2, 0.2, epsabs=1e-14)[0]
        return n * (area / sqrt(pi / n) - 1)

    b = printed(LESSON, "h₄/(8c²) + 5h₃²/(24c³)", c=2, h_3=6 * p, h_4=-24 * q)
    more = printed(LESSON, "a₂/(2c) + a₁h₃/(2c²)", c=2, h_3=6 * p, a_1=2, a_2=4)
    assert (excess(lambda x: 1), excess(lambda x: exp(2 * x))) == pytest.approx((b, b + more), abs=0.005)
    area = integrate.quad(lambda x: exp(n * (-x * x / 2 + p * x**3 - q * x**4)), -0.3, 0.3, epsabs=1e-14)[0]
    assert keyed(f"{LESSON}/next-term", p=p, q=q) == pytest.approx(n * (area / sqrt(2 * pi / n) - 1), abs=0.01)


def test_the_derivations():
    assert keyed(f"{LESSON}/two-sided", n=200, b=0.7) / (1.4 * special.k1(280)) == pytest.approx(1, abs=0.002)
    exact = [integrate.quad(lambda x, p=p: p**3 * x**7 * exp(-x * (2 * p + 5)), 0, np.inf)[0] for p in (1, 2)]
    key = [keyed(f"{LESSON}/margin", psi=p, m=3, n=4, s=2, t=5) for p in (1, 2)]
    assert np.diff(key) == pytest.approx(np.diff(np.log(exact)))


@pytest.mark.parametrize("seed", range(4))
def test_the_numbers(seed):
    power, b, _, direct = numbers_in(f"{LESSON}/log-scale", seed)
    b = abs(b)
    assert direct == pytest.approx(by_differences(lambda v: power * log(v) - b / v, 0.01, 5), rel=1e-3)
    logged = by_differences(lambda u: (power + 1) * u - b * exp(-u), -5, 5)
    assert ask(f"{LESSON}/log-scale", seed).answer == pytest.approx(logged, rel=1e-5)
    assert "every scale" in feedback(f"{LESSON}/log-scale", direct, seed)
    r, n = numbers_in(f"{LESSON}/mean-odds", seed)[:2]
    above, below = (by_differences(lambda p, k=k: k * log(p) + (n - k) * log(1 - p), 0.01, 0.99) for k in (r + 1, r))
    assert ask(f"{LESSON}/mean-odds", seed).answer == pytest.approx(above / below, rel=1e-5)
    n, *fits = numbers_in(f"{LESSON}/bic", seed)
    weights = special.softmax([fit - d * log(n) / 2 for d, fit in np.reshape(fits, (2, 2))])
    assert ask(f"{LESSON}/bic", seed).answer == pytest.approx(weights[0])


def test_what_bic_leaves_out():
    exact = stats.betabinom.pmf(3000, 10_000, 15, 15)
    ratio = stats.binom.pmf(3000, 10_000, 0.3) / 100 / exact
    laplace = ratio * stats.beta.pdf(0.3, 15, 15) * sqrt(2 * pi * 0.21)
    assert f"{ratio:.2f} for BIC, and {laplace:.2f} for Laplace" in shows(f"{LESSON}/leftover")


def moths(d, sd):
    """The three terms of Laplace's log m(y), and its value by Gauss–Hermite quadrature."""
    data = dataset("budworm")
    y, x = data.numbers("dead"), np.c_[np.ones(12), np.log2(data.numbers("dose")), np.repeat([1, 0], 6)][:, :d]
    beta = fit_glm(linear_model(x, y, BINOMIAL, size=20)).estimate
    p = special.expit(x @ beta)
    root = np.linalg.cholesky(np.linalg.inv((x.T * 20 * p * (1 - p)) @ x))
    z, w = (np.array(list(product(each, repeat=d))) for each in special.roots_hermitenorm(12))
    at, volume = np.vstack([beta, beta + z @ root.T]), np.linalg.slogdet(root)[1]
    fit, prior = stats.binom.logpmf(y, 20, special.expit(at @ x.T)).sum(1), stats.norm.logpdf(at, 0, sd).sum(1)
    exact = special.logsumexp((fit + prior)[1:] + (z**2).sum(1) / 2, b=w.prod(1)) + volume
    terms = [fit[0], prior[0], d * log(2 * pi) / 2 + volume]
    return np.array([*terms, sum(terms), exact])


def test_the_moths():
    small, large = moths(2, 3), moths(3, 3)
    rows = ["−23.55» | «−18.43", "−4.52» | «−6.85", "−2.05» | «−2.12", "−30.11» | «−27.40", "−30.12» | «−27.42"]
    for row, *values in zip(rows, small, large, strict=True):
        assert_says(LESSON, f"«{row}»", *values)
    ratio, wide = np.exp(large - small), np.exp(moths(3, 30) - moths(2, 30))
    assert_says(LESSON, "is «15.0» by Laplace's method, and «14.9» in truth", *ratio[3:])
    assert_says(LESSON, "240 moths, says «10.7»", ratio[0] / sqrt(240))
    assert_says(LESSON, "falls to «2.1», and Laplace's falls with it, to «2.1»", wide[4], wide[3])
