"""The binomial index against direct search and high-precision arithmetic."""

import math

import mpmath
import numpy as np
import pytest
from pytest import approx
from scipy import special, stats

from tui_infer.core import binomial_index as model


@pytest.mark.parametrize(("last", "index", "moment"), [(27, 99, 102.3), (28, 191, 194.8)])
def test_one_count_doubles_the_estimate(last, index, moment):
    y = [16, 18, 22, 25, last]
    assert model.fit_index(y).index == index
    assert model.moment_estimates(y)[0] == approx(moment, abs=0.05)


@pytest.mark.parametrize("seed", range(30))
def test_estimate_and_limits_match_a_direct_search(seed):
    rng = np.random.default_rng(seed)
    y = rng.binomial(rng.integers(3, 40), rng.uniform(0.2, 0.95), rng.integers(2, 25))
    nu = np.arange(y.max(), 4000)
    direct = stats.binom.logpmf(y, nu[:, None], y.mean() / nu[:, None]).sum(1)
    assert model.profile(y, nu) == approx(direct, abs=1e-8)
    top = max(direct.max(), stats.poisson.logpmf(y, y.mean()).sum())
    inside = nu[direct >= top - stats.chi2.ppf(0.9, 1) / 2]
    fit = model.fit_index(y, 0.9)
    assert np.minimum([fit.index, fit.lower, fit.upper], nu[-1]).tolist() == [nu[direct.argmax()], *inside[[0, -1]]]
    assert math.isinf(fit.index) == model.is_infinite(y)


@pytest.mark.parametrize("half_gap", [30, 100, 1000])
def test_the_estimate_is_the_right_whole_number_where_the_profile_is_very_flat(half_gap):
    y = [half_gap**2 + 1 - half_gap, half_gap**2 + 1 + half_gap]  # the variance is one less than the mean
    index = int(model.fit_index(y).index)
    with mpmath.workdps(80):

        def exact(nu):
            theta = mpmath.mpf(sum(y)) / (2 * nu)
            return mpmath.fprod(mpmath.binomial(nu, k) * theta**k * (1 - theta) ** (nu - k) for k in y)

        slack = 1 + index // 10**9
        assert exact(index - slack) < exact(index) > exact(index + slack)


def test_the_estimate_is_infinite_when_the_variance_just_reaches_the_mean():
    assert model.fit_index([2, 6]).index == math.inf
    assert model.is_infinite([[2, 6], [3, 6], [0, 0]]).tolist() == [True, False, False]


def test_equal_counts_put_the_estimate_on_its_boundary():
    fit = model.fit_index([4, 4, 4])
    assert (fit.index, fit.theta, fit.loglik) == approx((4, 1, 0))


def test_the_surface_is_the_binomial_log_likelihood():
    y, nu, theta = [3, 5, 4], np.array([[4], [5], [20]]), np.array([0.2, 0.7])
    assert model.log_likelihood(y, nu, theta) == approx(sum(stats.binom.logpmf(k, nu, theta) for k in y))


@pytest.mark.parametrize("y", [[16, 18, 22, 25, 27], [4, 4], [0, 0]])
@pytest.mark.parametrize("power", [0, 1])
def test_the_posterior_matches_its_beta_integral(y, power):
    nu, chances = model.posterior(y, 300, power)
    direct = special.comb(nu[:, None], y).prod(1) * special.beta(sum(y) + 1, len(y) * nu - sum(y) + 1) / nu**power
    assert chances == approx(direct / direct.sum(), rel=1e-9)
