from functools import reduce
from math import exp, log, sqrt

import numpy as np
import pytest
from scipy import integrate, optimize, special, stats

from support.lessons import ask, assert_says, keyed, numbers_in, printed, shows, stated
from tui_infer.core.higher_order import Saddlepoint, edgeworth_tail
from tui_infer.course.kit import dataset

LESSON = "saddlepoint"


def exponentials(n):
    return Saddlepoint(lambda t: (-log(1 - t), 1 / (1 - t), 1 / (1 - t) ** 2), n, (-np.inf, 1))


def test_five_exponentials():
    five, exact, normal = exponentials(5), stats.gamma.sf(15, 5), edgeworth_tail(10 / sqrt(5), 5, 0, 0)
    assert (five.tail(15), exact, normal) == pytest.approx((8.578881e-4, 8.566412e-4, 3.872108e-6), rel=1e-6)
    assert_says(LESSON, "r = «3.002» and q = «4.472», and the formula gives «0.000858»", *five.roots(15), five.tail(15))
    assert_says(LESSON, "tail is «0.000857». The normal approximation is «0.000004»", exact, normal)
    assert five.tail(5) == pytest.approx(printed(LESSON, "½ − ρ₃/{6√(2πn)}", rho_3=2, n=5), abs=1e-4)
    for s in (0.5, 5, 40):
        assert five.tail(s) + five.tail(s, upper=False) == pytest.approx(1)
        assert five.density(s) / stats.gamma.pdf(s, 5) == pytest.approx(1 + 1 / 60, abs=2e-4)
        assert five.density(s) == pytest.approx(printed(LESSON, "(s^(n − 1) exp(−s))/{√(2π/n) nⁿ exp(−n)}", s=s, n=5))
    assert printed(LESSON, "(3ρ₄ − 5ρ₃²)/(24n)", rho_3=2, rho_4=6, n=5) == pytest.approx(-1 / 60)


@pytest.mark.parametrize("z", [-1.5, 0.5, 2])
def test_edgeworths_error_is_of_the_next_order(z):
    errors = [n**1.5 * (edgeworth_tail(z, n, 2, 6) - stats.gamma.sf(n + z * sqrt(n), n)) for n in (2500, 10_000)]
    assert errors[0] == pytest.approx(errors[1], rel=0.1)


def test_counts():
    poisson = Saddlepoint(lambda t: (exp(t) - 1, exp(t), exp(t)), 4)
    assert poisson.density(11) == pytest.approx(printed(LESSON, "(mˢ exp(−m))/{√(2πs) sˢ exp(−s)}", m=4, s=11))
    r, q = poisson.roots(11)[0], (1 - 4 / 11) * sqrt(11)
    assert stats.norm.sf(r) + stats.norm.pdf(r) * (1 / q - 1 / r) == pytest.approx(stats.poisson.sf(10, 4), rel=0.005)


def test_the_spares():
    y = dataset("aircondit").numbers("hours")

    def k(t):
        weights = special.softmax(t * y)
        return special.logsumexp(t * y) - log(12), weights @ y, weights @ (y - weights @ y) ** 2

    run, hours, sd = Saddlepoint(k, 12), np.array([200, 300, 400]), y.std() * sqrt(12)
    exact = reduce(np.convolve, [np.bincount(y.astype(int)) / 12] * 12).cumsum()[hours]
    z = (hours - y.sum()) / sd
    normal = stats.norm.cdf(z)
    assert_says(LESSON, "mean «1297» and standard deviation «452». So 300 is «2.21»", y.sum(), sd, -z[1])
    assert_says(LESSON, "is «0.00055». The normal approximation is «25» times", exact[1], normal[1] / exact[1])
    assert_says(LESSON, "ρ₃ = «1.95»", stats.skew(y))
    assert_says(LESSON, "t̂ = «−0.0200»", run.tilt(300).at)
    assert_says(LESSON, "r = «−3.364» and q = «−2.391»", *run.roots(300))
    assert_says(LESSON, "«0.0076» | «0.0137» | «0.0236»", *normal)
    series = [1 - edgeworth_tail(each, 12, stats.skew(y), stats.kurtosis(y)) for each in z]
    assert_says(LESSON, "«−0.0025» | «−0.0008» | «0.0050»", *series)
    assert_says(LESSON, "«0.000046» | «0.00055» | «0.0034»", *(run.tail(s, upper=False) for s in hours))
    assert_says(LESSON, "«0.000048» | «0.00055» | «0.0034»", *exact)
    assert round(stated(LESSON, "to «10»% by simulation")[0] ** -2 * 1e4 / exact[0], -6) == 2e6


def worst(**fields):
    return float(shows(f"{LESSON}/far-tail", **fields).split("here is ")[1].split("%")[0])


def test_the_far_tail():
    assert worst() < 1 < worst(n=1) < 6
    assert worst(tail="uniform") < 3
    assert "Edgeworth −" in shows(f"{LESSON}/far-tail", tail="exponential, left")


def test_the_derivations():
    density = stats.invgauss(1 / 3, scale=9).pdf(4.5)
    assert keyed(f"{LESSON}/passage", n=3, s=4.5) == pytest.approx(density)
    key = [keyed(f"{LESSON}/p-star", w=w, v=2, n=7) for w in (1, 3)]
    assert np.diff(key) == pytest.approx(np.diff(stats.chi2.logpdf([1, 3], 7, scale=2 / 7)))
    counts = np.arange(60)
    m1, m2, m3 = (stats.poisson.pmf(counts, 4) @ special.poch(counts, k) for k in (1, 2, 3))
    skewness = (m3 - 3 * m1 * m2 + 2 * m1**3) / (m2 - m1**2) ** 1.5
    assert keyed(f"{LESSON}/claims", m=4, theta=1) == pytest.approx(skewness)


@pytest.mark.parametrize("seed", range(4))
def test_the_numbers(seed):
    mean, sd, skewness, n, total = numbers_in(f"{LESSON}/skewed-tail", seed)[:5]
    exact = stats.pearson3.sf(total, skewness / sqrt(n), n * mean, sd * sqrt(n))
    assert ask(f"{LESSON}/skewed-tail", seed).answer == pytest.approx(exact, rel=0.05)
    n, *_, s = numbers_in(f"{LESSON}/by-hand", seed)
    blanks = ask(f"{LESSON}/by-hand", seed).blanks
    top = optimize.minimize_scalar(lambda t: -t * s - n * log(1 - t * t), bounds=(0, 1))
    assert (blanks["t"].answer, blanks["r"].answer) == pytest.approx((top.x, sqrt(-2 * top.fun)), rel=1e-4)
    exact = integrate.quad(lambda x: special.gammaincc(n, s + x) * x ** (n - 1) * exp(-x), 0, 60)[0] / special.gamma(n)
    assert blanks["tail"].answer == pytest.approx(exact, rel=0.02)
