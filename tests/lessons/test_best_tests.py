from itertools import count

import numpy as np
import pytest
from scipy import integrate, optimize, stats

from support.lessons import ask, assert_says, feedback, keyed, numbers_in, right, shows
from tui_infer.core.distributions import Binomial
from tui_infer.core.significance import most_powerful, sample_size, t_power
from tui_infer.course.kit import UserError, dataset
from tui_infer.expressions import parse

LESSON = "best-tests"
NULL, ALTERNATIVE = (stats.binom.pmf(range(11), 10, theta) for theta in (0.5, 0.8))


def test_the_randomised_binomial_test():
    test = most_powerful(*(Binomial(10, theta).density(np.arange(11.0)) for theta in (0.5, 0.8)), 0.05)
    assert test == pytest.approx([0] * 8 + [0.893333, 1, 1], abs=5e-7)
    assert test @ ALTERNATIVE == pytest.approx(0.645587, abs=5e-7)
    assert_says(
        LESSON, "«0.376» + «0.893» × «0.302» = «0.646»", sum(ALTERNATIVE[9:]), test[8], ALTERNATIVE[8], 0.645587
    )
    assert_says(LESSON, "cost «11»/1024. Outcome 8 costs «45»/1024", 1024 * sum(NULL[9:]), 1024 * NULL[8])
    assert_says(LESSON, "size «0.044». The region {9, 10} has size only «0.011»", NULL[8], sum(NULL[9:]))
    ratios = ALTERNATIVE / NULL
    assert_says(LESSON, "«110» units of power for each unit of size, 9 gives «27», and 8 only «6.9»", *ratios[:7:-1])
    assert ratios == pytest.approx(4.0 ** np.arange(11) * 0.4**10)


def test_building_a_region():
    name = f"{LESSON}/build-a-region"
    assert "size 0.044 and power 0.302. For {9, 10} the power is 0.376" in shows(name)
    top = shows(name, reject="10 9 8 8")
    assert f"power {sum(ALTERNATIVE[8:]):.3f}" in top
    assert f"edge is at {sum(ALTERNATIVE[8:]):.3f}" in top
    with pytest.raises(UserError, match="whole number from 0 to 10"):
        shows(name, reject="8.5")


def test_the_patients_needed():
    gains = dataset("sleep").numbers("drug2")
    assert (np.count_nonzero(gains > 0), len(gains)) == (9, 10)
    assert_says(LESSON, "suggests σ = «2» hours", gains.std(ddof=1))
    one, two = (4 * (stats.norm.isf(tail) + stats.norm.ppf(0.9)) ** 2 for tail in (0.05, 0.025))
    assert_says(LESSON, "that is «34.3», so take «35»", one, np.ceil(one))
    assert_says(LESSON, "far tail: «43» patients", np.ceil(two))
    assert_says(LESSON, "the t test, which needs «44»", sample_size(lambda n: t_power(0.5, n), 0.9))

    def power(n):
        return stats.binom.sf(stats.binom.isf(0.05, n, 0.5), n, 0.8)

    assert_says(LESSON, "with «23» patients", next(n for n in count(1) if power(n) >= 0.9))
    gain = stats.norm.ppf(0.8)  # in standard deviations
    assert_says(LESSON, "a mean gain of «1.7» hours", 2 * gain)
    assert_says(LESSON, "measuring needs «13»", np.ceil(one / 4 / gain**2))
    assert_says(LESSON, "with 25 it is back to «0.89»", power(25))


def test_the_cauchy_s_locally_best_region():
    low = optimize.brentq(lambda y: stats.cauchy.cdf(1 / y) - stats.cauchy.cdf(y) - 0.05, 0.1, 1)
    assert_says(LESSON, "«0.854» < y < «1.171»", low, 1 / low)  # the score is the same at y and 1/y


@pytest.mark.parametrize("seed", range(12))
def test_the_seeded_answers(seed):
    *_, a, b, c, d, e, f, g, h = numbers_in(f"{LESSON}/shopping", seed)
    best = optimize.linprog([-e, -f, -g, -h], [[a, b, c, d]], [0.05], bounds=(0, 1))
    assert right(f"{LESSON}/shopping", round(-best.fun, 9), seed)

    law = stats.geom(numbers_in(f"{LESSON}/first-success", seed)[-2])
    cut = law.ppf(0.05)
    assert right(f"{LESSON}/first-success", f"{cut:.0f}; {(0.05 - law.cdf(cut - 1)) / law.pmf(cut)}", seed)

    sd, _, _, gap, *_ = numbers_in(f"{LESSON}/plan", seed)
    n = np.arange(1, 200)
    assert right(f"{LESSON}/plan", n[stats.norm.sf(1.959964, gap / sd * np.sqrt(n / 2)) >= 0.8][0], seed)
    assert right(f"{LESSON}/plan", int(np.ceil(2 * (2.802 * sd / gap) ** 2)), seed)


def test_the_derivations():
    cut = stats.weibull_min.isf(0.05, 2)
    assert keyed(f"{LESSON}/lifetime", "cut-off", alpha=0.05) == pytest.approx(cut)
    assert keyed(f"{LESSON}/lifetime", "power", alpha=0.05, theta=0.25) == pytest.approx(
        stats.weibull_min.sf(cut, 2, scale=2)
    )

    def score(y):
        return np.log(1 - 1e-7 + 1e-7 * stats.expon.pdf(y, scale=0.5) / stats.expon.pdf(y)) / 1e-7

    assert keyed(f"{LESSON}/admixture", "score", y=1.3) == pytest.approx(score(1.3))
    variance = integrate.fixed_quad(lambda y: score(y) ** 2 * np.exp(-y), 0, 30, n=60)[0]
    assert keyed(f"{LESSON}/admixture", "variance", n=6) == pytest.approx(6 * variance)

    power = parse(ask(f"{LESSON}/uniform-proof").true_steps[-1].formula.answer, ["alpha", "theta", "n"])
    largest = stats.beta(3, 1, scale=1.2)
    assert power.evaluate({"alpha": 0.1, "theta": 1.2, "n": 3}) == pytest.approx(
        largest.sf(1) + largest.cdf(0.1 ** (1 / 3))
    )


def test_assuming_a_uniformly_best_test_is_named():
    assert "assumes that a uniformly best test exists" in feedback(f"{LESSON}/which-ump", "a b c d e")
