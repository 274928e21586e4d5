from itertools import combinations, permutations, product

import numpy as np
import pytest
from scipy import integrate, stats

from support.lessons import ask, assert_says, feedback, keyed, numbers_in, right, shows
from tui_infer.core.distributions import Poisson
from tui_infer.course.kit import dataset
from tui_infer.expressions import parse

LESSON, TOTALS = "unbiased-estimation", np.arange(100.0)


def squared_error(estimates, mu):
    return Poisson(10 * mu).density(TOTALS) @ (estimates - np.exp(-mu)) ** 2


def test_the_decade():
    y = dataset("discoveries").numbers("count")[:10]
    assert_says(LESSON, " ".join(f"«{each}»" for each in "5302032361") + ".", *y)
    assert_says(LESSON, "suggests «0.2»", np.mean(y == 0))
    assert_says(LESSON, "S = «25», so the MLE is exp(−2.5) = «0.082»", y.sum(), np.exp(-y.mean()))
    assert_says(LESSON, "0.9²⁵ = «0.072»", stats.binom.pmf(0, y.sum(), 0.1))


def test_the_variance_and_the_bound():
    variance, chances = squared_error(0.9**TOTALS, 1), Poisson(10).density(TOTALS)
    bound = np.exp(-2) / (chances @ (TOTALS - 10) ** 2)
    assert chances @ 0.9**TOTALS == pytest.approx(np.exp(-1))
    assert (variance, bound) == pytest.approx((0.014233, 0.013534), abs=5e-7)
    assert_says(LESSON, "variance is «0.01423», and the bound «0.01353»", variance, bound)
    assert_says(LESSON, "has variance «0.2325»", stats.bernoulli(np.exp(-1)).var())
    assert "0.02325. After, it is 0.01423" in shows(f"{LESSON}/before-and-after")
    assert "0.2325. After, it is 0.01423" in shows(f"{LESSON}/before-and-after", start="first year")


def test_the_mle_wins_at_one_mean_and_loses_at_another():
    best, mle = 0.9**TOTALS, np.exp(-TOTALS / 10)
    assert_says(LESSON, "is «0.0189», and the MLE's is «0.0181»", squared_error(best, 0.5), squared_error(mle, 0.5))
    assert squared_error(best, 1) < squared_error(mle, 1)


def test_the_long_wait_is_unbiased():
    def term(s):
        return keyed(f"{LESSON}/long-wait", c=2, s=s, n=4) * stats.gamma.pdf(s, 4, scale=3)

    assert integrate.fixed_quad(np.vectorize(term), 2, 120, n=60)[0] == pytest.approx(np.exp(-2 / 3))
    assert "MLE" in feedback(f"{LESSON}/long-wait", "exp(-n c/s)")


@pytest.mark.parametrize("seed", range(5))
def test_the_seeded_answers(seed):
    n, variance, mean, *_ = numbers_in(f"{LESSON}/lognormal", seed)
    assert right(f"{LESSON}/lognormal", np.exp(mean) / stats.lognorm.mean(np.sqrt(variance / n)), seed)
    lives = numbers_in(f"{LESSON}/by-hand", seed)
    assert right(f"{LESSON}/by-hand", np.mean([min(order[:2]) for order in permutations(lives)]), seed)


def test_the_estimator_of_a_squared_mean_wait():
    name, total = f"{LESSON}/above-the-bound", stats.gamma(5, scale=2)
    factor = keyed(name, "estimator", S=1, n=5)
    assert factor * total.moment(2) == pytest.approx(4)
    assert keyed(name, "variance", theta=2, n=5) == pytest.approx(factor**2 * total.moment(4) - 16)
    assert keyed(name, "bound", theta=2, n=5) == pytest.approx(4**2 / (total.var() / 2**4))


def test_the_u_statistic_s_variance_by_enumeration():
    values = np.array([0, 1, 5])
    averages = [np.mean([a * b for a, b in combinations(y, 2)]) for y in product(values, repeat=4)]
    answer = keyed(f"{LESSON}/square-of-mean", mu=values.mean(), sigma=values.std(), n=4)
    assert answer == pytest.approx(np.var(averages))


def test_the_least_variance_in_the_proof():
    expand, least = (parse(step.formula.answer, list("acvw")) for step in ask(f"{LESSON}/zero-proof").true_steps[:2])
    values = {"a": np.linspace(-1, 1, 201), "c": 0.5, "v": 3, "w": 2}
    assert expand.evaluate(values).min() == pytest.approx(least.evaluate(values | {"a": 0}))
