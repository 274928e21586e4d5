import numpy as np
import pytest
from scipy import integrate, optimize, special, stats

from support.lessons import assert_says, feedback, keyed, numbers_in, right, shows
from tui_infer.core.glm import BINOMIAL, GAMMA, LOG, POISSON, fit_glm, linear_model
from tui_infer.course.kit import dataset

LESSON = "generalised-linear-models"
DEAD, DOSE = dataset("budworm").numbers("dead"), np.log2(dataset("budworm").numbers("dose"))
MALE = np.repeat([1, 0], 6)
X = np.column_stack([np.ones(12), MALE, DOSE])


def logistic(matrix):
    return fit_glm(linear_model(matrix, DEAD, BINOMIAL, size=20))


def log_linear(counts, *margins):
    """The fit that has a term for each of these sets of axes."""
    cells = np.indices(counts.shape).reshape(counts.ndim, -1)
    codes = [np.unique(cells[list(axes)], axis=1, return_inverse=True)[1].ravel() for axes in margins]
    matrix = np.column_stack([np.ones(counts.size), *(np.eye(code.max() + 1)[code] for code in codes)])
    return fit_glm(linear_model(matrix, counts.ravel(), POISSON))


def test_the_moths():
    fit, dose, slopes = logistic(X), logistic(X[:, ::2]).deviance, logistic(np.c_[X, MALE * DOSE]).deviance
    assert fit.deviance == pytest.approx(6.757064)
    assert_says(
        LESSON,
        "«16.98» | 10 | | Dose and sex | «6.757» | 9 | | A slope for each sex | «4.99»",
        dose,
        fit.deviance,
        slopes,
    )
    assert_says(
        LESSON,
        "gains «10.2» on one degree of freedom, and a second slope only «1.8»",
        dose - fit.deviance,
        fit.deviance - slopes,
    )
    # The limits are R's confint.
    assert_says(
        LESSON,
        "«3.0» times a female's, with 95% profile limits «1.5» and «6.2»",
        np.exp(fit.estimate[1]),
        1.5208,
        6.1748,
    )
    assert_says(LESSON, "which is «9.6» μg", 2 ** (-fit.estimate[0] / fit.estimate[2]))
    roots = np.sign(DEAD / 20 - fit.fitted) * np.sqrt(fit.model.deviances(fit.theta))
    assert -1.2 < roots.min() < roots.max() < 1.5


def test_the_links_agree_in_the_middle_only():
    assert "logit 863, probit 283, cloglog 102" in shows(f"{LESSON}/links")  # from R's glm
    assert "probit 9.56, cloglog 11.5" in shows(f"{LESSON}/links", kill=50)


def test_the_steps_of_scoring():
    beta = np.zeros(3)
    for row in (
        "«−2.288» | «0.633» | «0.729»",
        "«−3.195» | «0.983» | «0.988»",
        "«−3.456» | «1.093» | «1.059»",
        *["«−3.473» | «1.101» | «1.064»"] * 2,
    ):
        mu = special.expit(X @ beta)
        beta = beta + np.linalg.solve(X.T * mu * (1 - mu) @ X, X.T @ (DEAD / 20 - mu))
        assert_says(LESSON, row, *beta)


def test_two_peaks():
    peak = optimize.minimize_scalar(lambda b: (3 - np.exp(b)) ** 2 + (3 - np.exp(-b)) ** 2, bounds=(0, 3))
    assert peak.fun == pytest.approx(7)
    assert_says(LESSON, "both β = «0.962»", peak.x)


def test_berkeley():
    columns = [f"{sex}_{fate}" for sex in ("men", "women") for fate in ("admitted", "rejected")]
    counts = np.array([dataset("admissions").numbers(name) for name in columns]).reshape(2, 2, 6)
    given = [(0, 2), (1, 2)]
    fits = [log_linear(counts, *margins) for margins in ([(0,), (1,), (2,)], given, [*given, (0, 1)])]
    for row, fit in zip(("«2097.7» | «16»", "«21.7» | «6»", "«20.2» | «5»"), fits, strict=True):
        assert_says(LESSON, row, fit.deviance, fit.df)
    assert_says(LESSON, "gains only «1.5»", fits[1].deviance - fits[2].deviance)
    assert_says(LESSON, "D = «2.7» on 5", log_linear(counts[..., 1:], *given).deviance)
    y, a, b = counts.ravel(), fits[2].fitted, fits[0].fitted
    assert special.kl_div(y, b).sum() == pytest.approx(special.kl_div(y, a).sum() + special.kl_div(a, b).sum())


def test_the_derivations():
    law = stats.nbinom(3, 0.4)
    assert keyed(f"{LESSON}/variance-function", mu=law.mean(), r=3) == pytest.approx(law.var())
    chance = -np.expm1(-1.3 * np.exp([-1e-5, 0, 1e-5]))
    information = ((chance[2] - chance[0]) / 2e-5) ** 2 / (chance[1] * (1 - chance[1]))
    assert keyed(f"{LESSON}/weight", **{"lambda": 1.3}) == pytest.approx(information)
    fall = stats.invgauss(3).logpdf(3) - stats.invgauss(2).logpdf(3)
    assert keyed(f"{LESSON}/deviance", y=3, mu=2) == pytest.approx(2 * fall)
    assert integrate.quad(lambda t: (3 - t) / t**3, 2, 3)[0] == pytest.approx(fall)


@pytest.mark.parametrize("seed", range(3))
def test_the_numbers(seed):
    costs = np.array(numbers_in(f"{LESSON}/two-groups", seed))[[0, 1, 2, 4, 5, 6]]
    matrix = np.c_[np.ones(6), np.repeat([0, 1], 3)]
    assert right(f"{LESSON}/two-groups", str(fit_glm(linear_model(matrix, costs, GAMMA, LOG)).estimate[1]), seed)
    assert "no transformation" in feedback(
        f"{LESSON}/two-groups", str(np.polyfit(matrix[:, 1], np.log(costs), 1)[0]), seed
    )

    y, x = np.array(numbers_in(f"{LESSON}/one-step", seed)[:3]), np.arange(1, 4)
    low, mid, high = (stats.poisson.logpmf(y, np.exp((np.log(2) + h) * x)).sum() for h in (-1e-4, 0, 1e-4))
    assert right(f"{LESSON}/one-step", f"{np.log(2) - 5e-5 * (high - low) / (high - 2 * mid + low):.4f}", seed)

    d, n, larger, pearson, levels, smaller = numbers_in(f"{LESSON}/analysis", seed)
    assert right(f"{LESSON}/analysis", str((smaller - larger) / (levels - 1) / (pearson / (n - d))), seed)

    _, *shape, town, job, yes = map(int, numbers_in(f"{LESSON}/table", seed))
    counts = np.ones(shape)
    counts[..., 0] = 0.01
    counts[0, 1, 0], counts[1, 0, 0] = job - 0.01 * (shape[1] - 1), yes - 0.01 * (shape[0] - 1)
    counts[1, 1, 0] += town - counts[..., 0].sum()
    fit = log_linear(counts, (0, 2), (1, 2))
    assert right(f"{LESSON}/table", f"{fit.fitted[0]}; {fit.df}", seed)
