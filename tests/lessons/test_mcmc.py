import numpy as np
import pytest
from scipy import integrate, stats

from support.lessons import ask, assert_says, feedback, keyed, numbers_in, right, shows
from tui_infer.core.posterior import Draws, hierarchy_gibbs, importance_estimate, random_walk
from tui_infer.course.kit import dataset, default_rng

LESSON = "mcmc"
Y, SE = (dataset("eight_schools").numbers(name) for name in ("effect", "se"))


def test_the_share_of_normal_steps_accepted():
    def accepted(y, x):
        return np.exp(-(x**2 + ((y - x) / 2.4) ** 2) / 2) / (2 * np.pi * 2.4)

    uphill = 2 * integrate.dblquad(accepted, 0, 9, lambda x: -x, lambda x: x, epsabs=1e-7)[0]
    assert 2 * uphill == pytest.approx(0.442284, abs=5e-7)
    assert 2 / np.pi * np.arctan(2 / 2.4) == pytest.approx(0.442284, abs=5e-7)
    assert_says(LESSON, "which accepts «0.442»", 2 * uphill)
    rng = default_rng(1)
    chains = [random_walk(lambda x: -(x**2) / 2, rng.normal(size=400), s, 500, rng) for s in (1.2, 2.4, 4.8)]
    assert np.mean(np.diff(chains[1]) != 0) == pytest.approx(0.442284, abs=0.004)
    assert np.argmin([Draws(each).mean_error for each in chains]) == 1


def test_importance_sampling():
    x = 1.5 * default_rng(1).normal(size=(2000, 200))
    estimate, se = importance_estimate(x**2, stats.norm.logpdf(x) - stats.norm.logpdf(x, scale=1.5))
    assert (estimate.mean(), se.mean()) == pytest.approx((1, estimate.std()), rel=0.04)
    square = integrate.quad(lambda x: stats.norm.pdf(x) ** 2 / stats.norm.pdf(x, scale=1.5), -12, 12)[0]
    assert square == pytest.approx(1.5**2 / np.sqrt(2 * 1.5**2 - 1))
    assert round(square**50, -3) == 10_000


def test_the_experiments_show_what_the_prose_says():
    assert "28% cover" in shows("mcmc/weights")
    assert "94% cover" in shows("mcmc/weights", s=3)
    assert "29% cover" in shows("mcmc/weights", draws=2000)
    assert "96% are accepted. The 4,000 draws are worth about 16." in shows("mcmc/tune")
    assert "37% are accepted. The 4,000 draws are worth about 44" in shows("mcmc/tune", step=12)
    assert "R̂ is 1.55" in shows("mcmc/sweep")


def test_the_schools_against_exact_draws():
    tau, theta = (each[:, 1000:] for each in hierarchy_gibbs(Y, SE, np.array([1.0, 5, 10, 20]), 11_000, default_rng(1)))
    spread, effect, best = Draws(tau), Draws(theta[..., 0]), Draws(1.0 * (theta.argmax(axis=2) == 0))
    assert_says(LESSON, "| τ | «6.53» | «0.12» |", tau.mean(), spread.mean_error)
    assert_says(LESSON, "θ₁ | «11.45» | «0.12» |", effect.values.mean(), effect.mean_error)
    assert_says(LESSON, "| «0.251» | «0.003» |", best.values.mean(), best.mean_error)
    assert_says(LESSON, "posterior sd of «8».", effect.values.std())
    assert_says(LESSON, "error at «0.04»", effect.values.std() / 200)
    assert max(each.rhat for each in (spread, effect, best)) < 1.01

    rng, mu, grid = default_rng(2), np.linspace(-100, 115, 216), np.arange(0.1, 150, 0.2)
    joint = np.exp(stats.norm.logpdf(Y, mu[:, None, None], np.hypot(SE, grid[:, None])).sum(axis=2))
    i, j = np.unravel_index(rng.choice(joint.size, 100_000, p=joint.ravel() / joint.sum()), joint.shape)
    precision = SE**-2 + grid[j, None] ** -2
    exact = rng.normal((Y / SE**2 + (mu[i] / grid[j] ** 2)[:, None]) / precision, precision**-0.5)
    mean = joint.sum(axis=0) @ grid / joint.sum()
    assert f"The exact mean is {mean:.2f}" in " ".join(shows("mcmc/tune").split())
    assert tau.mean() == pytest.approx(mean, abs=3 * spread.mean_error)
    assert effect.values.mean() == pytest.approx(exact[:, 0].mean(), abs=3 * effect.mean_error)
    assert best.values.mean() == pytest.approx(np.mean(exact.argmax(axis=1) == 0), abs=3 * best.mean_error)


def test_the_variance_of_a_weight():
    p, q = stats.expon(scale=1 / 3), stats.expon(scale=1 / 4)
    square = integrate.quad(lambda x: p.pdf(x) ** 2 / q.pdf(x), 0, 30)[0]
    assert keyed("mcmc/weight-variance", a=3, b=4) == pytest.approx(square - 1)


def test_the_pumps_conditionals():
    x, rates = np.linspace(1e-6, 30, 30_001), np.array([[0.5], [1.2], [2.0]])
    rate = stats.poisson.pmf(4, 2.5 * x) * stats.gamma.pdf(x, 1.8, scale=1 / 0.7)
    b = stats.gamma.pdf(rates, 1.8, scale=1 / x).prod(axis=0) * stats.gamma.pdf(x, 2, scale=1 / 3)
    assert keyed("mcmc/conditionals", "mean of λ", a=1.8, b=0.7, y=4, t=2.5) == pytest.approx(rate @ x / rate.sum())
    assert keyed("mcmc/conditionals", "mean of b", a=1.8, c=2, d=3, k=3, S=3.7) == pytest.approx(b @ x / b.sum())


def test_the_bound_of_the_proof():
    p, q = np.array([0.6, 0.3, 0.1]), np.array([0.2, 0.3, 0.5])
    step = q * np.minimum(1, (p / q) / (p / q)[:, None])
    step += np.diag(1 - step.sum(axis=1))
    assert (step >= p / 3 - 1e-15).all()
    for n in range(8):
        assert np.abs(np.linalg.matrix_power(step, n) - p).sum(axis=1).max() <= 2 * (1 - 1 / 3) ** n


@pytest.mark.parametrize("seed", range(4))
def test_the_numerical_exercises(seed):
    rise, fall, climb, drop = (x for x in numbers_in("mcmc/stationary", seed) if x < 1)
    step = np.array([[1 - rise, rise, 0], [fall, 1 - fall - climb, climb], [0, drop, 1 - drop]])
    assert right("mcmc/stationary", np.linalg.matrix_power(step, 500)[0, 2], seed)

    x, y = numbers_in("mcmc/accept", seed)[-2:]
    target = stats.gamma(3 if "²" in ask("mcmc/accept", seed).prompt else 2)
    ratio = target.pdf(y) * stats.expon.pdf(x, scale=y) / (target.pdf(x) * stats.expon.pdf(y, scale=x))
    assert right("mcmc/accept", min(ratio, 1), seed)
    assert "symmetric" in feedback("mcmc/accept", target.pdf(y) / target.pdf(x), seed)

    r, thousands = numbers_in("mcmc/zigzag", seed)[2:4]
    size = 1000 * thousands / (1 + 2 * sum(r ** (2 * k) for k in range(1, 500)))
    assert ask("mcmc/zigzag", seed).blanks["effective size"].answer == pytest.approx(size)

    *_, low, high, within = numbers_in("mcmc/disagree", seed)
    rhat = np.sqrt((within + np.var([low, low, high, high], ddof=1)) / within)
    assert ask("mcmc/disagree", seed).blanks["both chains"].answer == pytest.approx(rhat)
