import re
from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from support.lessons import assert_says, keyed, numbers_in, right, shows
from tui_infer.core.decision import coverage_after_selection, criteria
from tui_infer.core.least_squares import fit_linear
from tui_infer.course.kit import dataset

LESSON = "model-choice"
HEAT = dataset("cement").numbers("heat")
X = np.column_stack([np.ones(13), *(dataset("cement").numbers(f"x{each}") for each in range(1, 5))])
MODELS = [(0, *chosen) for size in range(5) for chosen in combinations(range(1, 5), size)]


def refitted(matrix, y):
    fits = [np.linalg.lstsq(np.delete(matrix, i, 0), np.delete(y, i))[0] for i in range(len(y))]
    return np.mean((y - np.sum(matrix * fits, axis=1)) ** 2)


def test_the_criteria_are_those_of_r():
    full, two = criteria(X, HEAT), criteria(X[:, :3], HEAT)
    assert [full["AIC"], two["AIC"], two["BIC"]] == pytest.approx([65.83669, 64.31239, 66.57219])
    assert full["CV"] == pytest.approx(refitted(X, HEAT))
    assert stats.chi2.sf(2, 1) == pytest.approx(0.157299, abs=1e-6)
    assert_says(LESSON, "> 2) = «0.157»", 0.157299)


def test_the_cement():
    for size, figure in enumerate(["2715.8", "883.9", "57.9", "48.0", "47.9"], 1):
        assert_says(
            LESSON, f"| «{figure}» |", min(fit_linear(X[:, each], HEAT).rss for each in MODELS if len(each) == size)
        )
    scores = {each: criteria(X[:, each], HEAT) for each in MODELS}
    rows = [
        "**«63.87»** | «72.44» | «66.69» | **«6.57»**",
        "«63.90» | «72.48» | «66.73» | «6.92»",
        "«64.31» | **«69.31»** | **«66.57»** | «7.22»",
        "«64.62» | «73.19» | «67.44» | «7.27»",
        "«65.84» | «79.84» | «69.23» | «8.49»",
    ]
    for row, model in zip(rows, sorted(MODELS, key=lambda each: scores[each]["AIC"]), strict=False):
        assert_says(LESSON, row, *scores[model].values())
    best = [min(MODELS, key=lambda each: scores[each][name]) for name in ("AICc", "BIC", "CV")]
    assert best == [(0, 1, 2), (0, 1, 2), (0, 1, 2, 4)]
    for columns, phrase in ((3, "(«1.20», «1.74»)"), (5, "(«−0.17», «3.27»)")):
        fit = fit_linear(X[:, :columns], HEAT)
        assert_says(LESSON, phrase, *stats.t.interval(0.95, fit.df, fit.estimate[1], fit.se[1]))


def test_the_corrected_penalty_is_unbiased():
    y = np.random.default_rng(1).standard_normal((100_000, 13))
    fitted = y @ X @ np.linalg.pinv(X)
    variance = np.mean((y - fitted) ** 2, axis=1)
    future = 13 * np.log(2 * np.pi * variance) + (13 + np.sum(fitted**2, axis=1)) / variance
    assert criteria(X, y)["AICc"].mean() == pytest.approx(future.mean(), abs=0.4)


def test_the_coverage_is_that_of_simulated_regressions():
    x = np.linalg.cholesky(np.linalg.inv([[1, 0.8], [0.8, 1]])).T
    y = x @ [0, 1.5] + np.random.default_rng(2).standard_normal((200_000, 2))
    psi, gamma = np.linalg.solve(x, y.T)
    pivot = np.where(gamma**2 > 2, psi, y @ x[:, 0] / np.linalg.norm(x[:, 0]))
    assert coverage_after_selection(1.5, 0.8, 2) == pytest.approx(np.mean(abs(pivot) < 1.96), abs=0.004)
    assert coverage_after_selection([0, 1, 3], 0, 5) == pytest.approx(0.95)


def test_the_guesses_are_settled():
    assert "terms is 4" in shows(f"{LESSON}/terms")
    assert int(re.search(r"in (\d+)% of", shows(f"{LESSON}/again"))[1]) < 45
    least = [coverage_after_selection(np.linspace(0, 7, 50), 0.9, np.log(n)).min() for n in (10, 1e3, 1e6)]
    assert least[0] > least[1] > least[2]
    assert least[2] < 0.1


def test_the_derivations():
    rng, x = np.random.default_rng(3), np.array([-1, 0, 1])
    y, new = 2 * x + rng.normal(0, 1.5, (2, 200_000, 3))
    errors = new - y.mean(axis=1, keepdims=True)
    gain = np.sum(errors**2 - (errors - np.outer(y @ x / 2, x)) ** 2, axis=1).mean()
    assert keyed(f"{LESSON}/worth", beta=2, S=2, sigma=1.5) == pytest.approx(gain, rel=0.02)
    y, new = rng.exponential(size=(2, 100_000, 6))
    law = stats.expon(scale=y.mean(axis=1, keepdims=True))
    assert keyed(f"{LESSON}/exponential", n=6, rho=1) == pytest.approx(
        6 * np.mean(law.logpdf(y) - law.logpdf(new)), rel=0.04
    )


@pytest.mark.parametrize("seed", range(4))
def test_the_numbers(seed):
    _, plain, logged, total = numbers_in(f"{LESSON}/scales", seed)
    jacobian = stats.lognorm(1, scale=np.exp(total)).logpdf(np.exp(total)) - stats.norm.logpdf(0)
    assert right(f"{LESSON}/scales", f"{logged - 2 * jacobian - plain:.3f}", seed)

    n, levels, *_ = numbers_in(f"{LESSON}/useless", seed)
    aic, bic = stats.chi2.sf((levels - 1) * np.array([2, np.log(n)]), levels - 1)
    assert right(f"{LESSON}/useless", f"{aic}; {bic}", seed)

    y, groups = np.array(numbers_in(f"{LESSON}/by-hand", seed)[:5]), np.eye(2)[[0, 0, 1, 1, 1]]
    assert right(f"{LESSON}/by-hand", f"{refitted(np.ones((5, 1)), y)}; {refitted(groups, y)}", seed)

    rho, zeta, *_ = numbers_in(f"{LESSON}/dropped", seed)
    covers = stats.ncx2.cdf(stats.chi2.ppf(0.95, 1), 1, (rho * zeta) ** 2 / (1 - rho**2))
    assert right(f"{LESSON}/dropped", f"{stats.ncx2.cdf(2, 1, zeta**2)}; {covers}", seed)
