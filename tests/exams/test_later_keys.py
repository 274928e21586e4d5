"""The keys of the problems on Parts 8 and 9, against SciPy's distributions, quadrature, enumeration or simulation."""

from itertools import product

import numpy as np
import pytest
from numpy import exp, inf, log, pi, sqrt
from pytest import approx
from scipy import integrate, optimize, stats

from support.exams import Key
from tui_infer.course.answers import TrueStep
from tui_infer.course.carrying import value_at

seeds = pytest.mark.parametrize("seed", range(3))


def quad(f, low=0, high=inf):
    return integrate.quad(f, low, high)[0]


def argmin(f, low, high):
    return optimize.minimize_scalar(f, bounds=(low, high), method="bounded", options={"xatol": 1e-10}).x


def blanks(key, letter, **values):
    """The formulas in a proof's true steps."""
    steps = [step for step in key.questions[letter].steps if isinstance(step, TrueStep) and step.formula]
    return [value_at(step.formula.answer, **values) for step in steps]


def test_strongest_gust():
    key, law = Key("strongest-gust"), stats.gumbel_r(0.7)
    y = law.rvs((200_000, 3), random_state=0)
    s = exp(-y).sum(axis=1)
    assert key("b", n=3, mu=0.7, t=1.5) == approx(log(np.mean(s**1.5)), abs=0.005)
    assert key("estimator", n=3, S=2) == approx(key("estimator", n=3, S=1) - log(2))
    best = key("estimator", n=3, S=1) - log(s)
    assert (best.mean(), best.var()) == approx((0.7, key("variance", n=3)), abs=0.005)
    mle = stats.gumbel_r.fit(y[0], fscale=1)[0]
    assert key("bias", n=3) == approx(mle - best[0])
    assert key("bound", n=3, mu=0.7) == approx(1 / (3 * law.expect(lambda y: (1 - exp(0.7 - y)) ** 2, lb=-5, ub=40)))
    correlation = np.corrcoef(y.mean(axis=1), best)[0, 1]
    assert blanks(key, "e", u=law.var() / 3, v=best.var()) == approx([correlation], abs=0.005)


def test_smallest_crater():
    key, at, one = Key("smallest-crater"), {"theta": 1.2, "n": 3}, stats.pareto(2, scale=1.2)

    def density(m):
        return 3 * one.pdf(m) * one.sf(m) ** 2

    m = np.linspace(1.2, 2, 2001)
    assert key("density", m=1.5, **at) == approx(density(1.5))
    first, second = (quad(lambda m, k=k: m**k * density(m), 1.2) for k in (1, 2))
    factor = key("estimator", M=1, n=3)
    assert (first, factor * first) == approx((key("mean", **at), 1.2))
    assert key("variance", **at) == approx(factor**2 * second - 1.2**2)
    below = key("below", M=1, c=2, n=3) * m**2
    assert integrate.simpson(below * density(m), x=m) + key("above") * one.sf(2) ** 3 == approx(one.sf(2))


def test_aphids():
    key, at = Key("aphids"), {"a": 2.5, "b": 1.5, "n": 4, "S": 7}
    theta = np.geomspace(1e-6, 1e7, 4000)  # equal steps in log θ

    def prior(a, b):
        weights = stats.betaprime(a, b).pdf(theta) * theta
        return weights / weights.sum()

    posterior = prior(2.5, 1.5) * stats.nbinom.pmf(7, 4, 1 / (1 + theta))
    assert posterior / posterior.sum() == approx(prior(key("first", **at), key("second", **at)))
    assert key("b", **at) == approx(argmin(lambda d: posterior @ ((d - theta) ** 2 / (theta + theta**2)), 0, 9))

    def risk(c):
        mean, variance = stats.nbinom.stats(4, 1 / (1 + theta))
        return (c**2 * variance + (c * mean - theta) ** 2) / (theta + theta**2)

    assert key("c", n=4, c=0.3, theta=theta[2000]) == approx(risk(0.3)[2000])
    least = argmin(lambda c: prior(1, 1.5) @ risk(c), 0, 1)
    assert key("d", n=4, b=1.5) == approx(prior(1, 1.5) @ risk(least), rel=1e-5)
    assert blanks(key, "e", n=4) == approx([risk(0.2).max(), key("d", n=4, b=0)])
    assert risk(0.25) == approx(0.25)


def test_homing_pigeons():
    key, y, rng = Key("homing-pigeons"), np.linspace(-pi, pi, 16, endpoint=False), np.random.default_rng(0)
    law = (1 + 0.6 * np.cos(y)) / 16  # these 16 points have the cardioid's low moments exactly
    assert [key(name, rho=0.3) for name in ("mean", "variance of cos", "variance of sin")] == approx(
        [law @ np.cos(y), law @ (np.cos(y) - 0.3) ** 2, law @ np.sin(y) ** 2]
    )
    point, lost = (rng.multinomial(10**4, each, 20_000) @ exp(1j * y) / 10**4 for each in (law, [1 / 16] * 16))
    assert (key("length", rho=0.3), key("angle", rho=0.3)) == approx(
        (1e4 * np.var(abs(point) ** 2), 1e4 * np.var(np.angle(point))), rel=0.03
    )
    assert blanks(key, "c", rho=0.3, v=key("angle", rho=0.3)) == approx(
        [abs(point).mean(), 1e4 * np.var(abs(point) * np.angle(point))], rel=0.03
    )
    assert key("d", x=1.3) == approx(np.mean(1e4 * abs(lost) ** 2 > 1.3), abs=0.01)
    n, r = key.numbers("e")[:2]
    assert (key("p"), key("half-width")) == approx((stats.chi2.sf(2 * n * r**2, 2), 1.959964 / (r * sqrt(2 * n))))


@seeds
def test_more_tremors(seed):
    key = Key("more-tremors", seed)

    def density(t):
        return exp(2 * t) / quad(lambda t: exp(2 * t), 0, 1)

    assert key("a", theta=2, n=3, S=1.9) == approx(log(density(np.array([0.3, 0.7, 0.9]))).sum())
    c = key("c", alpha=0.1)
    assert stats.irwinhall(2).sf(c) == approx(0.1)
    power = quad(lambda t: density(t) * quad(density, c - t, 1), c - 1, 1)
    assert key("d", theta=2, alpha=0.1) == approx(power)
    n, *times = key.numbers("f")
    assert key("f") == approx(stats.irwinhall(int(n)).sf(sum(times)))


def test_barley_trials():
    key, at = Key("barley-trials"), {"a": 4, "b": 5}
    z = np.column_stack([np.kron(np.eye(4), np.ones((5, 1))), np.kron(np.ones((4, 1)), np.eye(5))])
    residual = np.eye(20) - z @ np.linalg.pinv(z)
    r, bump = np.linalg.matrix_rank(residual, tol=1e-9), 3 * np.eye(20)[7]
    assert (key("dimension", **at), key("noncentrality", d=3, **at)) == approx((r, np.sum((residual @ bump) ** 2)))
    noise = np.random.default_rng(0).standard_normal((40_000, 20))

    def saving(theta, c):
        e = (theta + noise) @ residual
        squares = np.sum(e**2, axis=1, keepdims=True)
        return np.sum(noise**2 - (noise - c * e / squares) ** 2, axis=1).mean(), np.mean(1 / squares)

    saved, reciprocal = saving(bump, 6)
    assert key("c", c=6, r=r) == approx(saved / reciprocal, rel=0.01)
    assert key("constant", r=r) == approx(argmin(lambda c: -key("c", c=c, r=r), 0, 30))
    assert key("risk", **at) == approx(20 - saving(0, r - 2)[0], rel=0.01)
    a, b, total, y, row, column, mean = key.numbers("e")
    assert key("e") == approx(((a - 1) * (b - 1) - 2) * (y - row - column + mean) / total)


@seeds
def test_goal_difference(seed):
    key, d = Key("goal-difference", seed), np.arange(-60, 61)
    law = stats.skellam.pmf(d, 2, 2)
    assert key("a", m=2, t=0.7) == approx(log(law @ exp(0.7 * d)))
    assert quad(lambda x: exp(4 * (np.cos(x) - 1)) / (2 * pi), -pi, pi) == approx(law[60])
    assert 500 * (stats.skellam.pmf(0, 500, 500) / key("leading", m=500) - 1) == approx(key("next"), rel=1e-3)
    t = key("saddlepoint", m=2, d=5)
    tilted = law * exp(t * d) / (law @ exp(t * d))
    assert tilted == approx(stats.skellam.pmf(d, *blanks(key, "c", m=2, t=t)))
    assert tilted @ d == approx(5)
    assert key("approximation", m=2, d=5) == approx(law[65] / tilted[65] / sqrt(2 * pi * tilted @ (d - 5) ** 2))
    m, gap = key.numbers("e")
    assert key("exact") == approx(stats.skellam.pmf(gap, m, m))
    assert 1 < key("approximate") / key("exact") < 1.015


@seeds
def test_breakdowns(seed):
    key = Key("breakdowns", seed)
    y = np.array(key.numbers("c"))

    def journey(y):
        return abs(y[..., None] - y[..., None, :]).mean(axis=(-1, -2))

    t, replicates = journey(y), journey(np.array([*product(y, repeat=4)]))  # so F is uniform on these four points
    assert key("a", n=4, theta=t) == approx(replicates.mean())
    assert key("estimated", n=4, t=t) == approx(replicates.mean() - t)
    assert key("c") == approx(2 * t - replicates.mean())
    assert key("remaining", n=4, theta=t) == approx(replicates.mean() * key("c") / t - t)
    road = (np.arange(400) + 0.5) / 400
    influence = [401 * (journey(np.append(road, each)) - journey(road)) for each in road[5::10]]
    assert key("influence", y=road[105]) == approx(influence[10], abs=2e-3)
    assert key("variance") == approx(np.var(influence), rel=0.02)
    p = np.arange(1, 4) / 4
    assert np.diff(y) @ [blanks(key, "d", p=each, q=0)[0] for each in p] == approx(t)
