from math import sqrt

import numpy as np
import pytest
from scipy import optimize, stats

from support.lessons import assert_says, feedback, numbers_in, right, shows
from tui_infer.inputs.datasets import dataset

LESSON = "prediction-and-decision"
WAITS = dataset("faithful").numbers("waiting")[dataset("faithful").numbers("eruptions") > 3]


def least_loss(law, over, under):
    """The best action, and its expected loss, by direct minimisation."""
    y = law.ppf((np.arange(20_000) + 0.5) / 20_000)
    found = optimize.minimize_scalar(lambda d: np.mean(np.maximum(over * (d - y), under * (y - d))), law.interval(0.5))
    return found.x, found.fun


def test_the_checks_and_the_trap():
    assert right(f"{LESSON}/half-width", 4.382613)
    assert right(f"{LESSON}/half-width", "1.96*2*1.12")
    assert right(f"{LESSON}/predictive-variance", 4.8)
    assert "confidence interval" in feedback(f"{LESSON}/half-width", 1.96)
    assert right(f"{LESSON}/future-mean", "σ²(n + q)/(n q)")
    assert right(f"{LESSON}/squared-loss", "v + m^2 - 2 m d + d^2")


@pytest.mark.parametrize("seed", range(4))
def test_the_stock_minimises_expected_loss(seed):
    mean, sd, over, under = numbers_in(f"{LESSON}/stock", seed)[:4]
    assert right(f"{LESSON}/stock", f"{least_loss(stats.norm(mean, sd), over, under)[0]:.1f}", seed)


def test_the_figures_in_the_prose():
    n, mean, s = WAITS.size, WAITS.mean(), stats.tstd(WAITS)
    spread = s * sqrt(1 + 1 / n)
    assert_says(LESSON, "there are «175» such", n)
    assert_says(LESSON, "is «79.1» to «80.9» minutes", *stats.ttest_1samp(WAITS, 0).confidence_interval())
    assert_says(
        LESSON, "s = «5.99», and the interval is «68.1» to «91.9»", s, *stats.t.interval(0.95, n - 1, mean, spread)
    )
    assert_says(LESSON, "catches about «12»%", 100 * (2 * stats.norm.cdf(1.96 / sqrt(n + 1)) - 1))
    best, loss = least_loss(stats.norm(mean, spread), 9, 1)
    assert_says(LESSON, "the 10% point, «72.3» minutes", best)
    assert f"least expected loss is {loss:.1f}" in shows(f"{LESSON}/loss-ratio")
