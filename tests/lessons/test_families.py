from math import sqrt

import numpy as np
import pytest
from scipy import integrate, optimize, stats

from support.lessons import assert_says, feedback, numbers_in, right, shows
from tui_infer.inputs.datasets import dataset

WAITS = dataset("faithful").numbers("waiting")


def test_the_log_of_an_exponential():
    assert right("families/log-scale", "exp(x) / exp(mu) * exp(-exp(x) / exp(mu))")
    assert "Jacobian" in feedback("families/log-scale", "exp(-exp(x) / exp(mu)) / exp(mu)")


def test_which_are_transformation_families():
    assert right("families/which-transform", "a c e")


def test_a_mixture_of_normals_is_not_normal():
    assert right("families/tail", stats.norm.sf(6, 0, [1, 5]) @ [0.9, 0.1])
    assert right("families/tail", "0.1 (1 - Phi(6/5))")
    assert "not normal" in feedback("families/tail", stats.norm.sf(6, 0, sqrt(3.4)))


def test_the_normaliser():
    assert right("families/normaliser", "log(3^phi / ((1 - phi) + 3 phi)); -1/2")
    assert right("families/normaliser", "φ log 3 − log(1 + 2φ); -0.5")
    assert "mixture stops" in feedback("families/normaliser", "phi log(3) - log(1 + 2phi); 0")


@pytest.mark.parametrize("seed", range(4))
def test_the_seeded_exercises(seed):
    share, high, low, sd = numbers_in("families/moments", seed)
    law = stats.Mixture([stats.Normal(mu=mean, sigma=sd) for mean in (low, high)], weights=[1 - share, share])
    assert right("families/moments", f"{law.mean()}; {law.variance()}", seed)
    y = numbers_in("families/label", seed)[-1]
    short, long = stats.norm.pdf(y, [54.6, 80.1], 5.9) * [0.36, 0.64]
    assert right("families/label", long / (short + long), seed)
    assert right("families/label", f"1 / (1 + 0.36 dnorm(({y}-54.6)/5.9) / (0.64 dnorm(({y}-80.1)/5.9)))", seed)
    near, far = (f"dnorm({(y - mean) / 5.9:.2f})" for mean in (54.6, 80.1))
    assert right("families/label", f"0.64 {far} / (0.64 {far} + 0.36 {near})", seed)


def test_the_geyser():
    def mixed(function, y, share, short, long, sd):
        return (1 - share) * function(y, short, sd) + share * function(y, long, sd)

    def deviance(theta):
        return -np.log(mixed(stats.norm.pdf, WAITS, *theta)).sum()

    fit = optimize.minimize(deviance, [0.6, 55, 80, 6], method="Nelder-Mead").x
    assert_says(
        "families", "mean is «70.9» minutes, and their standard deviation «13.6»", WAITS.mean(), stats.tstd(WAITS)
    )
    assert_says("families", "greatest when «64»% are", 100 * fit[0])
    assert_says("families", "«54.6» and «80.1», and the standard deviation is «5.9»", *fit[1:])
    assert_says("families", "Of the «272» waits, «13» lasted", WAITS.size, np.sum((WAITS >= 65) & (WAITS <= 70)))
    laws = mixed(stats.norm.cdf, [64.5, 70.5], 0.64, 54.6, 80.1, 5.9), stats.norm.cdf([64.5, 70.5], 70.9, 13.6)
    assert_says("families", "expects «12.5», and the single normal «46»", *(272 * np.diff(laws).ravel()))


def test_the_guess_comes_true():
    assert "mean 2.5 and sd 1." in shows("families/interpolate", weight=0.5)
    assert "two humps" in shows("families/interpolate", weight=0.5)
    assert "one hump" in shows("families/interpolate", weight=0.5, gap=2)


def test_the_path_on_log_f_between_unequal_spreads():
    y = np.linspace(-10, 10, 2001)
    f = stats.norm.pdf(y) ** 0.7 * stats.norm.pdf(y, 5, 2) ** 0.3
    area, first, second = (integrate.trapezoid(f * y**power, y) for power in range(3))
    mean, sd = first / area, sqrt(second / area - (first / area) ** 2)
    assert f"mean {mean:.3g} and sd {sd:.3g}." in shows("families/interpolate", weight=0.3, sd=2)
