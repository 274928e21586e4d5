import numpy as np
import pytest
from scipy import integrate, optimize, stats

from support.lessons import assert_says, feedback, numbers_in, right, shows
from tui_infer.inputs.datasets import dataset


def likelihood(theta):
    return stats.binom.pmf(7, 12, theta)


def test_the_data():
    low, history = (dataset("birth_weight").numbers(name) for name in ("low", "ht"))
    assert_says("likelihood", "«12» of the mothers", history.sum())
    assert_says("likelihood", "and «7» of their", low @ history)
    assert_says("likelihood", "the share was about «0.3»", low[history == 0].mean())


@pytest.mark.parametrize(
    ("theta", "row"),
    [
        (0.3, "«0.240» | «0.158» | «0.029» | «0.001»"),
        (0.6, "«0.012» | «0.101» | «0.227» | «0.142»"),
        (0.9, "«0.000» | «0.000» | «0.004» | «0.085»"),
    ],
)
def test_the_table(theta, row):
    assert_says("likelihood", row, *stats.binom.pmf([3, 5, 7, 9], 12, theta))


def test_the_interval_and_the_areas():
    def ends(low, high):
        return optimize.brentq(lambda theta: likelihood(theta) / likelihood(7 / 12) - 0.147, low, high)

    def by_odds(low):
        return integrate.quad(lambda odds: likelihood(odds / (1 + odds)), low, np.inf)[0]

    assert_says("likelihood", "the interval is «0.31» to «0.83»", ends(0, 7 / 12), ends(7 / 12, 1))
    assert_says("likelihood", "it is 1/«13»", 1 / integrate.quad(likelihood, 0, 1)[0])
    assert_says("likelihood", "holds «71»% of the area", 1300 * integrate.quad(likelihood, 0.5, 1)[0])
    assert_says("likelihood", "and «89»% of the area", 100 * by_odds(1) / by_odds(0))


@pytest.mark.parametrize("seed", range(4))
def test_seeded_exercises(seed):
    y, n, first, second = numbers_in("likelihood/ratio", seed)
    assert right("likelihood/ratio", stats.binom.pmf(y, n, first) / stats.binom.pmf(y, n, second), seed)
    n = numbers_in("likelihood/none-seen", seed)[0]
    assert right("likelihood/none-seen", optimize.brentq(lambda p: stats.binom.pmf(0, n, p) - 0.147, 0, 1), seed)


def test_four_times_the_data_halve_the_width():
    once, four = (float(shows("likelihood/sharpen", copies=k).split("width of ")[1][:4]) for k in (1, 4))
    assert four / once == pytest.approx(1 / 2, abs=0.04)


def test_fixed_exercises():
    assert right("likelihood/waiting-times", "ln(θ^n e^(-θt)) + log(t)")
    assert right("likelihood/waiting-mle", 1 / dataset("aircondit").numbers("hours").mean())
    assert right("likelihood/waiting-mle", "1/108")
    assert "as a density for θ" in feedback("likelihood/reading", "c")
