import math

import numpy as np
import pytest
from scipy import stats

from tui_infer.core.distributions import Normal
from tui_infer.core.elementary.normal_mean import NormalSample, summarise
from tui_infer.core.elementary.two_means import paired, pooled, welch

A = np.array([26.0, 30, 54, 25, 70, 52, 51, 26, 67])
B = np.array([18.0, 21, 29, 17, 12, 18, 35])
FOUR = NormalSample(n=4, mean=3, sigma=2)


def test_limits_with_sigma_known():
    assert FOUR.limits(0.95).upper == pytest.approx(4.959964)
    assert FOUR.limits(0.95) == pytest.approx((1.040036, 4.959964))
    assert FOUR.prediction_limits(0.95) == pytest.approx((3 - 4.382613, 3 + 4.382613))
    assert FOUR.p_value(0) == pytest.approx(math.erfc(3 / math.sqrt(2)))
    assert FOUR.pivot.confidence_density(3) == pytest.approx(1 / math.sqrt(2 * math.pi))


def test_conjugate_posterior():
    prior = Normal(0, 2)
    assert (FOUR.posterior(prior).mean, FOUR.posterior(prior).variance()) == pytest.approx((2.4, 0.8))
    assert FOUR.predictive(prior).variance() == pytest.approx(4.8)
    assert FOUR.conflict(prior) == pytest.approx(3 / math.sqrt(5))


@pytest.mark.parametrize(("prior_sd", "expected"), [(1e200, (3, 1)), (1e-200, (7, 1e-200))])
def test_posterior_under_a_flat_or_a_certain_prior(prior_sd, expected):
    posterior = FOUR.posterior(Normal(7, prior_sd))
    assert (posterior.mean, posterior.sd) == pytest.approx(expected, abs=0, rel=1e-14)


def test_a_batch_covers_at_the_stated_level():
    y = np.random.default_rng(3).normal(5, 2, (40_000, 4))
    sample = summarise(y[:, :3])
    assert sample.sd == pytest.approx(y[:, :3].std(axis=1, ddof=1))
    for limits, truth in ((sample.limits, 5), (sample.sigma_limits, 2), (sample.prediction_limits, y[:, 3])):
        assert limits(0.9).cover(truth).mean() == pytest.approx(0.9, abs=0.006)


def test_a_long_list_far_from_the_origin():
    n = 70_001
    sample = summarise(1e15 + np.arange(n))
    assert (sample.mean, sample.sd) == pytest.approx((1e15 + 35_000, math.sqrt(n * (n + 1) / 12)), rel=1e-14)


@pytest.mark.parametrize("value", [0.0, 0.1, 1 / 3, -1e300, 1.7e308, 1e-310])
@pytest.mark.parametrize("n", [3, 7, 70_001])
def test_constant_data_have_exactly_no_spread(value, n):
    sample = summarise(np.full(n, value))
    assert (sample.mean, sample.sd) == (value, 0)


@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1e200, 0), (1e-200, 0), (2e306, 0), (1, 1e15), (-3, 1e12)])
def test_answers_follow_a_change_of_units_and_origin(scale, shift):
    a, b = A * scale + shift, B * scale + shift
    first, second = summarise(a), summarise(b)
    assert first.p_value(30 * scale + shift) == pytest.approx(stats.ttest_1samp(A, 30).pvalue, rel=1e-12)
    for ours, theirs in (
        (welch(first, second), stats.ttest_ind(A, B, equal_var=False)),
        (pooled(first, second), stats.ttest_ind(A, B)),
        (paired(a[:7], b), stats.ttest_rel(A[:7], B)),
    ):
        assert (ours.p_value(0), ours.df) == pytest.approx((theirs.pvalue, theirs.df), rel=1e-12)
        assert sorted(np.divide(ours.limits(0.9), scale)) == pytest.approx(theirs.confidence_interval(0.9), rel=1e-12)


def test_differences_that_vary_only_by_rounding_have_no_spread():
    before = np.array([1.0, 2.0, 30.0, 4000.0])
    assert paired(before + 0.1, before).se == 0
    assert paired(before + 0.1 + [0, 0, 0, 1e-9], before).se == pytest.approx(2.5e-10, rel=1e-3)
