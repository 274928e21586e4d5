from itertools import product

import numpy as np
import pytest
from scipy import integrate, stats

from support.lessons import ask, assert_says, feedback, keyed, numbers_in, right, shows
from tui_infer.core.distributions import Beta
from tui_infer.course.kit import dataset
from tui_infer.expressions import parse

LESSON = "completeness"


def test_the_aircraft_against_simulated_ratios():
    y, n = dataset("aircondit").numbers("hours"), 12
    ratio = y.var(ddof=1) / y.mean() ** 2
    assert_says(LESSON, "ȳ = «108» hours and standard deviation s = «136»", y.mean(), y.std(ddof=1))
    assert_says(LESSON, "which here is «1.59»", ratio)
    # The shares are Dirichlet, whose moments give those of the sum of their squares.
    square, fourth = stats.beta(1, n - 1).moment(2), stats.beta(1, n - 1).moment(4)
    mean = n * (n * n * square - 1) / (n - 1)
    sd = n * n / (n - 1) * np.sqrt(n * fourth + n * (n - 1) * fourth / 6 - (n * square) ** 2)
    assert_says(LESSON, "the answer is «0.923», not 1", mean)
    assert_says(LESSON, "a standard deviation of «0.461»", sd)
    assert_says(LESSON, "is «1.4» standard deviations", (ratio - mean) / sd)
    samples = np.random.default_rng(0).exponential(size=(n, 100_000))
    ratios = samples.var(axis=0, ddof=1) / samples.mean(axis=0) ** 2
    assert (ratios.mean(), ratios.std()) == pytest.approx((mean, sd), abs=0.006)


def test_one_share_of_five():
    assert Beta(1, 4).variance() == pytest.approx(2 / 75)
    assert right("completeness/share", "2/75")
    for seed in range(1, 6):
        n = numbers_in("completeness/share", seed)[0]
        assert right("completeness/share", stats.beta(1, n - 1).var(), seed)


@pytest.mark.parametrize("seed", range(5))
def test_the_function_has_mean_zero_at_both_values(seed):
    _, a, b, c, d, *_ = numbers_in("completeness/two-values", seed)
    g = [*(blank.answer for blank in ask("completeness/two-values", seed).blanks.values()), 1]
    assert [stats.binom.pmf([0, 1, 2], 2, theta) @ g for theta in (a / b, c / d)] == pytest.approx([0, 0], abs=1e-12)


def test_the_noise_has_mean_zero():
    h = [keyed("completeness/noise", x=x, n=6, m=4) for x in range(7)]
    for theta in (0.2, 0.7):
        assert stats.binom.pmf(range(7), 6, theta) @ h == pytest.approx(4 * theta**2)


def test_the_median_s_correlation():
    y = np.random.default_rng(0).normal(3, 2, size=(5, 50_000))
    median = np.median(y, axis=0)
    expected = np.corrcoef(median, y.mean(axis=0))[0, 1]
    assert keyed("completeness/median-gap", sigma=2, n=5, v=median.var()) == pytest.approx(expected, abs=0.01)


def test_the_blanks_of_the_proofs():
    def blank(proof, step, **values):
        formula = next(each.formula for each in ask(f"{LESSON}/{proof}").true_steps if each.id == step)
        return parse(formula.answer, list(values)).evaluate(values)

    largest = [max(draws) for draws in product(range(1, 6), repeat=3)]
    assert blank("serial-proof", "sum", m=4, n=3) == largest.count(4)
    assert blank("serial-proof", "below", m=4, n=3, theta=5) == pytest.approx(np.mean(np.array(largest) <= 4))
    beyond = integrate.quad(stats.expon(1, 2).pdf, 3, np.inf)[0]
    assert blank("threshold-proof", "law", m=3, n=4, mu=1, sigma=2) == pytest.approx(beyond**4)


def test_minimal_taken_as_complete_is_named():
    options = ask("completeness/which-complete").options
    picked = [letter for letter, each in zip("abcde", options, strict=True) if each.right or "Cauchy" in each.text]
    assert "minimal as complete" in feedback("completeness/which-complete", " ".join(picked))


def test_shape_tells_of_size_only_in_the_curved_model():
    assert "averages 1.0 × θ. Where it is highest, 1.0 × θ" in shows("completeness/size-and-shape")
    assert "averages 1.4 × θ. Where it is highest, 0.5 × θ" in shows(
        "completeness/size-and-shape", model="curved normal"
    )
