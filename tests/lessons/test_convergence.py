import re

import numpy as np
import pytest
from scipy import optimize, stats

from support.lessons import ask, assert_says, feedback, keyed, numbers_in, right, shows
from tui_infer.core.distributions import Beta, Cauchy, Exponential
from tui_infer.course.kit import dataset

LESSON = "convergence"


def figures(name, **fields):
    return [float(each) for each in re.findall(r"\d+(?:\.\d+)?", shows(name, **fields))]


def test_the_uniform_maximum():
    exact, limit = Beta(10, 1).cdf(0.9), Exponential(1).sf(1)
    assert (exact, limit) == pytest.approx((0.348678, 0.367879), abs=5e-7)
    assert_says(LESSON, "the chance is «0.349», against the limit «0.368»", exact, limit)


def test_the_aircraft():
    y = dataset("aircondit7").numbers("hours")
    assert_says(LESSON, "ȳ = «64.1» hours and standard deviation s = «62.7»", y.mean(), y.std(ddof=1))
    assert_says(LESSON, "or «39» to «89» hours", *stats.norm(y.mean(), stats.sem(y)).interval(0.95))
    assert_says(LESSON, "from «3» hours to «210»", y.min(), y.max())
    waits = np.random.default_rng(0).exponential(size=(100_000, 24))
    covered = abs(waits.mean(axis=1) - 1) <= 1.96 * stats.sem(waits, axis=1)
    assert_says(LESSON, "the chance is about «91»%", 100 * covered.mean())


def test_paths_settle_just_when_there_is_a_mean():
    assert_says(LESSON, "only «16»% of the paths", 100 * (1 - 2 * Cauchy().sf(0.25)))
    late = {law: figures("convergence/paths", law=law)[4] for law in ("exponential", "heavy", "Cauchy")}
    assert late["exponential"] == 100
    assert figures("convergence/paths")[1] + 25 < late["heavy"] < 95
    assert late["Cauchy"] == pytest.approx(15.6, abs=8)


def test_the_magnified_mean_is_steady_just_when_there_is_a_variance():
    def widths(law):
        return np.array([figures("convergence/laws", law=law, n=n)[0] for n in (4, 16, 64, 256)])

    assert widths("exponential") == pytest.approx(2 * stats.norm.ppf(0.75), rel=0.12)
    assert widths("Cauchy") == pytest.approx([4, 8, 16, 32], rel=0.2)
    assert all(np.diff(widths("heavy")) > 0)


def test_chernoffs_bound_is_the_least_of_markovs():
    best = optimize.minimize_scalar(lambda t: np.exp(2 * np.expm1(t) - 6 * t), bounds=(0, 4)).fun
    assert keyed("convergence/chernoff", mu=2, a=6) == pytest.approx(best)
    assert stats.poisson(2).sf(5) < best


def test_the_variance_with_correlated_neighbours():
    covariances = 3 * np.eye(7) + 0.4 * (np.eye(7, k=1) + np.eye(7, k=-1))
    formula = ask("convergence/neighbours-proof").steps[1].formula
    assert formula.answer == "(n v + 2(n - 1) c)/n^2"
    assert covariances.mean() == pytest.approx((7 * 3 + 2 * 6 * 0.4) / 7**2)


def test_the_largest_claim():
    n, claim = 1e8, stats.lomax(1.5, scale=2)
    exact = claim.cdf(3 * n ** (1 / 1.5)) ** n
    assert keyed("convergence/largest", x=3, a=1.5, c=2) == pytest.approx(exact, rel=1e-4)


@pytest.mark.parametrize("seed", range(4))
def test_the_seeded_answers(seed):
    sd, _, error = numbers_in("convergence/sample-size", seed)
    n = np.arange(1, 3000)
    sure, near = n[sd**2 * 20 <= n * error**2][0], n[2 * stats.norm.sf(error * n**0.5 / sd) <= 0.05][0]
    assert right("convergence/sample-size", f"{sure}; {near}", seed)

    mean, variance, _ = numbers_in("convergence/divisor", seed)
    y = np.random.default_rng(seed).normal(mean, variance**0.5, (2000, 200))
    simulated = np.var(200**0.5 * (y.mean(axis=1) - mean) / np.mean(y**2, axis=1))
    assert ask("convergence/divisor", seed).answer == pytest.approx(simulated, rel=0.12)

    variance, _, jump = numbers_in("convergence/disaster", seed)
    assert right("convergence/disaster", f"{variance}; {variance + jump**2}", seed)
    assert "to give moments" in feedback("convergence/disaster", f"{variance}; {variance}", seed)
