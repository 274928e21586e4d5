import re

import numpy as np
import pytest
from scipy import integrate, optimize, special, stats

from support.lessons import ask, assert_says, feedback, keyed, numbers_in, right, shows
from tui_infer.core.distributions import Binomial, ChiSquared, NoncentralChiSquared, cut_off
from tui_infer.course.kit import dataset

LESSON = "limit-theorems"
WAITS = dataset("aircondit7").numbers("hours")
ADJUSTED = special.polygamma(1, 1) - 1


def power(noncentrality):
    return NoncentralChiSquared(1, noncentrality).sf(cut_off(0.95, 1))


def test_the_flat_point_has_a_quarter_of_chi_squared():
    n = 10**6
    y = np.arange(n // 2 - 4000, n // 2 + 4000)
    magnified, chance = n * (0.25 - y / n * (1 - y / n)), Binomial(n, 0.5).density(y)
    for x in (0.1, 0.5, 1):
        assert chance[magnified > x].sum() == pytest.approx(ChiSquared(1).sf(4 * x), abs=1e-3)


def test_the_normal_is_poor_near_the_flat_point():
    def shown(**fields):
        text = shows("limit-theorems/flat-point", **fields)
        return [float(each) for each in re.search(r"puts (\S+)%.*normal (\S+), law for p = ½ (\S+)\.", text).groups()]

    above, normal, flat = shown()
    assert_says(LESSON, "So «42»% of it", above)
    assert flat < normal / 2
    assert shown(n=10_000)[0] == pytest.approx(2.5, abs=0.3)
    assert shown(p=0.2)[1] < 0.1


def test_the_ratio_of_spread_to_mean():
    assert_says(LESSON, "in the variance, is «0.956»", stats.variation(WAITS))
    assert_says(LESSON, "standard error is about «0.20»", 24**-0.5)
    y = np.random.default_rng(0).exponential(size=(1500, 600))
    assert 600 * stats.variation(y, axis=1).var() == pytest.approx(1, rel=0.1)


def test_the_score_test_of_the_gamma_shape():
    up, down = (stats.gamma(1 + step, scale=WAITS.mean()).logpdf(WAITS).sum() for step in (1e-5, -1e-5))
    score = (up - down) / 2e-5
    w = score**2 / (24 * ADJUSTED)
    assert_says(LESSON, "π²/6 − 1 = «0.645»", ADJUSTED)
    assert_says(LESSON, "U_α = «0.838», so W_U = «0.045» and p = «0.83»", score, w, stats.chi2(1).sf(w))


def test_local_power():
    assert power(4) == pytest.approx(0.516005, abs=5e-7)
    needed = optimize.brentq(lambda delta: power(delta) - 0.8, 1, 20)
    assert_says(LESSON, "only «0.516». For 80% we need δ = «7.85»", power(4), needed)
    each = ADJUSTED * np.log(1.5) ** 2
    assert_says(LESSON, "= «2.54». The limiting power is «0.36»", 24 * each, power(24 * each))
    assert_says(LESSON, "about «74» waits", needed / each)
    assert_says(LESSON, "δ = «3.87», and a power of «0.50»", 6 * ADJUSTED, power(6 * ADJUSTED))


def test_the_simulated_power():
    y, shape = np.random.default_rng(0).gamma(1.5, size=(50_000, 24)), np.geomspace(0.2, 30, 2000)
    gaps = np.log(shape) - special.digamma(shape)  # log ȳ − mean log y, when this shape is the MLE
    w = 48 * (shape * np.log(shape) - (shape - 1) * (gaps + 1) - special.gammaln(shape))
    seen = np.interp(np.log(y.mean(axis=1)) - np.log(y).mean(axis=1), gaps[::-1], w[::-1])
    assert_says(LESSON, "rejects about «37»% of the time", 100 * np.mean(seen > 3.8415))


def test_the_derivations():
    means = np.random.default_rng(0).multivariate_normal([2, 3], np.array([[1, 0.6], [0.6, 2]]) / 1e6, 40_000)
    simulated = 1e6 * np.var(means[:, 1] / means[:, 0])
    assert keyed("limit-theorems/ratio", m=2, r=1.5, a=1, b=2, c=0.6) == pytest.approx(simulated, rel=0.03)

    area = integrate.quad(lambda mu: (mu + mu**2 / 3) ** -0.5, 0, 5)[0]
    assert keyed("limit-theorems/stabilise", mu=5, k=3) == pytest.approx(area)

    x, y = np.array([0, 1, 2, 4, 7]), np.array([2, 1, 4, 3, 9])
    design = np.column_stack([x, np.ones(5)])
    score = design.T @ (y - y.mean())
    expected = score @ np.linalg.solve(y.mean() * design.T @ design, score)
    assert keyed("limit-theorems/trend", t=x @ y, m=y.mean(), a=x.sum(), b=x @ x, n=5) == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(4))
def test_the_seeded_answers(seed):
    k = numbers_in("limit-theorems/flat", seed)[0]
    at_one_se = 1e8 * (stats.poisson.pmf(k, k + (k / 1e8) ** 0.5) - stats.poisson.pmf(k, k))
    assert ask("limit-theorems/flat", seed).blanks["c"].answer == pytest.approx(at_one_se, rel=1e-3)
    assert "where g′ = 0" in feedback("limit-theorems/flat", "0.5; 0", seed)

    own, cross, other, _, _, n, psi = numbers_in("limit-theorems/power", seed)
    delta = n * psi**2 / np.linalg.inv([[own, cross], [cross, other]])[0, 0]
    assert right("limit-theorems/power", f"{delta}; {stats.ncx2(1, delta).sf(stats.chi2(1).isf(0.05))}", seed)
