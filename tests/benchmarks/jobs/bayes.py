"""A posterior's mean, sd, median, limits and marginal likelihood, beside the same by scipy.integrate.quad.

The peer is told where the mass lies, and has its log density written out in plain NumPy. Sampling is timed for each
4,000 effective draws of the slowest parameter, warm-up included. emcee has 32 walkers, started in the posterior, and a
vectorised density.
"""

import math

import emcee
import numpy as np
from scipy import integrate, optimize

from benchmarks.harness import Row, best_time, cpu_time
from tui_infer import calculate
from tui_infer.core.distributions import Cauchy, Gamma, Normal
from tui_infer.core.likelihood import family
from tui_infer.core.posterior import Draws, posterior


def by_quad(density, low, high):
    def integral(f, upper=high):
        return integrate.quad(f, low, upper, epsabs=0, epsrel=1e-6)[0]

    total = integral(density)
    mean = integral(lambda x: x * density(x)) / total
    sd = math.sqrt(integral(lambda x: (x - mean) ** 2 * density(x)) / total)
    shares = (0.025, 0.5, 0.975)
    limits = [optimize.brentq(lambda x, p=p: integral(density, x) / total - p, low, high, xtol=1e-7) for p in shares]
    return mean, sd, *limits


def ours(model, y, prior):
    marginals = posterior(model, y, prior).marginals.values()
    return [(each.mean, each.sd, *map(each.quantile, (0.025, 0.5, 0.975))) for each in marginals]


def beside_quad(job, mine, theirs):
    answers = []
    seconds = best_time(lambda: answers.append(theirs()))
    np.testing.assert_allclose(mine(), answers[0], rtol=1e-4)
    return Row(job, best_time(mine), "scipy.integrate.quad", seconds)


def beside_emcee(size, n):
    """A normal regression with `size` parameters, the last being log σ."""
    rng = np.random.default_rng(size)
    x = rng.normal(1, 1, (n, size - 1))
    y = x.sum(axis=1) + rng.normal(size=n)
    slopes = [f"b{j}" for j in range(size - 1)]
    fields = {
        "data": {"y": y, **{f"x{name}": column for name, column in zip(slopes, x.T, strict=True)}},
        "logpdf": f"-s - (y - {' - '.join(f'{name}*x{name}' for name in slopes)})^2/(2*exp(2*s))",
        "start": ", ".join(f"{name}=0" for name in [*slopes, "s"]),
    }

    def mine():
        return calculate("bayes", y="y", prior="flat", **fields)

    def log_density(theta):
        return -n * theta[:, -1] - ((y - theta[:, :-1] @ x.T) ** 2).sum(axis=1) / (2 * np.exp(2 * theta[:, -1]))

    effective = min(row["ess_bulk"] for row in mine().tables["mixing"].values())
    sampler, began = emcee.EnsembleSampler(32, size, log_density, vectorize=True), cpu_time()
    sampler.run_mcmc([*np.linalg.lstsq(x, y)[0], 0] + rng.normal(size=(32, size)) / n**0.5, 5000)
    spent, chains = cpu_time() - began, sampler.get_chain(discard=500).T
    theirs = spent * 4000 / min(Draws(each).bulk_size for each in chains)
    ours = best_time(mine) * 4000 / effective
    return Row(f"`bayes`, 4,000 effective draws, {size} parameters, n = {n:,}", ours, "emcee", theirs)


def rows():
    y = np.random.default_rng(1).logistic(2, 1, 30)

    def log_likelihood(location, scale):
        z = np.abs(y - location) / scale
        return -(z + 2 * np.log1p(np.exp(-z))).sum() - len(y) * math.log(scale)

    def one(location):
        return math.exp(log_likelihood(location, 1)) / (1 + location**2)

    def two(location, scale):
        return math.exp(log_likelihood(location, scale) - location**2 / 200 - scale) * scale

    def margins():
        location = by_quad(lambda m: integrate.quad(lambda s: two(m, s), 0.2, 4, epsabs=0, epsrel=1e-6)[0], -2, 6)
        scale = by_quad(lambda s: integrate.quad(lambda m: two(m, s), -2, 6, epsabs=0, epsrel=1e-6)[0], 0.2, 4)
        return [location, scale]

    known, free = family("logistic", scale=1), family("logistic")
    priors = {"location": Normal(0, 10), "scale": Gamma(2, 1)}
    yield beside_quad("`bayes`, 1 parameter", lambda: ours(known, y, Cauchy(0, 1)), lambda: [by_quad(one, -2, 6)])
    yield beside_quad("`bayes`, 2 parameters", lambda: ours(free, y, priors), margins)
    yield beside_emcee(10, 200)
