import re

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from support.lessons import ask, assert_says, feedback, keyed, numbers_in, right, shows
from tui_infer.core.distributions import Binomial
from tui_infer.core.significance import AdjustedPValues, rejects
from tui_infer.course.kit import dataset

LESSON = "multiple-testing"


def counts(p, *rules):
    return [rejects(getattr(AdjustedPValues(p), rule), 0.05).sum() for rule in rules]


def test_the_worked_figures():
    assert Binomial(20, 0.05).sf(0) == approx(0.641514, abs=1e-6)
    assert_says(LESSON, "or «0.049» at", 1 - (1 - 0.05 / 1e6) ** 1e6)
    p = [0.005, 0.01, 0.025, 0.028, 0.04, 0.2, 0.7]
    assert counts(p, "holm", "bh") == [1, 4]
    assert_says(
        LESSON, "these are «0.125» and «0.049»", AdjustedPValues(p).holm[2], stats.false_discovery_control(p)[2]
    )


def test_the_sleepers():
    times = dataset("sleep_deprivation").numbers("reaction").reshape(18, 10)
    p = np.sort([stats.linregress(range(10), each).pvalue for each in times])
    assert p[8] < 0.0014
    assert_says(LESSON, "«0.0020», «0.0033», «0.0104», «0.0332», «0.0493»", *p[9:14])
    assert_says(LESSON, "«0.0506», «0.0755», «0.191», «0.255»", *p[14:])
    for row, count in zip(
        ("None | «14»", "Bonferroni | «10»", "Holm | «11»", "BH | «13»"),
        counts(p, "p", "bonferroni", "holm", "bh"),
        strict=True,
    ):
        assert_says(LESSON, row, count)


def test_the_experiments_settle_their_guesses():
    text = shows(f"{LESSON}/errors")
    family, share = map(float, re.search(r"BH has FWER (\d+)% and FDR ([\d.]+)%", text).groups())
    holm, bh = map(float, re.search(r"Holm ([\d.]+), BH ([\d.]+)", text).groups())
    assert family > 55
    assert (share, bh / holm) == approx((2.5, 2), abs=0.3)
    mean = stats.truncnorm(stats.norm.isf(0.0005) - 2, np.inf, loc=2).mean()
    assert "covers θ 0% of" in shows(f"{LESSON}/winners", m=10_000)
    assert f"passes 3.29 with chance 0.098, and its mean is then {mean:.2f}" in shows(f"{LESSON}/winners")


@pytest.mark.parametrize("seed", range(20))
def test_the_rules_by_hand(seed):
    p = np.array(numbers_in(f"{LESSON}/apply", seed)[:10])
    adjusted, at = stats.false_discovery_control(p), list(p).index(numbers_in(f"{LESSON}/apply", seed)[-1])
    holm, bh = np.argmax(p > 0.05 / np.arange(10, 0, -1)), np.sum(adjusted <= 0.05)
    assert right(f"{LESSON}/apply", f"{holm}; {bh}; {adjusted[at]}", seed)
    stopped = np.argmax(p > 0.005 * np.arange(1, 11))
    assert "first failure" in feedback(f"{LESSON}/apply", f"{holm}; {stopped}; {adjusted[at]}", seed)
    m, _, _, real = numbers_in(f"{LESSON}/gatekeeper", seed)
    assert ask(f"{LESSON}/gatekeeper", seed).answer == approx(stats.binom.sf(0, m - real, 0.05))


def test_the_formulas_by_simulation():
    rng, grid = np.random.default_rng(0), np.linspace(0, 1, 50_001)[1:]
    p = np.r_[grid, grid**2]
    cut = p[stats.false_discovery_control(p) <= 0.2].max()
    assert keyed(f"{LESSON}/cut-off", alpha=0.2, w=0.5) == approx(cut, rel=0.01)
    errors = rng.standard_normal((200_000, 2))
    chosen = np.where(errors[:, 0] + 1.3 > errors[:, 1], *errors.T)
    assert keyed(f"{LESSON}/better-of-two", d=1.3) == approx(chosen.mean(), abs=0.007)
    assert_says(f"{LESSON}/better-of-two", "greatest, «0.564»", np.pi**-0.5)
