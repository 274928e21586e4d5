import numpy as np
import pytest
from scipy import integrate, optimize, stats

from support.lessons import ask, assert_says, feedback, keyed, numbers_in, printed, right, shows
from tui_infer.core.decision import binomial_risk, normal_risk
from tui_infer.course.kit import dataset
from tui_infer.expressions import parse

LESSON = "minimax"
THETA = np.linspace(0, 1, 2001)


def two_ends(m, mu):
    return normal_risk(lambda y: m * np.tanh(m * y), mu)


def test_the_minimax_proportion():
    y = np.arange(17)
    flat, usual = binomial_risk((y + 2) / 20, THETA), binomial_risk(y / 16, THETA)
    assert flat == pytest.approx(0.01)
    assert THETA[flat <= usual + 1e-12][[0, -1]] == pytest.approx([0.2, 0.8])
    assert_says(LESSON, "the sceptic «0.1» in place of «0.125»", flat.max() ** 0.5, usual.max() ** 0.5)
    formula = printed(LESSON, "[nθ(1 − θ) + {a − (a + b)θ}²]/(n + a + b)²", n=16, theta=0.3, a=1, b=3)
    assert formula == pytest.approx(binomial_risk((y + 1) / 20, 0.3))
    taller = dataset("darwin").numbers("difference") > 0
    assert_says(LESSON, "in «13» of «15» pairs", taller.sum(), taller.size)
    assert_says(LESSON, "gives «0.791», where Y/n gives «0.867»", (13 + 15**0.5 / 2) / (15 + 15**0.5), 13 / 15)


def test_the_gap_closes_at_the_flat_risk():
    average = integrate.simpson(binomial_risk((np.arange(17) + 2) / 21, THETA) * stats.beta.pdf(THETA, 2, 3), x=THETA)
    assert f"the average is {average:.3g}." in shows(f"{LESSON}/flatten", a=2, b=3)
    assert "worst risk is 0.01, and the average is 0.01." in shows(f"{LESSON}/flatten", a=2, b=2)


@pytest.mark.parametrize("seed", range(8))
def test_the_bracket_is_a_possible_one(seed):
    first, prior, second = np.reshape(numbers_in(f"{LESSON}/bracket", seed), (3, 3))
    assert first @ prior < second @ prior
    assert ask(f"{LESSON}/bracket", seed).answer == pytest.approx((first @ prior, min(first.max(), second.max())))


@pytest.mark.parametrize("seed", range(3))
def test_where_the_minimax_rule_gains(seed):
    n, added, total = numbers_in(f"{LESSON}/where-better", seed)
    y = np.arange(n + 1)
    end = optimize.brentq(lambda p: binomial_risk((y + added) / total, p) - p * (1 - p) / n, 0, 0.5)
    assert ask(f"{LESSON}/where-better", seed).answer == pytest.approx((end, 1 - end))


def test_the_minimax_risk_of_a_sample_without_replacement():
    """It is the Bayes risk of the hardest beta-binomial prior."""
    size, n = 20, 5
    yes = np.arange(size + 1)[:, None]
    chances = stats.hypergeom.pmf(np.arange(n + 1), size, yes, n)

    def gain(a):
        joint = stats.betabinom.pmf(yes, size, a, a) * chances
        return -np.sum(joint * (yes - (joint * yes).sum(axis=0) / joint.sum(axis=0)) ** 2) / size**2

    hardest = -optimize.minimize_scalar(gain, bounds=(0.1, 10)).fun
    assert keyed(f"{LESSON}/finite-population", c=(size - n) / (n * (size - 1))) == pytest.approx(hardest)
    assert right(f"{LESSON}/finite-population", "b = 1/(1 + sqrt(c))\nV = b^2 c/4")


def test_the_blanks_of_the_poisson_proof():
    steps = {step.id: step.formula for step in ask(f"{LESSON}/poisson-proof").steps if hasattr(step, "id")}
    theta = np.linspace(1e-9, 40, 4001)
    posterior = stats.poisson.pmf(3, theta) * theta * np.exp(-theta / 2)
    best = optimize.minimize_scalar(lambda d: posterior @ ((d - theta) ** 2 / theta) / posterior.sum())
    values = [parse(steps[id].answer, ["y", "b"]).evaluate({"y": 3, "b": 0.5}) for id in ("rule", "bayes")]
    assert values == pytest.approx([best.x, best.fun])


def test_a_mean_on_a_half_line():
    mu = np.linspace(0, 4, 41)
    exact = stats.norm.cdf(mu) - mu * stats.norm.pdf(mu) + mu**2 * stats.norm.sf(mu)
    assert normal_risk(lambda y: np.maximum(y, 0), mu) == pytest.approx(exact, abs=1e-4)
    assert "Minimax is not admissible" in feedback(f"{LESSON}/what-follows", "a b c")


def test_a_bounded_mean():
    assert_says(LESSON, "Past «1.057»", optimize.brentq(lambda m: two_ends(m, 0) - two_ends(m, m), 0.5, 2))
    assert_says(f"{LESSON}/best-line", "risk of «0.450»", stats.norm(1).expect(lambda y: (np.tanh(y) - 1) ** 2))
    assert "0.45: minimax" in shows(f"{LESSON}/two-ends")
    assert "there is a gap" in shows(f"{LESSON}/two-ends", m=1.1)
    line = optimize.minimize_scalar(lambda b: normal_risk(lambda y: b * y, np.linspace(-2, 2, 9)).max())
    assert keyed(f"{LESSON}/best-line", m=2, v=1) == pytest.approx(line.fun)


def game(first, second, cost=1):
    """By linear programming: the chances of acting on each outcome, the minimax risk, and nature's prior."""
    best = optimize.linprog([*0 * first, 1], [[*first, -1], [*-cost * second, -1]], [0, -cost], bounds=(0, 1))
    return best.x[:-1], best.fun, -best.ineqlin.marginals


def test_the_game_of_the_batch():
    rule, risk, prior = game(*(stats.binom.pmf(range(3), 2, chance) for chance in (0.2, 0.6)))
    assert rule == pytest.approx([0, 3 / 4, 1])
    assert_says(LESSON, "t = ¾, and both are «0.28»", risk)
    assert_says(LESSON, "the weight «0.6» on a good", prior[0])


@pytest.mark.parametrize("seed", range(4))
def test_the_game_of_screening(seed):
    healthy, ill, _, cost = numbers_in(f"{LESSON}/screening", seed)
    rule, risk, prior = game(np.array([100 - healthy, healthy]) / 100, np.array([100 - ill, ill]) / 100, cost)
    assert right(f"{LESSON}/screening", f"{rule[0]}; {risk}; {prior[1]}", seed)
