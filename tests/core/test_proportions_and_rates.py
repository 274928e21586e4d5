import math
from fractions import Fraction

import mpmath as mp
import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from tui_infer.core.distributions import Poisson
from tui_infer.core.elementary import proportion
from tui_infer.core.elementary.exact_test import two_sided_p_value
from tui_infer.core.elementary.rate import Counts, Waits, dispersion


@pytest.mark.parametrize(("ours", "theirs"), [("score", "wilson"), ("exact", "beta"), ("jeffreys", "jeffreys")])
def test_intervals_agree_with_statsmodels(ours, theirs):
    successes = np.arange(31)
    expected = proportion_confint(successes, 30, 0.1, theirs)
    assert np.array(proportion.INTERVALS[ours](successes, 30, 0.9)) == pytest.approx(np.array(expected), abs=1e-13)


@pytest.mark.parametrize(("k", "n"), [(7, 20), (1, 2), (0, 12), (12, 12), (1, 10**15), (3 * 10**9, 10**10)])
@pytest.mark.parametrize("level", [0.01, 0.95, 1 - 1e-9])
def test_likelihood_limits_solve_their_equation(k, n, level):
    def loglik(p):
        return (k and k * mp.log(p)) + (n - k and (n - k) * mp.log(1 - p))

    lower, upper = proportion.likelihood(k, n, level)
    assert (lower == 0, upper == 1) == (k == 0, k == n)
    assert lower <= k / n <= upper
    with mp.workdps(50):
        drops = [float(loglik(mp.mpf(k) / n) - loglik(mp.mpf(p))) for p in (lower, upper) if 0 < p < 1]
    assert drops == pytest.approx([stats.chi2.isf(1 - level, 1) / 2] * len(drops), rel=1e-6)


@pytest.mark.parametrize("method", proportion.INTERVALS.values())
def test_swapping_success_and_failure_reflects_the_interval(method):
    lower, upper = method(np.arange(14), 13, 0.95)
    assert lower == pytest.approx(1 - upper[::-1], abs=1e-12)
    assert method(4, 13, 0.95) == pytest.approx((lower[4], upper[4]))


def test_relative_likelihood():
    p = np.array([0, 0.15, 0.5])
    assert proportion.log_relative_likelihood(3, 20, p) == pytest.approx([-math.inf, 0, -10.817524 / 2])


def test_coverage():
    assert proportion.coverage(proportion.wald, 0.1, 20, 0.95) == pytest.approx(0.876037, abs=1e-6)
    for n in (1, 9, 60):
        assert proportion.coverage(proportion.exact, np.linspace(0, 1, 301), n, 0.9).min() >= 0.9


@pytest.mark.parametrize("null", ["0", "0.1", "0.2", "0.25", "0.5", "0.6", "0.9", "0.99", "1"])
def test_p_values_match_a_sum_of_exact_fractions(null):
    p = Fraction(null)
    for n in (1, 2, 4, 9, 19, 24, 99):
        chances = [math.comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(n + 1)]
        expected = [float(sum(each for each in chances if each <= seen)) for seen in chances]
        assert [proportion.p_value(k, n, float(p)) for k in range(n + 1)] == pytest.approx(expected, rel=1e-11, abs=0)


@pytest.mark.parametrize("mean", ["0.01", "1", "6", "24.35"])
def test_poisson_p_values_match_a_sum_of_exact_fractions(mean):
    weights = [Fraction(mean) ** k / math.factorial(k) for k in range(130)]
    for seen in range(40):
        expected = float(sum(each for each in weights if each <= weights[seen])) * math.exp(-float(mean))
        assert two_sided_p_value(Poisson(float(mean)), seen) == pytest.approx(expected, rel=1e-11, abs=0)


@pytest.mark.parametrize("gap", [1, 2, 1000, 150_000])
def test_near_ties_are_told_apart_at_ten_billion_trials(gap):
    n = 10**10
    expected = math.erfc((gap - 0.5) / math.sqrt(n / 2))
    assert proportion.p_value(n // 2 + gap, n, 0.5) == pytest.approx(expected, rel=1e-8)


def test_a_hopeless_null_rate():
    assert Counts(3.0, 1.0).p_value(1e300) == Counts(3.0, 1e300).p_value(1e300) == Counts(3.0, 1.0).p_value(0) == 0


def test_exact_limits_for_counts_cover_at_least_as_stated():
    counts, rates = np.arange(150.0), np.linspace(0.01, 20, 200)[:, None]
    covered = Counts(counts, 2.0).limits(0.95).cover(rates)
    assert 0.95 <= (stats.poisson.pmf(counts, 2 * rates) * covered).sum(axis=1).min() < 0.955


def test_waits():
    waits = Waits(5, 10)
    assert waits.limits(0.95) == pytest.approx((0.162349, 1.024159), abs=1e-6)
    assert [waits.p_value(limit) for limit in waits.limits(0.95)] == pytest.approx([0.05, 0.05])
    assert waits.log_relative_likelihood(1.0) == pytest.approx(5 * math.log(2) - 5)


def test_dispersion_of_a_long_list():
    counts = np.random.default_rng(4).poisson(3, 40_001).astype(float)
    scatter = dispersion(counts, np.ones(counts.size), Counts(counts.sum(), counts.size))
    assert scatter.factor == pytest.approx(counts.var(ddof=1) / counts.mean(), rel=1e-12)


def test_dispersion():
    scatter = dispersion(np.array([1.0, 9, 2, 12]), np.array([1.0, 2, 3, 4]), Counts(24, 10))
    assert (scatter.total.estimate, scatter.factor) == pytest.approx((2.4, 2.949074))
    assert scatter.se == pytest.approx(math.sqrt(2.949074 * 2.4 / 10))
    pairs = 9 * 8 / 0.2 + 2 * 1 / 0.3 + 12 * 11 / 0.4  # Potthoff and Whittinghill's Σy(y − 1)/share
    assert scatter.p_value == pytest.approx(stats.chi2.sf(pairs / 24 - 24 + 4, 3))


def test_the_dispersion_test_keeps_its_level_with_rare_events_in_unequal_exposures():
    rng = np.random.default_rng(6)
    exposure = rng.exponential(1, 300)
    samples = rng.poisson(exposure / 10, (2000, 300)).astype(float)
    p_values = np.array([dispersion(y, exposure, Counts(y.sum(), exposure.sum())).p_value for y in samples])
    assert (p_values < 0.05).mean() == pytest.approx(0.05, abs=0.025)
