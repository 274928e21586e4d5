"""The correlation, against the defining law of r, exact arithmetic and SciPy."""

import math

import numpy as np
import pytest
from scipy import integrate, special, stats

from tui_infer import UserError, calculate
from tui_infer.core.correlation import Correlation

X, Y = np.array([1.0, 2, 4, 7, 11, 12, 12, 15, 19, 30]), np.array([3.0, 1, 4, 4, 9, 6, 15, 11, 10, 14])


def chance_below(z, rho, n):
    """Of artanh r, from Hotelling's (1953) density of r. The code uses another formula, a density in ρ."""
    zeta, spread = math.atanh(rho), 1 / math.sqrt(n)

    def density(shift):
        at = zeta + shift
        x = (1 + rho * math.tanh(at)) / 2
        series = special.hyp2f1(0.5, 0.5, n - 0.5, x) if n < 100 else 1 + x / (4 * n - 2) * (1 + 9 * x / (8 * n + 4))
        return series * math.sqrt(math.cosh(at)) * math.exp((1.5 - n) * math.log1p(2 * math.sinh(shift / 2) ** 2))

    reach = 70 * spread
    below, above = (integrate.quad(density, z - zeta, end, epsabs=0, epsrel=1e-10)[0] for end in (-reach, reach))
    return -below / (above - below)


@pytest.mark.parametrize("n", [3, 4, 5, 12, 60, 61, 400, 10**7])
@pytest.mark.parametrize(("r", "level"), [(0, 0.95), (0.6, 0.5), (-0.95, 0.9999), (0.999999, 0.95)])
def test_the_exact_limits_leave_the_stated_tails(n, r, level):
    lower, upper = Correlation(math.atanh(r), n).exact_limits(level)
    tails = 1 - chance_below(math.atanh(r), lower, n), chance_below(math.atanh(r), upper, n)
    assert tails == pytest.approx([(1 - level) / 2] * 2, rel=1e-6)


@pytest.mark.parametrize("n", [3, 4, 10])
def test_the_exact_interval_reaches_zero_just_when_the_t_test_says_so(n):
    values = calculate("correlation", x=X[:n], y=Y[:n]).values
    assert calculate("correlation", x=X[:n], y=Y[:n], level=1 - values["p_value"]).values["lower"] == pytest.approx(0)
    assert math.isnan(values["fisher_lower"]) == (n == 3)


def test_the_figures_are_scipys():
    values, peer, ranks = calculate("correlation", x=X, y=Y).values, stats.pearsonr(X, Y), stats.spearmanr(X, Y)
    names = ("estimate", "p_value", "fisher_lower", "fisher_upper", "spearman", "spearman_p_value")
    assert [values[name] for name in names] == pytest.approx([*peer, *peer.confidence_interval(), *ranks])


def test_spearmans_p_value_is_exact_for_a_few_pairs():
    assert calculate("correlation", x="1 2 3 4", y="1 4 9 17").values["spearman_p_value"] == pytest.approx(2 / 24)
    assert calculate("correlation", x="1 1 2 2", y="1 2 3 4").values["spearman_p_value"] == pytest.approx(8 / 24)


@pytest.mark.parametrize(("scale", "origin"), [(1e-300, 0), (1e300, 0), (1, 4e15), (-3, 1e9)])
def test_units_and_origin_change_nothing_but_the_sign(scale, origin):
    plain, moved = calculate("correlation", x=X, y=Y), calculate("correlation", x=X * scale + origin, y=Y / abs(scale))
    sign = np.sign(scale)
    assert sorted(sign * moved.values[end] for end in ("lower", "upper")) == pytest.approx(
        [plain.values["lower"], plain.values["upper"]], rel=1e-12
    )
    assert moved.values["spearman"] == pytest.approx(sign * plain.values["spearman"])


def test_the_p_value_keeps_its_digits_next_to_a_line_and_a_line_is_named():
    near = calculate("correlation", x=[-1, 0, 1], y=[-1, 2**-30, 1])  # t = √3 2³⁰, on 1 df
    assert near.values["p_value"] == pytest.approx(2 / math.pi / math.sqrt(3) / 2**30, rel=1e-6, abs=0)
    on = calculate("correlation", x=X / 10, y=1e6 - X / 7)
    assert [on.values[name] for name in ("estimate", "lower", "upper", "p_value")] == [-1, -1, -1, 0]
    assert (near.warnings, on.warnings[0]["code"]) == ([], "boundary")


@pytest.mark.parametrize("counts", [[2, 0, 1, 1, 3, 0, 0, 0, 0, 0], [5, 1, 0, 2, 7, 1, 3, 9, 2, 4]])
def test_frequencies_give_the_expanded_table(counts):
    y = np.where(X == 4, np.nan, Y)
    long = calculate("correlation", x=X.repeat(counts), y=y.repeat(counts))
    assert calculate("correlation", x=X, y=y, frequency=counts).values == pytest.approx(long.values, rel=1e-12)


def test_a_wild_point_is_warned_of_and_the_plot_names_the_columns():
    x, y = np.random.default_rng(1).normal(size=(2, 50))
    assert calculate("correlation", x=x, y=y).warnings == []
    wild = calculate("correlation", data={"a": [*x, 40], "b": [*y, 40]}, x="a", y="b")
    assert wild.warnings[0]["code"] == "not-normal" and (wild.plots()[0].x, wild.plots()[0].y) == ("a", "b")


@pytest.mark.parametrize(
    ("x", "y", "said"),
    [
        ("1 2", "1 3", "at least 3"),
        ("1 2 3 NA", "NA 1 3 2", "at least 3 whole pairs"),
        ("1 2 3", "1 2 3 4", "y: give one for each"),
        ("1 2 3", "0.1 0.1 0.1", "y: every value is 0.1"),
    ],
)
def test_bad_input_names_its_cause(x, y, said):
    with pytest.raises(UserError, match=said):
        calculate("correlation", x=x, y=y)
