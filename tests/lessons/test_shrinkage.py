from math import inf

import numpy as np
import pytest
from scipy import integrate, optimize, stats

from support.lessons import assert_says, feedback, keyed, numbers_in, right, shows
from tui_infer.core.decision import james_stein, james_stein_risk, ridge, soft_threshold, tuned_threshold
from tui_infer.course.kit import dataset

LESSON = "shrinkage"


def slopes(rule, y, step=1e-6):
    return sum((rule(y + nudge) - rule(y - nudge)) @ nudge for nudge in step * np.eye(len(y))) / (2 * step**2)


def sure(rule, y, variance=1):
    return np.sum((y - rule(y)) ** 2) + variance * (2 * slopes(rule, y) - len(y))


def test_the_risk_of_james_stein_in_ten_dimensions():
    assert james_stein_risk(10, [0, 10**0.5]) == pytest.approx([2, 6.209130])
    assert_says(LESSON, "= 10 it is «6.209»", 10 - 64 * stats.ncx2(10, 10).expect(np.reciprocal))
    assert_says(LESSON, "the bound is «6.444»", 10 - 64 / 18)
    at_zero = integrate.quad(lambda s: (s - 8) ** 2 / s * stats.chi2.pdf(s, 10), 8, inf)[0]
    assert james_stein_risk(10, 0, positive=True) == pytest.approx(at_zero)
    assert_says(LESSON, "from 2 to «1.26»", at_zero)


@pytest.mark.parametrize("positive", [False, True])
def test_the_risks_agree_with_simulation(positive):
    theta = np.r_[2.0, np.zeros(7)]
    y = theta + np.random.default_rng(1).standard_normal((100_000, 8))
    factor = 1 - 6 / np.sum(y**2, axis=1, keepdims=True)
    errors = ((np.maximum(factor, 0) if positive else factor) * y - theta) ** 2
    risks = [james_stein_risk(8, 2, positive, among) for among in (1, 8)]
    assert risks == pytest.approx([errors[:, 0].mean(), errors.sum(axis=1).mean()], rel=0.015)


def test_the_odd_one_out_pays():
    assert 2.6 < james_stein_risk(10, 4, among=1) < 3
    assert james_stein_risk(50, np.arange(15), among=1).max() == pytest.approx(50 / 4, rel=0.05)
    assert "Not every component gains" in feedback(f"{LESSON}/promised", "b")


@pytest.mark.parametrize("scale", [0.2, 2])
def test_each_divergence_is_the_sum_of_the_slopes(scale):
    rng = np.random.default_rng(2)
    y, z = scale * rng.standard_normal(7), rng.standard_normal((7, 3))
    for rule in (james_stein, lambda y: james_stein(y, True), lambda y: soft_threshold(y, 1), lambda y: ridge(z, y, 2)):
        assert rule(y).risk_estimate() == pytest.approx(sure(lambda y, rule=rule: rule(y).estimates, y))


def test_the_best_common_factor():
    y = np.array([3.0, -4, 5, 1])
    best = optimize.minimize_scalar(lambda c: sure(lambda y: c * y, y, 4), bounds=(0, 1)).x
    assert keyed(f"{LESSON}/common-factor", k=4, sigma=2, S=y @ y) == pytest.approx(best, abs=1e-4)
    assert right(f"{LESSON}/common-factor", "D = c k\nR = (1-c)^2 S + 2 sigma^2 D - k sigma^2\nc = 1 - k sigma^2/S")


@pytest.mark.parametrize("seed", range(4))
def test_readings_shrunk_to_a_target(seed):
    sigma, *y, target = numbers_in(f"{LESSON}/readings", seed)

    def rule(y):
        return y - 4 * sigma**2 * (y - target) / np.sum((y - target) ** 2)

    assert right(f"{LESSON}/readings", f"{rule(np.array(y))[0]}; {sure(rule, np.array(y), sigma**2)}", seed)


def test_the_best_constant_when_the_variance_is_unknown():
    rng = np.random.default_rng(3)
    y, w = 1 + 2 * rng.standard_normal((100_000, 8)), 4 * rng.chisquare(5, (100_000, 1))
    pull = w * y / np.sum(y**2, axis=1, keepdims=True)
    best = np.sum(pull * (y - 1)) / np.sum(pull**2)
    assert keyed(f"{LESSON}/unknown-variance", k=8, m=5) == pytest.approx(best, rel=0.02)


def test_ridge_on_the_cement():
    z, y = np.column_stack([dataset("cement").numbers(f"x{j}") for j in range(1, 5)]), dataset("cement").numbers("heat")
    z, y = stats.zscore(z) / 13**0.5, y - y.mean()
    assert_says(LESSON, "«2.24», «1.58», «0.187» and «0.0016»", *np.linalg.eigvalsh(z.T @ z)[::-1])
    variance = np.linalg.lstsq(z, y)[1][0] / 8
    assert_says(LESSON, "s² = «5.98»", variance)

    def risk(penalty):
        return sure(lambda y: y.mean() + z @ np.linalg.solve(z.T @ z + penalty * np.eye(4), z.T @ y), y, variance)

    assert_says(LESSON, "near λ = «0.03»", optimize.minimize_scalar(risk, bounds=(0, 1)).x)
    assert f"the estimated risk is {risk(0.03):.1f}" in shows(f"{LESSON}/cement")


@pytest.mark.parametrize("seed", range(4))
def test_ridge_on_two_columns(seed):
    _, r, _, _, *estimates, penalty = numbers_in(f"{LESSON}/two-columns", seed)
    gram = np.array([[1, r], [r, 1]])
    kept = np.linalg.solve(gram + penalty * np.eye(2), gram)
    assert right(f"{LESSON}/two-columns", f"{(kept @ estimates)[0]}; {np.trace(kept)}", seed)


def test_thresholding_wins_when_means_are_sparse_and_loses_when_not():
    def errors(**fields):
        words = shows(f"{LESSON}/tune", **fields).split("with error ")[1].split()
        return float(words[0].rstrip(".")), float(words[3].rstrip(","))

    for seed in range(3):
        (soft, stein), (dense_soft, dense_stein) = errors(seed=seed), errors(seed=seed, count=200, size=1)
        assert soft < 0.7 * stein
        assert dense_stein < dense_soft


@pytest.mark.parametrize("seed", range(20))
def test_the_best_threshold(seed):
    y, grid = np.array(numbers_in(f"{LESSON}/threshold", seed)[1:6]), np.arange(600)[:, None] / 100
    risks = np.sum(np.minimum(y**2, grid**2) + 2 * (abs(y) > grid) - 1, axis=1)
    assert right(f"{LESSON}/threshold", f"{risks.argmin() / 100}; {risks.min()}", seed)
    assert np.sum(abs(y) > risks.argmin() / 100) == 2
    assert risks.min() > 0


def test_the_cost_of_a_hard_threshold():
    covariance = 2 * stats.norm.expect(np.square, lb=2)
    assert keyed(f"{LESSON}/hard-threshold", t=2) == pytest.approx(covariance)
    assert_says(f"{LESSON}/hard-threshold", "is «0.26», and the chance only «0.046»", covariance, 2 * stats.norm.sf(2))


def test_the_six_departments():
    columns = ("women_admitted", "women_rejected", "men_admitted", "men_rejected")
    counts = np.array([dataset("admissions").numbers(name) for name in columns])
    y = [1, -1, -1, 1] @ np.log(counts) / np.sqrt(np.sum(1 / counts, axis=0))
    assert_says(LESSON, "| «4.00» | «0.50» | «−0.87» | «0.55» | «−1.00» | «0.62» |", *y)
    stein, soft = james_stein(y), soft_threshold(y, tuned_threshold(y))
    assert_says(LESSON, "S = «18.7», so James–Stein multiplies each by «0.79»", y @ y, stein.estimates[0] / y[0])
    assert_says(LESSON, "threshold is «1.00»", tuned_threshold(y))
    assert_says(LESSON, "| «3.1» | 79% of that | «5.15» |", stein.estimates[0], stein.risk_estimate())
    assert_says(LESSON, "| «3.0» | all 0 | «−0.31» |", soft.estimates[0], soft.risk_estimate())
