import numpy as np
import pytest
from scipy import optimize, stats

from tui_infer.core.distributions import Beta, ChiSquared
from tui_infer.core.significance import most_powerful, unbiased_cut_offs


@pytest.mark.parametrize("seed", range(20))
def test_the_most_powerful_test_solves_the_linear_programme(seed):
    rng = np.random.default_rng(seed)
    counts = rng.integers(0, 4, (2, 8)) + np.eye(2, 8)  # with ties, and outcomes that one or both laws rule out
    null, alternative = counts / counts.sum(axis=1, keepdims=True)
    level = rng.uniform(0, 1)
    test = most_powerful(null, alternative, level)
    assert np.all((test >= 0) & (test <= 1))
    assert test @ null == pytest.approx(level)
    assert test @ alternative == pytest.approx(-optimize.linprog(-alternative, [null], [level], bounds=(0, 1)).fun)


@pytest.mark.parametrize("level", [0.001, 0.05, 0.5])
@pytest.mark.parametrize("df", [1, 9, 500])
def test_the_cut_offs_for_a_variance_have_equal_likelihood_ratios(df, level):
    low, high = unbiased_cut_offs(ChiSquared(df), ChiSquared(df + 2), level)
    assert stats.chi2.cdf(low, df) + stats.chi2.sf(high, df) == pytest.approx(level)
    assert df * np.log(high / low) == pytest.approx(high - low)


def test_a_symmetric_law_has_equal_tails():
    assert unbiased_cut_offs(Beta(4, 4), Beta(5, 4), 0.1) == pytest.approx(stats.beta.interval(0.9, 4, 4))
