from itertools import combinations

import numpy as np
import pytest
from scipy import optimize, stats

from support.lessons import ask, assert_says, course, keyed, numbers_in, shows
from support.lifetimes import conditional, efron
from tui_infer import calculate
from tui_infer.course.kit import dataset

LESSON = "partial-likelihood"
DATA = dataset("leukaemia")
WEEKS, RELAPSED, X = DATA.numbers("weeks"), DATA.numbers("relapsed") == 1, DATA.factor("treatment").codes


def best(loglik):
    return optimize.minimize_scalar(lambda beta: -loglik(beta), bounds=(-4, 4), options={"xatol": 1e-8}).x


def test_the_trial():
    result = calculate("survival", data="leukaemia", formula="weeks ~ treatment", status="relapsed")
    row = result.tables["coefficients"]["treatment[T.control]"]
    assert (row["estimate"], row["se"]) == pytest.approx((1.572125, 0.412397), abs=1e-6)
    assert_says(LESSON, "β̂ = «1.572», with standard error «0.412»", row["estimate"], row["se"])
    assert_says(LESSON, "relapse at «4.8» times", np.exp(row["estimate"]))
    assert_says(LESSON, "p = «0.88», though «30» relapses", result.values["proportionality_p_value"], RELAPSED.sum())
    assert "2.2 and 11.4" in shows(f"{LESSON}/trial-profile")


def test_the_gap_between_the_curves():
    curves = [stats.ecdf(stats.CensoredData.right_censored(WEEKS[k == X], ~RELAPSED[k == X])).sf for k in (0, 1)]
    drug, control = (np.log(-np.log(curve.evaluate(np.arange(8, 23)))) for curve in curves)
    assert np.abs(control - drug - 1.5).max() < 0.3


def test_the_rules_for_ties():
    risks = [(t <= WEEKS, RELAPSED & (t == WEEKS)) for t in np.unique(WEEKS[RELAPSED])]
    breslow = best(
        lambda b: sum(b * X[tied].sum() - tied.sum() * np.log(np.exp(b * X[at]).sum()) for at, tied in risks)
    )
    rows = np.hstack([[X[at], tied[at], np.full(at.sum(), k)] for k, (at, tied) in enumerate(risks)])
    discrete = calculate(
        "glm", data=dict(zip("xys", rows, strict=True)), formula="y ~ x", family="binomial", strata="s"
    )
    assert_says(LESSON, "W^d | «1.509»", breslow)
    assert_says(LESSON, "factors | «1.572»", best(lambda beta: efron(beta * X, WEEKS, RELAPSED)))
    assert_says(LESSON, "at risk | «1.628»", discrete.tables["coefficients"]["x"]["estimate"])


def test_the_matched_sets():
    fields = {"data": "infertility", "family": "binomial"}
    given = calculate("glm", **fields, formula="case ~ spontaneous + induced", strata="set")
    fitted = calculate("glm", **fields, formula="case ~ spontaneous + induced + C(set)")
    assert_says(LESSON, "«7.3» times the odds", given.tables["ratios"]["spontaneous"]["estimate"])
    assert_says(LESSON, "instead gives «25»", fitted.tables["ratios"]["spontaneous"]["estimate"])
    assert (given.values["sets"], given.values["n"]) == (83, 3 * 83 - 1)


def test_the_clock():
    assert "Cox: 1.572 becomes 1.572. Weibull: 1.731 becomes 2.172." in shows(f"{LESSON}/warp")  # as R's survreg has
    assert "Weibull: 1.731 becomes 1.731" in shows(f"{LESSON}/warp", clock="t²")


def test_the_follow_up():
    def ratio(years):
        words = course().lesson(LESSON).experiment("follow-up").run({"years": years}).summary.split()
        return [float(words[k].rstrip(",.")) for k in (4, -3, -1)]

    assert ratio(1)[1] < 3 < ratio(1)[2]
    assert ratio(6)[1] < 1 < ratio(6)[2]
    assert 0.5 < ratio(8)[0] < 1


def test_the_derivations():
    x, times = np.array([1] * 5 + [0] * 7), np.array([1, 1.5, 1.5, 3, 3, 1.5, 1.5, 1.5, 1.5, 2, 3, 3])
    theta = np.exp(best(lambda beta: efron(beta * x, times, np.isin(times, [1, 2]))))
    assert keyed(f"{LESSON}/two-failures", p=5, q=7, r=2, s=3) == pytest.approx(theta, rel=1e-6)
    exposed = np.ravel([[1, 0, 0, 0]] * 2 + [[0, 1, 0, 0]] * 5 + [[0] * 4])
    theta = np.exp(best(lambda beta: conditional(beta * exposed, np.arange(32) % 4 == 0, np.arange(32) // 4)))
    assert keyed(f"{LESSON}/controls", u=2, v=5, w=1, m=3) == pytest.approx(theta, rel=1e-6)


@pytest.mark.parametrize("seed", range(6))
def test_the_numbers(seed):
    def answers(name):
        return [blank.answer for blank in ask(f"{LESSON}/{name}", seed).blanks.values()]

    ratio, lasting, shape = numbers_in(f"{LESSON}/meaning", seed)
    untreated, treated = (stats.weibull_min(shape, scale=rate ** (-1 / shape)) for rate in (1, ratio))
    assert answers("meaning") == pytest.approx(
        [treated.sf(untreated.isf(lasting)), treated.median() / untreated.median()]
    )

    times, x = np.reshape(numbers_in(f"{LESSON}/dose", seed)[:10], (2, 5))
    below, at, above = (efron(beta * x, times, np.array([1, 0, 1, 1, 0], bool)) for beta in (-1e-4, 0, 1e-4))
    assert answers("dose") == pytest.approx([(above - below) / 2e-4, (2 * at - above - below) / 1e-8], rel=1e-5)

    treated, controls, ratio = numbers_in(f"{LESSON}/tie", seed)
    weights = np.repeat([ratio, 1], [int(treated), int(controls)])
    tied = np.isin(np.arange(len(weights)), [0, len(weights) - 1])
    by_efron = np.exp(efron(np.log(weights), 2.0 - tied, tied))
    every_pair = sum(a * b for a, b in combinations(weights, 2))
    assert answers("tie") == pytest.approx([ratio / weights.sum() ** 2, by_efron, ratio / every_pair])
