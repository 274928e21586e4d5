import numpy as np
import pytest
from scipy import signal, stats

from tui_infer.core.distributions import Cauchy, Gamma, Normal
from tui_infer.core.likelihood import family
from tui_infer.core.posterior import Draws, posterior, sample_posterior


def finished(job):
    while True:
        try:
            next(job)
        except StopIteration as end:
            return end.value


@pytest.mark.parametrize(
    ("rho", "length", "shift", "digits", "expected"),
    [  # R's posterior 1.4.0: rhat, ess_bulk, ess_tail, mcse_mean and mcse_quantile at 0.025
        (0.8, 500, 0, 9, (1.01363727, 220.0356775, 431.9273281, 0.3191139475, 0.6111114325)),
        (-0.5, 301, 0, 9, (0.9994646938, 3695.017495, 1128.371384, 0.05398095392, 0.764935546)),
        (0.3, 200, 2, 0, (1.364803887, 9.483501642, 404.973525, 1.11084311, 1)),
    ],
)
def test_the_diagnostics_are_those_of_r(rho, length, shift, digits, expected):
    k = np.arange(4 * length).reshape(4, length)
    noise = np.tan(3 * (k * k * 7919 % 10007 / 10007 - 0.5))
    draws = Draws(np.round(signal.lfilter([1], [1, -rho], noise) + shift * np.arange(4)[:, None], digits))
    found = (draws.rhat, draws.bulk_size, draws.tail_size, draws.mean_error, draws.quantile_error(0.025))
    assert found == pytest.approx(expected, rel=1e-8)


def test_chains_that_never_move_are_not_called_mixed():
    assert not Draws(np.ones((4, 100))).rhat < 1.01
    assert not Draws(np.arange(4.0)[:, None] * np.ones(100)).rhat < 1.01


@pytest.mark.parametrize(
    ("name", "prior"),
    [
        ("gamma", {"shape": Gamma(2, 0.5), "rate": Cauchy(0, 1)}),
        ("cauchy", {"location": Normal(0, 10), "scale": Gamma(2, 1)}),
        ("uniform", {"lower": Normal(0, 3), "upper": Normal(8, 3)}),
    ],
)
def test_sampling_agrees_with_quadrature(name, prior):
    y = [1.2, 0.4, 3.1, 2.2, 5.9, 1.7, 0.9, 2.8]
    exact, found = posterior(family(name), y, prior), finished(sample_posterior(family(name), y, prior))
    assert found.log_total == pytest.approx(exact.log_marginal, abs=4 * found.log_total_error)
    for key, margin in found.marginals.items():
        assert margin.mean == pytest.approx(exact.marginals[key].mean, abs=4 * margin.mean_error)
        for p in (0.025, 0.5, 0.975):
            assert margin.quantile(p) == pytest.approx(
                exact.marginals[key].quantile(p), abs=4 * margin.quantile_error(p)
            )


def test_the_errors_are_calibrated_over_seeds():
    exact, z = stats.gamma(2 + 10, scale=1 / (1 + 3)), []
    for seed in range(15):
        job = sample_posterior(family("poisson"), [5, 3, 2], Gamma(2, 1), seed, effective=1000)
        margin = finished(job).marginals["mean"]
        limits = [(margin.quantile(p) - exact.ppf(p)) / margin.quantile_error(p) for p in (0.025, 0.975)]
        z += [(margin.mean - exact.mean()) / margin.mean_error, *limits]
    assert 0.7 < np.sqrt(np.mean(np.square(z))) < 1.3
