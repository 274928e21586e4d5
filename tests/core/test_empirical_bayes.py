"""Empirical Bayes against closed forms and a fine search."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from tui_infer.core.empirical_bayes import shrink

Y, SE = np.array([4.1, -2.3, 0.7, 6.2, 1.9, -0.8, 3.3]), np.array([1.0, 1.5, 0.8, 2.0, 1.2, 0.9, 1.1])


def profile(y, se, tau2):
    variances = se**2 + np.asarray(tau2)[..., None]
    mean = (y / variances).sum(-1, keepdims=True) / (1 / variances).sum(-1, keepdims=True)
    return stats.norm.logpdf(y, mean, np.sqrt(variances)).sum(-1)


def test_equal_errors_have_a_closed_form():
    fit = shrink(Y, 1.5)
    assert (fit.mean, fit.tau2) == approx((Y.mean(), Y.var() - 2.25))
    assert fit.posterior_means == approx(Y - 2.25 / Y.var() * (Y - Y.mean()))
    assert fit.posterior_sds == approx(np.sqrt(1 / (1 / 2.25 + 1 / fit.tau2)))


@pytest.mark.parametrize(("unit", "origin"), [(1, 0), (1e-100, 0), (1e100, 0), (1, 1e7)])
def test_the_answer_is_rs_in_any_units(unit, origin):
    fit = shrink(origin + unit * Y, unit * SE)
    assert ((fit.mean - origin) / unit, fit.tau2 / unit**2) == approx((1.71712869327, 4.42716876404), rel=1e-7)


@pytest.mark.parametrize("y", [[3, 3], [-1, 1], [0, 0.5]])
def test_spread_no_greater_than_the_errors_gives_exactly_zero(y):
    assert shrink(y, 1).tau2 == 0


def test_the_maximum_is_global_and_the_set_is_that_of_the_profile():
    rng, several = np.random.default_rng(0), 0
    grid = np.append(0, np.geomspace(1e-7, 1e7, 3000))
    for _ in range(80):
        se = np.exp(rng.normal(0, 2, rng.integers(2, 7)))
        y = se * rng.normal(0, 2.5, len(se))
        fit, heights = shrink(y, se), profile(y, se, grid)
        top = profile(y, se, fit.tau2)
        assert top >= heights.max() - 1e-10
        inside = sum((low <= grid) & (grid <= high) for low, high in fit.tau2_set)
        assert (inside == (heights >= top - stats.chi2.ppf(0.95, 1) / 2)).all()
        several += bool(fit.other_modes)
    assert several > 5
